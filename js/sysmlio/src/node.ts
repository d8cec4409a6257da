// The entry point for Node, whose `fetch` cannot read the module from a file.

import { readFile } from "node:fs/promises";

import { supplyModule } from "./engine.js";

supplyModule(async () => {
  const bytes = await readFile(new URL("./sysmlio.wasm", import.meta.url));
  return WebAssembly.compile(bytes);
});

export * from "./api.js";
