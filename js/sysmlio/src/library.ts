// Importing this gives every model the names of the standard library.

import { supplyLibraryNames } from "./engine.js";
import names from "./wasm/names.js";

supplyLibraryNames(names);
