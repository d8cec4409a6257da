// Instances of the WebAssembly module, and the errors that come out of them.
//
// Models share one instance, so that a load reuses the memory of those that were freed. An instance is retired when it
// has grown large, run out of memory or trapped.
//
// Invariants: a retired instance gets no new loads, and its models stay readable. What the module throws is classified
// by its type, its `kind` or its `code`, and never by its message.

import { messageOf, SysmlError } from "./error.js";
import { nextTask } from "./pacer.js";
import { createBindings, type wasm } from "./wasm/bindings.js";

/** An instance's memory never shrinks, so one that grew past this is left to the garbage collector. */
const MAX_REUSED_BYTES = 256 << 20;
/** A buffer of this size cannot double in 32 bits. Rust then panics, and does not report a failed allocation. */
const UNGROWABLE_BYTES = 1 << 30;
const CACHE_LINE_BYTES = 64;

/** What `sysmlio/library` brings, and `library.wasm` too. */
interface Library {
  outline: string;
  /** The code that needs the outline: inference, edits, and the formats other than JSON and MessagePack. */
  rules(): WebAssembly.Module;
}

let moduleSupplier: (() => Promise<WebAssembly.Module>) | undefined;
let compiledModule: Promise<WebAssembly.Module> | undefined;
let currentEngine: Promise<Engine> | undefined;
let library: Library | undefined;
let librarySupplier: (() => Promise<WebAssembly.Module>) | undefined;
let fetchingLibrary: Promise<void> | undefined;

/** Says where the module comes from. The supplier is called on first use. */
export function supplyModule(supplier: () => Promise<WebAssembly.Module>): void {
  moduleSupplier = supplier;
  compiledModule = undefined;
  currentEngine = undefined;
}

export function supplyLibrary(supplied: Library): void {
  library = supplied;
}

/** Says where `library.wasm` comes from. The supplier is called once a format needs it. */
export function supplyLibraryModule(supplier: () => Promise<WebAssembly.Module>): void {
  librarySupplier = supplier;
}

/** Fetches `library.wasm`, unless it or `sysmlio/library` is there. */
export async function requireLibrary(): Promise<void> {
  if (library !== undefined) return;
  try {
    await (fetchingLibrary ??= fetchLibrary());
  } catch (cause) {
    // The next call tries again, since the network may be back.
    fetchingLibrary = undefined;
    throw new SysmlError("io", withLibraryHint(`cannot load library.wasm: ${messageOf(cause)}`), { cause });
  }
}

async function fetchLibrary(): Promise<void> {
  if (!librarySupplier) throw new Error("sysmlio/slim fetches nothing");
  const rules = await librarySupplier();
  const [outline] = WebAssembly.Module.customSections(rules, "outline");
  library ??= { outline: new TextDecoder().decode(outline), rules: () => rules };
}

/** Adds the likely remedy to a message about something that cannot be worked out, if the outline is lacking. */
export function withLibraryHint(message: string): string {
  return library === undefined ? `${message}; try \`import "sysmlio/library"\`` : message;
}

export function hasLibrary(): boolean {
  return library !== undefined;
}

/** One instance of the module. */
export class Engine {
  #isRetired = false;
  #hasLibrary = false;
  /** The message of a panic, from when the module reports it until its trap is caught. */
  #panicMessage: string | undefined;

  private constructor(
    readonly bindings: ReturnType<typeof createBindings>,
    readonly memory: WebAssembly.Memory,
    private readonly exports: WebAssembly.Exports,
  ) {
    bindings.reportPanicsTo({
      panicked: (message) => {
        this.#panicMessage = message;
      },
    });
  }

