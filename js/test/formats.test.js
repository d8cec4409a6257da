// Tests XMI, SysON's storage and archives. Each case runs in a process of its own, which must fetch `library.wasm`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { load } from "sysmlio";

import { drone, DRONE_SIZE, failure } from "./support.js";

const written = async (format) => (await load(drone)).toBlob({ format });
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

/** The size of the model that a new process loads from these bytes, in chunks of this size. */
function sizeInNewProcess(input, chunkSize) {
  const script = `
    import { readFileSync } from "node:fs";
    import { load } from "sysmlio";
    import { chunks } from "./test/support.js";
    console.log((await load(chunks(readFileSync(0), ${chunkSize}))).size);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { input }));
}

test("each format fetches its code, whether it comes whole or byte by byte", async () => {
  const node = { id: "n", eClass: "sysml:Package", data: { elementId: "p" } };
  const archive = await (await load("package P;")).toBlob({ format: "kpar" });
  for (const [input, size] of [
    [await bytesOf(await written("xmi")), DRONE_SIZE],
    ["\n\n<sysml:Package/>", 1],
    [JSON.stringify({ json: {}, ns: { sysml: "sysml" }, content: [node] }), 1],
    [await bytesOf(archive), 3],
  ]) {
    assert.deepEqual([sizeInNewProcess(input, 1), sizeInNewProcess(input, 1e6)], [size, size]);
  }
});

test("XMI reads back as the same model", async () => {
  const blob = await written("xmi");
  assert.equal(blob.type, "application/xml");
  assert.deepEqual((await load(drone)).diff(await load(blob)), { added: [], removed: [], changed: [] });
});

test("an archive has a project, limits, and errors that name the entry", async () => {
  const blob = await written("kpar");
  assert.equal(blob.type, "application/zip");
  const model = await load(blob);
  assert.equal(model.projects()[0].name, "SurveyDrone");
  assert.equal(model.losses({ format: "xmi" })[0].code, "lost-project");
  await assert.rejects(load(blob, { limits: { maxArchiveEntries: 2 } }), failure("limit", /max-archive-entries/));
  await assert.rejects(
    load(new File([blob], "a.kpar"), { limits: { maxUnpackedBytes: 1000 } }),
    failure("limit", /max-unpacked-bytes/, { input: "a.kpar!/SurveyDrone.sysml" }),
  );
});

test("a real with 17 digits needs no library", () => {
  assert.equal(sizeInNewProcess('{"@type": "LiteralRational", "@id": "r", "value": 0.10000000000000001}', 100), 1);
});
