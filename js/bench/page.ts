// The measurements that run in the browser.

import type * as Sysmlio from "sysmlio";

export interface Run {
  ms: number;
  /** The longest wait between two ticks of a timer. */
  gap: number;
  elements: number;
}

const PACKAGE = "/sysmlio/index.js";
let bytes = new Uint8Array();
let memory: WebAssembly.Memory | undefined;

// The package does not show its memory, so the memory is noted as the instance starts.
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
  const instance = await instantiate(module, imports);
  memory = instance.exports.memory as WebAssembly.Memory;
  return instance;
}) as typeof instantiate;

async function loadInput(): Promise<Sysmlio.Model> {
  const { load } = (await import(PACKAGE)) as typeof Sysmlio;
  return load(bytes);
}

async function timed(work: () => number | Promise<number>): Promise<Run> {
  // No run pays for the garbage of the one before.
  globalThis.gc?.();
  await new Promise((resolve) => setTimeout(resolve, 100));
  const start = performance.now();
  let lastTick = start;
  let gap = 0;
  const tick = (): void => {
    const now = performance.now();
    gap = Math.max(gap, now - lastTick);
    lastTick = now;
  };
  const timer = setInterval(tick, 1);
  const elements = await work();
  tick();
  clearInterval(timer);
  return { ms: lastTick - start, gap, elements };
}

export const measurements = {
  async fetchInput(path: string): Promise<void> {
    bytes = new Uint8Array(await (await fetch(path)).arrayBuffer());
  },

  /** Replaces the JSON array with this many copies of it, each with ids of its own. */
  multiplyInput(copies: number): void {
    const text = new TextDecoder("latin1").decode(bytes);
    // Each copy gets its number as the first digit of every UUID but the nil one.
    const quotedUuids = text.matchAll(/"(?!0{8}-0{4})[0-9a-f]{8}-[0-9a-f-]{27}"/g);
    const uuidOffsets = Array.from(quotedUuids, (match) => match.index + 1);
    const items = bytes.subarray(0, text.lastIndexOf("]"));
    bytes = new Uint8Array(items.length * copies + 1);
    for (let copy = 0; copy < copies; copy++) {
      const start = copy * items.length;
      bytes.set(items, start);
      bytes[start] = (copy === 0 ? "[" : ",").charCodeAt(0);
      for (const offset of uuidOffsets) bytes[start + offset] = copy.toString(16).charCodeAt(0);
    }
    bytes[bytes.length - 1] = "]".charCodeAt(0);
  },

  parse(): Promise<Run> {
    return timed(() => (JSON.parse(new TextDecoder().decode(bytes)) as unknown[]).length);
  },

  /** The first call includes fetching and starting the package. */
  async load(): Promise<Run> {
    let model: Sysmlio.Model | undefined;
    const run = await timed(async () => {
      model = await loadInput();
      return model.size;
    });
    model?.dispose();
    return run;
  },

  async write(format: "json" | "msgpack"): Promise<Run> {
    const model = await loadInput();
    const run = await timed(async () => {
      const blob = await model.toBlob({ format });
      return blob.size > 0 ? model.size : 0;
    });
    model.dispose();
    return run;
  },

  memoryBytes(): number {
    return memory?.buffer.byteLength ?? NaN;
  },
};

declare global {
  var bench: typeof measurements;
}
globalThis.bench = measurements;
