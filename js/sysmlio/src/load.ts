// Loads a model, by feeding its sources to the WebAssembly module in short steps and yielding between them.
//
// Invariant: the loader is freed however a load ends, and a load that fails cancels all its sources.

import { Connection } from "./connection.js";
import { Engine, hashSeed, requireLibrary } from "./engine.js";
import { inflate } from "./gzip.js";
import { Model } from "./model.js";
import { Pacer } from "./pacer.js";
import { toInput, type Input, type Source } from "./source.js";
import type { wasm } from "./wasm/bindings.js";

/** How far a load has come. */
export interface Progress {
  /** The bytes taken from the sources, before gzip is undone. */
  bytes: number;
  /** The bytes of all sources, where that is known. */
  totalBytes: number | undefined;
  elements: number;
}

export interface LoadOptions {
  /** Called whenever the load yields, and once at its end. */
  onProgress?: (progress: Progress) => void;
  /** Ends the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Drops the derived values of the input, but for those that may be the only trace of a stored one. */
  skipDerived?: boolean;
  /**
   * Shows implied relationships and the standard library's elements, so that an untyped part has the `type`
   * `Parts::Part`. They never count for `size`, iteration, checks or diffs. It needs `sysmlio/library`.
   */
  implied?: boolean;
  /** Keeps the id of every element that reading repairs, and not of the first five, for `check({ all: true })`. */
  listAllRepairs?: boolean;
  /** Bounds on the input. By default they are 256 levels, 128 MiB, 50 million elements, 65,535 entries and 1 GiB. */
  limits?: {
    maxDepth?: number;
    maxElementBytes?: number;
    maxElements?: number;
    maxArchiveEntries?: number;
    maxUnpackedBytes?: number;
  };
}

/** The most that one call parses. Short calls also let a browser swap in optimised code early. */
const MAX_STEP_BYTES = 128 << 10;
/** Steps begin this short, since a browser compiles each function when it is first called. */
const MIN_STEP_BYTES = 16;
/** A step that is quicker than this doubles the next, and a slower one halves it. Unoptimised code is slow. */
const STEP_MS = 1;

/**
 * Loads one model from one source or several, while their bytes arrive and without holding up the event loop. Only
 * text, SysON's storage and archives are read in one step at their end. For those and for XMI, the package fetches
 * `library.wasm`.
 *
 * ```js
 * const model = await load(await fetch("drone.json"));
 * ```
 */
export async function load(source: Source | readonly Source[], options: LoadOptions = {}): Promise<Model> {
  const sources = (Array.isArray(source) ? source : [source]) as Source[];
  const inputs = sources.map(toInput);
  try {
    if (inputs.length === 0) throw new TypeError("load needs at least one source");
    const engine = await abortable(() => Engine.get(), options.signal);
    const loader = createLoader(engine, options);
    try {
      await feed(engine, loader, inputs, options);
      const model = engine.run(() => loader.finish());
      return new Model(new Connection(engine, model));
    } finally {
      engine.free(loader);
    }
  } catch (error) {
    // This is not awaited, because a source that hangs must not hold back the error.
    for (const input of inputs) void cancelQuietly(input, error);
    throw error;
  }
}

async function cancelQuietly(input: Input, reason: unknown): Promise<void> {
  try {
    await input.cancel(reason);
  } catch {
    // The load has failed already, and its error is the one to report.
  }
}

function createLoader(engine: Engine, { skipDerived, implied, listAllRepairs, limits = {} }: LoadOptions): wasm.Loader {
  const { maxDepth, maxElementBytes, maxElements, maxArchiveEntries, maxUnpackedBytes } = limits;
  const bounds = Float64Array.from(
    [maxDepth, maxElementBytes, maxElements, maxArchiveEntries, maxUnpackedBytes],
    (bound) => {
      const isValid = bound === undefined || (typeof bound === "number" && bound >= 0);
      if (!isValid) throw new TypeError("a limit must be a number that is not negative");
      return bound ?? -1;
    },
  );
  return engine.run(() => new engine.bindings.Loader(hashSeed(), !!skipDerived, !!implied, !!listAllRepairs, bounds));
}

async function feed(engine: Engine, loader: wasm.Loader, inputs: Input[], options: LoadOptions): Promise<void> {
  const { signal, onProgress } = options;
  const knownBytes = inputs.reduce((sum, input) => sum + (input.size ?? 0), 0);
  const knowsTotal = inputs.every((input) => input.size !== undefined);
  const pacer = new Pacer();
  let bytes = 0;
  let stepBytes = MIN_STEP_BYTES;
  const countBytes = (taken: number): void => {
    bytes += taken;
  };
  const report = (totalBytes: number | undefined): void => {
    onProgress?.({ bytes, totalBytes, elements: engine.run(() => loader.elements()) });
  };
  const pause = async (): Promise<void> => {
    report(knowsTotal ? Math.max(knownBytes, bytes) : undefined);
    await pacer.pause();
    signal?.throwIfAborted();
  };

  const isWaiting = (): boolean => engine.run(() => loader.isWaiting());
  const installLibrary = async (): Promise<void> => {
    await abortable(requireLibrary, signal);
    engine.run(() => engine.prepareQuery());
  };

  engine.run(() => loader.expectBytes(knownBytes));
  for (const input of inputs) {
    engine.run(() => loader.nameInput(input.name));
    const { read, isInflated } = await abortable(() => inflate(input, countBytes), signal);
    for (;;) {
      const chunk = await abortable(read, signal);
      if (!chunk) break;
      let start = 0;
      while (start < chunk.length) {
        const piece = chunk.subarray(start, start + stepBytes);
        const startTime = performance.now();
        const taken = engine.push(loader, piece);
        stepBytes = nextStepBytes(stepBytes, performance.now() - startTime);
        start += taken;
        // Progress is in bytes of the source, and the inflater counts those of a compressed one.
        if (!isInflated) countBytes(taken);
        if (isWaiting()) await installLibrary();
        if (pacer.isDue) await pause();
      }
    }
    engine.run(() => loader.endInput());
    if (isWaiting()) await installLibrary();
  }
  report(bytes);
  signal?.throwIfAborted();
}

function nextStepBytes(stepBytes: number, elapsedMs: number): number {
  if (elapsedMs <= STEP_MS) return Math.min(2 * stepBytes, MAX_STEP_BYTES);
  return Math.max(stepBytes >> 1, MIN_STEP_BYTES);
}

/** Settles as soon as the signal aborts, even if the work never ends. */
function abortable<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener("abort", abort);
    void work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
