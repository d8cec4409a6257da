// Importing this gives every model the outline of the standard library: its names, and what models inherit from it.
//
// The build also moves the code for inference, text, XMI, archives, values and edits from `sysmlio.wasm` to here.

import { supplyLibrary } from "./engine.js";
import outline from "./wasm/outline.js";
import rulesInBase64 from "./wasm/rules.wasm";

let rules: WebAssembly.Module | undefined;

/** This is synchronous, because questions are and one may follow the import at once. */
function compileRules(): WebAssembly.Module {
  return (rules ??= new WebAssembly.Module(decodeBase64(rulesInBase64)));
}

function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  // `Uint8Array.from` with a callback is many times slower than this loop.
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

supplyLibrary({ outline, rules: compileRules });
