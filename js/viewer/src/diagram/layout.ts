// Places a graph's nodes and edges with ELK, which is fetched on first use and runs in a worker of its own.
//
// Invariant: all coordinates in the result are from the corner of the whole picture.

import Elk, { type ElkExtendedEdge, type ElkNode, type ElkShape } from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";

import type { Graph, GraphEdge, GraphNode } from "../messages.js";
import { onDemand } from "../session/workers.js";
import { Plan, PORT_SIZE } from "./plan.js";
import { LINE_HEIGHT, widthOf, type SetBox } from "./typesetting.js";

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedNode extends GraphNode, Area {
  /** For a box, its text. */
  box?: SetBox;
  /** Whether other boxes lie inside it. */
  isOpen: boolean;
  /** Whether its compartments come after those boxes. */
  hasCompartmentsBelow: boolean;
  /** For a port or a decision, its name and where that stands. */
  name?: Area & { text: string };
}

export interface PlacedEdge extends GraphEdge {
  path: string;
  labelLines: string[];
  labelArea?: Area;
}

export interface Layout {
  width: number;
  height: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

/** The room between a port and its name. */
const NAME_GAP = 4;

const layoutWorker = onDemand(
  "The layout library",
  () => new Worker(workerUrl),
  async (worker) => {
    const elk = new Elk({ workerFactory: () => worker });
    await elk.knownLayoutCategories();
    return elk;
  },
);

export async function layOut(graph: Graph): Promise<Layout> {
  const plan = new Plan(graph);
  const elk = await layoutWorker();
  const layout = read(plan, await elk.layout(plan.root()));
  // ELK does not keep to a minimum width in every direction, so a box that is too narrow for its text gets more padding.
  for (const [position, { box, width }] of layout.nodes.entries()) {
    if (box && box.width > width + 1) plan.extraWidths.set(position, box.width - width);
  }
  return plan.extraWidths.size > 0 ? read(plan, await elk.layout(plan.root())) : layout;
}

/** Pairs what ELK has placed with the graph. */
function read(plan: Plan, root: ElkNode): Layout {
  const shapes = new Map<string, ElkShape>();
  const routes = new Map<string, ElkExtendedEdge>();
  const elkNodes = [root];
  for (const node of elkNodes) {
    elkNodes.push(...(node.children ?? []));
    for (const shape of [node, ...(node.ports ?? [])]) shapes.set(shape.id, shape);
    for (const edge of node.edges ?? []) routes.set(edge.id, edge);
  }
  return {
    ...areaOf(root),
    nodes: plan.graph.nodes.map((node, position) => ({
      ...node,
      ...areaOf(shapes.get(`n${position}`)),
      name: nameOf(shapes.get(`n${position}`)),
      ...(node.shape === "port" && placePort(plan, position, node.parent ?? 0, shapes)),
      box: plan.boxes[position],
      isOpen: plan.topology.isOpen(position),
      hasCompartmentsBelow: plan.hasCompartmentsBelow(position),
    })),
    edges: plan.graph.edges.map((edge, position) => {
      const route = routes.get(`e${position}`);
      const label = route?.labels?.[0];
      return {
        ...edge,
        path: pathOf(route),
        labelLines: plan.labelLines[position] ?? [],
        labelArea: label && areaOf(label),
      };
    }),
  };
}

/** Where a port and its name stand. ELK has placed neither, only the port, or both. */
function placePort(
  plan: Plan,
  port: number,
  parent: number,
  shapes: Map<string, ElkShape>,
): Area & Pick<PlacedNode, "name"> {
  const text = plan.portName(port);
  const placed = shapes.get(`n${port}`);
  if (placed?.labels?.[0]) return { ...areaOf(placed), name: { ...areaOf(placed.labels[0]), text } };

  const box = areaOf(shapes.get(`n${parent}`));
  const offset = plan.portOffset(port, parent, box);
  const area = placed
    ? areaOf(placed)
    : { x: box.x + offset.x, y: box.y + offset.y, width: PORT_SIZE, height: PORT_SIZE };
  const isWest = offset.x < 0;
  const width = widthOf(text);
  const x = isWest ? area.x + PORT_SIZE + NAME_GAP : area.x - NAME_GAP - width;
  return { ...area, name: { text, x, y: area.y + (PORT_SIZE - LINE_HEIGHT) / 2, width, height: LINE_HEIGHT } };
}

function nameOf(shape: ElkShape | undefined): PlacedNode["name"] {
  const label = shape?.labels?.[0];
  return label && { ...areaOf(label), text: label.text ?? "" };
}

function areaOf({ x = 0, y = 0, width = 0, height = 0 }: ElkShape = {}): Area {
  return { x, y, width, height };
}

function pathOf(route: ElkExtendedEdge | undefined): string {
  let path = "";
  for (const { startPoint, bendPoints = [], endPoint } of route?.sections ?? []) {
    const points = [startPoint, ...bendPoints, endPoint].map(({ x, y }) => `${x} ${y}`);
    path += `M${points.join("L")}`;
  }
  return path;
}
