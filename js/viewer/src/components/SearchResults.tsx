// The elements that match what was typed.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useAnswer, useOpened } from "../hooks.js";
import { grouped } from "../text.js";
import { Label, Notation, PathLine } from "./parts.js";
import { Rows } from "./Rows.js";

const ROW_HEIGHT = 44;

/** A key that was pressed in the search field. It takes effect once the results for its text are there. */
export interface SearchKey {
  text: string;
  selectsFirst: boolean;
}

interface Props {
  text: string;
  pressed: SearchKey | undefined;
  selection: number | undefined;
  onSelect: (index: number) => void;
}

export function SearchResults({ text, ...props }: Props): JSX.Element {
  const { model } = useOpened();
  const { value, error } = useAnswer(async () => ({ text, found: await model.search(text) }), [text]);
  if (!value) return <p class="result-count">{error ?? "Searching…"}</p>;
  const count = value.found.length;
  return (
    <>
      <p class="result-count" aria-live="polite">
        {grouped(count)} {count === 1 ? "match" : "matches"} for “<Notation text={value.text} />”
      </p>
      <Matches key={value.text} {...value} {...props} />
    </>
  );
}

function Matches({ text, found, pressed, selection, onSelect }: Props & { found: Uint32Array }): JSX.Element {
  const [active, setActive] = useState(0);
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [first] = found;
    if (pressed?.text !== text || first === undefined) return;
    container.current?.querySelector<HTMLElement>("[role=listbox]")?.focus();
    if (!pressed.selectsFirst) return;
    setActive(0);
    onSelect(first);
  }, [pressed]);
  return (
    <div class="matches" ref={container}>
      <Rows
        role="listbox"
        label="Search results"
        rowHeight={ROW_HEIGHT}
        count={found.length}
        elementAt={(position) => found[position] ?? 0}
        attributes={(position) => ({ "aria-posinset": position + 1, "aria-setsize": found.length })}
        {...{ selection, active, setActive, onSelect }}
      >
        {(_, row) => (
          <div class="match">
            <div class="ellipsis">
              <Label {...row} />
            </div>
            <PathLine title={row.context}>
              <Notation text={row.context} />
            </PathLine>
          </div>
        )}
      </Rows>
    </div>
  );
}
