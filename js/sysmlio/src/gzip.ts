// Undoes gzip with the platform's inflater, which is fast and need not be downloaded.

import { describe, SysmlError } from "./error.js";
import { Pacer } from "./pacer.js";
import type { Input } from "./source.js";

type Read = Input["read"];

/** A browser inflates each piece in one go, to at most a thousand times its size. */
const PIECE = 8 << 10;

/** Reads the input's content, whether it is compressed or not. `onTaken` counts compressed bytes. */
export async function inflate(
  input: Input,
  onTaken: (bytes: number) => void,
): Promise<{ read: Read; isInflated: boolean }> {
  let first = await input.read();
  // One byte is too little to tell by.
  if (first?.length === 1) first = await prepend(first[0] ?? 0, input.read);
  const ahead = [first];
  const read: Read = () => (ahead.length > 0 ? Promise.resolve(ahead.pop()) : input.read());
  const isInflated = first?.[0] === 0x1f && first[1] === 0x8b;
  return { read: isInflated ? gunzip(read, input.name, onTaken) : read, isInflated };
}

async function prepend(byte: number, read: Read): Promise<Uint8Array> {
  const rest = (await read()) ?? [];
  const joined = new Uint8Array(1 + rest.length).fill(byte, 0, 1);
  joined.set(rest, 1);
  return joined;
}

function gunzip(read: Read, input: string | undefined, onTaken: (bytes: number) => void): Read {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer, pacer] = [readable.getReader(), writable.getWriter(), new Pacer()];
  let [offset, hasEnded] = [0, false];
  let sourceFailure: { error: unknown } | undefined;

  // A write waits until its output is read, so this stops where the load does.
  const pump = async (): Promise<void> => {
    const next = (): ReturnType<Read> =>
      read().catch((error: unknown) => {
        sourceFailure = { error };
        throw error;
      });
    for (let chunk = await next(); chunk; chunk = await next()) {
      for (let start = 0; start < chunk.length; start += PIECE) {
        // A copy, since the inflater may keep it, and takes no shared memory.
        const piece = new Uint8Array(chunk.subarray(start, start + PIECE));
        await writer.write(piece);
        onTaken(piece.length);
        if (pacer.isDue) await pacer.pause();
      }
    }
    hasEnded = true;
    await writer.close();
  };
  pump()
    .catch((error: unknown) => writer.abort(error))
    .catch(() => {});

  return async () => {
    try {
      const { value } = await reader.read();
      offset += value?.length ?? 0;
      return value;
    } catch (cause) {
      if (sourceFailure) throw sourceFailure.error;
      // Node takes writes ahead of inflating them, and names the fault itself.
      const isCut = hasEnded && (cause as { code?: unknown }).code !== "Z_DATA_ERROR";
      const why = isCut ? "ends too early; the file may be cut off" : `is damaged (${describe(cause)})`;
      const message = `${input ? `${input}: ` : ""}the gzip data ${why} at byte ${offset}`;
      throw new SysmlError(isCut ? "truncated" : "syntax", message, { input, offset, cause });
    }
  };
}
