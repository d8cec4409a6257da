// The entry point for Node, whose `fetch` cannot read the module from a file, and whose inflater differs.

import { readFile } from "node:fs/promises";

import { supplyLibraryModule, supplyModule } from "./engine.js";
import { supplyInflater } from "./members.js";
import { createNodeInflater } from "./node-inflater.js";

supplyModule(async () => WebAssembly.compile(await readFile(new URL("./sysmlio.wasm", import.meta.url))));
supplyLibraryModule(async () => WebAssembly.compile(await readFile(new URL("./library.wasm", import.meta.url))));
supplyInflater(createNodeInflater);

export * from "./api.js";
