// Small pieces that every pane uses.

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { address, useOpened } from "../hooks.js";
import type { Caption, Item, Items } from "../messages.js";
import { grouped } from "../text.js";

export function Label({ keyword, rest, family }: Caption): JSX.Element {
  return (
    <span class={`label ${family}`}>
      <span class="keyword">{keyword}</span> {rest}
    </span>
  );
}

export function Value({ text, index, note }: Item): JSX.Element {
  const opened = useOpened();
  return (
    <>
      {index === undefined ? <span class="text">{text}</span> : <a href={address(opened, index)}>{text}</a>}
      {note && <span class="note"> {note}</span>}
    </>
  );
}

/** The start of a list, and a button that fetches more of it. */
export function List({
  items,
  total,
  fetchFrom,
}: Items & { fetchFrom: (start: number) => Promise<Items> }): JSX.Element {
  const [shown, setShown] = useState(items);
  const showMore = (): void => void fetchFrom(shown.length).then((more) => setShown([...shown, ...more.items]));
  return (
    <ul class="values">
      {shown.map((item, position) => (
        <li key={position}>
          <Value {...item} />
        </li>
      ))}
      {shown.length < total && (
        <li>
          <button class="quiet" onClick={showMore}>
            {grouped(total - shown.length)} more…
          </button>
        </li>
      )}
    </ul>
  );
}
