// Instances of the WebAssembly module. Models share one, whose memory the next load reuses.

import { describe, SysmlError } from "./error.js";
import { nextTask } from "./pacer.js";
import { createBindings, type wasm } from "./wasm/bindings.js";

/** An instance's memory never shrinks, so one that grew past this is left to the garbage collector. */
const KEPT_BYTES = 256 << 20;
/** A buffer of this size cannot double in 32 bits. Rust then panics, and does not report a failed allocation. */
const UNGROWABLE_BYTES = 1 << 30;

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
  /** The message of a panic, from when the module reports it until its trap is caught. */
  #panicMessage: string | undefined;

  private constructor(
    readonly bindings: ReturnType<typeof createBindings>,
    readonly memory: WebAssembly.Memory,
  ) {
    bindings.reportPanicsTo({ panicked: (message) => (this.#panicMessage = message) });
  }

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
      this.#panicMessage = undefined;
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
    const panicMessage = this.#panicMessage;
    this.#panicMessage = undefined;
    const details = { cause: thrown };
    const noMemory = "there is not enough memory for this model";
    if (panicMessage === undefined) {
      return isExhaustion(thrown)
        ? new SysmlError("out-of-memory", noMemory, details)
        : new SysmlError("internal", `sysmlio has a bug: ${describe(thrown)}`, details);
    }
    return this.memory.buffer.byteLength > UNGROWABLE_BYTES
      ? new SysmlError("out-of-memory", `${noMemory}: ${panicMessage}`, details)
      : new SysmlError("internal", `sysmlio has a bug: ${panicMessage}`, details);
  }
}

/** Whether something that was thrown without a panic means that memory ran out. */
function isExhaustion(thrown: unknown): boolean {
  // Without a panic, the module traps only when its heap or its stack is used up.
  if (thrown instanceof WebAssembly.RuntimeError) return true;
  // A result is too large for JavaScript. Node has an error code of its own for a string.
  if (thrown instanceof RangeError) return true;
  return thrown instanceof Error && "code" in thrown && thrown.code === "ERR_STRING_TOO_LONG";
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
