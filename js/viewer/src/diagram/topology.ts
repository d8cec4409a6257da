// Answers questions about the shape of a graph: what lies in what, and where each edge runs.
//
// A node is its position in the graph. `null` stands for the whole picture, which the outermost nodes lie in.

import type { Graph, GraphEdge } from "../messages.js";

export type Container = number | null;
export type Side = "WEST" | "EAST";

export class Topology {
  /** For each edge, the innermost box that holds both of its ends. */
  readonly #containers: Container[];
  /** The boxes with an edge that crosses the border of a box inside them. */
  readonly #crossed = new Set<Container>();

  constructor(readonly graph: Graph) {
    this.#containers = graph.edges.map((edge) => this.#findContainer(edge));
  }

  isPort(node: number): boolean {
    return this.graph.nodes[node]?.shape === "port";
  }

  /** The nodes in a box, without its ports. */
  inside(container: Container): number[] {
    return this.#childrenOf(container).filter((node) => !this.isPort(node));
  }

  isOpen(box: number): boolean {
    return this.inside(box).length > 0;
  }

  isCrossed(box: number): boolean {
    return this.#crossed.has(box);
  }

  /** The edges that run in a box, each after its position in the graph. */
  edgesIn(container: Container): [number, GraphEdge][] {
    return [...this.graph.edges.entries()].filter(([position]) => this.#containers[position] === container);
  }

  edgesAt(node: number): [number, GraphEdge][] {
    return [...this.graph.edges.entries()].filter(([, { from, to }]) => from === node || to === node);
  }

  /** The side of each port of a box: where its edges leave or arrive, or else the side that has fewer. */
  portSides(box: number): Map<number, Side> {
    const sides = new Map<number, Side>();
    const ports = this.#childrenOf(box).filter((node) => this.isPort(node));
    for (const port of ports) {
      const [position, edge] = this.edgesAt(port)[0] ?? [];
      // An edge inside the box meets the port from within, so the sides are the other way round.
      const isFromWithin = this.#containers[position ?? -1] === box;
      if (edge) sides.set(port, (edge.from === port) !== isFromWithin ? "EAST" : "WEST");
    }
    for (const port of ports.filter((unplaced) => !sides.has(unplaced))) {
      const westCount = [...sides.values()].filter((side) => side === "WEST").length;
      sides.set(port, 2 * westCount <= sides.size ? "WEST" : "EAST");
    }
    return sides;
  }

  #childrenOf(container: Container): number[] {
    return this.graph.nodes.flatMap((node, position) => (node.parent === container ? [position] : []));
  }

  /** The box of an end and those around it, from the inside out. A port stands for its box. */
  #boxesAround(end: Container): Container[] {
    if (end === null) return [null];
    const around = this.#boxesAround(this.graph.nodes[end]?.parent ?? null);
    return this.isPort(end) ? around : [end, ...around];
  }

  #findContainer({ from, to }: GraphEdge): Container {
    const [fromBoxes, toBoxes] = [this.#boxesAround(from), this.#boxesAround(to)];
    if (fromBoxes[0] === toBoxes[0]) return fromBoxes[1] ?? null;
    const container = fromBoxes.find((box) => toBoxes.includes(box)) ?? null;
    const crossesNothing = (boxes: Container[]): boolean => boxes[0] === container || boxes[1] === container;
    if (!crossesNothing(fromBoxes) || !crossesNothing(toBoxes)) this.#crossed.add(container);
    return container;
  }
}
