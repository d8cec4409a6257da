// Tests that the package and the native command give the same results on the real models in SYSMLIO_DATA.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { load } from "sysmlio";
import "sysmlio/library";

import { drone, DRONE_PATH } from "./support.js";

const { SYSMLIO_DATA: data, SYSMLIO_COMMAND: command } = process.env;
const skip = !(data && command) && "SYSMLIO_DATA is not set";
const COLUMNS = ["@id", "@type", "qualifiedName", "owner", "inheritedFeature"];
// What all types of the standard library inherit is too much for a quick test.
const TABLE_CLASS = "Definition";

/** The command's output. Exit code 1 only means that it has findings, so that is not a failure. */
function native(...words) {
  return new Promise((resolve, reject) => {
    execFile(command, words, { encoding: "buffer", maxBuffer: 1 << 30 }, (error, output) => {
      if (error && error.code !== 1) reject(error);
      else resolve(output);
    });
  });
}

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

async function writtenDigest(model, options) {
  const hash = createHash("sha256");
  for await (const chunk of model.toStream(options)) hash.update(chunk);
  return hash.digest("hex");
}

function asJsonLine(row) {
  const asRead = (value) => {
    if (Array.isArray(value)) return value.map(asRead);
    return value?.isResolved ? { "@id": value.id } : value;
  };
  return `${JSON.stringify({ ...row, owner: asRead(row.owner), inheritedFeature: asRead(row.inheritedFeature) })}\n`;
}

test("the results equal the native build's", { skip }, async (context) => {
  const files = readdirSync(join(data, "models"));
  assert.ok(files.length >= 6);
  for (const file of files) {
    await context.test(file, async () => {
      const path = join(data, "models", file);
      const model = await load(createReadStream(path));
      for (const format of ["json", "msgpack"]) {
        const [packageDigest, nativeBytes] = await Promise.all([
          writtenDigest(model, { format }),
          native("convert", path, "--to", format, "-o", "-"),
        ]);
        assert.equal(packageDigest, digest(nativeBytes), format);
      }
      assert.deepEqual(model.check(), JSON.parse(await native("check", path, "--json")));
      const table = await native(
        "table",
        path,
        "--class",
        TABLE_CLASS,
        "--columns",
        COLUMNS.join(),
        "--format",
        "jsonl",
      );
      assert.equal(digest(model.table(TABLE_CLASS, COLUMNS).map(asJsonLine).join("")), digest(table));
      model.dispose();
    });
  }
});

test("a full export equals the native build's", { skip }, async () => {
  const nativeBytes = await native("convert", DRONE_PATH, "--properties", "full", "--to", "json", "-o", "-");
  assert.equal(await writtenDigest(await load(drone), { properties: "full" }), digest(nativeBytes));
});
