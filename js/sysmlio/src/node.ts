// The entry point for Node, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";

import { supplyModule } from "./engine.js";

supplyModule(async () => WebAssembly.compile(await readFile(new URL("./sysmlio.wasm", import.meta.url))));

export * from "./api.js";
