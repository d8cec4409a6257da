// Recognises gzip and undoes it with the platform's inflater, which is fast and need not be downloaded.
//
// Invariant: a failure of the source is passed on as it is, and never reported as damaged gzip.

import { messageOf, SysmlError } from "./error.js";
import { Members } from "./members.js";
import { Pacer } from "./pacer.js";
import type { Input } from "./source.js";

type Read = Input["read"];

/** A browser inflates each piece in one go, to at most a thousand times its size. */
const PIECE_BYTES = 8 << 10;

/** Reads the input's content, whether it is compressed or not. `onTaken` counts compressed bytes. */
export async function inflate(
  input: Input,
  onTaken: (bytes: number) => void,
): Promise<{ read: Read; isInflated: boolean }> {
  let firstChunk = await input.read();
  // The signature of gzip has two bytes.
  if (firstChunk?.length === 1) firstChunk = await prepend(firstChunk[0] ?? 0, input.read);
  const isInflated = firstChunk?.[0] === 0x1f && firstChunk[1] === 0x8b;

  const readAhead = [firstChunk];
  const read: Read = () => (readAhead.length > 0 ? Promise.resolve(readAhead.pop()) : input.read());
  return { read: isInflated ? gunzip(read, input.name, onTaken) : read, isInflated };
}

/** Reads the next chunk, and puts `byte` before it. */
async function prepend(byte: number, read: Read): Promise<Uint8Array> {
  const rest = (await read()) ?? [];
  const joined = new Uint8Array(1 + rest.length);
  joined[0] = byte;
  joined.set(rest, 1);
  return joined;
}

function gunzip(read: Read, inputName: string | undefined, onTaken: (bytes: number) => void): Read {
  const members = new Members();
  const pacer = new Pacer();
  let inflatedBytes = 0;
  let sourceFailure: { error: unknown } | undefined;

  const readSource: Read = () =>
    read().catch((error: unknown) => {
      sourceFailure = { error };
      throw error;
    });

  // A write waits until its output is read, so this stops when the load stops reading.
  const feedInflater = async (): Promise<void> => {
    for (;;) {
      const chunk = await readSource();
      if (!chunk) break;
      for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
        const piece = chunk.subarray(start, start + PIECE_BYTES);
        await members.write(piece);
        onTaken(piece.length);
        if (pacer.isDue) await pacer.pause();
      }
    }
    await members.close();
  };
  // Aborting makes the next read fail, which is where the error is reported.
  feedInflater()
    .catch((error: unknown) => members.abort(error))
    .catch(() => {});

  return async () => {
    try {
      const value = await members.read();
      inflatedBytes += value?.length ?? 0;
      return value;
    } catch (cause) {
      if (sourceFailure) throw sourceFailure.error;
      // An inflater fails on damage before it is closed. Node's own may fail later, but marks damage with a code.
      const isTruncated = members.isClosing && (cause as { code?: unknown }).code !== "Z_DATA_ERROR";
      const fault = isTruncated ? "ends too early; the file may be cut off" : `is damaged (${messageOf(cause)})`;
      const prefix = inputName ? `${inputName}: ` : "";
      const message = `${prefix}the gzip data ${fault} at byte ${inflatedBytes}`;
      const details = { input: inputName, offset: inflatedBytes, cause };
      throw new SysmlError(isTruncated ? "truncated" : "syntax", message, details);
    }
  };
}
