// The worker's entry point. The model lives here, so that no question, however large, holds up the page.
//
// Invariant: a new load aborts the one before it.

import { expose, proxy, type ProxyMarked } from "comlink";
import { load, type Progress } from "sysmlio";

import { OpenModel } from "./open-model.js";
import { warmUp } from "./warm-up.js";

const PROGRESS_INTERVAL_MS = 90;

let loading = new AbortController();

// Nearly every element inherits from the standard library, so its outline is fetched while a file is being chosen.
// Without it, references into the library show as ids, and inherited values as not available.
const library = import("sysmlio/library").catch(() => {});

const opener = {
  /** Cancels any load that is under way. */
  async open(files: File[], report: (progress: Progress) => void): Promise<OpenModel & ProxyMarked> {
    loading.abort();
    loading = new AbortController();
    const start = performance.now();
    let lastReport = start;
    const onProgress = (progress: Progress): void => {
      if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
      lastReport = performance.now();
      report(progress);
    };
    const model = await load(files, { signal: loading.signal, onProgress });
    const loadMs = performance.now() - start;
    await library;
    return proxy(new OpenModel(model, loadMs));
  },

  cancel(): void {
    loading.abort();
  },
};

export type Opener = typeof opener;
expose(opener);

// The first real load aborts the warm-up. If the module cannot start, that load reports it.
warmUp(loading.signal).catch(() => {});
