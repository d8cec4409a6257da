// Importing this gives every model the outline of the standard library: its names, and what models inherit from it.
//
// The rules of inference never run without the outline, so the build moves their code from `sysmlio.wasm` to here.

import { supplyLibrary } from "./engine.js";
import { messageOf, SysmlError } from "./error.js";
import outline from "./wasm/outline.js";
import rulesInBase64 from "./wasm/rules.wasm";

let rules: WebAssembly.Module | undefined;

/** This is synchronous, because questions are and one may follow the import at once. */
function linkRules(primary: WebAssembly.Exports): void {
  try {
    rules ??= new WebAssembly.Module(decodeBase64(rulesInBase64));
    // The new instance puts its functions into the primary's table, which keeps it alive.
    new WebAssembly.Instance(rules, { primary });
  } catch (cause) {
    const isForeign = cause instanceof WebAssembly.LinkError;
    const reason = isForeign ? "it is from another build than sysmlio.wasm" : messageOf(cause);
    const kind = cause instanceof RangeError ? "out-of-memory" : "io";
    throw new SysmlError(kind, `cannot start sysmlio/library: ${reason}`, { cause });
  }
}

function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  // `Uint8Array.from` with a callback is many times slower than this loop.
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

supplyLibrary({ outline, linkRules });
