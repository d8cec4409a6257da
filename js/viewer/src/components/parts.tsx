// Small pieces that every pane uses.

import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Caption, Item, Items } from "../messages.js";
import { address, useRemembered, useRememberedScroll, useVisit } from "../navigation.js";
import { grouped, isolated, messageOf, splitByDirection } from "../text.js";

/** A line of the notation, in which right-to-left names keep their places. */
export function Notation({ text }: { text: string }): JSX.Element {
  return <>{splitByDirection(text).map((piece, position) => (position % 2 === 1 ? <bdi>{piece}</bdi> : piece))}</>;
}

export function Label({ keyword, rest, family }: Caption): JSX.Element {
  return (
    <span class={`label ${family}`}>
      <span class="keyword">{keyword}</span> <Notation text={rest} />
    </span>
  );
}

/** One line that is shortened at its start, since the end of a path says the most. */
export function PathLine({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="path-line" title={isolated(title)}>
      <span dir="ltr">{children}</span>
    </div>
  );
}

export function Value({ text, index, note, source }: Item): JSX.Element {
  const visit = useVisit();
  const shown = <Notation text={text} />;
  return (
    <>
      {index === undefined ? <span class="text">{shown}</span> : <a href={address(visit, index)}>{shown}</a>}
      {note && (
        <span class="note">
          {" "}
          <Notation text={note} />
        </span>
      )}
      {source && (
        <code class="source-line">
          <Notation text={source} />
        </code>
      )}
    </>
  );
}

export function Values({ items }: { items: Item[] }): JSX.Element {
  return (
    <ul class="values">
      {items.map((item, position) => (
        <li key={position}>
          <Value {...item} />
        </li>
      ))}
    </ul>
  );
}

/** A button that fetches more of a list. It says so if that fails. */
export function More({ count, fetch }: { count: number; fetch: () => Promise<void> }): JSX.Element | null {
  const [error, setError] = useState<string>();
  if (count <= 0) return null;
  const showMore = (): void => void fetch().catch((cause: unknown) => setError(messageOf(cause)));
  return (
    <div>
      <button class="quiet" onClick={showMore}>
        {grouped(count)} more…
      </button>
      {error && <span role="alert"> {error}</span>}
    </div>
  );
}

interface ListProps extends Items {
  /** Tells the list from the others of its pane, so that it is as long again when the visit comes back. */
  name: string;
  fetchFrom: (start: number) => Promise<Items>;
}

/** The start of a list, and a button that fetches more of it. */
export function List({ name, items, total, fetchFrom }: ListProps): JSX.Element {
  const [shown, setShown] = useRemembered<Items>(`list ${name}`, { items, total });
  const fetchMore = async (): Promise<void> => {
    const more = await fetchFrom(shown.items.length);
    setShown({ items: [...shown.items, ...more.items], total: more.total });
  };
  return (
    <>
      <Values items={shown.items} />
      <More count={shown.total - shown.items.length} fetch={fetchMore} />
    </>
  );
}

/** The part of a pane that scrolls. Once it is filled, it goes back to where this visit left it. */
export function PaneBody({ isFilled, children }: { isFilled: boolean; children: ComponentChildren }): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useRememberedScroll(body, isFilled);
  return (
    <div class="pane-body" tabIndex={0} ref={body}>
      {children}
    </div>
  );
}

interface GroupProps {
  name: string;
  startsOpen?: boolean;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** A group that opens and closes, and is the same again when the visit comes back. */
export function Group({ name, startsOpen = false, summary, children }: GroupProps): JSX.Element {
  const [isOpen, setIsOpen] = useRemembered(`group ${name}`, startsOpen);
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
