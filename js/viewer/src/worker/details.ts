// What the detail pane shows of an element.

import { notAvailable, type Element, type Value } from "sysmlio";

import type { Details, Item, Items, Property } from "../messages.js";
import { caption, item, listOf, nameOf, placedLink } from "./describe.js";

/** How much of a list is sent at first, and how much with each request for more. */
const FIRST_ITEMS = 5;
const MORE_ITEMS = 200;
const MAX_OWNERS = 12;

export function details(element: Element): Details {
  const comments = [element, ...element.children().filter((own) => own.isA("Documentation"))];
  return {
    ...caption(element),
    index: element.index,
    id: element.id,
    className: element.className,
    owners: owners(element),
    documentation: comments.flatMap((own) => (own.isA("Comment") && own.body ? [own.body.trim()] : [])),
    properties: Array.from(element.properties(), ([name, value]) => property(name, value)),
    incoming: incoming(element, 0),
  };
}

export function values(value: Value, start: number): Items {
  return page(listOf(value), start, item);
}

export function incoming(element: Element, start: number): Items {
  return page(element.incoming(), start, ({ element, property }) => {
    const link = placedLink(element);
    return { ...link, note: [`as ${property}`, link.note].filter(Boolean).join(", ") };
  });
}

function page<T>(all: T[], start: number, describe: (own: T) => Item): Items {
  const end = start + (start === 0 ? FIRST_ITEMS : MORE_ITEMS);
  // A button for the last few would save no room.
  return { items: all.slice(start, all.length <= end + 3 ? all.length : end).map(describe), total: all.length };
}

function property(name: string, value: Value): Property {
  const shown = values(value, 0);
  const isEmpty = shown.total === 0 || (value === false && name !== "value");
  return { ...shown, name, state: value === notAvailable ? "not available" : isEmpty ? "empty" : "filled" };
}

function owners(element: Element): Item[] {
  const items: Item[] = [];
  for (let owner = element.parent(); owner && items.length < MAX_OWNERS; owner = owner.parent()) {
    const name = nameOf(owner);
    const isBareRoot = name === undefined && owner.className === "Namespace" && !owner.parent();
    if (!isBareRoot) items.unshift({ text: name ?? caption(owner).keyword, index: owner.index });
  }
  return items;
}
