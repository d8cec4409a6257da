// Tests reading, comparing, writing and disposing of a loaded model.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { load, notAvailable } from "sysmlio";

import { drone, DRONE_SIZE, failure, manyParts } from "./support.js";

const model = await load(drone);
const labels = (elements) => elements.map((element) => element.label);
const names = (references) => references.map((reference) => reference.displayName);

test("elements are found, counted and iterated", () => {
  const plain = JSON.parse(drone.toString());
  assert.equal(model.size, DRONE_SIZE);
  assert.deepEqual(
    [...model].map((element) => element.id),
    plain.map((element) => element["@id"]),
  );
  assert.deepEqual(JSON.parse(JSON.stringify(model)), plain);
  assert.equal(model.get(plain[2]["@id"].toUpperCase()), model.at(2));
  for (const missing of [model.get("nothing"), model.at(DRONE_SIZE), model.at(-1), model.at(2 ** 32), model.at(0.5)]) {
    assert.equal(missing, undefined);
  }
  assert.equal(model.counts().get("PartUsage"), 7);
  assert.deepEqual(
    new Set(model.all("PartUsage").map((part) => part.className)),
    new Set(["PartUsage", "ConnectionUsage"]),
  );
  assert.throws(() => model.all("PartUsge"), failure("unknown-name", /did you mean `PartUsage`/));
  assert.throws(() => model.get(7), TypeError);
});

test("properties read naturally, with references as elements", () => {
  const rotors = model.find("SurveyDrone::Drone::rotors");
  assert.deepEqual(
    [rotors.className, rotors.name, rotors.isUnique, rotors.direction],
    ["PartUsage", "rotors", true, null],
  );
  assert.equal(rotors.owner, model.lookup("Drone"));
  assert.equal(rotors.type[0], model.lookup("Rotor"));
  assert.ok(rotors.isA("Feature") && !rotors.isA("Definition"));
  assert.equal(rotors.body, undefined);
  assert.deepEqual(model.lookup("R1").text, ["The drone shall weigh at most 2 kg at take-off."]);
  assert.throws(() => rotors.get("nmae"), failure("unknown-name", /did you mean `name`/));
  assert.throws(() => (rotors.name = "blades"), TypeError);
});

