// The containment tree, shown as a flat list of the lines of its open branches.
//
// The children of an element are fetched from the worker when it is opened.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { useAnswer, useOpened } from "../hooks.js";
import type { Branch } from "../messages.js";
import { Label } from "./parts.js";
import { Rows } from "./Rows.js";

const ROW_HEIGHT = 26;
/** Deeper rows are indented no further, so that their labels stay in view. */
const MAX_INDENT_LEVEL = 14;

interface Line {
  index: number;
  level: number;
  /** Its place among its siblings, from 1, and their number. */
  place: number;
  siblings: number;
}

/** The lines of the open branches, without recursion, since a model may be very deep. */
function flatten(top: Uint32Array, open: Map<number, Uint32Array>): Line[] {
  const lines: Line[] = [];
  const stack = [{ children: top, next: 0 }];
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const index = frame.children[frame.next];
    frame.next++;
    if (index === undefined) {
      stack.pop();
      continue;
    }
    lines.push({ index, level: stack.length, place: frame.next, siblings: frame.children.length });
    const children = open.get(index);
    if (children) stack.push({ children, next: 0 });
  }
  return lines;
}

function indentOf(level: number): string {
  return `calc(${Math.min(level, MAX_INDENT_LEVEL) - 1} * var(--indent))`;
}

interface Props {
  selection: number | undefined;
  /** Grows with each choice, so that choosing the selection again reveals it again. */
  choiceCount: number;
  isHidden: boolean;
  onSelect: (index: number) => void;
}

export function Tree({ selection, choiceCount, isHidden, onSelect }: Props): JSX.Element {
  const { model, summary, rows } = useOpened();
  const [open, setOpen] = useState(() => new Map(summary.branches));
  const [revealCount, setRevealCount] = useState(0);
  const [activeElement, setActiveElement] = useState<number>();
  const lines = useMemo(() => flatten(summary.top, open), [open]);
  const active = useMemo(() => {
    const position = lines.findIndex((line) => line.index === activeElement);
    return Math.max(0, position);
  }, [lines, activeElement]);
  const openBranches = (branches: Branch[]): void => setOpen((before) => new Map([...before, ...branches]));

  const { value: revealed } = useAnswer(
    async () => (selection === undefined ? undefined : model.reveal(selection)),
    [selection, choiceCount],
  );
  useLayoutEffect(() => {
    if (revealed?.branches.some(([index]) => !open.has(index))) openBranches(revealed.branches);
    if (revealed?.shown === undefined) return;
    setActiveElement(revealed.shown);
    // A row that was clicked in the tree is in view, and then nothing moves.
    setRevealCount((count) => count + 1);
  }, [revealed]);

  const toggle = (index: number): void => {
    setActiveElement(index);
    if (open.has(index)) {
      setOpen((before) => new Map([...before].filter(([openIndex]) => openIndex !== index)));
    } else if (rows.get(index)?.isExpandable) {
      void model.children(index).then((children) => openBranches([[index, children]]));
    }
  };
  const setActive = (position: number): void => setActiveElement(lines[position]?.index);
  const onKeyDown = (event: KeyboardEvent): void => {
    const line = lines[active];
    if (!line || (event.key !== "ArrowRight" && event.key !== "ArrowLeft")) return;
    event.preventDefault();
    const isOpen = open.has(line.index);
    if (event.key === "ArrowRight") {
      if (isOpen) setActive(active + 1);
      else toggle(line.index);
    } else if (isOpen) {
      toggle(line.index);
    } else if (line.level > 1) {
      const ownerPosition = lines.findLastIndex((other, position) => position < active && other.level < line.level);
      setActive(ownerPosition);
    }
  };

  return (
    <Rows
      role="tree"
      label="Containment"
      rowHeight={ROW_HEIGHT}
      count={lines.length}
      elementAt={(position) => lines[position]?.index ?? 0}
      attributes={(position, row) => ({
        "aria-level": lines[position]?.level,
        "aria-posinset": lines[position]?.place,
        "aria-setsize": lines[position]?.siblings,
        "aria-expanded": row?.isExpandable ? open.has(row.index) : undefined,
      })}
      {...{ selection, isHidden, active, setActive, onSelect, revealCount, onKeyDown }}
    >
      {(position, row) => (
        <>
          <span
            class="twisty"
            style={{ marginLeft: indentOf(lines[position]?.level ?? 1) }}
            onClick={(event) => {
              if (!row.isExpandable) return;
              event.stopPropagation();
              toggle(row.index);
            }}
          />
          <span class="ellipsis" onDblClick={() => toggle(row.index)}>
            <Label {...row} />
          </span>
        </>
      )}
    </Rows>
  );
}
