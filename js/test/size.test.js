// Guards the size of the download, counting the files that a real browser fetches.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { launch } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";
import { drone, DRONE_SIZE } from "./support.js";

test("a page that loads and reads a model downloads at most 300 KB of the package, gzipped", async (context) => {
  const site = await serve({ "/index.html": "<link rel=icon href=data:,>", "/p/": "sysmlio/dist", "/drone": drone });
  const browser = await launch();
  context.after(() => browser.close().finally(() => site.close()));
  const page = await browser.newPage();
  const files = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    if (pathname.startsWith("/p/")) files.push(pathname.slice("/p/".length));
  });
  await page.goto(site.url);
  const read = await page.evaluate(async () => {
    const { load } = await import("/p/index.js");
    const model = await load(await fetch("/drone"));
    return [model.size, model.lookup("rotors").label];
  });

  assert.deepEqual(read, [DRONE_SIZE, "part rotors : Rotor [4]"]);
  assert.ok(files.includes("sysmlio.wasm"), files.join());
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(`sysmlio/dist/${file}`)).length, 0);
  context.diagnostic(`${files.join(", ")}: ${bytes} bytes`);
  assert.ok(bytes <= 300_000, `${bytes} bytes`);

  const before = files.length;
  const label = await page.evaluate(async () => {
    const { load } = await import("/p/index.js");
    return (await load("attribute mass = 2 [SI::kg];")).lookup("mass").label;
  });
  assert.equal(label, "attribute mass = 2 [kg]");
  assert.deepEqual(files.slice(before), ["library.wasm"]);
});
