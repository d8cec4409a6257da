// Tests `load`: every kind of source and format, progress, errors and aborts.

import assert from "node:assert/strict";
import { File } from "node:buffer";
import { createReadStream } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { load } from "sysmlio";

import { serve } from "../build/tools/server.js";
import { chunks, drone, DRONE_PATH, DRONE_SIZE, failure, manyParts, stalled } from "./support.js";

const expected = JSON.parse(drone.toString());
const droneModel = await load(drone);
const packedBlob = await droneModel.toBlob({ format: "msgpack" });
const packed = Buffer.from(await packedBlob.arrayBuffer());

test("every kind of source gives the same model, in every format", async () => {
  const kinds = {
    bytes: (bytes) => bytes,
    buffer: (bytes) => new Uint8Array(bytes).buffer,
    view: (bytes) => new DataView(new Uint8Array([0, ...bytes, 0]).buffer, 1, bytes.length),
    blob: (bytes) => new Blob([bytes]),
    response: (bytes) => new Response(bytes),
    stream: (bytes) => new Blob([bytes]).stream(),
    iterable: (bytes) => chunks(bytes, 1000),
    async *trickle(bytes) {
      yield* [new Uint8Array(), bytes.subarray(0, 1), new Uint8Array(), bytes.subarray(1, 2), bytes.subarray(2)];
    },
  };
  for (const bytes of [drone, packed, gzipSync(drone), gzipSync(packed)]) {
    for (const [name, wrap] of Object.entries(kinds)) {
      assert.deepEqual((await load(wrap(bytes))).toJSON(), expected, name);
    }
  }
  assert.deepEqual((await load(drone.toString())).toJSON(), expected);
  assert.deepEqual((await load(createReadStream(DRONE_PATH))).toJSON(), expected);
});

test("several sources make one linked model", async () => {
  const first = JSON.stringify(expected.slice(0, 100));
  const second = JSON.stringify(expected.slice(100));
  const model = await load([new Blob([gzipSync(second)]), first]);
  assert.equal(model.size, DRONE_SIZE);
  assert.deepEqual(model.unresolved().sort(), droneModel.unresolved().sort());
});

test("a long string keeps characters that straddle its pieces", async () => {
  for (const padding of ["", "x"]) {
    const body = padding + "🛩".repeat(100_000);
    const model = await load(JSON.stringify({ "@type": "Comment", "@id": "c", body }));
    assert.equal(model.get("c").body, body);
  }
});

test("a blob of several pieces is read in order", async () => {
  const text = manyParts(40_000);
  const model = await load(new Blob([text]));
  const written = await model.toBlob();
  assert.equal(await written.text(), `${text}\n`);
});

test("one huge buffer lets other tasks run, and reports progress", async () => {
  const bytes = Buffer.from(manyParts(300_000));
  for (const source of [bytes, gzipSync(bytes, { level: 1 })]) {
    const reports = [];
    let reportsBeforeTask;
    const onProgress = (progress) => {
      reports.push(progress);
      if (reports.length > 1) return;
      setImmediate(() => {
        reportsBeforeTask = reports.length;
      });
    };
    const model = await load(source, { onProgress });
    assert.ok(reportsBeforeTask < reports.length);
    assert.deepEqual(reports.at(-1), { bytes: source.length, totalBytes: source.length, elements: model.size });
    let previousBytes = 0;
    for (const report of reports) {
      assert.ok(report.bytes >= previousBytes);
      assert.equal(report.totalBytes, source.length);
      previousBytes = report.bytes;
    }
  }
});

test("loads that run side by side do not mix", async () => {
  const models = await Promise.all([load(manyParts(50_000)), load(chunks(drone, 100)), load(manyParts(30_000))]);
  assert.deepEqual(
    models.map((model) => model.size),
    [50_001, DRONE_SIZE, 30_001],
  );
});

test("an error has its kind and position, and names its file", async () => {
  const broken = '[\n{"@type":"Package","@id":"p",}]';
  await assert.rejects(load(broken), failure("syntax", /line 2, column 30/, { offset: 31, line: 2, column: 30 }));
  const file = new File([broken], "broken.json");
  await assert.rejects(load([drone, file]), failure("syntax", /^broken\.json: /, { input: "broken.json", offset: 31 }));
  await assert.rejects(load(drone.subarray(0, 5000)), failure("truncated", /./, { offset: 5000 }));
  await assert.rejects(load(packed.subarray(0, 5000)), failure("truncated"));
  await assert.rejects(load("<html></html>"), failure("not-a-model"));
  await assert.rejects(load(""), failure("not-a-model", /empty/));
  await assert.rejects(load(drone, { limits: { maxElements: 10 } }), failure("limit"));
  assert.equal((await load(drone)).size, DRONE_SIZE);
});

