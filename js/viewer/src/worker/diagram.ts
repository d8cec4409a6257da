// Passes the library's diagram on to the page, with the index and the colour of each element in place of its id.

import type { Diagram, Element, Model } from "sysmlio";

import type { Graph, Item, Items } from "../messages.js";
import { familyOf, withId } from "./describe.js";
import { page } from "./paging.js";

export function graph(model: Model, element: Element): Graph {
  const diagram = element.diagram();
  return {
    kind: diagram.kind,
    nodes: diagram.nodes.map(({ element: id, compartments, ...node }) => {
      const drawn = withId(model, id);
      return {
        ...node,
        index: drawn?.index,
        family: drawn ? familyOf(drawn) : "other",
        compartments: compartments.map((compartment) => ({
          ...compartment,
          lines: compartment.lines.map((line) => ({ text: line.text, index: withId(model, line.element)?.index })),
        })),
      };
    }),
    edges: diagram.edges.map(({ element: id, ...edge }) => {
      const drawn = withId(model, id);
      return { ...edge, index: drawn?.index, description: drawn?.label ?? edge.kind };
    }),
    leftOut: leftOut(model, diagram, 0),
  };
}

export function leftOut(model: Model, diagram: Diagram, start: number): Items {
  return page(diagram.leftOut, start, ({ label, reason, element }) => ({
    text: label,
    index: withId(model, element)?.index,
    note: `because ${reason}`,
  }));
}

const REQUIREMENT_TITLES = new Map([
  ["text", "Text"],
  ["subject", "Subject"],
  ["actors", "Actors"],
  ["stakeholders", "Stakeholders"],
  ["assumes", "Assumes"],
  ["requires", "Requires"],
  ["frames", "Frames"],
]);
const TRACE_TITLES = new Map([
  ["satisfy", "Satisfied by"],
  ["not satisfy", "Not satisfied by"],
  ["verify", "Verified by"],
]);

/** What the diagram of a requirement says of it, as titled lists for its details. */
export function requirementFacts(model: Model, requirement: Element): [string, Item[]][] {
  const { nodes, edges } = graph(model, requirement);
  const facts: [string, Item[]][] = [];
  for (const { title, lines } of nodes[0]?.compartments ?? []) {
    const heading = REQUIREMENT_TITLES.get(title);
    // Its own documentation stands at the top of the details.
    const shown = lines.filter(({ index }) => title !== "text" || model.at(index ?? -1)?.parent() !== requirement);
    if (heading && shown.length > 0) facts.push([heading, shown]);
  }
  for (const [kind, heading] of TRACE_TITLES) {
    const tracers = edges.filter((edge) => edge.kind === kind).flatMap((edge) => nodes[edge.from] ?? []);
    const items: Item[] = tracers.map(({ title, index }) => ({ text: title, index }));
    const isGap = kind !== "not satisfy" && requirement.isA("RequirementUsage");
    if (items.length > 0 || isGap) facts.push([heading, items]);
  }
  return facts;
}
