// Drives the Blazor Server sample, which was built from the packed Sysmlio.Blazor, in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { startSample } from "../../build/tools/blazor-sample.js";
import { launch } from "../../build/tools/browser.js";
import { drone, DRONE_PATH, DRONE_SIZE } from "../../test/support.js";

const sample = await startSample();
const browser = await launch();
/** The replies of `/stalling` that the browser has not given up on. */
const stalled = new Set();
const site = createServer((request, response) => {
  response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "authorization");
  if (request.method === "OPTIONS") response.end();
  else if (request.url === "/broken") response.end('[\n{"@type": "Package", "@id": "p", "x": nul}]');
  else if (request.url === "/huge") response.end(`{"@type": "Comment", "@id": "c", "body": "${"x".repeat(1 << 20)}"}`);
  else if (request.url === "/private" && request.headers.authorization !== "Bearer token")
    response.writeHead(401).end();
  else if (request.url !== "/stalling") response.end(drone);
  else {
    stalled.add(response.on("close", () => stalled.delete(response)));
    response.writeHead(200, { "content-length": drone.length * 2 }).write(drone.subarray(0, -10));
  }
});
await once(site.listen(0, "127.0.0.1"), "listening");
const siteUrl = `http://127.0.0.1:${site.address().port}`;
after(async () => {
  await browser.close();
  site.close().closeAllConnections();
  sample.close();
});

async function open(context, path) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(async () => {
    await page.close();
    assert.deepEqual([...errors, ...sample.faults.splice(0)], []);
  });
  await page.goto(sample.url + path);
  return page;
}

const file = (name, content) => ({ name, mimeType: "application/json", buffer: Buffer.from(content) });
const choose = (page, files) => page.setInputFiles("input[type=file]:enabled", files);
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 300, `still not ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

test("a chosen file gives its count, rows, search results, properties and objects", async (context) => {
  const page = await open(context, "/");
  await choose(page, DRONE_PATH);
  await shows(page, "#count", `${DRONE_SIZE} elements`);
  await shows(page, "tbody td", "SurveyDrone");
  const firstPage = await page.textContent("tbody");
  await page.click("text=Next");
  await page.waitForFunction((before) => document.querySelector("tbody").textContent !== before, firstPage);

  await page.fill("input[type=search]", "voltage");
  await page.keyboard.press("Enter");
  await page.click("li button:has-text('attribute voltage')");
  await shows(page, "dd", "ScalarValues::Real");

  await page.click("text=Fill objects");
  const elements = JSON.parse(readFileSync(DRONE_PATH, "utf8"));
  const ofClass = (name) => elements.filter((element) => element["@type"] === name);
  const reals = ofClass("LiteralRational").map((literal) => literal.value);
  const summary = `${ofClass("PartUsage").length} parts, and ${reals.length} reals up to ${Math.max(...reals)}`;
  await shows(page, "#objects", summary);
});

test("objects come in many batches, and a name is shown as text", async (context) => {
  const page = await open(context, "/");
  const name = `<img src=x onerror="throw 1">${"x".repeat(200)}`;
  const parts = Array.from({ length: 5001 }, (_, id) => ({ "@type": "PartUsage", "@id": `${id}`, declaredName: name }));
  await choose(page, file("parts.json", JSON.stringify(parts)));
  await shows(page, "tbody td", name);
  await page.click("text=Fill objects");
  await shows(page, "#objects", "5001 parts");
});

test("a bad file says why and leaves the last model, and a new model frees the last", async (context) => {
  const page = await open(context, "/");
  await choose(page, DRONE_PATH);
  await shows(page, "#count", `${DRONE_SIZE} elements`);
  await choose(page, file("cut.json", drone.subarray(0, 1000)));
  await shows(page, "[role=alert]", "cut.json");
  await page.click("text=Next");
  await page.waitForSelector("button:enabled:has-text('Previous')");

  const packages = ["a", "b"].map((id) => file(`${id}.json`, `{"@type": "Package", "@id": "${id}"}`));
  await choose(page, packages);
  await shows(page, "#count", /^2 elements/);
  assert.equal(await page.locator("[role=alert]").count(), 0);
  await until(() => page.workers().length === 1);
});

test("a URL shows its progress, and cancelling ends the download and the Worker", async (context) => {
  const page = await open(context, `/?url=${siteUrl}/stalling`);
  await page.waitForSelector("progress[value]", { state: "attached" });
  assert.equal(stalled.size, 1);
  await page.click("text=Cancel");
  await page.waitForSelector("progress", { state: "detached" });
  await until(() => stalled.size === 0 && page.workers().length === 0);
  assert.equal(await page.locator("[role=alert], #count").count(), 0);
});

test("a Worker that cannot be fetched is an error and not a hang", async (context) => {
  const page = await open(context, "/");
  await page.route("**/worker.js", (route) => route.abort());
  await choose(page, DRONE_PATH);
  await shows(page, "[role=alert]", "could not be fetched");
});

test("C# gets typed answers and typed errors, and nothing stays behind", async (context) => {
  const page = await open(context, `/answers?site=${siteUrl}`);
  assert.deepEqual((await page.textContent("#answers")).split("\n"), [
    "progress: True",
    "counts: True",
    "all: part propeller : Propeller [1]",
    "outline: True",
    "type: ScalarValues::Real",
    "properties: voltage",
    "text: attribute voltage : ScalarValues::Real;",
    "eval: `voltage` has no value",
    "report: Drone",
    "wrong property: UnknownNameException UnknownName",
    "table: motor|True|SurveyDrone::Components::Rotor",
    "check: (0, 0, 0)",
    "rules: 0 2.1.0",
    "wrong name: UnknownNameException UnknownName",
    "cancelled: OperationCanceledException",
    "foreign: ArgumentException",
    "no columns: ArgumentException",
    "open: OperationCanceledException",
    "disposed: ObjectDisposedException",
    "refused: SysmlException Server 401",
    "limit: ReadException Limit 7",
    "broken: ReadException Syntax 2 p",
    "implied: (True, Real)",
    "library: ISQBase",
    "huge: ReadException Limit",
  ]);
  await until(() => page.workers().length === 0);
});

test("the chooser of a prerendered page waits until it works", async () => {
  assert.match(await (await fetch(sample.url)).text(), /<input type="file" multiple disabled/);
});

test("a handler that still asks when its model goes does not end the circuit", async (context) => {
  const page = await open(context, "/leaving");
  await choose(page, DRONE_PATH);
  await shows(page, "#asking", `${DRONE_SIZE}`);
  await choose(page, file("one.json", '{"@type": "Package", "@id": "p"}'));
  await shows(page, "#asking", /^1$/);
  await page.click("text=Leave");
  await until(() => page.workers().length === 0);
  await choose(page, DRONE_PATH);
  await shows(page, "#count", `${DRONE_SIZE} elements`);
});

test("the manual's page lists the example's parts", async (context) => {
  const page = await open(context, "/parts");
  await choose(page, DRONE_PATH);
  await shows(page, "li", "part rotors : Rotor [4]");
});
