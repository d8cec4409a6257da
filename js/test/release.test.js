// A program written against the npm package of release 0.1.0. It is never edited to make it pass: if it fails, the
// package has broken its promise to the programs of its users.
//
// It shares no helper with the other tests, reads only the frozen model, and asserts no text that is meant for people.
// A later release may add keys to a result.

import assert from "node:assert/strict";
import { createReadStream, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { load, notAvailable, SysmlError } from "sysmlio";

const PATH = new URL("../../crates/sysmlio/tests/release/model.json", import.meta.url);
const JSON_TEXT = readFileSync(PATH, "utf8");
const MESSAGE_PACK = readFileSync(new URL("model.msgpack", PATH));
const ELEMENTS = JSON.parse(JSON_TEXT);
/** The id of `ScalarValues::Real` in the standard library. */
const REAL = "14c0aa22-5489-59b5-b438-ded26e83ba31";

/** The id of the model's element with this number. */
const id = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
/** The numbers at the end of the elements' ids. */
const numbers = (elements) => Array.from(elements, (element) => Number(element.id.slice(24)));

/** Asserts that every released key is there with its released value, at any depth. */
function assertKeeps(actual, released) {
  if (typeof released !== "object" || released === null) return assert.equal(actual, released);
  if (Array.isArray(released)) assert.equal(actual.length, released.length);
  for (const [key, value] of Object.entries(released)) assertKeeps(actual[key], value);
}

/** For `assert.throws` and `assert.rejects`. */
const sysmlError = (fields) => (error) => {
  assert.ok(error instanceof SysmlError && error instanceof Error);
  assertKeeps(error, { name: "SysmlError", ...fields });
  return true;
};

test("every kind of source loads", async () => {
  const bytes = new TextEncoder().encode(JSON_TEXT);
  const sources = [
    JSON_TEXT,
    bytes,
    bytes.buffer,
    MESSAGE_PACK,
    gzipSync(bytes),
    new Blob([bytes]),
    new File([bytes], "model.json"),
    new Response(bytes),
    new Blob([bytes]).stream(),
    createReadStream(PATH),
  ];
  for (const source of sources) assert.deepEqual((await load(source)).toJSON(), ELEMENTS);
  assert.equal((await load([JSON_TEXT, '{"@type": "Package", "@id": "more"}'])).size, 16);
});

test("a load takes options", async () => {
  let progress;
  const limits = { maxDepth: 9, maxElementBytes: 999, maxElements: 15 };
  await load(MESSAGE_PACK, { skipDerived: true });
  await load(JSON_TEXT, { limits, onProgress: (latest) => (progress = latest) });
  assertKeeps(progress, { bytes: JSON_TEXT.length, totalBytes: JSON_TEXT.length, elements: 15 });
  await assert.rejects(load(JSON_TEXT, { signal: AbortSignal.abort() }), { name: "AbortError" });
  await assert.rejects(load(JSON_TEXT, { limits: { maxElements: 3 } }), sysmlError({ kind: "limit" }));
});

test("a model is counted and searched", async () => {
  const model = await load(JSON_TEXT);
  assert.equal(model.size, 15);
  assert.deepEqual(numbers(model), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
  assert.deepEqual(numbers(model.roots()), [1]);
  assert.deepEqual(numbers(model.outline()), [1]);
  assert.deepEqual(numbers(model.all("Definition")), [3, 5]);
  assert.deepEqual(numbers(model.search("radi")), [11]);
  assert.deepEqual([...model.counts()][0], ["OwningMembership", 3]);
  assert.deepEqual(model.unresolved(), [REAL]);
  assert.equal(model.find("Vehicles::Car::'front wheel'"), model.get(id(9)));
  assert.equal(model.lookup("W").id, id(3));
  assert.equal(model.find("Vehicles::Boat"), undefined);
  assert.equal(model.get("boat"), undefined);
  assert.deepEqual(model.table("PartDefinition", ["name", "isAbstract"]), [
    { name: "Wheel", isAbstract: false },
    { name: "Car", isAbstract: true },
  ]);
  const project = { "@type": "Project", "@id": "p", name: "Fleet" };
  assert.deepEqual((await load(JSON.stringify([project]))).records(), [project]);
});

test("an element has accessors and neighbours", async () => {
  const model = await load(JSON_TEXT);
  const wheel = model.get(id(9));
  assertKeeps(wheel, {
    id: id(9),
    className: "PartUsage",
    isResolved: true,
    name: "front wheel",
    qualifiedName: "Vehicles::Car::'front wheel'",
    displayName: "Vehicles::Car::'front wheel'",
    declaredShortName: null,
    isComposite: true,
    aliasIds: ["fw"],
    body: undefined,
  });
  assert.equal(typeof wheel.label, "string");
  assert.equal(model.at(wheel.index), wheel);
  assert.deepEqual([wheel.isA("Feature"), wheel.isA("Definition")], [true, false]);
  assert.deepEqual(numbers([wheel.owner, wheel.parent(), wheel.get("owner")]), [5, 5, 5]);
  assert.deepEqual(numbers(wheel.owner.ownedFeature), [9]);
  assert.deepEqual(numbers(wheel.owner.outline()), [9]);
  assert.deepEqual(numbers(model.get(id(1)).children()), [3, 5, 7]);
  assert.deepEqual(numbers(wheel.supertypes()), [3]);
  assert.deepEqual(numbers(wheel.allSupertypes()), [3]);
  assert.equal(wheel.incoming().find(({ property }) => property === "typedFeature").element.id, id(14));
  assert.equal(wheel.properties().get("isAbstract"), false);
  assert.deepEqual(wheel.toJSON(), ELEMENTS[8]);
  assert.equal(model.get(id(7)).get("colour"), "red");
  assert.equal(model.get(id(11)).direction, "in");
  assert.equal(model.get(id(15)).value, 0.5);
  assert.equal(typeof notAvailable, "symbol");
  const large = await load('{"@type": "LiteralInteger", "@id": "n", "value": 9007199254740993}');
  assert.equal(large.get("n").value, 9007199254740993n);
});

test("the library's names are a separate import, which a check uses", async () => {
  const model = await load(JSON_TEXT);
  await import("sysmlio/library");
  const name = "ScalarValues::Real";
  assertKeeps(model.get(id(12)).type, { id: REAL, displayName: name, libraryName: name });
  const finding = {
    code: "unknown-key",
    severity: "warning",
    class: "Comment",
    property: "colour",
    count: 1,
    elements: [id(7)],
  };
  assertKeeps(model.warnings(), [finding]);
  assertKeeps(model.check(), { errors: 0, warnings: 1, libraryReferences: 1, findings: [finding] });
  const dangling = await load('{"@type": "FeatureTyping", "@id": "t", "type": {"@id": "gone"}}');
  assertKeeps(dangling.get("t").type, { id: "gone", isResolved: false, libraryName: null });
});

test("a diff gives changes and a commit", async () => {
  const old = await load(JSON_TEXT);
  const changed = await load([JSON_TEXT.replace("0.5", "0.75"), '{"@type": "Package", "@id": "more"}']);
  assertKeeps(old.diff(changed), {
    added: [{ "@id": "more", "@type": "Package" }],
    removed: [],
    changed: [{ "@id": id(15), previousId: id(15), properties: [{ name: "value", before: 0.5, after: 0.75 }] }],
  });
  const same = { added: [], removed: [], changed: [] };
  const applied = await load([JSON_TEXT, old.diff(changed, { to: "commit" })]);
  assertKeeps(applied.diff(changed, { match: "id" }), same);
  const withNewIds = await load(JSON_TEXT.replaceAll("-4000-8000-", "-4000-9000-"));
  assertKeeps(old.diff(withNewIds, { match: "name" }), same);
});

test("every format keeps the model", async () => {
  const model = await load(JSON_TEXT);
  for (const format of ["json", "jsonl", "msgpack", "commit"]) {
    for (const properties of ["as-read", "stored", "minimal"]) {
      const read = await load(model.toStream({ format, properties, sort: true, gzip: true }));
      assertKeeps(model.diff(read), { added: [], removed: [], changed: [] });
    }
  }
  assert.deepEqual(JSON.parse(await (await model.toBlob({ pretty: true })).text()), ELEMENTS);
});

test("errors have a kind and a place", async () => {
  const broken = new File(['[{"@type": "Package",\n "@id": p}]'], "broken.json");
  await assert.rejects(
    load(broken),
    sysmlError({ kind: "syntax", input: "broken.json", offset: 30, line: 2, column: 9 }),
  );
  await assert.rejects(load(JSON_TEXT.slice(0, 100)), sysmlError({ kind: "truncated" }));
  await assert.rejects(load('{"hello": 1}'), sysmlError({ kind: "not-a-model" }));
  await assert.rejects(load(new Response("", { status: 404 })), sysmlError({ kind: "server", status: 404 }));
  await assert.rejects(load(7), TypeError);
  const model = await load(JSON_TEXT);
  assert.throws(() => model.lookup("Boat"), sysmlError({ kind: "unknown-name" }));
  model.dispose();
  assert.throws(() => model.roots(), sysmlError({ kind: "disposed" }));
});

test("the slim entry point takes the module from its caller", async () => {
  const slim = await import("sysmlio/slim");
  await slim.init(readFileSync(createRequire(import.meta.url).resolve("sysmlio/sysmlio.wasm")));
  assert.equal((await slim.load(JSON_TEXT)).size, 15);
});
