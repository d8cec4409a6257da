// Finding one's way in the viewer: the tree, the search, details, findings, reports and the history.

import assert from "node:assert/strict";

import { drone, manyParts, uuid } from "./support.js";
import {
  choose,
  click,
  downloaded,
  file,
  isActive,
  openExample,
  region,
  sees,
  select,
  showDiagram,
  viewerTest,
} from "./viewer-support.js";

const scrollTop = (page) => page.locator(".pane-body").evaluate((body) => body.scrollTop);
const leftOf = async (locator) => (await locator.boundingBox()).x;

viewerTest("open, search, follow references, and go back and forward", async (page) => {
  await openExample(page);
  await page
    .getByRole("status")
    .getByText(/loaded in \d+ ms/)
    .waitFor();
  await select(page, "RequirementUsage", "requirement <R2> flightTime");
  await select(page, (await page.locator(".id").textContent()).slice(0, 8), "requirement <R2> flightTime");
  await select(page, "batt", "part battery : Battery");
  await sees(page, "treeitem", "part battery : Battery", { selected: true, level: 4 });

  await click(page, "link", "SurveyDrone::Components::Battery");
  await page.locator("h2:focus", { hasText: "part def Battery :> Component" }).waitFor();
  await page.goBack();
  await sees(page, "heading", "part battery : Battery");
  await page.goForward();
  await sees(page, "heading", "part def Battery :> Component");

  await click(region(page, "Used by"), "link", "part battery : Battery");
  await sees(page, "heading", "part battery : Battery");

  await select(page, "Battery::charge", "attribute charge : ScalarValues::Real := 1.0");
  await sees(page, "cell", "ScalarValues::Real standard library");
  assert.equal(await page.getByRole("rowheader", { name: "aliasIds" }).count(), 0);
  await page.getByRole("checkbox").check();
  await sees(page, "row", "aliasIds empty");
});

viewerTest("details have the text, the values in context, and what is inherited", async (page) => {
  await openExample(page);
  await select(page, "longRangeDrone", "part longRangeDrone : Drone");
  await region(page, "Text").getByText("attribute :>> mass = 1.1 [kg];").waitFor();
  await region(page, "Inherited features").getByText("is 2.14 [kg], from Drone").waitFor();
  await select(
    page,
    "Drone::mass",
    "attribute :>> mass = airframe.mass + battery.mass + NumericalFunctions::sum(rotors.mass) + controller.mass + camera.mass",
  );
  await region(page, "Value").getByText("1.66 [kg]").waitFor();
});

viewerTest("properties list what is inherited, and a name leads into the library", async (page) => {
  const broken = { "@type": "PartUsage", "@id": "b", declaredName: "broken", ownedRelationship: [{ "@id": "gone" }] };
  await choose(page, file("whole.json", manyParts(1)));
  await select(page, "part0", "part part0");
  const inherited = page.getByRole("row", { name: "inheritedFeature" });
  await inherited.getByText("Parts::Part::start standard library").waitFor();
  assert.equal(await inherited.getByRole("listitem").count(), 5);

  await select(page, "Parts::Part", "abstract part def Part :> Items::Item");
  await showDiagram(page, "abstract part def Part :> Items::Item");

  await choose(page, file("broken.json", JSON.stringify([broken])));
  await click(page, "treeitem", "part broken");
  await page.getByRole("checkbox").check();
  await sees(page, "row", "inheritedFeature not available");
});

viewerTest(
  "the keyboard works the tree and the search, on a narrow window",
  async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await choose(page, file("drone.json", drone));
    await page.getByRole("tree").focus();
    await press("ArrowDown", "ArrowDown", "ArrowRight");
    await sees(page, "treeitem", "package Interfaces", { expanded: true });
    await press("ArrowRight", "Enter");
    await sees(page, "heading", "port def PowerPort");
    await sees(page, "treeitem", "port def PowerPort", { selected: true });
    await press("ArrowLeft", "ArrowLeft");
    await sees(page, "treeitem", "package Interfaces", { expanded: false });
    await press("End");
    await isActive(page, "satisfy takeOffMass");
    await press("/", ..."camera", "ArrowDown");
    await page.locator("[role=listbox]:focus").waitFor();
    await press("ArrowDown", "Enter", "Escape");
    await isActive(page, "part def Camera");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  },
  { viewport: { width: 380, height: 700 }, colorScheme: "dark" },
);

