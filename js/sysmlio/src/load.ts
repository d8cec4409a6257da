// Feeds sources to the module in short steps.

import { Engine, hashSeed } from "./engine.js";
import { inflate } from "./gzip.js";
import { Handle } from "./handle.js";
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
  /** Bounds on the input. By default they are 256 levels, 128 MiB and 50 million elements. */
  limits?: { maxDepth?: number; maxElementBytes?: number; maxElements?: number };
}

/** The most that one call parses. Short calls also let a browser swap in optimised code early. */
const STEP_BYTES = 128 << 10;
/** Steps begin this short, since a browser compiles each function when it is first called. */
const FIRST_STEP_BYTES = 16;
/** A step that is quicker than this doubles the next, and a slower one halves it. Code is slow until it is optimised. */
const STEP_MS = 1;

/**
 * Loads one model from one source or several, while their bytes arrive and without holding up the event loop.
 *
 * ```js
 * const model = await load(await fetch("drone.json"));
 * ```
 */
export async function load(source: Source | readonly Source[], options: LoadOptions = {}): Promise<Model> {
  const inputs = (Array.isArray(source) ? (source as Source[]) : [source as Source]).map(toInput);
  try {
    if (inputs.length === 0) throw new TypeError("load needs at least one source");
    const engine = await abortable(() => Engine.get(), options.signal);
    const loader = createLoader(engine, options);
    try {
      await feed(engine, loader, inputs, options);
      return new Model(
        new Handle(
          engine,
          engine.run(() => loader.finish()),
        ),
      );
    } finally {
      engine.free(loader);
    }
  } catch (error) {
    // Not awaited: a source that hangs must not hold back the error.
    void Promise.allSettled(inputs.map((input) => Promise.resolve(error).then((reason) => input.cancel(reason))));
    throw error;
  }
}

function createLoader(engine: Engine, { skipDerived, limits = {} }: LoadOptions): wasm.Loader {
  const bounds = [limits.maxDepth, limits.maxElementBytes, limits.maxElements] as const;
  if (bounds.some((bound) => bound !== undefined && !(typeof bound === "number" && bound >= 0))) {
    throw new TypeError("a limit must be a number that is not negative");
  }
  return engine.run(() => new engine.bindings.Loader(hashSeed(), Boolean(skipDerived), ...bounds));
}

async function feed(engine: Engine, loader: wasm.Loader, inputs: Input[], options: LoadOptions): Promise<void> {
  const { signal, onProgress } = options;
  const knownBytes = inputs.reduce((sum, input) => sum + (input.size ?? 0), 0);
  const knowsTotal = inputs.every((input) => input.size !== undefined);
  const pacer = new Pacer();
  let [bytes, step] = [0, FIRST_STEP_BYTES];
  const report = (totalBytes: number | undefined): void => {
    onProgress?.({ bytes, totalBytes, elements: engine.run(() => loader.elements()) });
  };
  const pause = async (): Promise<void> => {
    report(knowsTotal ? Math.max(knownBytes, bytes) : undefined);
    await pacer.pause();
    signal?.throwIfAborted();
  };

  engine.run(() => loader.expectBytes(knownBytes));
  for (const input of inputs) {
    engine.run(() => loader.nameInput(input.name));
    const { read, isInflated } = await abortable(() => inflate(input, (taken) => (bytes += taken)), signal);
    for (let chunk = await abortable(read, signal); chunk; chunk = await abortable(read, signal)) {
      for (let start = 0; start < chunk.length;) {
        const [piece, began] = [chunk.subarray(start, start + step), performance.now()];
        const taken = engine.run(() => loader.pushSome(piece));
        const isQuick = performance.now() - began <= STEP_MS;
        step = isQuick ? Math.min(2 * step, STEP_BYTES) : Math.max(step >> 1, FIRST_STEP_BYTES);
        start += taken;
        bytes += isInflated ? 0 : taken;
        if (pacer.isDue) await pause();
      }
    }
    engine.run(() => loader.endInput());
  }
  report(bytes);
  signal?.throwIfAborted();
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
