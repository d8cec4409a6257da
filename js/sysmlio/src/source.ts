// Turns every kind of source that `load` takes into an `Input`, which gives its bytes in chunks.
//
// Invariants: a chunk is never empty. A source that cannot be used gives an input that fails when it is read, so that
// the load can still cancel the other sources.

import { messageOf, SysmlError } from "./error.js";
import { nextTask } from "./pacer.js";

type Bytes = ArrayBufferLike | ArrayBufferView;

/** One input in any format, with or without gzip. A string is content, never a path or a URL. */
export type Source = Bytes | string | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Bytes>;

/** @internal */
export interface Input {
  name?: string;
  /** How many bytes it has, where that is known. */
  size?: number;
  /** The next chunk, which is valid until the next call, or `undefined` at the end. */
  read: () => Promise<Uint8Array | undefined>;
  /** Tells its source that no more is wanted. */
  cancel(reason: unknown): unknown;
}

/** How many UTF-16 units are encoded at a time. */
const TEXT_PIECE_UNITS = 64 << 10;
const BLOB_PIECE_BYTES = 1 << 20;

const MAX_PATH_UNITS = 4096;

const NO_PATHS =
  "load does not accept a path or a URL, and reads a string as JSON or SysML; " +
  "pass createReadStream(path) or await readFile(path) in Node, await fetch(url), or a File";

/** @internal */
export function toInput(source: Source): Input {
  if (typeof source === "string") {
    return looksLikePath(source) ? failing(new SysmlError("not-a-model", NO_PATHS)) : fromText(source);
  }
  if (source instanceof URL) return failing(new TypeError(NO_PATHS));
  if (typeof source === "object" && source !== null) {
    const bytes = toBytes(source);
    if (bytes) return fromBytes(bytes);
    // Duck typing admits the objects of other frames and of libraries.
    if ("ok" in source && "headers" in source) return fromResponse(source);
    if ("stream" in source && "size" in source) return fromBlob(source);
    if ("getReader" in source) return fromStream(source);
    if (Symbol.asyncIterator in source) return fromIterable(source);
  }
  const kinds =
    "bytes, a string, a Blob, a Response, a ReadableStream, an async iterable of bytes, or an array of these";
  const hint = source instanceof Promise ? "; await the promise first" : "";
  return failing(new TypeError(`load takes ${kinds}${hint}`));
}