test("no property of the metamodel hides a member of an element", () => {
  const source = readFileSync(new URL("../sysmlio/dist/element.d.ts", import.meta.url), "utf8");
  const declaration = source.split("class ElementBase")[1];
  const members = Array.from(declaration.matchAll(/^ {4}(?:get )?(\w+)[(<]/gm), ([, name]) => name);
  const facts = readFileSync(new URL("../../metamodel/sysml.facts", import.meta.url), "utf8");
  assert.ok(members.includes("className") && members.includes("isA"));
  assert.deepEqual(
    members.filter((name) => facts.includes(`\n  ${name} `)),
    [],
  );
});

test("what is not available never reads as empty", () => {
  const rotors = model.lookup("rotors");
  assert.throws(() => rotors.inheritedFeature, failure("not-available", /rotors/, { property: "inheritedFeature" }));
  assert.equal(rotors.get("inheritedFeature"), notAvailable);
  assert.equal(rotors.properties().get("inheritedFeature"), notAvailable);
  assert.equal(model.table("PartUsage", ["inheritedFeature"])[0].inheritedFeature, notAvailable);
});

test("numbers, unknown keys and unresolved references survive", async () => {
  const unusual = await load(`[
    {"@type": "LiteralInteger", "@id": "a", "value": 9007199254740993, "x": {"at": 0}, "__proto__": [1]},
    {"@type": "LiteralInteger", "@id": "b", "value": 123456789012345678901234567890},
    {"@type": "LiteralRational", "@id": "c", "value": 0.1},
    {"@type": "Gadget", "@id": "d", "declaredName": "\\ufeffg", "owner": {"@id": "elsewhere"}},
    {"@type": "Project", "@id": "p", "name": "P"}]`);
  assert.deepEqual(
    ["a", "b", "c"].map((id) => unusual.get(id).value),
    [9007199254740993n, 123456789012345678901234567890n, 0.1],
  );
  assert.deepEqual([unusual.get("a").get("x"), unusual.get("a").properties().get("__proto__")], [{ at: 0 }, [1]]);
  assert.deepEqual([unusual.get("d").className, unusual.get("d").name], ["Gadget", "\ufeffg"]);
  const { owner } = unusual.get("d");
  assert.deepEqual([owner.isResolved, owner.id, JSON.stringify(owner)], [false, "elsewhere", '{"@id":"elsewhere"}']);
  assert.deepEqual(unusual.unresolved(), ["elsewhere"]);
  assert.deepEqual(unusual.records(), [{ "@type": "Project", "@id": "p", name: "P" }]);
  assert.deepEqual(unusual.warnings().find((finding) => finding.code === "unknown-class").elements, ["d"]);
});

test("a label begins with its keyword", async () => {
  assert.equal(model.lookup("rotors").keyword, "part");
  assert.equal(model.lookup("Rotor").keyword, "part def");
  for (const element of model) assert.ok(element.label.startsWith(element.keyword), element.label);

  const unusual = await load(`[
    {"@type": "PartDefinition", "@id": "a", "declaredName": "def", "isAbstract": true},
    {"@type": "Gadget", "@id": "b", "declaredName": "g"}]`);
  assert.deepEqual([unusual.get("a").keyword, unusual.get("b").keyword], ["abstract part def", "Gadget"]);
});

test("navigation", () => {
  const rotor = model.lookup("Rotor");
  const rotors = model.lookup("rotors");
  assert.deepEqual(
    model.roots().map((root) => root.className),
    ["Namespace"],
  );
  assert.deepEqual(labels(model.outline()), ["package SurveyDrone"]);
  assert.equal(rotors.label, "part rotors : Rotor [4]");
  assert.equal(rotors.parent(), rotors.owner);
  assert.deepEqual([rotors.children().length, rotors.outline().length], [1, 0]);
  assert.deepEqual(names(rotors.supertypes()), ["SurveyDrone::Components::Rotor"]);
  assert.deepEqual(names(rotors.allSupertypes()).at(-1), "SurveyDrone::Components::Component");
  assert.ok(rotor.incoming().some(({ element, property }) => property === "type" && element.parent() === rotors));
  assert.deepEqual(names(model.search("ROTOR")), names([rotor, rotors]));
  assert.equal(model.find("SurveyDrone::Nothing"), undefined);
  assert.throws(() => model.lookup("power"), failure("unknown-name", /2 elements/));
});

test("the library's outline is optional, and reaches models that are open", async () => {
  const real = () => model.lookup("voltage").type[0];
  assert.deepEqual([real().libraryName, real().displayName], [null, real().id]);
  assert.deepEqual([model.check().warnings, model.check().libraryReferences], [4, 0]);
  await import("sysmlio/library");
  assert.equal(real().displayName, "ScalarValues::Real");
  assert.deepEqual(model.check(), { errors: 0, warnings: 0, libraryReferences: 4, findings: [] });
});

test("a page of a table is that slice of the whole", () => {
  const whole = model.table("PartUsage", ["@id"]);
  assert.deepEqual(model.table("PartUsage", ["@id"], { start: 1, count: 2 }), [whole[1], whole[2]]);
  assert.deepEqual(model.table("PartUsage", ["@id"], { start: 2 }), whole.slice(2));
  assert.deepEqual(model.table("PartUsage", ["@id"], { start: 2 ** 32 }), []);
  for (const count of [-1, 0.5, NaN, "1"]) assert.throws(() => model.table("PartUsage", [], { count }), TypeError);
});

test("tables", () => {
  const [first] = model.table("RequirementUsage", ["reqId", "@type", "owner"]);
  assert.deepEqual([first.reqId, first["@type"]], ["R1", "RequirementUsage"]);
  assert.equal(first.owner, model.lookup("Requirements"));
  assert.deepEqual(Object.keys(model.table()[0]), ["@id", "@type", "name", "qualifiedName", "owner"]);
  assert.throws(() => model.table("PartUsage", ["onwer"]), failure("unknown-name", /did you mean `owner`/));
});

test("diffs", async () => {
  const renamed = await load(drone.toString().replace('"rotors"', '"blades"'));
  const { added, removed, changed } = model.diff(renamed);
  assert.deepEqual([added, removed], [[], []]);
  assert.deepEqual(changed[0].properties, [{ name: "declaredName", before: "rotors", after: "blades" }]);
  assert.ok(model.diff(renamed, { match: "name" }).removed.some(({ name }) => name === "SurveyDrone::Drone::rotors"));
  const patched = await load([drone, model.diff(renamed, { to: "commit" })]);
  assert.deepEqual(patched.diff(renamed), { added: [], removed: [], changed: [] });
  assert.throws(() => model.diff(drone), TypeError);
});

test("the warnings of a commit", async () => {
  const older = await load('[{"@type": "Package", "@id": "p"}]');
  const newer = await load('[{"@type": "Package", "@id": "p"}, {"@type": "Package", "@id": "q"}]');
  const summary = (findings) => findings.map(({ code, elements }) => [code, elements]);
  assert.deepEqual(summary(newer.commitWarnings()), [["id-not-uuid", ["p", "q"]]]);
  assert.deepEqual(newer.commitWarnings({ properties: "minimal" }), newer.commitWarnings());
  assert.deepEqual(summary(older.commitWarnings(newer)), [["id-not-uuid", ["q"]]]);
  const [{ identity }] = JSON.parse(older.diff(newer, { to: "commit" })).change;
  assert.deepEqual(identity, { "@type": "DataIdentity", "@id": "q" });
});

test("writing", async () => {
  const compact = `${JSON.stringify(JSON.parse(drone.toString()))}\n`;
  assert.equal(await new Response(model.toStream()).text(), compact);
  const compressed = await model.toBlob({ gzip: true });
  assert.equal(gunzipSync(await compressed.arrayBuffer()).toString(), compact);
  const textOf = async (options) => (await model.toBlob(options)).text();
  const lines = await textOf({ format: "jsonl" });
  assert.equal(lines.split("\n").length, DRONE_SIZE + 1);
  const stored = await textOf({ properties: "stored", pretty: true, sort: true });
  const ids = JSON.parse(stored).map((element) => element["@id"]);
  assert.deepEqual(ids, ids.toSorted());
  assert.match(stored, /\n +"isAbstract": false/);
  assert.throws(() => model.toStream({ format: "xml" }), failure("unknown-name", /msgpack/));
});

test("writing lets other tasks run", async () => {
  const large = await load(manyParts(100_000));
  let hasRun = false;
  setImmediate(() => {
    hasRun = true;
  });
  for await (const chunk of large.toStream()) assert.ok(chunk.length > 0);
  assert.ok(hasRun);
});

test("use after disposal throws, in a stream too", async () => {
  const doomed = await load(manyParts(10_000));
  const part = doomed.at(1);
  const reader = doomed.toStream().getReader();
  await reader.read();
  doomed.dispose();
  doomed[Symbol.dispose]();
  await load(drone);
  for (const use of [() => doomed.size, () => [...doomed], () => part.name, () => part.id, () => model.diff(doomed)]) {
    assert.throws(use, failure("disposed"));
  }
  await assert.rejects(async () => {
    for (;;) {
      const { done } = await reader.read();
      if (done) break;
    }
  }, failure("disposed"));
  await assert.rejects(doomed.toBlob(), failure("disposed"));
});
