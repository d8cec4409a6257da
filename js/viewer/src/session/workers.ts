// Starts workers, whose scripts are downloads that may fail or stall.
//
// Invariant: a start that failed is forgotten, so that the next use tries again.

import { wrap, type Remote } from "comlink";

import type { Opener } from "../worker/main.js";

const START_TIMEOUT_MS = 30_000;

/**
 * Returns a function that starts a worker on first use. `connect` must settle only once the worker has answered, and
 * `name` is what an error calls the worker.
 */
export function onDemand<T>(
  name: string,
  create: () => Worker,
  connect: (worker: Worker) => Promise<T>,
): () => Promise<T> {
  let starting: Promise<T> | undefined;
  const start = async (): Promise<T> => {
    const worker = create();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const failure = new Promise<never>((_, reject) => {
      worker.onerror = () => reject(new Error(`${name} could not be downloaded or started.`));
      timer = setTimeout(() => reject(new Error(`${name} did not arrive in time.`)), START_TIMEOUT_MS);
    });
    try {
      return await Promise.race([connect(worker), failure]);
    } catch (error) {
      worker.terminate();
      starting = undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      worker.onerror = null;
    }
  };
  return () => (starting ??= start());
}

/** The worker that holds the models. */
export const modelWorker = onDemand(
  "The viewer's worker",
  () => new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" }),
  async (worker): Promise<Remote<Opener>> => {
    const opener = wrap<Opener>(worker);
    await opener.ping();
    return opener;
  },
);
