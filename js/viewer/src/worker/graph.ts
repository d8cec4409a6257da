// What the diagram of an element holds.

import type { Element, Reference } from "sysmlio";

import type { Box, Edge, Graph } from "../messages.js";
import { caption, listOf, nameOf } from "./describe.js";

const MAX_MEMBERS = 30;
const MAX_SUPERTYPES = 8;
const MAX_PORTS = 12;
const MAX_CONNECTIONS = 60;

export function graph(element: Element): Graph {
  return new GraphBuilder().build(element);
}

class GraphBuilder {
  #leftOut = 0;
  /** By box, the id of the port or box that stands for each feature within it. */
  readonly #places = new Map<string, Map<Element, string>>();

  build(element: Element): Graph {
    const contents = features(element);
    const subject = this.#box(element, "subject", contents);
    const drawable = contents.filter((own) => own.isA("Namespace") && !isConnection(own) && !isPort(own, element));
    // In a crowd, attributes give way.
    const isAttribute = (own: Element): boolean => own.isA("AttributeUsage");
    const drawn = this.#limit(
      [...drawable.filter((own) => !isAttribute(own)), ...drawable.filter(isAttribute)],
      MAX_MEMBERS,
    );
    const members = drawn.map((own) => this.#box(own, `member${own.index}`, own.isA("Type") ? features(own) : []));
    drawn.forEach((own) => this.#place("subject", own, `member${own.index}`));

    const generals = this.#limit([...new Set(element.supertypes())], MAX_SUPERTYPES);
    const supertypes = generals.map((own, at) => this.#box(own, `general${at}`, []));
    const outerEdges = generals.map((own, at): Edge => ({
      from: "subject",
      to: `general${at}`,
      kind: kindOf(element, own),
    }));

    const connections = this.#limit(contents.filter(isConnection), MAX_CONNECTIONS).map((own) => this.#edges(own));
    const innerEdges = [...connections.flat(), ...drawn.flatMap((own) => specializations(own, drawn))];
    const looseConnections = connections.filter((edges) => edges.length === 0).length;
    return { subject, supertypes, members, outerEdges, innerEdges, leftOut: this.#leftOut, looseConnections };
  }

  #limit<T>(all: T[], most: number): T[] {
    this.#leftOut += Math.max(0, all.length - most);
    return all.slice(0, most);
  }

  #box(reference: Reference, id: string, contents: Element[]): Box {
    if (!reference.isResolved) {
      const keyword = reference.libraryName ? "standard library" : "not in this model";
      return { id, keyword, rest: reference.displayName, family: "other", ports: [] };
    }
    const ports = this.#limit(
      contents.filter((own) => isPort(own, reference)),
      MAX_PORTS,
    ).map((port) => {
      this.#place(id, port, `${id}.${port.index}`);
      return { id: `${id}.${port.index}`, index: port.index, name: nameOf(port) ?? "" };
    });
    return { ...caption(reference), id, index: reference.index, ports };
  }

  /** An inherited connection names the feature that was redefined, so that leads here too. */
  #place(box: string, feature: Element, id: string): void {
    const places = this.#places.get(box) ?? new Map<Element, string>();
    for (const own of [feature, ...redefined(feature)]) places.set(own, id);
    this.#places.set(box, places);
  }

  #edges(connection: Element): Edge[] {
    const [from, ...others] = ends(connection).map((end) => this.#locate(end));
    const isDirected = connection.isA("Flow") || connection.isA("Succession") || connection.isA("TransitionUsage");
    const common = {
      kind: isDirected ? "flow" : "connection",
      index: connection.index,
      name: nameOf(connection),
    } as const;
    return from ? others.flatMap((to) => (to ? [{ ...common, from, to }] : [])).slice(0, MAX_MEMBERS) : [];
  }

  /** The deepest thing drawn on an end's path, such as the port of `battery.output`. */
  #locate(end: Reference): string | undefined {
    if (!end.isResolved) return undefined;
    const chain = end.isA("Feature") ? resolved(references(end, "chainingFeature")) : [];
    const [first = end, second] = chain;
    const outer = this.#places.get("subject")?.get(first);
    if (outer) return (second && this.#places.get(outer)?.get(second)) ?? outer;
    // Some tools name the port alone, which will do where only one part has it.
    const holders = [...this.#places.values()].flatMap((places) => places.get(first) ?? []);
    return holders.length === 1 ? holders[0] : undefined;
  }
}

/** Its members, and the features that it inherits and does not redefine. */
function features(element: Element): Element[] {
  // What every part inherits from the standard library would bury what the model says.
  const generals = resolved(element.allSupertypes()).filter((own) => own.get("isLibraryElement") !== true);
  const all = [
    ...element.outline(),
    ...generals.flatMap((own) => own.outline().filter((member) => member.isA("Feature"))),
  ];
  const hidden = new Set(all.flatMap(redefined));
  // Parameters and ends redefine without saying so, and then the nearer of two namesakes counts.
  const owners = new Map<string | undefined, Element | undefined>();
  return all.filter((own) => {
    const name = own.isA("Feature") ? nameOf(own) : undefined;
    if (hidden.has(own)) return false;
    if (!owners.has(name)) owners.set(name, own.parent());
    return name === undefined || owners.get(name) === own.parent();
  });
}

function redefined(feature: Element): Element[] {
  if (!feature.isA("Feature")) return [];
  const redefinitions = resolved(references(feature, "ownedRedefinition")).filter((own) => own.isA("Redefinition"));
  return resolved(redefinitions.flatMap((own) => references(own, "redefinedFeature"))).filter((own) => own !== feature);
}

function ends(connection: Element): Reference[] {
  if (connection.isA("Connector")) return references(connection, "relatedFeature");
  const succession = connection.children().find((own) => own.isA("Succession"));
  const given = [...references(connection, "source"), ...references(connection, "target")];
  return given.length < 2 && succession ? ends(succession) : given;
}

function specializations(member: Element, drawn: Element[]): Edge[] {
  const generals = resolved(member.supertypes()).filter((own) => own !== member && drawn.includes(own));
  return [...new Set(generals)].map((own) => ({
    from: `member${member.index}`,
    to: `member${own.index}`,
    kind: kindOf(member, own),
  }));
}

function kindOf(specific: Element, general: Reference): Edge["kind"] {
  const isTyping = specific.isA("Feature") && references(specific, "type").some((own) => own.id === general.id);
  return isTyping || (specific.isA("Feature") && general.isResolved && !general.isA("Feature"))
    ? "typing"
    : "specialization";
}

function isConnection(element: Element): boolean {
  return (element.isA("Connector") || element.isA("TransitionUsage")) && ends(element).length >= 2;
}

function isPort(element: Element, holder: Element): boolean {
  return element.isA("PortUsage") && holder.isA("Type");
}

/** A diagram draws what is known, so here what is not available is not drawn. */
function references(element: Element, property: string): Reference[] {
  return listOf(element.get(property)) as Reference[];
}

function resolved(all: Reference[]): Element[] {
  return all.filter((own) => own.isResolved);
}
