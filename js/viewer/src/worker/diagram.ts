// Decides which boxes, ports and edges the diagram of an element has. `../layout.ts` then places them.
//
// The element is the subject. Its members are boxes inside it, and its supertypes are boxes outside it.
//
// Invariants: both ends of every edge are ids of boxes or ports in the graph. The numbers of members, supertypes, ports
// and connections are limited, and those over a limit are counted.

import type { Element, Reference } from "sysmlio";

import type { Box, Edge, Graph, Port } from "../messages.js";
import { caption, listOf, nameOf } from "./describe.js";

const MAX_MEMBERS = 30;
const MAX_SUPERTYPES = 8;
const MAX_PORTS = 12;
const MAX_CONNECTIONS = 60;

const SUBJECT_ID = "subject";

export function graph(element: Element): Graph {
  return new GraphBuilder().build(element);
}

class GraphBuilder {
  #leftOut = 0;
  /** For the id of each box, the id of the port or inner box that stands for each of its features. */
  readonly #places = new Map<string, Map<Element, string>>();

  build(element: Element): Graph {
    const contents = contentsOf(element);
    const subject = this.#box(element, SUBJECT_ID, contents);

    const drawnMembers = this.#limit(drawableMembers(element, contents), MAX_MEMBERS);
    const members: Box[] = [];
    for (const member of drawnMembers) {
      members.push(this.#box(member, memberId(member), member.isA("Type") ? contentsOf(member) : []));
      this.#place(SUBJECT_ID, member, memberId(member));
    }

    const drawnSupertypes = this.#limit([...new Set(element.supertypes())], MAX_SUPERTYPES);
    const supertypes: Box[] = [];
    const outerEdges: Edge[] = [];
    for (const [position, supertype] of drawnSupertypes.entries()) {
      const id = `general${position}`;
      supertypes.push(this.#box(supertype, id, []));
      outerEdges.push({ from: SUBJECT_ID, to: id, kind: specializationKind(element, supertype) });
    }

    const innerEdges: Edge[] = [];
    let looseConnections = 0;
    for (const connection of this.#limit(contents.filter(isConnection), MAX_CONNECTIONS)) {
      const edges = this.#connectionEdges(connection);
      if (edges.length === 0) looseConnections++;
      innerEdges.push(...edges);
    }
    for (const member of drawnMembers) innerEdges.push(...specializationEdges(member, drawnMembers));

    return { subject, supertypes, members, outerEdges, innerEdges, leftOut: this.#leftOut, looseConnections };
  }

  /** Keeps the first items, and counts the others as left out. */
  #limit<T>(items: T[], maxCount: number): T[] {
    this.#leftOut += Math.max(0, items.length - maxCount);
    return items.slice(0, maxCount);
  }

  #box(reference: Reference, id: string, contents: Element[]): Box {
    if (!reference.isResolved) {
      const keyword = reference.libraryName ? "standard library" : "not in this model";
      return { id, keyword, rest: reference.displayName, family: "other", ports: [] };
    }
    const portUsages = contents.filter((member) => isPort(member, reference));
    const ports: Port[] = [];
    for (const port of this.#limit(portUsages, MAX_PORTS)) {
      const portId = `${id}.${port.index}`;
      this.#place(id, port, portId);
      ports.push({ id: portId, index: port.index, name: nameOf(port) ?? "" });
    }
    return { ...caption(reference), id, index: reference.index, ports };
  }

  /** Records where a feature is drawn. That also goes for those it redefines, which an inherited connection names. */
  #place(boxId: string, feature: Element, placeId: string): void {
    const places = this.#places.get(boxId) ?? new Map<Element, string>();
    places.set(feature, placeId);
    for (const redefined of redefinedFeatures(feature)) places.set(redefined, placeId);
    this.#places.set(boxId, places);
  }

  /** An edge from the connection's first end to each other end, where both are drawn. */
  #connectionEdges(connection: Element): Edge[] {
    const [from, ...targets] = ends(connection).map((end) => this.#locate(end));
    if (!from) return [];
    const isDirected = connection.isA("Flow") || connection.isA("Succession") || connection.isA("TransitionUsage");
    const kind = isDirected ? "flow" : "connection";
    const name = nameOf(connection);
    const edges: Edge[] = [];
    for (const to of targets) {
      if (to) edges.push({ kind, index: connection.index, name, from, to });
    }
    return edges.slice(0, MAX_MEMBERS);
  }

