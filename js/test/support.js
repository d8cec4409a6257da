// The models, sources and assertions that several tests share.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { SysmlError } from "sysmlio";

export const DRONE_PATH = new URL("../../examples/drone.json", import.meta.url).pathname;
export const drone = readFileSync(DRONE_PATH);
export const DRONE_SIZE = JSON.parse(drone.toString()).length;

export const uuid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

/** A package with this many parts, as JSON text. */
export function manyParts(count) {
  const parts = Array.from({ length: count }, (_, number) => ({
    "@type": "PartUsage",
    "@id": uuid(number + 2),
    declaredName: `part${number}`,
    owner: { "@id": uuid(1) },
  }));
  return JSON.stringify([{ "@type": "Package", "@id": uuid(1), declaredName: "Many" }, ...parts]);
}

export async function* chunks(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** A stream that gives `first` and then waits for ever. Its `cancelled` resolves to the reason. */
export function stalled(first) {
  let cancel;
  const cancelled = new Promise((resolve) => {
    cancel = resolve;
  });
  const stream = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(first)), cancel });
  return Object.assign(stream, { cancelled });
}

/** A check of a `SysmlError`, for `assert.throws` and `assert.rejects`. */
export function failure(kind, message = /./, fields = {}) {
  return (error) => {
    assert.ok(error instanceof SysmlError, error);
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, message);
    for (const [name, value] of Object.entries(fields)) assert.equal(error[name], value, name);
    return true;
  };
}
