// The menu of the formats in which the open model can be saved.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { SAVE_CHOICES, type SaveChoice } from "../session/saving.js";

export function SaveMenu({ onSave }: { onSave: (choice: SaveChoice, gzip: boolean) => void }): JSX.Element {
  const [gzip, setGzip] = useState(false);
  const menu = useRef<HTMLDivElement>(null);
  const choose = (choice: SaveChoice): void => {
    menu.current?.hidePopover();
    // An archive is compressed already.
    onSave(choice, gzip && choice.options.format !== "kpar");
  };
  return (
    <>
      <button popovertarget="save-menu">Save…</button>
      <div id="save-menu" class="menu" popover="auto" role="group" aria-label="Save as" ref={menu}>
        {SAVE_CHOICES.map((choice) => (
          <button key={choice.title} aria-label={`Save ${choice.title}`} onClick={() => choose(choice)}>
            {choice.title} <span class="muted">.{choice.extension}</span>
          </button>
        ))}
        <label>
          <input type="checkbox" checked={gzip} onChange={() => setGzip(!gzip)} /> Compress with gzip
        </label>
      </div>
    </>
  );
}
