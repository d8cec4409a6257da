// The entry point for callers who supply the module.

import { compile, type ModuleSource } from "./compile.js";
import { Engine, supplyModule } from "./engine.js";

export * from "./api.js";
export type { ModuleSource };

/** Starts the WebAssembly module, which `load` needs. */
export async function init(source: ModuleSource | Promise<ModuleSource>): Promise<void> {
  supplyModule(() => compile(source));
  await Engine.get();
}
