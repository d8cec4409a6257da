// Elements and values in words.

import { notAvailable, type Classes, type Element, type Reference, type Value } from "sysmlio";

import type { Caption, Family, Item, Row } from "../messages.js";

/** The first that fits. */
const FAMILIES: [keyof Classes, Family][] = [
  ["Connector", "connection"],
  ["PortUsage", "port"],
  ["AttributeUsage", "attribute"],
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
  const [label, name] = [element.label, nameOf(element)];
  // The keyword is the leading words, of which the last may be the name.
  let keyword = /^[a-z]+(?: [a-z]+)*(?= |$)/.exec(label)?.[0] ?? "";
  if (name && keyword.endsWith(` ${name}`)) keyword = keyword.slice(0, -name.length - 1);
  const family = FAMILIES.find(([className]) => element.isA(className))?.[1] ?? "other";
  return { keyword, rest: label.slice(keyword.length).trimStart(), family };
}

function context(element: Element): string {
  let owner = element.parent();
  for (let depth = 0; owner && depth < CONTEXT_DEPTH; depth++, owner = owner.parent()) {
    if (nameOf(owner) !== undefined) return owner.displayName;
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

/** An unnamed element says little without its place. */
export function placedLink(element: Element): Item {
  const place = nameOf(element) === undefined ? context(element) : "";
  return { ...link(element), note: place ? `in ${place}` : undefined };
}

export function item(value: Value): Item {
  if (typeof value !== "object" || value === null) return { text: String(value) };
  // An unknown key may hold any JSON, and that comes as plain objects and arrays.
  const isJson = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isJson ? { text: JSON.stringify(value) } : link(value as Reference);
}

export function listOf(value: Value): Value[] {
  return Array.isArray(value) ? value : value === null || value === notAvailable ? [] : [value];
}
