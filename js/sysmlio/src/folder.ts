// Tells the model files of a folder from its other files, by the same rule as the command.

import { Engine, requireLibrary, requireString } from "./engine.js";

/** This much of a file tells whether it is a model. */
const PROBE_BYTES = 1 << 16;

/**
 * Whether a file counts when its folder is opened, and is not a hidden one or the settings of some tool. `path` is
 * relative to that folder, and has slashes. It fetches `library.wasm`.
 */
export async function isModelFile(file: Blob, path: string): Promise<boolean> {
  requireString(path, "a path");
  await requireLibrary();
  const start = new Uint8Array(await file.slice(0, PROBE_BYTES).arrayBuffer());
  const engine = await Engine.get();
  return engine.run(() => {
    engine.prepareQuery();
    return engine.bindings.isModelFile(path, start);
  });
}