viewerTest("Enter works straight after typing, and a result is revealed each time that it is chosen", async (page) => {
  await openExample(page);
  for (let round = 0; round < 2; round++) {
    // Both events come in one task, so the results cannot be there yet.
    await page.getByRole("searchbox").evaluate((field) => {
      field.value = "components::GIMBAL";
      field.dispatchEvent(new Event("input"));
      field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    });
    await sees(page, "heading", "part def Gimbal :> Component");
    await page.locator("[role=listbox]:focus").press("Escape");
    await isActive(page, "part def Gimbal");
    await page.getByRole("treeitem", { name: "package Components" }).locator(".twisty").click();
    await sees(page, "treeitem", "package Components", { expanded: false });
  }
});

viewerTest("a name in the letter case that was typed comes first, in either form of its accents", async (page) => {
  await choose(page, file("cases.sysml", "part def 'Café'; part 'café' : 'Café';"));
  await page.getByRole("searchbox").fill("café");
  await page.keyboard.press("Enter");
  await sees(page, "heading", "part 'café' : 'Café'");
  await page.getByRole("searchbox").fill("café".normalize("NFD"));
  await page.getByText("2 matches").waitFor();
  await sees(page, "option", "part def 'Café'");
});

viewerTest("a long path is shortened at its start", async (page) => {
  const names = Array.from({ length: 12 }, (_, depth) => `aRatherLongPackageName${depth}`);
  await choose(
    page,
    file("deep.sysml", `${names.map((name) => `package ${name} {`).join("")} part leaf; ${"}".repeat(12)}`),
  );
  await page.getByRole("searchbox").fill("leaf");
  await page.getByRole("option").click();
  await sees(page, "heading", "part leaf");
  for (const place of [page.getByRole("option"), page.getByRole("navigation", { name: "Owners" })]) {
    const line = await place.locator(".path-line").boundingBox();
    const text = await place.locator(".path-line > span").boundingBox();
    assert.ok(text.x < line.x && text.x + text.width <= line.x + line.width + 1);
  }
});

viewerTest("every finding leads to its elements, and Back restores the groups, lists and scroll", async (page) => {
  const part = (number, className) => ({
    "@type": className,
    "@id": uuid(number),
    declaredName: `p${number}`,
    isAbstract: "false",
    owner: { "@id": "x" },
  });
  const parts = Array.from({ length: 60 }, (_, number) => part(number + 1, "PartUsage"));
  await choose(page, file("page.json", JSON.stringify([part(98, "ItemUsage"), part(99, "PortUsage"), ...parts])));
  await sees(page, "treeitem", "part p2", { level: 1 });
  // Reading repairs the quoted boolean, and the check finds the missing owner.
  for (const code of ["unresolved-reference", "quoted-value"]) {
    const group = page.locator(".findings details", { hasText: code });
    await group.locator("summary").click();
    await click(group, "button", "55 more…");
    await group.getByRole("link", { name: "p60" }).scrollIntoViewIfNeeded();
    const scrolled = await scrollTop(page);
    assert.ok(scrolled > 0);
    await click(group, "link", "p60");
    await sees(page, "row", "owner x not in this model");
    await page.goBack();
    await sees(group, "link", "p60");
    assert.equal(await scrollTop(page), scrolled);
  }
});

viewerTest("the rules are checked on request", async (page) => {
  await choose(page, file("twice.sysml", "package P {\n  part def A;\n  attribute x : A;\n}"));
  await sees(page, "link", "0 errors, 0 warnings");
  await click(page, "button", "Check the rules");
  await page.locator(".findings").getByText("twice.sysml:3:3: attribute x : A;").first().waitFor();
  await click(page.locator(".findings"), "link", "P::x");
  await sees(page, "heading", "attribute x : A");
  await page.getByRole("link", { name: /^[1-9] errors?, / }).waitFor();
});

viewerTest("the four reports link to elements, and are saved as CSV", async (page) => {
  await openExample(page);
  await click(page, "button", "Reports");
  await page.getByRole("textbox", { name: "Add up" }).fill("mass");
  await page.keyboard.press("Enter");
  await page.getByText("Total mass of drone: 1.66 [kg].").waitFor();
  const { name, bytes } = await downloaded(page, () => click(page, "button", "Save CSV"));
  assert.equal(name, "drone.parts.csv");
  assert.ok(bytes.toString().includes("\ndrone.rotors,Rotor,4,0.085,kg,0.34,0\n"), bytes.toString());
  for (const [kind, link, heading] of [
    ["Parts", "drone.rotors", "part rotors : Rotor [4]"],
    ["Requirements", "longRangeDrone", "part longRangeDrone : Drone"],
    ["Connections", "battery.output", "port output : PowerPort"],
    ["Transitions", "returning", "state returning"],
  ]) {
    await click(page, "button", kind);
    await page.locator("[aria-pressed=true]:focus", { hasText: kind }).waitFor();
    await click(page.getByRole("table"), "link", link);
    await sees(page, "heading", heading);
    await page.goBack();
  }
  await click(page, "button", "Requirements");
  await page.getByRole("checkbox", { name: "Only unsatisfied" }).check();
  await page.getByText("1 row", { exact: true }).waitFor();
  await sees(page, "link", "returnOnLinkLoss");

  await select(page, "longRangeDrone", "part longRangeDrone : Drone");
  await click(page, "button", "Reports");
  await page.getByText("6 rows", { exact: true }).waitFor();
});

viewerTest("right-to-left names keep their places, and documentation its layout", async (page) => {
  const body = "Columns:\n *     a   b\n * end";
  const source = `part def 'עולם'; part 'שלום' : 'עולם' { doc /*${body}*/ } part 'a\u202eb' : 'עולם';`;
  await choose(page, file("hebrew.sysml", source));
  await sees(page, "treeitem", "part 'a\\u{202e}b' : 'עולם'");
  await select(page, "שלום", "part 'שלום' : 'עולם'");
  const names = page.locator("h2 bdi");
  assert.ok((await leftOf(names.first())) < (await leftOf(names.last())));
  assert.match(await page.locator(".documentation").innerText(), /^Columns:\n +a {3}b\n/);
  await click(page, "button", "Diagram");
  const [nameX, typeX] = await page
    .locator(".picture .title", { hasText: "שלום" })
    .evaluate((title) => ["ש", "ע"].map((letter) => title.getStartPositionOfChar(title.textContent.indexOf(letter)).x));
  assert.ok(nameX < typeX);
});

viewerTest(
  "a window of 640 by 400 leaves room for the tree and each view",
  async (page) => {
    await openExample(page);
    await select(page, "Design::Drone", "part def Drone :> Component");
    for (const [view, content] of [
      ["Details", ".pane-body"],
      ["Diagram", ".diagram"],
      ["Reports", ".pane-body"],
    ]) {
      await click(page, "button", view);
      await sees(page, "button", view, { pressed: true });
      const { width, height } = await page.locator(content).boundingBox();
      assert.ok(width >= 400 && height >= 200, `${view}: ${width} by ${height}`);
    }
    assert.ok((await page.getByRole("tree").boundingBox()).height >= 280);
    const size = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]);
    assert.deepEqual(size, [640, 400]);
  },
  { viewport: { width: 640, height: 400 } },
);

