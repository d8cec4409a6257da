// Runs a comparison of two models, which must be in the same instance of the WebAssembly module.
//
// They are in different instances if one was retired between their loads. The older model is then copied for the
// duration of the comparison.

import { Connection } from "./connection.js";
import { hashSeed, type Engine } from "./engine.js";
import type { wasm } from "./wasm/bindings.js";
import { createEncoder } from "./write.js";

export function diff<T>(older: Connection, newer: Connection, compare: (older: wasm.Model, newer: wasm.Model) => T): T {
  const needsCopy = older.live.engine !== newer.live.engine;
  const comparable = needsCopy ? copyInto(newer.live.engine, older) : older;
  try {
    return newer.ask((newerModel) => compare(comparable.live.model, newerModel));
  } finally {
    if (needsCopy) comparable.dispose();
  }
}

/** Copies a model into another instance, by writing it and loading the bytes there. */
function copyInto(engine: Engine, original: Connection): Connection {
  const encoder = createEncoder(original, {});
  const implied = original.ask((model) => model.implied());
  const noLimits = new Float64Array(3).fill(Infinity);
  const loader = engine.run(() => new engine.bindings.Loader(hashSeed(), false, implied, false, noLimits));
  try {
    for (;;) {
      const chunk = original.ask((model) => encoder.nextChunk(model));
      if (!chunk) break;
      let start = 0;
      while (start < chunk.length) {
        start += engine.push(loader, chunk.subarray(start));
      }
    }
    const copy = engine.run(() => loader.finish());
    return new Connection(engine, copy);
  } finally {
    original.live.engine.free(encoder);
    engine.free(loader);
  }
}
