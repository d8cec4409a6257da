// The entry point for pages, Workers and bundlers.

import { compile } from "./compile.js";
import { supplyLibraryModule, supplyModule } from "./engine.js";

supplyModule(() => compile(new URL("./sysmlio.wasm", import.meta.url)));
supplyLibraryModule(() => compile(new URL("./library.wasm", import.meta.url)));

export * from "./api.js";
