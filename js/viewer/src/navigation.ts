// Where the page is in the open model, and what it remembers of each entry in the browser's history.
//
// The place is the address's fragment, so links and the browser's back and forward work by themselves.
//
// Invariant: a visit belongs to one entry of the history. Going back to that entry gives the same memory again.

import { createContext, type RefObject } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ReportKind } from "sysmlio";

export const REPORT_KINDS: ReportKind[] = ["parts", "requirements", "connections", "transitions"];
export type View = "details" | "diagram" | ReportKind;
const VIEWS: View[] = ["details", "diagram", ...REPORT_KINDS];

/** Older visits are forgotten, so that a long exploration does not hold on to all that it has shown. */
const MAX_REMEMBERED_VISITS = 100;

export interface Visit {
  /** The key of the open model. */
  key: string;
  /** The selected element. Without one, the view is of the whole model. */
  index?: number;
  view: View;
  /** Tells this entry of the history from all others. */
  entry: string;
  memory: Map<string, unknown>;
}

const memories = new Map<string, Map<string, unknown>>();
let entryCount = 0;

export const VisitContext = createContext<Visit | undefined>(undefined);

export function useVisit(): Visit {
  const visit = useContext(VisitContext);
  if (!visit) throw new Error("no model is open");
  return visit;
}

/** The address of a place. By default, a link in a diagram leads to a diagram, and any other to details. */
export function address(visit: Visit, index?: number, view?: View): string {
  const usualView = visit.view === "diagram" && index !== undefined ? "diagram" : "details";
  return `#${visit.key}/${index ?? ""}/${view ?? usualView}`;
}

function currentVisit(key: string, hasLibrary: boolean): Visit {
  if (typeof history.state !== "string") history.replaceState(`${performance.timeOrigin}+${entryCount++}`, "");
  const entry = `${key}/${hasLibrary}/${history.state as string}`;
  const memory = memories.get(entry) ?? new Map<string, unknown>();
  memories.delete(entry);
  memories.set(entry, memory);
  const [oldest] = memories.keys();
  if (oldest !== undefined && memories.size > MAX_REMEMBERED_VISITS) memories.delete(oldest);

  const [, keyInAddress, index, viewName] = /^#(\w+)\/(\d*)\/(\w+)$/.exec(location.hash) ?? [];
  const view = VIEWS.find((known) => known === viewName);
  if (keyInAddress !== key || !view) return { key, view: "details", entry, memory };
  return { key, index: index ? Number(index) : undefined, view, entry, memory };
}

/** Follows the browser's history. What was remembered before the library came is out of date, and does not come back. */
export function useHistory(key: string, hasLibrary: boolean): Visit {
  const [visit, setVisit] = useState(() => currentVisit(key, hasLibrary));
  useEffect(() => {
    const update = (): void => setVisit(currentVisit(key, hasLibrary));
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return visit;
}

/** State that belongs to the visit, and comes back with it. */
export function useRemembered<T>(name: string, initial: T): [T, (value: T) => void] {
  const { memory } = useVisit();
  const [, setChangeCount] = useState(0);
  const remember = (next: T): void => {
    memory.set(name, next);
    setChangeCount((count) => count + 1);
  };
  return [memory.has(name) ? (memory.get(name) as T) : initial, remember];
}

/** Brings back how far an element was scrolled, once its content is there. */
export function useRememberedScroll(scroller: RefObject<HTMLElement | null>, isFilled: boolean): void {
  const { memory } = useVisit();
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !isFilled) return;
    const remembered = memory.get("scroll") as ScrollToOptions | undefined;
    if (remembered) element.scrollTo(remembered);
    const remember = (): void => void memory.set("scroll", { left: element.scrollLeft, top: element.scrollTop });
    // A scroll event comes only with the next frame, and a link may be followed before that.
    const listening = new AbortController();
    for (const type of ["scroll", "click"]) element.addEventListener(type, remember, { signal: listening.signal });
    return () => listening.abort();
  }, [isFilled]);
}