test("broken gzip never gives a smaller model", async () => {
  const whole = gzipSync(drone);
  for (const length of [2, 100, whole.length - 8, whole.length - 1]) {
    await assert.rejects(load(whole.subarray(0, length)), failure("truncated", /gzip/));
  }
  const wrongChecksum = Buffer.from(whole).fill(0, whole.length - 8, whole.length - 4);
  await assert.rejects(load(wrongChecksum), failure("syntax", /gzip data is damaged/));
});

test("a failed response names its status", async (context) => {
  const site = await serve({});
  context.after(site.close);
  const input = `${site.url}/missing.json`;
  await assert.rejects(load(await fetch(input)), failure("server", /missing\.json.* 404/, { status: 404, input }));
});

test("a source that fails is an io error, behind gzip too", async () => {
  for (const bytes of [drone, gzipSync(drone)]) {
    const cause = new Error("the line went dead");
    const source = (async function* () {
      yield bytes.subarray(0, 500);
      throw cause;
    })();
    await assert.rejects(load(source), failure("io", /the line went dead/, { cause }));
  }
});

test("a value that is not a source is refused", async () => {
  const used = new Response("[]");
  await used.text();
  const text = (async function* () {
    yield "[]";
  })();
  for (const source of [undefined, null, 7, {}, [], expected, Promise.resolve(drone), used, text]) {
    await assert.rejects(load(source), TypeError);
  }
  await assert.rejects(load(drone, { limits: { maxDepth: -1 } }), TypeError);
});

test("a path or a URL is refused, with what to pass instead", async () => {
  const advice = /does not accept a path or a URL.*createReadStream\(path\).*fetch\(url\)/;
  const paths = ["model.json", "package.json.gz", "../my models/drone", "C:\\drone", "https://example.org/m?x=1"];
  for (const path of [...paths, DRONE_PATH]) await assert.rejects(load(path), failure("not-a-model", advice));
  await assert.rejects(load(new URL("file:///model.json")), { name: "TypeError", message: advice });
  await assert.rejects(load("<html></html>"), failure("not-a-model", /HTML/));
  await assert.rejects(load("package A { part b : c.d"), failure("truncated"));
});

test("a literal's value is never invented", async () => {
  for (const [written, read] of Object.entries({ null: null, 4.5: null, '"four"': null, "4.0": 4 })) {
    const model = await load(`{"@type": "LiteralInteger", "@id": "l", "value": ${written}}`);
    assert.equal(model.get("l").value, read);
  }
});

test("an error cancels its stream, and those that wait their turn", async () => {
  for (const start of ["[{]", gzipSync("[{]".padEnd(100_000))]) {
    const first = stalled(start);
    const second = stalled("[");
    const third = createReadStream(DRONE_PATH);
    await assert.rejects(load([first, new Response(second), third]), failure("syntax"));
    assert.equal((await first.cancelled).kind, "syntax");
    assert.equal((await second.cancelled).kind, "syntax");
    assert.ok(third.destroyed);
  }
});

test("an abort ends a load that waits, one that works, and one that has not begun", async () => {
  const reason = new Error("enough");
  const waiting = stalled("[");
  const early = stalled("[");
  const controller = new AbortController();
  setTimeout(() => controller.abort(reason), 20);
  await assert.rejects(load(waiting, { signal: controller.signal }), reason);
  await assert.rejects(load(early, { signal: controller.signal }), reason);
  assert.deepEqual([await waiting.cancelled, await early.cancelled], [reason, reason]);

  const working = new AbortController();
  const reports = [];
  const onProgress = (progress) => {
    reports.push(progress);
    working.abort(reason);
  };
  await assert.rejects(load(manyParts(300_000), { signal: working.signal, onProgress }), reason);
  assert.ok(reports.length === 1 && reports[0].elements < 300_000);
  assert.equal((await load(drone)).size, DRONE_SIZE);
});

test("skipDerived drops derived values", async () => {
  const json = '{"@type":"Package","@id":"p","declaredName":"P","qualifiedName":"Stale::P"}';
  assert.equal((await load(json)).get("p").qualifiedName, "Stale::P");
  assert.equal((await load(json, { skipDerived: true })).get("p").qualifiedName, "P");
});