  /** The id of the deepest thing that is drawn on an end's path, such as the port of `battery.output`. */
  #locate(end: Reference): string | undefined {
    if (!end.isResolved) return undefined;
    const chain = end.isA("Feature") ? resolved(references(end, "chainingFeature")) : [];
    const [first = end, second] = chain;
    const outerId = this.#places.get(SUBJECT_ID)?.get(first);
    if (outerId) {
      const innerId = second && this.#places.get(outerId)?.get(second);
      return innerId ?? outerId;
    }
    // Some tools name the port alone, which is enough where only one part has it.
    const candidates = [...this.#places.values()].flatMap((places) => places.get(first) ?? []);
    return candidates.length === 1 ? candidates[0] : undefined;
  }
}

function memberId(member: Element): string {
  return `member${member.index}`;
}

/** The contents that are drawn as boxes. Attributes come last, so that they are the first to be left out. */
function drawableMembers(subject: Element, contents: Element[]): Element[] {
  const attributes: Element[] = [];
  const others: Element[] = [];
  for (const member of contents) {
    if (!member.isA("Namespace") || isConnection(member) || isPort(member, subject)) continue;
    const group = member.isA("AttributeUsage") ? attributes : others;
    group.push(member);
  }
  return [...others, ...attributes];
}

/** Its members, and the features that it inherits and does not redefine. */
function contentsOf(element: Element): Element[] {
  const candidates = element.outline();
  for (const supertype of resolved(element.allSupertypes())) {
    // What every part inherits from the standard library would bury what the model says.
    if (supertype.get("isLibraryElement") === true) continue;
    for (const member of supertype.outline()) {
      if (member.isA("Feature")) candidates.push(member);
    }
  }

  const redefined = new Set(candidates.flatMap(redefinedFeatures));
  // Parameters and ends redefine implicitly. So of the features with one name, only those of the nearest owner count.
  const nearestOwners = new Map<string, Element | undefined>();
  const contents: Element[] = [];
  for (const candidate of candidates) {
    if (redefined.has(candidate)) continue;
    const name = candidate.isA("Feature") ? nameOf(candidate) : undefined;
    if (name !== undefined) {
      const owner = candidate.parent();
      if (!nearestOwners.has(name)) nearestOwners.set(name, owner);
      if (nearestOwners.get(name) !== owner) continue;
    }
    contents.push(candidate);
  }
  return contents;
}

function redefinedFeatures(feature: Element): Element[] {
  if (!feature.isA("Feature")) return [];
  const features: Element[] = [];
  for (const redefinition of resolved(references(feature, "ownedRedefinition"))) {
    if (!redefinition.isA("Redefinition")) continue;
    for (const target of resolved(references(redefinition, "redefinedFeature"))) {
      if (target !== feature) features.push(target);
    }
  }
  return features;
}

/** What a connector or a transition joins. A transition that does not say has the ends of its succession. */
function ends(connection: Element): Reference[] {
  if (connection.isA("Connector")) return references(connection, "relatedFeature");
  const succession = connection.children().find((child) => child.isA("Succession"));
  const statedEnds = [...references(connection, "source"), ...references(connection, "target")];
  return statedEnds.length < 2 && succession ? ends(succession) : statedEnds;
}

/** An edge from a member to each other drawn member that it specializes. */
function specializationEdges(member: Element, drawnMembers: Element[]): Edge[] {
  const edges: Edge[] = [];
  for (const supertype of new Set(resolved(member.supertypes()))) {
    if (supertype === member || !drawnMembers.includes(supertype)) continue;
    edges.push({ from: memberId(member), to: memberId(supertype), kind: specializationKind(member, supertype) });
  }
  return edges;
}

function specializationKind(specific: Element, general: Reference): Edge["kind"] {
  if (!specific.isA("Feature")) return "specialization";
  const isListedAsType = references(specific, "type").some((type) => type.id === general.id);
  const cannotBeSubsetted = general.isResolved && !general.isA("Feature");
  return isListedAsType || cannotBeSubsetted ? "typing" : "specialization";
}

function isConnection(element: Element): boolean {
  return (element.isA("Connector") || element.isA("TransitionUsage")) && ends(element).length >= 2;
}

/** Whether an element is drawn on the border of its holder. In a package, a port is a box like any other. */
function isPort(element: Element, holder: Element): boolean {
  return element.isA("PortUsage") && holder.isA("Type");
}

/** A diagram draws only what is known, so a value that is not available counts as empty here. */
function references(element: Element, property: string): Reference[] {
  return listOf(element.get(property)) as Reference[];
}

function resolved(targets: Reference[]): Element[] {
  return targets.filter((target) => target.isResolved);
}
