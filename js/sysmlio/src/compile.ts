/** The package's `sysmlio.wasm`: its URL, a response, its bytes, or the compiled module. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** @internal */
export async function compile(source: ModuleSource | Promise<ModuleSource>): Promise<WebAssembly.Module> {
  let given = await source;
  if (typeof given === "string" || given instanceof URL) given = await fetch(given);
  if (given instanceof Response) {
    if (!given.ok) throw new Error(`${given.url}: the server answered ${given.status}`);
    // Streaming insists on the media type, which not every static host sends.
    const canStream = given.headers.get("content-type") === "application/wasm" && "compileStreaming" in WebAssembly;
    return canStream ? WebAssembly.compileStreaming(given) : WebAssembly.compile(await given.arrayBuffer());
  }
  const isBytes = ArrayBuffer.isView(given) || given instanceof ArrayBuffer;
  return isBytes ? WebAssembly.compile(given as BufferSource) : given;
}
