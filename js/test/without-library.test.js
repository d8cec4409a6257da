// Tests that nothing reaches the code that comes with `sysmlio/library` while that is not imported.

import assert from "node:assert/strict";
import { test } from "node:test";

import { load, notAvailable } from "sysmlio";

import { drone } from "./support.js";

for (const implied of [false, true]) {
  test(`every operation works without the library, with implied: ${implied}`, async () => {
    const model = await load(drone, { implied });
    for (const element of model) {
      assert.ok(element.label.startsWith(element.keyword) && element.displayName && element.toJSON());
      for (const [name, value] of element.properties()) {
        if (value === notAvailable) assert.match(element.whyNotAvailable(name), /outline|not in the model/);
      }
      for (const child of element.children()) assert.equal(child.parent(), element);
      assert.ok(element.allSupertypes().length >= element.supertypes().length);
      assert.ok(Array.isArray(element.outline()) && Array.isArray(element.incoming()));
    }
    assert.equal(model.find("SurveyDrone::Components::Battery::start"), undefined);
    assert.equal(model.get("14c0aa22-5489-59b5-b438-ded26e83ba31"), undefined);
    assert.equal(model.at(2 ** 29 + 5), undefined);
    assert.throws(() => model.lookup("ISQ::mass"), { kind: "unknown-name" });
    assert.ok(model.search("Battery").length > 0);
    assert.equal(model.check().errors, 0);
    assert.equal([...model.table("PartUsage", ["name", "feature"])][0].feature, notAvailable);
    const [row] = model.table("PartUsage", ["owner.name", "label", "value"]);
    // With implied relationships, every derived property needs the library.
    const ownerName = implied ? notAvailable : "Rotor";
    assert.deepEqual(row, { "owner.name": ownerName, label: model.all("PartUsage")[0].label, value: notAvailable });
    assert.deepEqual(model.diff(model, { match: "name" }).changed, []);
    const lacksLibrary = { kind: "not-available", message: /sysmlio\/library/ };
    assert.throws(() => model.report("parts"), lacksLibrary);
    assert.throws(() => model.create("Package"), lacksLibrary);
    assert.throws(() => model.diff(model, { to: "text" }), lacksLibrary);
    for (const properties of ["as-read", "stored", "minimal"]) {
      const copy = await load(await model.toBlob({ properties, format: "msgpack" }));
      assert.deepEqual(model.diff(copy), { added: [], removed: [], changed: [] });
    }
  });
}
