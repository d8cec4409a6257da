// The download of the standard library's outline, which comes with the code for text, diagrams, values and rules.

import { loadLibrary } from "sysmlio";

import { messageOf } from "../text.js";

/** A connection often drops only for a moment, so a download that fails at once is tried once more after this. */
const RETRY_DELAY_MS = 500;
const QUICK_FAILURE_MS = 5000;

let isReady = false;
let downloading: Promise<void> | undefined;

export function hasLibrary(): boolean {
  return isReady;
}

/** Ends once the library is there. A call after a failure tries again. */
export function downloadLibrary(): Promise<void> {
  return (downloading ??= download().catch((error: unknown) => {
    downloading = undefined;
    // The package's own message has advice for programmers.
    const reason = messageOf((error as Error).cause ?? error);
    throw new Error(`The standard library could not be downloaded: ${reason}.`);
  }));
}

async function download(): Promise<void> {
  const start = performance.now();
  try {
    await loadLibrary();
  } catch (error) {
    if (performance.now() - start > QUICK_FAILURE_MS) throw error;
    await delay(RETRY_DELAY_MS);
    await loadLibrary();
  }
  isReady = true;
}

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** For a question whose answer would be wrong without the library. */
export function requireLibrary(): void {
  if (!isReady) throw new Error("This needs the standard library, which has not been downloaded yet.");
}
