// Compiles the WebAssembly module from any of the forms in which a caller may supply it.

/** The package's `sysmlio.wasm`: its URL, a response, its bytes, or the compiled module. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** All loads wait for one download, so one that brings nothing for this long is given up. */
const STALL_MS = 15_000;

/** @internal */
export async function compile(source: ModuleSource | Promise<ModuleSource>): Promise<WebAssembly.Module> {
  const given = await source;
  if (typeof given === "string" || given instanceof URL) return download(given);
  if (given instanceof Response) return compileResponse(given);
  const isBytes = ArrayBuffer.isView(given) || given instanceof ArrayBuffer;
  return isBytes ? WebAssembly.compile(given as BufferSource) : given;
}

async function download(url: string | URL): Promise<WebAssembly.Module> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const awaitBytes = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(new Error("the download stalled")), STALL_MS);
  };
  try {
    awaitBytes();
    const response = await fetch(url, { signal: controller.signal });
    // A copy is watched, because a browser caches compiled code only for the response itself.
    const watching = response.clone().body?.pipeTo(new WritableStream({ write: awaitBytes }));
    return (await Promise.all([watching, compileResponse(response)]))[1];
  } finally {
    clearTimeout(timer);
  }
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw new Error(`${response.url}: the server answered ${response.status}`);
  // Streaming needs the right media type, which not every static host sends.
  const canStream = response.headers.get("content-type") === "application/wasm" && "compileStreaming" in WebAssembly;
  if (canStream) return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
