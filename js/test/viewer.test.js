// Uses the built viewer in a browser, as a person would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { load } from "sysmlio";

import { launch } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";
import { drone, DRONE_SIZE, manyParts, uuid } from "./support.js";

const elements = JSON.parse(drone.toString());
let browser;
let site;

before(async () => {
  site = await serve({ "/some/path/": "../target/dist/viewer" });
  browser = await launch();
});

after(async () => {
  site?.close();
  await browser?.close();
});

/** A test on a new page, which must log no error and ask nothing of another host. */
function viewerTest(name, steps, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const problems = [];
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) problems.push(message.text());
    });
    page.on("pageerror", (error) => problems.push(error));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.context().on("request", (request) => {
      if (!request.url().includes(site.url)) problems.push(request.url());
    });
    await page.goto(`${site.url}/some/path/`);
    await steps(page);
    await page.close();
    assert.deepEqual(problems, []);
  });
}

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const choose = (page, ...files) => page.setInputFiles("input[type=file]", files);
const click = (page, role, name) => page.getByRole(role, { name, exact: true }).first().click();
const sees = (page, role, name, more = {}) =>
  page
    .getByRole(role, { name, exact: true, ...more })
    .first()
    .waitFor();
const hasSize = (page, size) => page.getByRole("status").getByText(`${size} element`).waitFor();
const isActive = (page, label) => page.locator("[role=treeitem].active", { hasText: label }).waitFor();

async function select(page, text, label) {
  await page.getByRole("searchbox").fill(text);
  await page.getByText(`for “${text}”`).waitFor();
  await page.getByRole("option").filter({ hasText: label }).first().click();
  await sees(page, "heading", label);
  await page.getByRole("searchbox").fill("");
}

viewerTest("open, search, follow references, and go back and forward", async (page) => {
  await click(page, "button", "Example");
  await hasSize(page, DRONE_SIZE);
  await page
    .getByRole("status")
    .getByText(/loaded in \d+ ms/)
    .waitFor();
  await select(page, "RequirementUsage", "requirement <R2> endurance");
  await select(page, elements[2]["@id"].slice(0, 8), "package SurveyDrone");
  await select(page, "batt", "part battery : Battery [1]");
  await sees(page, "treeitem", "part battery : Battery [1]", { selected: true, level: 3 });

  await click(page, "link", "SurveyDrone::Components::Battery");
  await page.locator(".documentation", { hasText: "A four-cell lithium pack" }).waitFor();
  await page.goBack();
  await sees(page, "heading", "part battery : Battery [1]");
  await page.goForward();
  await sees(page, "heading", "part def Battery :> Component");

  const incoming = page.getByRole("region", { name: "Incoming references" });
  await incoming.getByRole("listitem").filter({ hasText: "in SurveyDrone::Drone::battery" }).getByRole("link").click();
  await sees(page, "heading", "feature typing Battery");

  await select(page, "voltage", "attribute voltage : ScalarValues::Real");
  await sees(page, "cell", "ScalarValues::Real standard library");
  assert.equal(await page.getByRole("rowheader", { name: "aliasIds" }).count(), 0);
  await page.getByRole("checkbox").check();
  await sees(page, "row", "aliasIds empty");
});

viewerTest("details list what is inherited, and a name leads into the library", async (page) => {
  const broken = { "@type": "PartUsage", "@id": "b", declaredName: "broken", ownedRelationship: [{ "@id": "gone" }] };
  await choose(page, file("whole.json", manyParts(1)));
  await select(page, "part0", "part part0");
  const inherited = page.getByRole("row", { name: "inheritedFeature" });
  await inherited.getByText("Parts::Part::start standard library").waitFor();
  assert.equal(await inherited.getByRole("listitem").count(), 6);

  await select(page, "Parts::Part", "abstract part def Part :> Items::Item");
  await click(page, "button", "Diagram");
  await sees(page, "link", "abstract part def Part :> Items::Item");
  await click(page, "button", "Details");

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
    await click(page, "button", "Example");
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
    await press("/", ..."camera");
    await page.getByText("for “camera”").waitFor();
    await press("ArrowDown", "ArrowDown", "Enter", "Escape");
    await isActive(page, "part camera : Camera [0..1]");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  },
  { viewport: { width: 380, height: 700 }, colorScheme: "dark" },
);

viewerTest("a diagram is loaded on first use, and its nodes select", async (page) => {
  await click(page, "button", "Example");
  await select(page, "fieldUnit", "part fieldUnit : Drone");
  assert.equal(page.workers().length, 1);
  await click(page, "button", "Diagram");
  for (const name of ["part def Drone :> Component", "port shutter", "connection motorFeed"]) {
    await sees(page, "link", name);
  }
  assert.deepEqual([page.workers().length, await page.locator("svg .edge.connection").count()], [2, 4]);
  await click(page, "link", "part rotors : Rotor [4]");
  await sees(page, "heading", "part rotors : Rotor [4]");
  await sees(page, "link", "part motor : Motor [1]");
});

viewerTest("a diagram and a tree with thousands of members are drawn only in part", async (page) => {
  await choose(page, file("many.json", manyParts(5000)));
  await click(page, "treeitem", "package Many");
  await click(page, "button", "Diagram");
  await page.getByText("4,970 more elements left out").waitFor();
  await page.getByRole("tree").press("End");
  await isActive(page, "part part4999");
  assert.ok((await page.getByRole("treeitem").count()) < 80);
});

