// Places a graph's boxes and lines with ELK, which is fetched on first use and runs in a worker of its own.

import Elk, { type ElkExtendedEdge, type ElkLabel, type ElkNode, type ElkPort } from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";

import type { Box, Edge, Graph, Port } from "./messages.js";
import { shorten } from "./text.js";

type Side = "WEST" | "EAST";
type Flow = [arrival: Side, departure: Side];

const PORT_SIZE = 10;
const PORT_PITCH = 20;
/** The height of a box's keyword and name, which its ports stay below. */
const HEADING = 46;
/** They match `diagram.css`. */
const FONTS = { title: "600 13px system-ui, sans-serif", small: "11px system-ui, sans-serif" };

const worker = new Worker(workerUrl);
const failure = new Promise<never>((_, reject) => {
  worker.onerror = () => reject(new Error("the layout library did not start; reload the page"));
});
// It is reported with the first layout.
failure.catch(() => {});
const elk = new Elk({ workerFactory: () => worker });
const canvas = document.createElement("canvas").getContext("2d");

function widthOf(text: string, font: keyof typeof FONTS): number {
  if (canvas) canvas.font = FONTS[font];
  return canvas?.measureText(shorten(text)).width ?? 8 * shorten(text).length;
}

function labels(text: string | undefined): ElkLabel[] {
  return text ? [{ text: shorten(text), width: widthOf(text, "small"), height: 13 }] : [];
}

function port(id: string, side: Side, y = 0, size = PORT_SIZE): ElkPort {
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

/** Lines leave at the side that they flow to, and arrive at the other. Unused ports take turns. */
function sideOf({ id }: Port, at: number, all: Edge[], [arrival, departure]: Flow): Side {
  if (all.some((edge) => edge.from === id)) return departure;
  return at % 2 === 0 || all.some((edge) => edge.to === id) ? arrival : departure;
}

function memberNode(box: Box, all: Edge[], flow: Flow): ElkNode {
  if (box.ports.length === 0) return { id: box.id, width: boxWidth(box), height: HEADING };
  const [counts, widths] = [
    { WEST: 0, EAST: 0 },
    { WEST: 0, EAST: 0 },
  ];
  const ports = box.ports.map((own, at) => {
    const side = sideOf(own, at, all, flow);
    widths[side] = Math.max(widths[side], widthOf(own.name, "small"));
    return port(own.id, side, HEADING + PORT_PITCH * counts[side]++);
  });
  return {
    id: box.id,
    width: Math.max(boxWidth(box), widths.WEST + widths.EAST + 32),
    height: HEADING + PORT_PITCH * Math.max(counts.WEST, counts.EAST) + 2,
    // Lines to the box itself meet it beside its heading.
    ports: [...ports, port(`${box.id}:to`, flow[0], HEADING / 2, 0), port(`${box.id}:from`, flow[1], HEADING / 2, 0)],
    layoutOptions: { portConstraints: "FIXED_POS" },
  };
}

function edges(all: Edge[], prefix: string, boxes: Box[]): ElkExtendedEdge[] {
  const end = (id: string, role: string): string =>
    boxes.some((box) => box.id === id && box.ports.length > 0) ? `${id}:${role}` : id;
  return all.map(({ from, to, name }, at) => ({
    id: prefix + at,
    sources: [end(from, "from")],
    targets: [end(to, "to")],
    labels: labels(name),
  }));
}

function subjectNode({ subject, members, innerEdges }: Graph): ElkNode {
  const isHierarchy = innerEdges.length > 0 && innerEdges.every((edge) => edge.index === undefined);
  // Ports sit left and right. Without them, a chain of wide boxes fits better downwards.
  const hasPorts = [subject, ...members].some((box) => box.ports.length > 0);
  const isChain = !isHierarchy && !hasPorts && innerEdges.length > 0;
  const flow: Flow = isHierarchy ? ["EAST", "WEST"] : ["WEST", "EAST"];
  return {
    id: subject.id,
    children: members.map((box) => memberNode(box, innerEdges, flow)),
    edges: edges(innerEdges, "inner", members),
    // Seen from within, the sides are the other way round.
    ports: subject.ports.map((own, at) => ({
      ...port(own.id, sideOf(own, at, innerEdges, [flow[1], flow[0]])),
      labels: labels(own.name),
    })),
    layoutOptions: {
      "elk.direction": isHierarchy ? "LEFT" : isChain ? "DOWN" : "RIGHT",
      "elk.padding": `[top=${HEADING + 4},left=18,bottom=18,right=18]`,
      "nodeSize.constraints": "PORTS PORT_LABELS MINIMUM_SIZE",
      // ELK turns the minimum with the direction.
      "nodeSize.minimum": isChain ? `(${HEADING}, ${boxWidth(subject)})` : `(${boxWidth(subject)}, ${HEADING})`,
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

/** Each node's children, ports and edges keep the order that they have in the graph. */
export function layOut(graph: Graph): Promise<ElkNode> {
  const root: ElkNode = {
    id: "root",
    children: [
      subjectNode(graph),
      ...graph.supertypes.map((box) => ({ id: box.id, width: boxWidth(box), height: HEADING })),
    ],
    edges: edges(graph.outerEdges, "outer", []),
    layoutOptions: {
      "elk.direction": "UP",
      "layered.spacing.nodeNodeBetweenLayers": "40",
      "layered.spacing.edgeNodeBetweenLayers": "22",
      "layered.nodePlacement.bk.fixedAlignment": "BALANCED",
    },
  };
  return Promise.race([elk.layout(root), failure]);
}
