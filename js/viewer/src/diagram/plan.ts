// Describes a graph in the terms of ELK, the layout library.
//
// Invariant: ELK knows a node as `n` and its position in the graph, and an edge as `e` and its position.

import type { ElkExtendedEdge, ElkNode, ElkPort } from "elkjs/lib/elk-api.js";

import type { Graph } from "../messages.js";
import { Topology, type Container, type Side } from "./topology.js";
import { LINE_HEIGHT, PADDING, portName, setBox, widest, widthOf, wrap, type SetBox } from "./typesetting.js";

type Direction = "LEFT" | "RIGHT" | "DOWN";

export const PORT_SIZE = 10;
const PORT_PITCH = 20;
/** With more edges than this, the best layout would take many seconds. */
const MAX_EDGES_FOR_BEST_LAYOUT = 40;
const MAX_SIDE_BY_SIDE = 5;
/** Boxes without edges are packed into rows of about this width. */
const ROW_WIDTH = 860;
const INNER_MARGIN = 18;
const EDGE_LABEL_WIDTH = 230;
/** Compartments with more lines than this stand below the boxes in a box, which they would push out of view. */
const MAX_LINES_ABOVE = 6;
/** The width and height of the symbols of behaviors, where the flow runs downwards. */
const SYMBOL_SIZES: Record<string, [number, number]> = {
  start: [16, 16],
  done: [20, 20],
  terminate: [20, 20],
  decision: [30, 30],
  merge: [30, 30],
  fork: [90, 6],
  join: [90, 6],
};

const INVISIBLE_PORTS = [
  ["within from", "WEST"],
  ["within to", "EAST"],
  ["outside from", "NORTH"],
  ["outside to", "SOUTH"],
] as const;

export class Plan {
  readonly topology: Topology;
  /** The text of each node that is a box. */
  readonly boxes: (SetBox | undefined)[];
  /** The lines of each edge's label. */
  readonly labelLines: string[][];
  /** How much wider than its content each open box must be, to hold its own text. */
  readonly extraWidths = new Map<number, number>();

  constructor(readonly graph: Graph) {
    this.topology = new Topology(graph);
    this.boxes = graph.nodes.map((node, position) =>
      node.shape === "port" || node.shape in SYMBOL_SIZES ? undefined : setBox(node, position === 0),
    );
    this.labelLines = graph.edges.map((edge) => wrap(edge.label, EDGE_LABEL_WIDTH, 8));
  }

  /** Supertypes stand above the subject, and what satisfies it below. */
  root(): ElkNode {
    return {
      id: "root",
      children: this.topology.inside(null).map((node) => this.#node(node, "DOWN")),
      edges: this.#edges(null),
      layoutOptions: {
        ...this.#spacing(null),
        "elk.direction": "UP",
        "elk.json.shapeCoords": "ROOT",
        "elk.json.edgeCoords": "ROOT",
        "layered.nodePlacement.bk.fixedAlignment": "BALANCED",
      },
    };
  }

  hasCompartmentsBelow(box: number): boolean {
    const lineCount = (this.boxes[box]?.compartmentsHeight ?? 0) / LINE_HEIGHT;
    return this.topology.isOpen(box) && this.graph.kind !== "requirement" && lineCount > MAX_LINES_ABOVE;
  }

  portName(port: number): string {
    const { title = "", parent = null } = this.graph.nodes[port] ?? {};
    // A name that stands outside its box has more room.
    return portName(title, parent !== null && this.topology.isOpen(parent) ? 240 : 170);
  }

  /** Where a port stands from the corner of a closed box, if the ports keep their order. */
  portOffset(port: number, box: number, size: { width: number; height: number }): { x: number; y: number } {
    const sides = this.topology.portSides(box);
    const rowsToBottom = [...sides].filter(([other, side]) => side === sides.get(port) && other >= port).length;
    return {
      x: (sides.get(port) === "WEST" ? 0 : size.width) - PORT_SIZE / 2,
      y: size.height - rowsToBottom * PORT_PITCH,
    };
  }

  #joinsPortsIn(box: number): boolean {
    return this.topology
      .edgesIn(box)
      .some(([, { from, to }]) => this.topology.isPort(from) || this.topology.isPort(to));
  }

