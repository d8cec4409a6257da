// What may follow a member of a gzip file, in Node and in Chromium: another member, or zero bytes up to the end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { launch } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";
import { drone, DRONE_SIZE, manyParts } from "./support.js";

const zeros = (count) => Buffer.alloc(count);
const inMembers = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    gzipSync(bytes.subarray(index * size, (index + 1) * size)),
  );

const whole = gzipSync(drone);
const small = gzipSync('{"@type": "Package", "@id": "p"}');
const wrongChecksum = Buffer.from(small).fill(1, small.length - 8, small.length - 4);
// The time in its header looks like the start of another member.
const falseSignature = Buffer.from(whole).fill(Buffer.from([0x1f, 0x8b, 0x08]), 4, 7);

/** Each case has the parts of a file, and the size of its model or the kind of its error. */
const CASES = {
  "one zero": [[whole, zeros(1)], DRONE_SIZE],
  "many zeros": [[whole, zeros(20_000)], DRONE_SIZE],
  "a small member and zeros": [[small, zeros(5)], 1],
  "two members": [[whole, small], DRONE_SIZE + 1],
  "many members and zeros": [[...inMembers(drone, 5000), zeros(512)], DRONE_SIZE],
  "large members": [inMembers(Buffer.from(manyParts(20_000)), 1 << 20), 20_001],
  "empty members": [[gzipSync(""), small, gzipSync("")], 1],
  "an empty member and zeros": [[small, gzipSync(""), zeros(30)], 1],
  "an empty stored member and zeros": [[small, gzipSync("", { level: 0 }), zeros(30)], 1],
  "a false signature": [[falseSignature, small], DRONE_SIZE + 1],
  garbage: [[small, Buffer.from("garbage")], "syntax"],
  "garbage after zeros": [[small, zeros(3), Buffer.from("x")], "syntax"],
  "a member after zeros": [[small, zeros(4), whole], "syntax"],
  "a wrong checksum in the first member": [[wrongChecksum, whole], "syntax"],
  "a wrong checksum before zeros": [[wrongChecksum, zeros(9)], "syntax"],
  "a second member that is cut off": [[small, whole.subarray(0, 200)], "truncated"],
};

/** Loads a file whole and in small chunks. Its source text also runs in the browser, so it uses nothing around it. */
async function outcomes([entry, base64]) {
  const { load } = await import(entry);
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  async function* inChunks(size) {
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  const results = [];
  for (const source of [bytes, inChunks(bytes.length < 500 ? 1 : 61)]) {
    results.push(
      await load(source).then(
        (model) => model.size,
        (error) => error.kind,
      ),
    );
  }
  return results;
}

async function checkCases(run) {
  for (const [name, [parts, expected]] of Object.entries(CASES)) {
    assert.deepEqual(await run(Buffer.concat(parts).toString("base64")), [expected, expected], name);
  }
}

test("members and padding in Node", () => checkCases((base64) => outcomes(["sysmlio", base64])));

test("members and padding in Chromium", async (context) => {
  const site = await serve({ "/index.html": "<link rel=icon href=data:,>", "/p/": "sysmlio/dist" });
  const browser = await launch();
  context.after(() => browser.close().finally(() => site.close()));
  const page = await browser.newPage();
  await page.goto(site.url);
  await checkCases((base64) => page.evaluate(outcomes, ["/p/index.js", base64]));
});
