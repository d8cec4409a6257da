// Brings two models together in one instance of the module.

import { hashSeed } from "./engine.js";
import { Handle } from "./handle.js";
import type { wasm } from "./wasm/bindings.js";
import { createEncoder } from "./write.js";

export function diff<T>(old: Handle, newer: Handle, compare: (old: wasm.Model, newer: wasm.Model) => T): T {
  const near = old.live.engine === newer.live.engine ? old : copyBeside(old, newer);
  try {
    return newer.ask((model) => compare(near.live.model, model));
  } finally {
    if (near !== old) near.dispose();
  }
}

/** Models lie apart when an instance was retired between their loads. */
function copyBeside(original: Handle, neighbour: Handle): Handle {
  const { engine } = neighbour.live;
  const encoder = createEncoder(original, {});
  const loader = engine.run(() => new engine.bindings.Loader(hashSeed(), false, Infinity, Infinity, Infinity));
  try {
    for (let chunk: Uint8Array | undefined; (chunk = original.ask((model) => encoder.nextChunk(model)));) {
      for (let rest = chunk; rest.length > 0;) rest = rest.subarray(engine.run(() => loader.pushSome(rest)));
    }
    return new Handle(
      engine,
      engine.run(() => loader.finish()),
    );
  } finally {
    original.live.engine.free(encoder);
    engine.free(loader);
  }
}
