// Tests values, reports, rules and edits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load } from "sysmlio";

import { failure } from "./support.js";

const droneText = readFileSync(new URL("../../examples/drone.sysml", import.meta.url));

test("a feature has a value, bounds and features", async () => {
  const model = await load(droneText);
  assert.deepEqual(model.eval("longRangeDrone.mass"), { value: 2.14, unit: "kg" });
  assert.deepEqual(model.lookup("Component::mass").eval(), { reason: "`mass` has no value" });
  assert.deepEqual(model.lookup("route").bounds(), { lower: 1, upper: null });
  const features = model.lookup("Camera").features();
  assert.deepEqual(features, [model.lookup("Camera::mass"), model.lookup("Camera::images")]);
  assert.throws(() => model.eval("nothing"), { kind: "unknown-name" });
  const [row] = model.table("PartUsage", ["type.name", "owner.name", "upper"], { start: 2, count: 1 });
  assert.deepEqual(row, { "type.name": ["Rotor"], "owner.name": "Drone", upper: 4 });
});

test("a report has rows, totals and its text", async () => {
  const model = await load(droneText);
  const parts = model.report("parts", { root: "drone", attribute: ["capacity"], sum: "mass" });
  assert.deepEqual([parts.rows[2].capacity, parts.rows[3]["mass.total"]], [320000, 0.34]);
  assert.deepEqual(parts.totals, [{ attribute: "mass", root: "drone", value: 1.66, unit: "kg", lacking: [] }]);
  assert.match(parts.text, /total mass of drone: 1.66 \[kg\]$/);
  assert.equal(model.report("requirements", { unsatisfied: true }).rows[0].id, "R3");
  assert.equal(model.report("transitions").rows[1].guard, "charge >= 0.9");
  assert.throws(() => model.report("parts", { root: 1 }), TypeError);
});

test("text adds members all or nothing, and the diff tells of them", async () => {
  const [before, model] = [await load(droneText), await load(droneText)];
  const drone = model.lookup("Drone");
  assert.throws(() => model.addText(drone, "part a; part b : Gimbl;"), failure("unknown-name", /Gimbal/));
  assert.equal(model.size, before.size);
  const [mount] = model.addText(drone, "part mount : Gimbal [1] { attribute :>> mass = 0.3 [kg]; }");
  assert.equal(mount, model.lookup("mount"));
  model.setType(mount, model.lookup("Airframe"));
  model.setValue(model.lookup("Battery::mass"), 0.92);
  assert.deepEqual(model.eval("drone.mass"), { value: 1.96, unit: "kg" });
  assert.deepEqual(before.diff(model, { to: "text" }).split("\n"), [
    "~ Battery::mass: 0.62 → 0.92",
    "+ Drone::mount: part mount : Airframe [1] (+1)",
    "1 added, 0 removed, 1 changed",
  ]);
  assert.deepEqual((await load(await model.toBlob())).diff(model).changed, []);
});

test("elements are built, changed and removed, and keep their objects", async () => {
  const model = await load("package P;");
  const owner = model.lookup("P");
  const wheel = model.addMember(owner, "PartDefinition", { declaredName: "Wheel" });
  const spare = model.addMember(wheel, "PartUsage", { declaredName: "spare", isComposite: true });
  model.addRelationship(spare, "FeatureTyping", { type: wheel });
  model.append(spare, { aliasIds: "x" });
  assert.deepEqual([spare.label, spare.aliasIds], ["part spare : Wheel", ["x"]]);
  assert.equal(model.create("Package", {}, "mine").id, "mine");

  assert.throws(() => model.set(spare, { declaredName: "other", isEnd: "yes" }), { kind: "invalid-edit" });
  assert.throws(() => model.set(spare, { declaredName: NaN }), TypeError);
  assert.throws(() => model.set(spare, { declaredNme: "x" }), failure("unknown-name", /declaredName/));
  assert.equal(spare.name, "spare");
  assert.throws(() => model.remove(undefined), TypeError);
  const other = await load("package P;");
  assert.throws(() => other.remove(owner), TypeError);

  assert.equal(model.remove(spare), 3);
  assert.throws(() => spare.label, { kind: "removed" });
  for (let round = 0; round < 30; round++) model.set(owner, { declaredShortName: String(round).repeat(50_000) });
  assert.deepEqual([model.lookup("Wheel"), model.get("mine").className], [wheel, "Package"]);
  const implied = await load("package P;", { implied: true });
  assert.throws(() => implied.addText(implied.lookup("P"), "part p;"), { kind: "invalid-edit" });
});

test("an edit during a write is an error of that write", async () => {
  const model = await load(`package P { ${"part def D { doc /* some words */ }".repeat(5000)} }`);
  const reader = model.toStream().getReader();
  await reader.read();
  model.addText(model.lookup("P"), "part late;");
  await assert.rejects(async () => {
    while (!(await reader.read()).done);
  }, /changed|edited/);
});

test("a check runs the rules on request", async () => {
  const model = await load(new TextEncoder().encode(`part def A {\n${"  part x;\n".repeat(7)}  part y : Gone;\n}`));
  assert.equal(model.check().notChecked, undefined);
  const report = model.check({ rules: true, all: true, allow: "unresolved-name" });
  const [{ code, count, occurrences }] = report.findings;
  assert.deepEqual([code, count, report.errors], ["validateNamespaceDistinguishibility", 7, 7]);
  const { name, place } = occurrences[6];
  assert.deepEqual([name, place.line, place.text], ["A::x", 8, "part x;"]);
  assert.match(report.unchecked[0].message, /^not checked: it needs `Gone`/);
  assert.equal(model.check({ rules: true, format: "sarif" }).runs[0].results.length, 8);
  assert.throws(() => model.check({ allow: ["unresolved-nam"] }), { kind: "unknown-name" });
});