/** Whether it is one line with a slash or an extension, and does not look like JSON, markup or source code. */
function looksLikePath(text: string): boolean {
  return text.length <= MAX_PATH_UNITS && /[/\\]|\.\w+$/.test(text) && !/^\s*(\[|\/[/*])|[\n{<;]/.test(text);
}

function toBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // Unlike `instanceof`, the tag also recognises a `SharedArrayBuffer` and the buffers of other frames.
  const isBuffer = Object.prototype.toString.call(value).endsWith("ArrayBuffer]");
  return isBuffer ? new Uint8Array(value as ArrayBuffer) : undefined;
}

function failing(error: Error, cancel: Input["cancel"] = () => {}): Input {
  return { read: () => Promise.reject(error), cancel };
}

function fromBytes(bytes: Uint8Array): Input {
  const chunks = bytes.length > 0 ? [bytes] : [];
  return { size: bytes.length, read: () => Promise.resolve(chunks.pop()), cancel() {} };
}

function fromText(text: string): Input {
  const encoder = new TextEncoder();
  // One UTF-16 unit takes at most three bytes, and a piece may have one unit more to complete a surrogate pair.
  const buffer = new Uint8Array(3 * Math.min(text.length, TEXT_PIECE_UNITS + 1));
  let start = 0;
  const nextChunk = (): Uint8Array | undefined => {
    if (start >= text.length) return undefined;
    let end = start + TEXT_PIECE_UNITS;
    if (isLowSurrogate(text.charCodeAt(end))) end++;
    const { read, written } = encoder.encodeInto(text.slice(start, end), buffer);
    start += read;
    return buffer.subarray(0, written);
  };
  // The size is exact for ASCII, and too low for other text.
  return { size: text.length, read: () => Promise.resolve(nextChunk()), cancel() {} };
}

function isLowSurrogate(unit: number): boolean {
  return unit >= 0xdc00 && unit <= 0xdfff;
}

function fromBlob(blob: Blob): Input {
  const name = "name" in blob && typeof blob.name === "string" ? blob.name : undefined;
  // The blob is opened only when it is first read, since there may be thousands of files.
  let opened: Input | undefined;
  const read = (): Promise<Uint8Array | undefined> => {
    opened ??= fromByteStream(blob.stream(), name);
    return opened.read();
  };
  return { name, size: blob.size, read, cancel: (reason) => opened?.cancel(reason) };
}

/** Reads into one buffer again and again where the platform can, since fresh memory costs as much as parsing. */
function fromByteStream(stream: ReadableStream<Uint8Array>, name: string | undefined): Input {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = stream.getReader({ mode: "byob" });
  } catch {
    return fromStream(stream, name);
  }
  let buffer = new ArrayBuffer(BLOB_PIECE_BYTES);
  const read = async (): Promise<Uint8Array | undefined> => {
    const { done, value } = await reader.read(new Uint8Array(buffer));
    buffer = value?.buffer ?? buffer;
    return done ? undefined : value;
  };
  return { read: checked(read, name), cancel: (reason) => reader.cancel(reason) };
}

function fromResponse(response: Response): Input {
  const name = response.url || undefined;
  if (response.bodyUsed) return failing(new TypeError("the response's body was read already"));
  const body = fromBody(response.body, name);
  const cancel = (reason: unknown): unknown => body.cancel(reason);
  if (!response.ok) {
    const { status, statusText } = response;
    const prefix = name ? `${name}: ` : "";
    const message = `${prefix}the server answered ${status} ${statusText}`.trimEnd();
    return failing(new SysmlError("server", message, { input: name, status }), cancel);
  }
  // With a content encoding, the header counts the bytes before they are decoded.
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  return { name, size: length > 0 ? length : undefined, read: body.read, cancel };
}

function fromBody(body: ReadableStream<Uint8Array> | null, name: string | undefined): Input {
  if (!body) return fromBytes(new Uint8Array());
  if ("getReader" in body) return fromStream(body, name);
  // The response of a library may have a Node stream as its body.
  return toInput(body);
}

function fromStream(stream: ReadableStream<Uint8Array>, name?: string): Input {
  if (stream.locked) return failing(new TypeError("the stream is locked to another reader"));
  const reader = stream.getReader();
  return { read: checked(() => nextOf(reader.read()), name), cancel: (reason) => reader.cancel(reason) };
}

function fromIterable(iterable: AsyncIterable<Bytes> & { destroy?: () => void }): Input {
  const iterator = iterable[Symbol.asyncIterator]();
  const cancel = (): unknown => {
    // Ending the iterator does not close a Node stream that was never read, or one that is waiting for data.
    iterable.destroy?.();
    return iterator.return?.();
  };
  return { read: checked(() => nextOf(iterator.next())), cancel };
}

/** The next value, or `undefined` at the end. A value that is itself `undefined` becomes `null`, to be refused. */
async function nextOf(pending: Promise<{ done?: boolean; value?: unknown }>): Promise<unknown> {
  const { done, value } = await pending;
  return done ? undefined : (value ?? null);
}

/** Turns a source's failure into an `io` error, refuses chunks that are not bytes, and skips empty ones. */
function checked(read: () => Promise<unknown>, name?: string): Input["read"] {
  return async () => {
    for (;;) {
      const chunk = await read().catch((cause: unknown) => {
        throw unreadable(cause, name);
      });
      const bytes = toBytes(chunk);
      if (chunk !== undefined && !bytes) throw new TypeError("a stream or iterable must give bytes");
      if (bytes?.length !== 0) return bytes;
      // Without yielding, an endless run of empty chunks could never be aborted.
      await nextTask();
    }
  };
}

function unreadable(cause: unknown, input?: string): SysmlError {
  return new SysmlError("io", `cannot read ${input ?? "the source"}: ${messageOf(cause)}`, { input, cause });
}
