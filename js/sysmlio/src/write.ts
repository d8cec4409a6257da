// A model as a stream of bytes.

import { text } from "./engine.js";
import type { Handle } from "./handle.js";
import { Pacer } from "./pacer.js";
import type { wasm } from "./wasm/bindings.js";

export interface WriteOptions {
  /** The default is `json`. `commit` is the body that a server takes for a new commit. */
  format?: "json" | "jsonl" | "msgpack" | "commit";
  /** The keys that were read (the default), every stored property, or those that differ from their default. */
  properties?: "as-read" | "stored" | "minimal";
  /** Indents a JSON array or commit. */
  pretty?: boolean;
  /** Orders elements by id and keys by name, so that equal models give equal bytes. */
  sort?: boolean;
  gzip?: boolean;
}

/** How many bytes are gathered before they move into a blob. One large copy would hold up the page. */
const BLOB_PART = 1 << 20;

/** @internal */
export function createEncoder(handle: Handle, options: WriteOptions): wasm.Encoder {
  const { Encoder } = handle.live.engine.bindings;
  const format = text(options.format ?? "json", "a format");
  const properties = text(options.properties ?? "as-read", "a property set");
  return handle.ask((model) => new Encoder(model, format, properties, Boolean(options.pretty), Boolean(options.sort)));
}

/** @internal */
export function toStream(handle: Handle, options: WriteOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
  const { engine } = handle.live;
  const [encoder, pacer] = [createEncoder(handle, options), new Pacer()];
  const nextChunk = (): Uint8Array | undefined => handle.ask((model) => encoder.nextChunk(model));
  let isOpen = true;
  const release = (): void => {
    if (isOpen) engine.free(encoder);
    isOpen = false;
  };
  const stream = new ReadableStream<Uint8Array<ArrayBuffer>>({
    async pull(controller) {
      try {
        let chunk: Uint8Array | undefined;
        do {
          if (pacer.isDue) await pacer.pause();
          if (!isOpen) return;
          chunk = nextChunk();
        } while (chunk?.length === 0);
        if (chunk) return controller.enqueue(chunk as Uint8Array<ArrayBuffer>);
        release();
        controller.close();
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
export async function toBlob(handle: Handle, options: WriteOptions): Promise<Blob> {
  const reader = toStream(handle, options).getReader();
  const parts: Blob[] = [];
  let [pending, pendingBytes]: [Uint8Array<ArrayBuffer>[], number] = [[], 0];
  for (let chunk = (await reader.read()).value; chunk; chunk = (await reader.read()).value) {
    pending.push(chunk);
    pendingBytes += chunk.length;
    if (pendingBytes >= BLOB_PART) {
      parts.push(new Blob(pending));
      [pending, pendingBytes] = [[], 0];
    }
  }
  return new Blob([...parts, ...pending], { type: mediaType(options) });
}

function mediaType({ format, gzip }: WriteOptions): string {
  if (gzip) return "application/gzip";
  return format === "msgpack"
    ? "application/vnd.msgpack"
    : format === "jsonl"
      ? "application/jsonl"
      : "application/json";
}
