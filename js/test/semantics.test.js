// Tests inheritance, implied relationships and the standard library. The first test imports the library's outline.

import assert from "node:assert/strict";
import { test } from "node:test";

import { load, notAvailable } from "sysmlio";

import { failure } from "./support.js";

// part def Vehicle { part engine; }  part car : Vehicle;
const VEHICLE = `[
  {"@type": "PartDefinition", "@id": "v", "declaredName": "Vehicle", "ownedRelationship": [{"@id": "m"}]},
  {"@type": "FeatureMembership", "@id": "m", "ownedRelatedElement": [{"@id": "e"}]},
  {"@type": "PartUsage", "@id": "e", "declaredName": "engine"},
  {"@type": "PartUsage", "@id": "c", "declaredName": "car", "ownedRelationship": [{"@id": "t"}]},
  {"@type": "FeatureTyping", "@id": "t", "type": {"@id": "v"}}]`;

const plain = await load(VEHICLE);
const implied = await load(VEHICLE, { implied: true });
const names = (references) => references.map((reference) => reference.displayName);

test("what needs the library says so, and open models gain it with the import", async () => {
  const needsOutline = /outline of the standard library.*import "sysmlio\/library"/;
  const car = plain.get("c");
  assert.equal(car.get("inheritedFeature"), notAvailable);
  assert.match(car.whyNotAvailable("inheritedFeature"), needsOutline);
  assert.throws(() => car.inheritedFeature, failure("not-available", needsOutline));
  assert.equal(implied.get("e").get("type"), notAvailable);
  assert.equal(implied.get("v").get("ownedSubclassification"), notAvailable);
  assert.equal(plain.find("ISQ::mass"), undefined);
  await assert.rejects(plain.toBlob({ properties: "full" }), failure("unknown-name", needsOutline));
  // Asking for everything must leave no answer behind that outlasts the import.
  for (const element of [...plain, ...implied]) element.properties();

  await import("sysmlio/library");
  assert.equal(car.inheritedFeature[0], plain.get("e"));
  assert.equal(car.whyNotAvailable("inheritedFeature"), undefined);
  const values = (model) => JSON.stringify([...model].map((element) => [...element.properties()]));
  assert.equal(values(plain), values(await load(VEHICLE)));
  assert.equal(values(implied), values(await load(VEHICLE, { implied: true })));
});

test("features are inherited by default, and the library's stay unresolved", () => {
  const start = plain.get("c").inheritedFeature.find(({ displayName }) => displayName === "Parts::Part::start");
  assert.deepEqual([start.isResolved, start.libraryName], [false, "Parts::Part::start"]);
  assert.equal(plain.find("car::engine"), plain.get("e"));
});

test("only an implied model shows what is implied", () => {
  assert.deepEqual([plain.implied, implied.implied], [false, true]);
  assert.deepEqual([plain.get("e").type, plain.get("v").ownedSubclassification], [[], []]);
  assert.deepEqual(names(implied.get("e").type), ["Parts::Part"]);
  const [subclassification] = implied.get("v").ownedSubclassification;
  assert.equal(subclassification.isImplied, true);
  assert.equal(subclassification.superclassifier, implied.find("Parts::Part"));
  assert.deepEqual([implied.size, plain.diff(implied)], [5, { added: [], removed: [], changed: [] }]);
});

test("implied elements and those of the library work as any other", () => {
  const mass = plain.find("ISQ::mass");
  assert.deepEqual([mass.className, mass.qualifiedName], ["AttributeUsage", "ISQBase::mass"]);
  assert.ok(mass.parent().children().includes(mass));
  assert.equal(plain.at(mass.index), mass);
  for (const element of [implied.find("ISQ::mass"), implied.get("v").ownedSubclassification[0]]) {
    assert.ok(element.index >= 2 ** 29 && element.index < 2 ** 31);
    assert.equal(implied.at(element.index), element);
    assert.equal(implied.get(element.id), element);
    assert.equal(element.toJSON()["@id"], element.id);
    assert.ok(element.label.startsWith(element.keyword) && element.properties().size > 0);
  }
  for (const index of [2 ** 29 - 1, 2 ** 30 - 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]) {
    assert.equal(implied.at(index), undefined);
  }
});

test("a value that needs a missing element names it", async () => {
  const broken = (await load('{"@type": "Package", "@id": "p", "ownedRelationship": [{"@id": "gone"}]}')).get("p");
  assert.match(broken.whyNotAvailable("ownedMember"), /needs `gone`/);
  assert.throws(() => broken.ownedMember, failure("not-available", /needs `gone`/));
  assert.throws(() => broken.whyNotAvailable("ownedMembr"), failure("unknown-name", /did you mean/));
  assert.throws(() => broken.whyNotAvailable(), TypeError);
});

test("a full export has implied relationships", async () => {
  const elements = await new Response(plain.toStream({ properties: "full" })).json();
  const withId = (id) => elements.find((element) => element["@id"] === id);
  const { isImplied, superclassifier } = withId(withId("v").ownedSubclassification[0]["@id"]);
  assert.deepEqual([isImplied, superclassifier], [true, { "@id": plain.find("Parts::Part").id }]);
});
