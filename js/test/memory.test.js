// Tests that the module's memory is freed and reused, and what happens when it runs out.
//
// The memory is limited to 32 MiB here, so that it runs out quickly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { load } from "sysmlio";

import { drone, DRONE_SIZE, failure, manyParts, uuid } from "./support.js";

setFlagsFromString("--expose-gc");
setFlagsFromString("--wasm-max-mem-pages=512");
const collectGarbage = runInNewContext("gc");

// The package does not show its memory, so that of each instance is noted as the instance starts.
const memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...parameters) => {
  const instance = await instantiate(...parameters);
  memories.push(instance.exports.memory);
  return instance;
};
const memoryBytes = () => memories.at(-1).buffer.byteLength;
const bytes = Buffer.from(manyParts(40_000));

// A load sizes its steps by the clock, so a late round may need a little more room than the first ones. One round that
// freed nothing would take more than this, and there are twelve.
const SLACK_BYTES = 1 << 20;

/** Asserts that, after a few rounds, further ones neither grow the memory nor start a new instance. */
async function assertSteady(round) {
  for (let count = 0; count < 3; count++) await round();
  const bytesBefore = memoryBytes();
  const instancesBefore = memories.length;
  for (let count = 0; count < 12; count++) await round();
  assert.equal(memories.length, instancesBefore);
  assert.ok(memoryBytes() <= bytesBefore + SLACK_BYTES, `it grew from ${bytesBefore} to ${memoryBytes()} bytes`);
}

test("the input is never held whole", async () => {
  const padded = Buffer.from(manyParts(2000).replaceAll("},{", `},${" ".repeat(20_000)}{`));
  (await load(padded)).dispose();
  assert.ok(memoryBytes() < padded.length / 8);
});

test("disposal frees a model", () => assertSteady(async () => (await load(bytes)).dispose()));

test("an error frees what was loaded", () =>
  assertSteady(() => assert.rejects(load(bytes.subarray(0, -1)), failure("truncated"))));

test("an abort frees what was loaded", () =>
  assertSteady(() => {
    const controller = new AbortController();
    const source = (async function* () {
      yield bytes;
      controller.abort();
    })();
    return assert.rejects(load(source, { signal: controller.signal }), { name: "AbortError" });
  }));

test("a forgotten model is collected, but not while an element of it is kept", async () => {
  const kept = (await load(drone)).lookup("rotors");
  await assertSteady(async () => {
    await load(bytes);
    for (let pass = 0; pass < 3; pass++) {
      await sleep(2);
      collectGarbage();
    }
  });
  assert.equal(kept.label, "part rotors : Rotor [4]");
});

test("running out of memory is a clear error, which open models and the next load survive", async () => {
  const open = await load(drone);
  const endless = (async function* () {
    for (let number = 1; ; number++) {
      yield Buffer.from(`{"@type":"Comment","@id":"${uuid(number)}","body":"${"x".repeat(50_000)}"}\n`);
    }
  })();
  await assert.rejects(load(endless), failure("out-of-memory", /not enough memory/));
  const next = await load(drone.toString().replace('"rotors"', '"blades"'));
  assert.deepEqual([next.size, open.lookup("rotors").name], [DRONE_SIZE, "rotors"]);
  assert.equal(open.diff(next).changed.length, 1);
});

test("running out of memory in a question is a clear error too", async () => {
  const model = await load(JSON.stringify({ "@type": "Comment", "@id": "c", body: "x".repeat(2 << 20) }));
  assert.throws(() => model.table("Comment", Array(30).fill("body")), failure("out-of-memory"));
  model.dispose();
  assert.equal((await load(drone)).size, DRONE_SIZE);
});
