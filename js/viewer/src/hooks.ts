// The hooks through which components reach the open model, and ask the worker.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

import { useVisit } from "./navigation.js";
import type { Opened } from "./session/opening.js";
import { messageOf } from "./text.js";

export const OpenedContext = createContext<Opened | undefined>(undefined);

export function useOpened(): Opened {
  const opened = useContext(OpenedContext);
  if (!opened) throw new Error("no model is open");
  return opened;
}

export interface Answer<T> {
  value?: T;
  error?: string;
}

/** The answer to the latest question. Until that comes, the one before it stays, so that nothing flickers. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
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

/** The answer to a question with a name, which is there at once when the visit comes back. */
export function useRememberedAnswer<T>(name: string, ask: () => Promise<T>, attempt = 0): Answer<T> {
  const { memory } = useVisit();
  const askOnce = async (): Promise<void> => {
    if (!memory.has(name)) memory.set(name, await ask());
  };
  const { error } = useAnswer(askOnce, [memory, name, attempt]);
  return memory.has(name) ? { value: memory.get(name) as T } : { error };
}
