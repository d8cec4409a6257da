// Writes a model as a stream or a blob, in short steps.
//
// Invariant: a stream frees its encoder once, whether it ends, fails or is cancelled.

import type { Connection } from "./connection.js";
import { requireLibrary, requireString } from "./engine.js";
import { Pacer } from "./pacer.js";
import type { wasm } from "./wasm/bindings.js";

export interface WriteOptions {
  /**
   * The default is `json`. `commit` is the body that a server takes for a new commit. `sysml` and `kerml` are text, and
   * `kpar` is an archive of text, each written in one step. They and `xmi` cannot hold everything: see `model.losses`.
   */
  format?: "json" | "jsonl" | "msgpack" | "commit" | "sysml" | "kerml" | "xmi" | "kpar";
  /**
   * The keys that were read (the default), every stored property, or those that differ from their default. `full` is
   * every property, derived ones too, with the implied relationships. It needs `sysmlio/library`.
   */
  properties?: "as-read" | "stored" | "minimal" | "full";
  /** Indents a JSON array or commit. */
  pretty?: boolean;
  /** Orders elements by id and keys by name, so that equal models give equal bytes. */
  sort?: boolean;
  gzip?: boolean;
}

/** How many bytes are gathered before they move into a blob. One large copy would hold up the page. */
const BLOB_PART_BYTES = 1 << 20;
/** The formats whose writers are in `library.wasm`, with their media types. */
const LIBRARY_FORMATS = new Map<WriteOptions["format"], string>([
  ["sysml", "text/plain;charset=utf-8"],
  ["kerml", "text/plain;charset=utf-8"],
  ["xmi", "application/xml"],
  ["kpar", "application/zip"],
]);

/** @internal */
export function createEncoder(connection: Connection, options: WriteOptions): wasm.Encoder {
  const { Encoder } = connection.live.engine.bindings;
  const format = requireString(options.format ?? "json", "a format");
  const properties = requireString(options.properties ?? "as-read", "a property set");
  return connection.ask(
    (model) => new Encoder(model, format, properties, Boolean(options.pretty), Boolean(options.sort)),
  );
}

/** @internal */
export function toStream(connection: Connection, options: WriteOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
  const { engine } = connection.live;
  const encoder = createEncoder(connection, options);
  const pacer = new Pacer();
  const nextChunk = (): Uint8Array | undefined => connection.askOfLibrary((model) => encoder.nextChunk(model));
  let isOpen = true;
  const release = (): void => {
    if (isOpen) engine.free(encoder);
    isOpen = false;
  };
  const stream = new ReadableStream<Uint8Array<ArrayBuffer>>({
    async pull(controller) {
      try {
        if (LIBRARY_FORMATS.has(options.format)) await requireLibrary();
        let chunk: Uint8Array | undefined;
        do {
          if (pacer.isDue) await pacer.pause();
          if (!isOpen) return;
          chunk = nextChunk();
        } while (chunk?.length === 0);
        if (chunk) {
          controller.enqueue(chunk as Uint8Array<ArrayBuffer>);
        } else {
          release();
          controller.close();
        }
      } catch (error) {
        release();
        throw error;
      }
    },
    cancel: release,
  });
  return options.gzip ? stream.pipeThrough(new CompressionStream("gzip")) : stream;
}

/** @internal */
export async function toBlob(connection: Connection, options: WriteOptions): Promise<Blob> {
  const reader = toStream(connection, options).getReader();
  const parts: Blob[] = [];
  let pending: Uint8Array<ArrayBuffer>[] = [];
  let pendingBytes = 0;
  for (;;) {
    const { value: chunk } = await reader.read();
    if (!chunk) break;
    pending.push(chunk);
    pendingBytes += chunk.length;
    if (pendingBytes >= BLOB_PART_BYTES) {
      parts.push(new Blob(pending));
      pending = [];
      pendingBytes = 0;
    }
  }
  return new Blob([...parts, ...pending], { type: mediaType(options) });
}

function mediaType({ format, gzip }: WriteOptions): string {
  if (gzip) return "application/gzip";
  if (format === "msgpack") return "application/vnd.msgpack";
  if (format === "jsonl") return "application/jsonl";
  return LIBRARY_FORMATS.get(format) ?? "application/json";
}
