// The hooks through which components reach the open model, ask the worker, and follow the selection.

import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { messageOf, type Opened } from "./session.js";

export const OpenedContext = createContext<Opened | undefined>(undefined);

export function useOpened(): Opened {
  const opened = useContext(OpenedContext);
  if (!opened) throw new Error("no model is open");
  return opened;
}

/** The answer to the latest question. Until that comes, the one before it stays, so that nothing flickers. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): { value?: T; error?: string } {
  const [answer, setAnswer] = useState<{ value?: T; error?: string }>({});
  const asking = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isLatest = true;
    // Questions are asked one at a time, so that fast typing or scrolling skips them and does not queue them.
    asking.current = asking.current.then(async () => {
      if (!isLatest) return;
      const next = await ask().then(
        (value) => ({ value }),
        (cause: unknown) => ({ error: messageOf(cause) }),
      );
      if (isLatest) setAnswer(next);
    });
    return () => {
      isLatest = false;
    };
  }, inputs);
  return answer;
}

/** The selection is the address's fragment, so links and the browser's back and forward work by themselves. */
export function address({ key }: Opened, index?: number): string {
  return `#${key}/${index ?? ""}`;
}

export function useSelection(opened: Opened): number | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  const [, key, index] = /^#(\w+)\/(\d+)$/.exec(hash) ?? [];
  return key === opened.key ? Number(index) : undefined;
}
