// Instances of the WebAssembly module. Models share one, whose memory the next load reuses.

import { describe, SysmlError } from "./error.js";
import { nextTask } from "./pacer.js";
import { createBindings, type wasm } from "./wasm/bindings.js";

/** An instance's memory never shrinks, so one that grew past this is left to the garbage collector. */
const KEPT_BYTES = 256 << 20;

let compile: (() => Promise<WebAssembly.Module>) | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;
let current: Promise<Engine> | undefined;
let libraryNames: string | undefined;

/** Says where the module comes from. It is asked for on first use. */
export function supplyModule(supplier: () => Promise<WebAssembly.Module>): void {
  [compile, compiled, current] = [supplier, undefined, undefined];
}

export function supplyLibraryNames(names: string): void {
  libraryNames = names;
}

export class Engine {
  #isRetired = false;
  #hasLibraryNames = false;

  private constructor(
    readonly bindings: ReturnType<typeof createBindings>,
    readonly memory: WebAssembly.Memory,
  ) {}

  /** The instance for the next load. */
  static async get(): Promise<Engine> {
    for (;;) {
      const starting = (current ??= Engine.#start());
      try {
        const engine = await starting;
        if (!engine.#isRetired) return engine;
      } catch (error) {
        // The next load tries again, since the network may be back.
        if (current === starting) compiled = current = undefined;
        throw error;
      }
    }
  }

  static async #start(): Promise<Engine> {
    if (!compile) throw new TypeError("sysmlio/slim needs `await init(module)` before the first load");
    try {
      const bindings = createBindings();
      const { memory } = await bindings({ module_or_path: await (compiled ??= compile()) });
      // Starting and the first step, which both compile, would be long as one task.
      await nextTask();
      return new Engine(bindings, memory);
    } catch (cause) {
      const kind = cause instanceof RangeError ? "out-of-memory" : "io";
      throw new SysmlError(kind, `cannot start sysmlio.wasm: ${describe(cause)}`, { cause });
    }
  }

  /** Runs calls into the module, and turns what they throw into a `SysmlError`. */
  run<T>(calls: () => T): T {
    try {
      return calls();
    } catch (thrown) {
      throw this.#translate(thrown);
    }
  }

  /** Hashes the library's names, if they were imported, before the first question that may need them. */
  prepareQuery(): void {
    if (libraryNames === undefined || this.#hasLibraryNames) return;
    this.#hasLibraryNames = true;
    this.bindings.installLibrary(libraryNames);
  }

  free(handle: wasm.Loader | wasm.Encoder | wasm.Model): void {
    try {
      handle.free();
    } catch (thrown) {
      // A trap leaves its object borrowed for ever. That goes with the instance.
      if (!this.#isRetired) throw this.#translate(thrown);
    }
    if (this.memory.buffer.byteLength > KEPT_BYTES) this.#retire();
  }

  /** Its models stay readable, and later loads get a new instance. */
  #retire(): void {
    if (!this.#isRetired) current = undefined;
    this.#isRetired = true;
  }

  #translate(thrown: unknown): SysmlError {
    if (thrown instanceof SysmlError) return thrown;
    if (typeof thrown === "string") {
      const { kind, message, ...details } = JSON.parse(thrown) as SysmlError;
      if (kind === "out-of-memory") this.#retire();
      return new SysmlError(kind, message, details);
    }
    this.#retire();
    // A panic throws an `Error`, so the only bare trap is that of a failed allocation.
    const isTrap = thrown instanceof WebAssembly.RuntimeError && /unreachable/i.test(thrown.message);
    return isTrap || thrown instanceof RangeError || /string longer/.test(describe(thrown))
      ? new SysmlError("out-of-memory", "there is not enough memory for this model", { cause: thrown })
      : new SysmlError("internal", `sysmlio has a bug: ${describe(thrown)}`, { cause: thrown });
  }
}

/** The module's glue would read anything else as an address. */
export function text(value: string, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

/** The module has no randomness of its own to guard its hash tables with. */
export function hashSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n;
}
