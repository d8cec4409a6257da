// Compiles the WebAssembly module from any of the forms in which a caller may supply it.

/** The package's `sysmlio.wasm`: its URL, a response, its bytes, or the compiled module. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** @internal */
export async function compile(source: ModuleSource | Promise<ModuleSource>): Promise<WebAssembly.Module> {
  const given = await source;
  if (typeof given === "string" || given instanceof URL) return compileResponse(await fetch(given));
  if (given instanceof Response) return compileResponse(given);
  const isBytes = ArrayBuffer.isView(given) || given instanceof ArrayBuffer;
  return isBytes ? WebAssembly.compile(given as BufferSource) : given;
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw new Error(`${response.url}: the server answered ${response.status}`);
  // Streaming needs the right media type, which not every static host sends.
  const canStream = response.headers.get("content-type") === "application/wasm" && "compileStreaming" in WebAssembly;
  if (canStream) return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
