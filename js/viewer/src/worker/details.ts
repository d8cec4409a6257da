// Collects what the detail pane shows of an element.
//
// Invariant: a list is sent one page at a time, with its total length.

import { notAvailable, type Element, type Value } from "sysmlio";

import type { Details, Item, Items, Property } from "../messages.js";
import { caption, item, listOf, nameOf, placedLink } from "./describe.js";

/** How much of a list is sent at first, and how much with each request for more. */
const FIRST_ITEMS = 5;
const MORE_ITEMS = 200;
/** A page takes up to this many further items if that ends the list, since a button for them would save no room. */
const LAST_ITEMS = 3;
const MAX_OWNERS = 12;

export function details(element: Element): Details {
  return {
    ...caption(element),
    index: element.index,
    id: element.id,
    className: element.className,
    owners: owners(element),
    documentation: documentation(element),
    properties: Array.from(element.properties(), ([name, value]) => property(name, value)),
    incoming: incoming(element, 0),
  };
}

export function values(value: Value, start: number): Items {
  return page(listOf(value), start, item);
}

export function incoming(element: Element, start: number): Items {
  return page(element.incoming(), start, (reference) => {
    const link = placedLink(reference.element);
    const role = `as ${reference.property}`;
    return { ...link, note: link.note ? `${role}, ${link.note}` : role };
  });
}

/** Its body if it is a comment, and then the bodies of its documentation. */
function documentation(element: Element): string[] {
  const candidates = [element, ...element.children().filter((child) => child.isA("Documentation"))];
  const bodies: string[] = [];
  for (const candidate of candidates) {
    // The body of a comment in the standard library is not available.
    const body = candidate.isA("Comment") ? candidate.get("body") : null;
    if (typeof body === "string" && body) bodies.push(body.trim());
  }
  return bodies;
}

function page<T>(entries: T[], start: number, describe: (entry: T) => Item): Items {
  let end = start + (start === 0 ? FIRST_ITEMS : MORE_ITEMS);
  if (entries.length <= end + LAST_ITEMS) end = entries.length;
  return { items: entries.slice(start, end).map(describe), total: entries.length };
}

function property(name: string, value: Value): Property {
  const firstPage = values(value, 0);
  if (value === notAvailable) return { ...firstPage, name, state: "not available" };
  // A flag that is false counts as empty, but the value of a literal `false` does not.
  const isEmpty = firstPage.total === 0 || (value === false && name !== "value");
  return { ...firstPage, name, state: isEmpty ? "empty" : "filled" };
}

/** Its nearest owners, outermost first, without the unnamed root namespace. */
function owners(element: Element): Item[] {
  const items: Item[] = [];
  for (let owner = element.parent(); owner && items.length < MAX_OWNERS; owner = owner.parent()) {
    const name = nameOf(owner);
    const isUnnamedRoot = name === undefined && owner.className === "Namespace" && !owner.parent();
    if (!isUnnamedRoot) items.unshift({ text: name ?? (owner.keyword || owner.className), index: owner.index });
  }
  return items;
}
