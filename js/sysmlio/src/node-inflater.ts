// An inflater for Node. Its `DecompressionStream` does not wait until its output is read, which `members.ts` needs, and
// in some versions it silently drops all that follows a zero byte after the gzip data.

import { createGunzip } from "node:zlib";

const OUTPUT_CHUNK_BYTES = 64 << 10;

export function createNodeInflater(): TransformStream<Uint8Array, Uint8Array> {
  const gunzip = createGunzip({ chunkSize: OUTPUT_CHUNK_BYTES });
  const output: Uint8Array[] = [];
  let writtenBytes = 0;
  let fail: (error: Error) => void = () => {};
  gunzip.on("data", (chunk: Uint8Array) => output.push(chunk));
  gunzip.on("error", (error) => fail(error));

  return new TransformStream({
    async transform(piece, controller) {
      await new Promise<void>((resolve, reject) => {
        fail = reject;
        gunzip.write(piece, (error) => (error ? reject(error) : resolve()));
      });
      // Reading gives what has not been announced yet to the listener above.
      while (gunzip.read() !== null);
      for (const chunk of output.splice(0)) controller.enqueue(chunk);
      writtenBytes += piece.length;
      if (gunzip.bytesWritten < writtenBytes) throw new Error("other data follows its end");
    },
    flush: () =>
      new Promise<void>((resolve, reject) => {
        fail = reject;
        gunzip.on("end", resolve).end();
      }),
  });
}