viewerTest("hostile names and documentation stay text", async (page) => {
  const html = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  const hostile = drone
    .toString()
    .replaceAll(/"(declaredName|body)":"/g, `$&${html}`)
    .replace(/}\s*]\s*$/, `,"${html}":"${html}"}]`);
  await choose(page, file(`${html.replace("/", "")}.json`, hostile));
  await page.locator(".findings b", { hasText: html }).waitFor();
  const assertNoMarkup = async () => assert.equal(await page.locator("body script, .explorer img").count(), 0);
  await assertNoMarkup();
  await select(page, `${html}Drone`, `part def '${html}Drone' :> '${html}Component'`);
  assert.equal(await page.locator(".documentation").textContent(), `${html}The aircraft, ready to fly.`);
  await assertNoMarkup();
  await click(page, "button", "Diagram");
  await page.locator("svg .edge text", { hasText: "<img src=x" }).first().waitFor();
  await assertNoMarkup();
  const { bytes } = await downloaded(page, () => click(page, "button", "Save SVG"));
  assert.doesNotMatch(bytes.toString(), /<img|<script/);
  await click(page, "button", "Reports");
  await page.getByRole("cell", { name: html }).first().waitFor();
  await assertNoMarkup();
});

viewerTest("only the keyword of a label is set apart", async (page) => {
  const model = [
    { "@type": "PartDefinition", "@id": "a", declaredName: "wheel", isAbstract: true },
    { "@type": "Gadget", "@id": "b", declaredName: "gizmo" },
  ];
  await choose(page, file("keywords.json", JSON.stringify(model)));
  await sees(page, "treeitem", "Gadget gizmo");
  assert.deepEqual(await page.locator("[role=treeitem] .keyword").allTextContents(), ["abstract part def", "Gadget"]);
});
