// Importing this gives every model the outline of the standard library: its names, and what models inherit from it.

import { supplyLibraryOutline } from "./engine.js";
import outline from "./wasm/outline.js";

supplyLibraryOutline(outline);
