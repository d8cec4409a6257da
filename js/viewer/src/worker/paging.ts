// Cuts a long list into the pages in which it is sent.

import type { Item, Items } from "../messages.js";

const FIRST_ITEMS = 5;
const MORE_ITEMS = 200;
/** A page takes up to this many further items if that ends the list, since a button for them would save no room. */
const LAST_ITEMS = 3;

/** Describes only the entries of the page that begins at `start`. */
export function page<T>(entries: T[], start: number, describe: (entry: T) => Item, firstItems = FIRST_ITEMS): Items {
  let end = start + (start === 0 ? firstItems : MORE_ITEMS);
  if (entries.length <= end + LAST_ITEMS) end = entries.length;
  return { items: entries.slice(start, end).map(describe), total: entries.length };
}
