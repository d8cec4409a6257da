// The elements that match what was typed.

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { useAnswer, useOpened } from "../hooks.js";
import { grouped } from "../text.js";
import { Label } from "./parts.js";
import { Rows } from "./Rows.js";

const ROW_HEIGHT = 44;

interface Props {
  text: string;
  selection: number | undefined;
}

export function SearchResults({ text, selection }: Props): JSX.Element {
  const { model } = useOpened();
  const { value, error } = useAnswer(async () => ({ text, found: await model.search(text) }), [text]);
  if (!value) return <p class="result-count">{error ?? "Searching…"}</p>;
  const count = value.found.length;
  return (
    <>
      <p class="result-count" aria-live="polite">
        {grouped(count)} {count === 1 ? "match" : "matches"} for “{value.text}”
      </p>
      <Matches key={value.text} found={value.found} selection={selection} />
    </>
  );
}

function Matches({ found, selection }: { found: Uint32Array; selection: number | undefined }): JSX.Element {
  const [active, setActive] = useState(0);
  return (
    <Rows
      role="listbox"
      label="Search results"
      rowHeight={ROW_HEIGHT}
      count={found.length}
      elementAt={(position) => found[position] ?? 0}
      attributes={(position) => ({ "aria-posinset": position + 1, "aria-setsize": found.length })}
      {...{ selection, active, setActive }}
    >
      {(_, row) => (
        <div class="match">
          <div class="ellipsis">
            <Label {...row} />
          </div>
          <div class="ellipsis muted">{row.context}</div>
        </div>
      )}
    </Rows>
  );
}
