// The entry point for Node, whose `fetch` cannot read the module from a file, and whose inflater differs.

import { readFile } from "node:fs/promises";

import { supplyModule } from "./engine.js";
import { supplyInflater } from "./members.js";
import { createNodeInflater } from "./node-inflater.js";

supplyModule(async () => {
  const bytes = await readFile(new URL("./sysmlio.wasm", import.meta.url));
  return WebAssembly.compile(bytes);
});

supplyInflater(createNodeInflater);

export * from "./api.js";