  #directionIn(box: number): Direction {
    const edges = this.topology.edgesIn(box);
    if (edges.length === 0) return "RIGHT";
    if (edges.every(([, { kind }]) => kind === "specialization" || kind === "typing")) return "LEFT";
    // Ports sit left and right. Without them, a chain of wide boxes fits better downwards.
    if (this.#joinsPortsIn(box)) return "RIGHT";
    // Where many boxes would stand side by side, a column of them fits better.
    const [sources, targets] = [new Set(edges.map(([, { from }]) => from)), new Set(edges.map(([, { to }]) => to))];
    const firsts = [...sources].filter((node) => !targets.has(node));
    const lasts = [...targets].filter((node) => !sources.has(node));
    return Math.max(firsts.length, lasts.length) > MAX_SIDE_BY_SIDE ? "RIGHT" : "DOWN";
  }

  #spacing(container: Container): Record<string, string> {
    // A label takes a layer of its own, and so the space twice.
    const hasLabels = this.topology.edgesIn(container).some(([, edge]) => edge.label !== "");
    return {
      "spacing.nodeNode": "20",
      "spacing.componentComponent": "18",
      "spacing.nodeSelfLoop": "16",
      "spacing.portPort": `${PORT_PITCH - PORT_SIZE}`,
      "spacing.portsSurrounding": "[top=0,left=0,bottom=9,right=0]",
      "layered.spacing.nodeNodeBetweenLayers": hasLabels ? "22" : "32",
      "layered.spacing.edgeNodeBetweenLayers": "16",
    };
  }

  #edges(container: Container): ElkExtendedEdge[] {
    return this.topology.edgesIn(container).map(([position, { from, to }]) => {
      const lines = this.labelLines[position] ?? [];
      const label = {
        text: lines.join(" "),
        width: widest(lines) + 6,
        height: lines.length * LINE_HEIGHT,
        layoutOptions: { "edgeLabels.inline": "true" },
      };
      const ends = { sources: [this.#endId(from, container, "from")], targets: [this.#endId(to, container, "to")] };
      return { id: `e${position}`, ...ends, labels: lines.length > 0 ? [label] : [] };
    });
  }

  /**
   * An edge ends at an invisible port where it meets a box from within, which ELK cannot do otherwise. So does one to a
   * subject with ports, since ELK would end that at a corner.
   */
  #endId(end: number, container: Container, role: "from" | "to"): string {
    if (end === container) return `n${end} within ${role}`;
    const isSubjectWithPorts = end === 0 && this.topology.portSides(0).size > 0;
    return isSubjectWithPorts ? `n${end} outside ${role}` : `n${end}`;
  }

  #invisiblePorts(box: number, size: { width: number; height: number }): ElkPort[] {
    const edges = [...this.#edges(box), ...(box === 0 ? this.#edges(null) : [])];
    const usedIds = edges.flatMap((edge) => [...edge.sources, ...edge.targets]);
    const ports = INVISIBLE_PORTS.map(([name, side]) => ({
      id: `n${box} ${name}`,
      x: size.width / 2,
      y: side === "SOUTH" ? size.height : 0,
      layoutOptions: { "port.side": side },
    }));
    return ports.filter((port) => usedIds.includes(port.id));
  }

  #node(node: number, direction: Direction): ElkNode {
    const box = this.boxes[node];
    if (box) return this.topology.isOpen(node) ? this.#openBox(node, box) : this.#closedBox(node, box, direction);
    const { shape = "", title = "" } = this.graph.nodes[node] ?? {};
    const [width, height] = SYMBOL_SIZES[shape] ?? [0, 0];
    const names = shape === "decision" ? wrap(title, EDGE_LABEL_WIDTH, 1) : [];
    const place = direction === "DOWN" ? "OUTSIDE H_RIGHT V_CENTER" : "OUTSIDE H_CENTER V_TOP";
    return {
      id: `n${node}`,
      ...(direction === "DOWN" ? { width, height } : { width: height, height: width }),
      labels: names.map((text) => ({ text, width: widthOf(text), height: LINE_HEIGHT })),
      layoutOptions: { "nodeLabels.placement": place },
    };
  }

  /** What is connected comes first, and the rest keeps the order of the model. */
  #ranked(position: number, node: ElkNode): ElkNode {
    const ends = [position, ...this.topology.portSides(position).keys()];
    const isConnected = ends.some((end) => this.topology.edgesAt(end).length > 0);
    const priority = this.graph.nodes.length - (isConnected ? 0 : position);
    return { ...node, layoutOptions: { ...node.layoutOptions, "elk.priority": String(priority) } };
  }

  #port(port: number, side: Side): ElkPort {
    return {
      id: `n${port}`,
      width: PORT_SIZE,
      height: PORT_SIZE,
      layoutOptions: { "port.side": side, "port.borderOffset": `${-PORT_SIZE / 2}` },
    };
  }

  /** A box whose ports stand below its text, with their names inside. */
  #closedBox(node: number, box: SetBox, direction: Direction): ElkNode {
    const sides = [...this.topology.portSides(node)];
    const namesOn = (wanted: Side): string[] =>
      sides.filter(([, side]) => side === wanted).map(([port]) => this.portName(port));
    const [westNames, eastNames] = [namesOn("WEST"), namesOn("EAST")];
    const size = {
      id: `n${node}`,
      width: Math.max(box.width, widest(westNames) + widest(eastNames) + 4 * PADDING),
      height: box.headingHeight + box.compartmentsHeight + PORT_PITCH * Math.max(westNames.length, eastNames.length),
    };
    // ELK routes edges better to a box without ports, so it is not told of ports that no edge comes near.
    const hasJoinedPort = sides.some(([port]) => this.topology.edgesAt(port).length > 0);
    if (sides.length === 0 || (direction === "DOWN" && !hasJoinedPort && node !== 0)) return size;
    // Only in a horizontal layout can ELK order the ports and keep them below the text.
    if (direction === "DOWN") {
      const ports = sides.map(([port, side]) => ({ ...this.#port(port, side), ...this.portOffset(port, node, size) }));
      const layoutOptions = { portConstraints: "FIXED_POS" };
      return { ...size, ports: [...ports, ...this.#invisiblePorts(node, size)], layoutOptions };
    }
    return {
      ...size,
      ports: sides.map(([port, side]) => this.#port(port, side)),
      // An edge to the box itself takes the room of a port.
      height: size.height + PORT_PITCH * this.topology.edgesAt(node).length,
      layoutOptions: { portConstraints: "FIXED_SIDE", "portAlignment.west": "END", "portAlignment.east": "END" },
    };
  }

  /** A box with other nodes inside. The names of its ports stand outside. */
  #openBox(node: number, box: SetBox): ElkNode {
    const direction = this.#directionIn(node);
    const below = this.hasCompartmentsBelow(node) ? box.compartmentsHeight : 0;
    const above = box.headingHeight + box.compartmentsHeight - below;
    const beside = INNER_MARGIN + (this.extraWidths.get(node) ?? 0) / 2;
    const ordersSteps = this.topology
      .edgesIn(node)
      .some(([, { kind }]) => kind === "transition" || kind === "succession");
    const ports: ElkPort[] = [...this.topology.portSides(node)].map(([port, side]) => ({
      ...this.#port(port, side),
      labels: [{ text: this.portName(port) || " ", width: widthOf(this.portName(port)), height: LINE_HEIGHT }],
    }));
    ports.push(...this.#invisiblePorts(node, { width: 0, height: 0 }));
    const isDense = this.topology.edgesIn(node).length > MAX_EDGES_FOR_BEST_LAYOUT;
    const children = this.topology.inside(node).map((inner) => this.#ranked(inner, this.#node(inner, direction)));
    const area = children.reduce((sum, { width = 0, height = 0 }) => sum + width * height, 1);
    return {
      id: `n${node}`,
      children,
      edges: this.#edges(node),
      ports,
      layoutOptions: {
        ...this.#spacing(node),
        ...(this.topology.isCrossed(node) && { hierarchyHandling: "INCLUDE_CHILDREN" }),
        "elk.direction": direction,
        "elk.padding": `[top=${above + 10},left=${beside},bottom=${below + INNER_MARGIN},right=${beside}]`,
        "nodeSize.constraints": "PORTS PORT_LABELS",
        aspectRatio: String(Math.min(1.5, ROW_WIDTH / Math.sqrt(area))),
        portConstraints: ports.length > 0 ? "FIXED_SIDE" : "FREE",
        "portLabels.placement": "OUTSIDE",
        // A search from the start turns only those edges upwards that lead back.
        "layered.cycleBreaking.strategy": ordersSteps ? "DEPTH_FIRST" : "GREEDY",
        "layered.nodePlacement.strategy": isDense ? "BRANDES_KOEPF" : "NETWORK_SIMPLEX",
        "layered.thoroughness": isDense ? "1" : "7",
        "layered.mergeEdges": String(direction === "LEFT"),
      },
    };
  }
}
