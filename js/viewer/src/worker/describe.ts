// Turns elements and values into the captions, rows and items that the page shows.
//
// Invariant: it never parses text that is meant for people. It relies only on a label beginning with its keyword.

import {
  notAvailable,
  SysmlError,
  type Classes,
  type Datum,
  type Element,
  type Evaluation,
  type Model,
  type Reference,
  type Value,
} from "sysmlio";

import type { Caption, Family, Item, Row } from "../messages.js";

/** An element's family, which gives it its colour, is that of the first metaclass here that it is an instance of. */
const FAMILIES: [keyof Classes, Family][] = [
  ["Connector", "connection"],
  ["PortUsage", "port"],
  ["AttributeUsage", "attribute"],
  ["RequirementUsage", "requirement"],
  ["ActionUsage", "behavior"],
  ["Feature", "usage"],
  ["Type", "definition"],
  ["Namespace", "package"],
  ["AnnotatingElement", "comment"],
];

/** How far up to look for a named owner. */
const CONTEXT_DEPTH = 16;

export function nameOf(element: Element): string | undefined {
  return [element.get("name"), element.get("shortName")].find((name) => typeof name === "string");
}

export function caption(element: Element): Caption {
  const { keyword, label } = element;
  return { keyword, rest: label.slice(keyword.length).trimStart(), family: familyOf(element) };
}

export function familyOf(element: Element): Family {
  for (const [className, family] of FAMILIES) {
    if (element.isA(className)) return family;
  }
  return "other";
}

/** The display name of its nearest named owner, or an empty string. */
function context(element: Element): string {
  let owner = element.parent();
  for (let depth = 0; owner && depth < CONTEXT_DEPTH; depth++) {
    if (nameOf(owner) !== undefined) return owner.displayName;
    owner = owner.parent();
  }
  return "";
}

export function row(element: Element): Row {
  return {
    ...caption(element),
    index: element.index,
    isExpandable: element.outline().length > 0,
    context: context(element),
  };
}

export function link(reference: Reference): Item {
  if (!reference.isResolved) {
    return { text: reference.displayName, note: reference.libraryName ? "standard library" : "not in this model" };
  }
  return { text: nameOf(reference) === undefined ? reference.label : reference.displayName, index: reference.index };
}

/** A link that, for an unnamed element, also notes where it is. */
export function placedLink(element: Element): Item {
  const place = nameOf(element) === undefined ? context(element) : "";
  return { ...link(element), note: place ? `in ${place}` : undefined };
}

/** A link that shows an element's whole label, and notes where it is. */
export function labelledLink(element: Element): Item {
  const place = context(element);
  return { text: element.label, index: element.index, note: place ? `in ${place}` : undefined };
}

/** The element of the model or of the standard library that has this id. */
export function withId(model: Model, id: string | null): Element | undefined {
  if (id === null) return undefined;
  try {
    const element = model.get(id) ?? model.lookup(id);
    // `lookup` takes names too.
    return element.id?.toLowerCase() === id.toLowerCase() ? element : undefined;
  } catch (error) {
    if (error instanceof SysmlError && error.kind === "unknown-name") return undefined;
    throw error;
  }
}

/** A value with its unit, such as `1.66 [kg]`. */
export function valueText({ value = null, unit = null }: Evaluation): string {
  const withUnit = (datum: Datum, datumUnit: string | null): string => {
    const text = Array.isArray(datum) ? `(${datum.map((part) => withUnit(part, null)).join(", ")})` : String(datum);
    return datumUnit === null ? text : `${text} [${datumUnit}]`;
  };
  if (!Array.isArray(unit)) return withUnit(value, unit);
  return `(${(value as Datum[]).map((datum, position) => withUnit(datum, unit[position] ?? null)).join(", ")})`;
}

export function item(value: Value): Item {
  if (typeof value !== "object" || value === null) return { text: String(value) };
  // An unknown key may hold any JSON, and that comes as plain objects and arrays.
  const isJson = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isJson ? { text: JSON.stringify(value) } : link(value as Reference);
}

/** A value as a list. It is empty for `null` and for a value that is not available. */
export function listOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (value === null || value === notAvailable) return [];
  return [value];
}
