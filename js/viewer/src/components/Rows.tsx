// A long list of elements, drawn only where it is visible. The tree and the search results are such lists.
//
// A position counts rows in the list, and an index names an element of the model.
//
// Invariants: all rows have the same height, and the active row is always drawn.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useAnswer, useOpened } from "../hooks.js";
import type { Row } from "../messages.js";
import { isolated } from "../text.js";

/** Rows drawn beyond each edge, whose labels are then at hand when they scroll in. */
const OVERSCAN = 8;

interface Props {
  role: "tree" | "listbox";
  label: string;
  isHidden?: boolean;
  rowHeight: number;
  count: number;
  /** The index of the element at a position. */
  elementAt: (position: number) => number;
  selection: number | undefined;
  /** The position that the keyboard is at. */
  active: number;
  setActive: (position: number) => void;
  onSelect: (index: number) => void;
  /** The active row is scrolled into view whenever this changes. */
  revealCount?: number;
  onKeyDown?: (event: KeyboardEvent) => void;
  attributes: (position: number, row: Row | undefined) => Record<`aria-${string}`, number | boolean | undefined>;
  children: (position: number, row: Row) => ComponentChildren;
}

export function Rows(props: Props): JSX.Element {
  const { role, rowHeight, count, elementAt, active, setActive, isHidden } = props;
  const opened = useOpened();
  const list = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [height, setHeight] = useState(innerHeight);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry?.contentRect.height || innerHeight));
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);

  const activeElement = active < count ? elementAt(active) : undefined;
  // Scrolls the active row into view: to the middle if it is far away, and else as little as possible.
  useLayoutEffect(() => {
    const view = list.current;
    const top = active * rowHeight;
    // Measuring forces a layout, which a list that is at its start can do without.
    if (!view || isHidden || top + scrollTop === 0) return;
    const distanceFromMiddle = Math.abs(top - view.scrollTop - view.clientHeight / 2);
    const isFar = distanceFromMiddle > view.clientHeight / 2 + 2 * rowHeight;
    if (isFar) view.scrollTop = top - view.clientHeight / 2;
    view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + rowHeight - view.clientHeight));
    setScrollTop(view.scrollTop);
  }, [activeElement, isHidden, props.revealCount]);

  const first = Math.max(0, Math.floor(scrollTop / rowHeight) - OVERSCAN);
  const end = Math.min(count, Math.ceil((scrollTop + height) / rowHeight) + OVERSCAN);
  const positions = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  // Assistive technology follows the active row, so it is drawn even when it is out of view.
  if (active < count && !positions.includes(active)) {
    if (active < first) positions.unshift(active);
    else positions.push(active);
  }

  const missing = positions.map(elementAt).filter((index) => !opened.rows.has(index));
  // The rows go into the shared cache. The answer is empty, and only makes the list draw again.
  useAnswer(async () => {
    if (missing.length === 0) return;
    const fetched = await opened.model.rows(missing);
    for (const row of fetched) opened.rows.set(row.index, row);
  }, [missing.join()]);

  const select = (position: number): void => {
    setActive(position);
    props.onSelect(elementAt(position));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (count === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const rowsPerPage = Math.max(1, Math.floor(height / rowHeight) - 1);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsPerPage,
      PageUp: -rowsPerPage,
      End: count,
      Home: -count,
    };
    const step = steps[event.key];
    if (step !== undefined) {
      setActive(Math.max(0, Math.min(count - 1, active + step)));
      event.preventDefault();
    } else if (event.key === "Enter" || event.key === " ") {
      select(active);
      event.preventDefault();
    } else {
      props.onKeyDown?.(event);
    }
  };

  return (
    <div
      ref={list}
      class="rows"
      role={role}
      aria-label={props.label}
      aria-activedescendant={activeElement === undefined ? undefined : `${role}-${active}`}
      hidden={isHidden}
      tabIndex={0}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: `${count * rowHeight}px` }}>
        {positions.map((position) => {
          const row = opened.rows.get(elementAt(position));
          return (
            <div
              key={position}
              id={`${role}-${position}`}
              class={position === active ? "row active" : "row"}
              role={role === "tree" ? "treeitem" : "option"}
              aria-selected={elementAt(position) === props.selection}
              title={row && isolated(`${row.keyword} ${row.rest}`)}
              style={{ top: `${position * rowHeight}px`, height: `${rowHeight}px` }}
              onClick={() => select(position)}
              {...props.attributes(position, row)}
            >
              {row && props.children(position, row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
