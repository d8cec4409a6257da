// The public name of `requireLibrary`. It has a file of its own so that the package's types do not need the engine's.

import { requireLibrary } from "./engine.js";

/** Fetches `library.wasm`, unless it or `sysmlio/library` is there. Unlike an import, it can be tried again. */
export const loadLibrary: () => Promise<void> = requireLibrary;