  /** The instance for the next load. */
  static async get(): Promise<Engine> {
    for (;;) {
      currentEngine ??= Engine.#start();
      const starting = currentEngine;
      try {
        const engine = await starting;
        if (!engine.#isRetired) return engine;
      } catch (error) {
        // The next load tries again, since the network may be back.
        if (currentEngine === starting) {
          compiledModule = undefined;
          currentEngine = undefined;
        }
        throw error;
      }
    }
  }

  static async #start(): Promise<Engine> {
    if (!moduleSupplier) throw new TypeError("sysmlio/slim needs `await init(module)` before the first load");
    try {
      const bindings = createBindings();
      compiledModule ??= moduleSupplier();
      const exports = await bindings({ module_or_path: await compiledModule });
      // Starting the instance and the first step of a load both compile code. Together they would make a long task.
      await nextTask();
      return new Engine(bindings, exports.memory, { ...exports });
    } catch (cause) {
      const kind = cause instanceof RangeError ? "out-of-memory" : "io";
      throw new SysmlError(kind, `cannot start sysmlio.wasm: ${messageOf(cause)}`, { cause });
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

  /** Parses the start of `chunk`, and returns how many bytes the loader took. */
  push(loader: wasm.Loader, chunk: Uint8Array): number {
    return this.run(() => {
      const address = loader.inbox(chunk.length + CACHE_LINE_BYTES);
      // AMD processors copy five times slower if the target lies a little further into a cache line than the source.
      const start = (chunk.byteOffset - address) & (CACHE_LINE_BYTES - 1);
      new Uint8Array(this.memory.buffer).set(chunk, address + start);
      return loader.pushSome(start, chunk.length);
    });
  }

  /** Installs the library's rules and outline, if they were imported, before the first question that may need them. */
  prepareQuery(): void {
    if (library === undefined || this.#hasLibrary) return;
    try {
      // The new instance puts its functions into this one's table, which keeps it alive.
      const table = this.exports.slots as WebAssembly.Table;
      const slots = Array.from({ length: table.length }, (_, slot) => table.get(slot) as unknown);
      new WebAssembly.Instance(library.rules(), { primary: this.exports, slots: slots as never });
    } catch (cause) {
      const isForeign = cause instanceof WebAssembly.LinkError;
      const reason = isForeign ? "it is from another build than sysmlio.wasm" : messageOf(cause);
      const kind = cause instanceof RangeError ? "out-of-memory" : "io";
      throw new SysmlError(kind, `cannot start sysmlio/library: ${reason}`, { cause });
    }
    this.#hasLibrary = true;
    this.bindings.installLibrary(library.outline);
  }

  /** Frees an object in the module's memory. */
  free(object: wasm.Loader | wasm.Encoder | wasm.Model): void {
    try {
      object.free();
    } catch (thrown) {
      // An object that was in use during a trap stays borrowed and cannot be freed. The trap has retired the instance,
      // so the object is collected with it.
      if (!this.#isRetired) throw this.#translate(thrown);
      this.#panicMessage = undefined;
    }
    if (this.memory.buffer.byteLength > MAX_REUSED_BYTES) this.#retire();
  }

  #retire(): void {
    if (!this.#isRetired) currentEngine = undefined;
    this.#isRetired = true;
  }

  #translate(thrown: unknown): SysmlError {
    if (thrown instanceof SysmlError) return thrown;
    // The module throws an error of the library as a string of JSON.
    if (typeof thrown === "string") {
      const { kind, message, ...details } = JSON.parse(thrown) as SysmlError;
      if (kind === "out-of-memory") this.#retire();
      return new SysmlError(kind, message, details);
    }
    // Anything else may have interrupted the module in the middle of a change.
    this.#retire();
    const panicMessage = this.#panicMessage;
    this.#panicMessage = undefined;
    const details = { cause: thrown };
    const noMemory = "there is not enough memory for this model";
    if (panicMessage === undefined) {
      if (isOutOfMemory(thrown)) return new SysmlError("out-of-memory", noMemory, details);
      return new SysmlError("internal", `sysmlio has a bug: ${messageOf(thrown)}`, details);
    }
    if (this.memory.buffer.byteLength > UNGROWABLE_BYTES) {
      return new SysmlError("out-of-memory", `${noMemory}: ${panicMessage}`, details);
    }
    return new SysmlError("internal", `sysmlio has a bug: ${panicMessage}`, details);
  }
}

/** Whether something that was thrown without a panic means that memory ran out. */
function isOutOfMemory(thrown: unknown): boolean {
  // Without a panic, the module traps only when its heap or its stack is used up.
  if (thrown instanceof WebAssembly.RuntimeError) return true;
  // A result is too large for JavaScript. Node has an error code of its own for a string.
  if (thrown instanceof RangeError) return true;
  return thrown instanceof Error && "code" in thrown && thrown.code === "ERR_STRING_TOO_LONG";
}

/** Checks an argument from the user. The module's glue would read anything but a string as an address in memory. */
export function requireString(value: string, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

/** Checks a position or a count from the user. The module's glue would wrap one that 32 bits cannot hold. */
export function requireCount(value: number, what: string): number {
  const isCount = (Number.isInteger(value) && value >= 0) || value === Infinity;
  if (!isCount) throw new TypeError(`${what} must be a whole number that is not negative`);
  return Math.min(value, 2 ** 32 - 1);
}

/** A random seed that guards the module's hash tables against crafted input. The module has no source of randomness. */
export function hashSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n;
}
