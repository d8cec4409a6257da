// Tests SysML and KerML text. Nothing here imports `sysmlio/library`, so the package must fetch what it needs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load } from "sysmlio";

import { chunks, drone, failure } from "./support.js";

const droneText = readFileSync(new URL("../../examples/drone.sysml", import.meta.url));

test("writing text fetches the library, and what cannot wait for that says what to import", async () => {
  const model = await load(drone);
  const hint = failure("unknown-name", /import "sysmlio\/library"/);
  assert.throws(() => model.lookup("rotors").toText(), hint);
  assert.throws(() => model.losses({ format: "sysml" }), hint);
  const blob = await model.toBlob({ format: "sysml" });
  assert.equal(blob.type, "text/plain;charset=utf-8");
  assert.match(await blob.text(), /^ {8}part rotors : Components::Rotor \[4\];$/m);
  assert.equal(model.lookup("rotors").toText(), "part rotors : Components::Rotor [4];\n");
  assert.equal(model.losses({ format: "sysml" })[0].code, "lost-id");
});

test("text loads from a string, bytes and a stream, and beside JSON", async () => {
  for (const source of [droneText.toString(), droneText, chunks(droneText, 7)]) {
    const model = await load(source);
    assert.equal(model.size, 1390);
    assert.equal(model.lookup("Battery::mass").label, "attribute :>> mass default 0.62 [kg]");
  }
  const merged = await load(["part mine : SurveyDrone::Drone;", drone]);
  assert.equal(merged.lookup("mine").supertypes()[0], merged.find("SurveyDrone::Drone"));
});

test("errors and findings name their file and place", async () => {
  const files = [new File(["class C;"], "a.kerml"), new File(["\nclass D;"], "b.sysml")];
  await assert.rejects(load(files), failure("syntax", /^b\.sysml:2:/, { input: "b.sysml", line: 2 }));
  const model = await load(new File(["part def Rotor; part a : Rotr;"], "c.sysml"));
  const place = { input: "c.sysml", line: 1, column: 26, text: "Rotr", suggestion: "Rotor" };
  assert.deepEqual(model.warnings()[0].places, [place]);
});

test("the deepest text that is allowed fits the stack", async () => {
  for (const [opening, closing] of [
    ["part p { ", "}"],
    ["action a { if true { ", "} }"],
    ["attribute x = y.{ ", "};"],
  ]) {
    for (let depth = 10; ; depth += 10) {
      const model = await load(opening.repeat(depth) + closing.repeat(depth)).catch((error) => error);
      if (model instanceof Error) {
        assert.ok(failure("limit")(model) && depth > 50);
        break;
      }
      await model.toBlob({ format: "sysml" }).catch(failure("limit"));
    }
  }
});

test("reals are read exactly", async () => {
  for (const value of [0.1, 1e23, 5e-324, 1.7976931348623157e308, 2.2250738585072014e-308, 0.30000000000000004]) {
    const model = await load(JSON.stringify({ "@type": "LiteralRational", "@id": "r", value }));
    assert.equal((await load(await model.toBlob({ format: "msgpack" }))).get("r").value, value);
  }
});