viewerTest("save and reopen", async (page) => {
  await click(page, "button", "Example");
  for (const [button, name] of [
    ["Save MessagePack", "drone.msgpack"],
    ["Save JSON", "drone.json"],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "button", button)]);
    const bytes = readFileSync(await download.path());
    assert.deepEqual([download.suggestedFilename(), bytes[0] === "[".charCodeAt(0)], [name, name.endsWith("json")]);
    assert.deepEqual((await load(bytes)).toJSON(), elements);
    await choose(page, file(name, bytes));
    await sees(page, "heading", name);
    await hasSize(page, DRONE_SIZE);
  }
});

viewerTest("XMI and archives are saved and opened, and a loss is told", async (page) => {
  await click(page, "button", "Example");
  for (const [button, name, text] of [
    ["Save XMI", "drone.xmi", `${DRONE_SIZE} elements`],
    ["Save .kpar", "drone.kpar", "Project SurveyDrone 0.0.1."],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "button", button)]);
    assert.equal(download.suggestedFilename(), name);
    if (name.endsWith("kpar")) await page.getByRole("status").filter({ hasText: "text holds no ids" }).waitFor();
    await choose(page, file(name, readFileSync(await download.path())));
    await sees(page, "heading", name);
    await page.locator(".pane-head", { hasText: text }).waitFor();
  }
});

viewerTest("several dropped files are one model", async (page) => {
  const halves = [JSON.stringify(elements.slice(0, 90)), gzipSync(JSON.stringify(elements.slice(90)))];
  const dataTransfer = await page.evaluateHandle(
    (contents) => {
      const transfer = new DataTransfer();
      for (const [number, bytes] of contents.entries()) {
        transfer.items.add(new File([new Uint8Array(bytes)], `half${number}`));
      }
      return transfer;
    },
    halves.map((half) => [...Buffer.from(half)]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await hasSize(page, DRONE_SIZE);
  await sees(page, "link", "0 errors, 0 warnings");
});

viewerTest("one page of a server's reply can be browsed, and findings lead to their elements", async (page) => {
  const part = (number) => ({
    "@type": "PartUsage",
    "@id": uuid(number),
    declaredName: `p${number}`,
    owner: { "@id": "x" },
  });
  await choose(page, file("page.json", JSON.stringify([part(1), part(2)])));
  await sees(page, "treeitem", "part p2", { level: 1 });
  await page.getByText("a reference leads to no element of the model").waitFor();
  await page.locator(".findings").getByRole("link").last().click();
  await sees(page, "heading", "part p2");
  await sees(page, "row", "owner x not in this model");
  await click(page, "button", "Diagram");
  await sees(page, "link", "part p2");
});

viewerTest("a broken or foreign file, or a cancelled load, leaves the open model in place", async (page) => {
  await click(page, "button", "Example");
  await select(page, "rotors", "part rotors : Rotor [4]");
  await choose(page, file("broken.json", '[\n{"@id": "a",]'));
  await page
    .getByRole("alert")
    .getByText(/broken\.json: .* at line 2, column 13/)
    .waitFor();
  await choose(page, file("page.html", "<html></html>"));
  await page
    .getByRole("alert")
    .getByText(/page\.html: /)
    .waitFor();

  // Gigabytes of repeated elements, which no machine reads before the click.
  const dataTransfer = await page.evaluateHandle(
    (line) => {
      const transfer = new DataTransfer();
      const piece = new Blob([line.repeat(10_000)]);
      transfer.items.add(new File(Array(4000).fill(piece), "huge.jsonl"));
      return transfer;
    },
    `${JSON.stringify(elements[2])}\n`,
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.locator("progress[value]").waitFor();
  await click(page, "button", "Cancel");
  await page.getByRole("progressbar").waitFor({ state: "detached" });

  await click(page, "link", "SurveyDrone::Components::Rotor");
  await sees(page, "heading", "part def Rotor :> Component");
  assert.equal(await page.getByRole("alert").count(), 0);
  await choose(page, file("next.json", manyParts(2)));
  await hasSize(page, 3);
});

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
  await page.locator("svg .edge text", { hasText: "<img src=x onerror=alert(1)>" }).first().waitFor();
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

viewerTest("a feature hides the inherited one of its name", async (page) => {
  const owned = (type, id, owner, more) => ({ "@type": type, "@id": id, owner: { "@id": owner }, ...more });
  const model = [
    { "@type": "ActionDefinition", "@id": "d", declaredName: "Drive" },
    { "@type": "ActionUsage", "@id": "u", declaredName: "drive" },
    { "@type": "FeatureTyping", "@id": "t", owningRelatedElement: { "@id": "u" }, type: { "@id": "d" } },
    owned("ReferenceUsage", "a", "d", { declaredName: "speed" }),
    owned("ReferenceUsage", "b", "d", { declaredName: "heading" }),
    owned("ReferenceUsage", "c", "u", { declaredName: "speed" }),
  ];
  await choose(page, file("drive.json", JSON.stringify(model)));
  await click(page, "treeitem", "action drive : Drive");
  await click(page, "button", "Diagram");
  await sees(page, "link", "ref heading");
  assert.equal(await page.getByRole("link", { name: "ref speed" }).count(), 1);
});

viewerTest("text opens, and its errors keep their lines", async (page) => {
  await choose(page, file("drone.sysml", readFileSync("../examples/drone.sysml")));
  await hasSize(page, "1,390");
  await select(page, "launch", "transition launch first grounded accept Launch if charge >= 0.9 then surveying");
  await choose(page, file("broken.sysml", "part a : ;\npart b = ;"));
  await page.getByRole("alert").waitFor();
  assert.match(
    await page.getByRole("alert").innerText(),
    /broken\.sysml:1:10: .*\n +part a : ;\n +\^\nbroken\.sysml:2/,
  );
});
