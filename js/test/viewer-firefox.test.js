// A smoke test of the viewer in Firefox: it opens the example, draws a diagram, and saves.
//
// It uses Puppeteer, which drives an ordinary Firefox. Playwright needs a build of its own.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { launch } from "puppeteer-core";
import { load } from "sysmlio";

import { findProgram } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";

const executablePath = process.env.SYSMLIO_FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
const skip = !executablePath && "Firefox is not on the PATH";
/** The value of `browser.download.folderList` that stands for `browser.download.dir`. */
const CHOSEN_FOLDER = 2;

/** The content of a file, once Firefox has finished writing it. */
async function whenSaved(folder, name, signal) {
  for (;;) {
    const names = readdirSync(folder);
    const isWhole = names.includes(name) && !names.some((other) => other.endsWith(".part"));
    const content = isWhole ? readFileSync(join(folder, name)) : [];
    if (content.length > 0) return content;
    await setTimeout(50, undefined, { signal });
  }
}

test("Firefox opens, draws and saves", { skip, timeout: 120_000 }, async (context) => {
  const downloads = mkdtempSync(join(tmpdir(), "sysmlio-firefox-"));
  const site = await serve({ "/": "../target/dist/viewer" });
  context.after(() => site.close());
  const extraPrefsFirefox = { "browser.download.folderList": CHOSEN_FOLDER, "browser.download.dir": downloads };
  const browser = await launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  context.after(() => browser.close().finally(() => rmSync(downloads, { recursive: true })));
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const click = (text) => page.locator(`button::-p-text(${text})`).click();

  await page.goto(site.url);
  await (await page.waitForSelector("input[multiple]")).uploadFile(resolve("../examples/drone.sysml"));
  await page.waitForSelector("a::-p-text(0 errors)");
  await page.type("input[type=search]", "FlightModes\n");
  await click("Diagram");
  await page.waitForSelector(".picture");
  const labels = await page.$$eval(".picture .kind-transition text", (texts) => texts.map((text) => text.textContent));
  assert.deepEqual(labels, [
    "Launch [charge >= 0.9]",
    "alarm : Alarm / action warnPilot",
    "after 25 [min]",
    "Touchdown",
  ]);

  await click("Save…");
  await click("MessagePack");
  assert.equal((await load(await whenSaved(downloads, "drone.msgpack", context.signal))).size, 1390);
  await click("Save SVG");
  const picture = await whenSaved(downloads, "FlightModes.svg", context.signal);
  assert.match(picture.toString(), /^<svg .*Launch \[charge &gt;= 0\.9\]/s);
  assert.deepEqual(errors, []);
});
