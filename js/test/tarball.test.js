// Installs the packed tarball into a copy of `consumer/`, and uses it in each way that the documentation describes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";

import { build } from "vite";

import { launch } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";
import { drone, DRONE_PATH, DRONE_SIZE, manyParts } from "./support.js";

const project = mkdtempSync(join(tmpdir(), "sysmlio-consumer-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8", timeout: 120_000 });
let browser;
let site;

before(async () => {
  cpSync("test/consumer", project, { recursive: true });
  cpSync(DRONE_PATH, join(project, "drone.json"));
  run("npm", "install", "--offline", "--no-audit", "--no-fund", process.env.SYSMLIO_TARBALL);
  site = await serve({
    "/drone.json": drone,
    "/many.json": manyParts(100_000),
    "/built/": join(project, "dist"),
    "/project/": project,
  });
  browser = await launch();
});

after(async () => {
  site?.close();
  await browser?.close();
  rmSync(project, { recursive: true });
});

async function assertWorks(path) {
  const page = await browser.newPage();
  await page.goto(site.url + path);
  assert.deepEqual(await page.evaluate(() => globalThis.result), {
    size: DRONE_SIZE,
    label: "attribute voltage : ScalarValues::Real",
    errors: ["syntax", "server", "truncated", "syntax"],
  });
  return page;
}

test("Node", () => assert.equal(run("node", "node.js"), `${DRONE_SIZE}\n`));

test("the example's text, in Node", () => {
  cpSync("../examples/drone.sysml", join(project, "drone.sysml"));
  assert.equal(run("node", "text.js"), "1.66 kg\n");
});

test("the slim entry point", () => {
  assert.match(run("node", "slim.js"), new RegExp(`await init.*\n.*404\n${DRONE_SIZE}\n`));
});

test("the module names no folder of the machine that built it", () => {
  const read = (name) => readFileSync(join(project, "node_modules/sysmlio/dist", name));
  const module = Buffer.concat([read("sysmlio.wasm"), read("library.wasm")]);
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const rustupHome = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
  for (const folder of [resolve("../crates"), resolve("../.toolchain"), cargoHome, rustupHome]) {
    assert.ok(!module.includes(folder), folder);
  }
});

test("the types", () => assert.equal(run(resolve("node_modules/.bin/tsc")), ""));

test("a page with no bundler", () => assertWorks("/project/plain.html"));

test("a Worker", () => assertWorks("/project/worker.html"));

test("a Vite build", async () => {
  await build({ root: project, base: "./", configFile: false, logLevel: "error" });
  await assertWorks("/built/");
  await assertWorks("/built/?text");
});

test("a load yields without timers or frames, which a background tab slows", async () => {
  const page = await assertWorks("/project/plain.html");
  const result = await page.evaluate(async () => {
    const { load } = await import("./node_modules/sysmlio/dist/index.js");
    const json = await (await fetch("/many.json")).text();
    for (const timer of ["setTimeout", "setInterval", "requestAnimationFrame"]) globalThis[timer] = () => {};
    const { port1, port2 } = new MessageChannel();
    let reports = 0;
    let reportsBeforeTask = Infinity;
    port1.onmessage = () => {
      reportsBeforeTask = reports;
    };
    const onProgress = () => {
      if (reports === 0) port2.postMessage(null);
      reports++;
    };
    const model = await load(json, { onProgress });
    return [model.size, reportsBeforeTask < reports];
  });
  assert.deepEqual(result, [100_001, true]);
});
