// Places a graph's boxes and lines with ELK, which is fetched on first use and runs in a worker of its own.
//
// Invariant: each node's children, ports and edges keep the order that they have in the graph. The diagram pairs them
// by position.

import Elk, { type ElkExtendedEdge, type ElkLabel, type ElkNode, type ElkPort } from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";

import type { Box, Edge, Graph, Port } from "./messages.js";
import { shorten } from "./text.js";

type Side = "WEST" | "EAST";

/** The sides of a box at which lines arrive and leave. */
interface Flow {
  arrival: Side;
  departure: Side;
}

const PORT_SIZE = 10;
const PORT_PITCH = 20;
/** The height of a box's keyword and name, which its ports stay below. */
const HEADING_HEIGHT = 46;
/** These must match the fonts in `diagram.css`. */
const FONTS = { title: "600 13px system-ui, sans-serif", small: "11px system-ui, sans-serif" };

const worker = new Worker(workerUrl);
const workerFailure = new Promise<never>((_, reject) => {
  worker.onerror = () => reject(new Error("the layout library did not start; reload the page"));
});
// The first layout reports this failure, so it must not count as an unhandled rejection before then.
workerFailure.catch(() => {});
const elk = new Elk({ workerFactory: () => worker });
const canvas = document.createElement("canvas").getContext("2d");

function widthOf(text: string, font: keyof typeof FONTS): number {
  if (canvas) canvas.font = FONTS[font];
  return canvas?.measureText(shorten(text)).width ?? 8 * shorten(text).length;
}

function labels(text: string | undefined): ElkLabel[] {
  return text ? [{ text: shorten(text), width: widthOf(text, "small"), height: 13 }] : [];
}

function elkPort(id: string, side: Side, y = 0, size = PORT_SIZE): ElkPort {
  return {
    id,
    y,
    width: size,
    height: size,
    layoutOptions: { "port.side": side, "port.borderOffset": `${-size / 2}` },
  };
}

function boxWidth(box: Box): number {
  return 28 + Math.max(60, widthOf(box.keyword, "small"), widthOf(box.rest, "title"));
}

/** A port is on the side where its lines leave or arrive. Ports without lines alternate between the sides. */
function sideOf({ id }: Port, position: number, edges: Edge[], { arrival, departure }: Flow): Side {
  if (edges.some((edge) => edge.from === id)) return departure;
  if (edges.some((edge) => edge.to === id)) return arrival;
  return position % 2 === 0 ? arrival : departure;
}

function memberNode(box: Box, edges: Edge[], flow: Flow): ElkNode {
  if (box.ports.length === 0) return { id: box.id, width: boxWidth(box), height: HEADING_HEIGHT };
  const portCounts = { WEST: 0, EAST: 0 };
  const nameWidths = { WEST: 0, EAST: 0 };
  const ports: ElkPort[] = [];
  for (const [position, port] of box.ports.entries()) {
    const side = sideOf(port, position, edges, flow);
    ports.push(elkPort(port.id, side, HEADING_HEIGHT + PORT_PITCH * portCounts[side]));
    portCounts[side]++;
    nameWidths[side] = Math.max(nameWidths[side], widthOf(port.name, "small"));
  }
  // Lines to the box itself end at two invisible ports beside its heading.
  ports.push(elkPort(`${box.id}:to`, flow.arrival, HEADING_HEIGHT / 2, 0));
  ports.push(elkPort(`${box.id}:from`, flow.departure, HEADING_HEIGHT / 2, 0));
  return {
    id: box.id,
    width: Math.max(boxWidth(box), nameWidths.WEST + nameWidths.EAST + 32),
    height: HEADING_HEIGHT + PORT_PITCH * Math.max(portCounts.WEST, portCounts.EAST) + 2,
    ports,
    layoutOptions: { portConstraints: "FIXED_POS" },
  };
}

function elkEdges(edges: Edge[], idPrefix: string, members: Box[]): ElkExtendedEdge[] {
  const endId = (id: string, role: "from" | "to"): string => {
    const hasInvisiblePorts = members.some((box) => box.id === id && box.ports.length > 0);
    return hasInvisiblePorts ? `${id}:${role}` : id;
  };
  return edges.map(({ from, to, name }, position) => ({
    id: idPrefix + position,
    sources: [endId(from, "from")],
    targets: [endId(to, "to")],
    labels: labels(name),
  }));
}

/** The direction in which the lines inside the subject run. */
function directionOf({ subject, members, innerEdges }: Graph): "LEFT" | "RIGHT" | "DOWN" {
  if (innerEdges.length === 0) return "RIGHT";
  const isHierarchy = innerEdges.every((edge) => edge.kind === "specialization" || edge.kind === "typing");
  if (isHierarchy) return "LEFT";
  // Ports sit left and right. Without them, a chain of wide boxes fits better downwards.
  const hasPorts = [subject, ...members].some((box) => box.ports.length > 0);
  return hasPorts ? "RIGHT" : "DOWN";
}

function subjectNode(graph: Graph): ElkNode {
  const { subject, members, innerEdges } = graph;
  const direction = directionOf(graph);
  const isHierarchy = direction === "LEFT";
  const flow: Flow = isHierarchy ? { arrival: "EAST", departure: "WEST" } : { arrival: "WEST", departure: "EAST" };
  // Lines meet the subject's ports from within, so its sides are the other way round.
  const subjectFlow: Flow = { arrival: flow.departure, departure: flow.arrival };
  return {
    id: subject.id,
    children: members.map((box) => memberNode(box, innerEdges, flow)),
    edges: elkEdges(innerEdges, "inner", members),
    ports: subject.ports.map((port, position) => ({
      ...elkPort(port.id, sideOf(port, position, innerEdges, subjectFlow)),
      labels: labels(port.name),
    })),
    layoutOptions: {
      "elk.direction": direction,
      "elk.padding": `[top=${HEADING_HEIGHT + 4},left=18,bottom=18,right=18]`,
      "nodeSize.constraints": "PORTS PORT_LABELS MINIMUM_SIZE",
      // ELK swaps the minimum width and height in a vertical layout.
      "nodeSize.minimum":
        direction === "DOWN"
          ? `(${HEADING_HEIGHT}, ${boxWidth(subject)})`
          : `(${boxWidth(subject)}, ${HEADING_HEIGHT})`,
      aspectRatio: "1.2",
      contentAlignment: "H_CENTER V_TOP",
      portConstraints: "FIXED_SIDE",
      "portLabels.placement": "OUTSIDE",
      "spacing.nodeNode": "20",
      "spacing.componentComponent": "16",
      "spacing.edgeLabel": "3",
      "layered.mergeEdges": String(isHierarchy),
      "layered.spacing.nodeNodeBetweenLayers": innerEdges.some((edge) => edge.name) ? "10" : "40",
      "layered.spacing.edgeNodeBetweenLayers": isHierarchy ? "22" : "12",
    },
  };
}

export function layOut(graph: Graph): Promise<ElkNode> {
  const root: ElkNode = {
    id: "root",
    children: [
      subjectNode(graph),
      ...graph.supertypes.map((box) => ({ id: box.id, width: boxWidth(box), height: HEADING_HEIGHT })),
    ],
    edges: elkEdges(graph.outerEdges, "outer", []),
    layoutOptions: {
      "elk.direction": "UP",
      "layered.spacing.nodeNodeBetweenLayers": "40",
      "layered.spacing.edgeNodeBetweenLayers": "22",
      "layered.nodePlacement.bk.fixedAlignment": "BALANCED",
    },
  };
  return Promise.race([elk.layout(root), workerFailure]);
}
