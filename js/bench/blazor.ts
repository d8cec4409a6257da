// Times the Blazor Server sample from a chosen file to its count and first page of rows, and watches for long tasks.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { startSample } from "../tools/blazor-sample.js";
import { launch } from "../tools/browser.js";
import { median, printTable } from "./figures.js";

const ROUNDS = 11;

interface Watched {
  ms: number;
  /** How many tasks the browser reported as over 50 ms. */
  longTasks: number;
}

declare global {
  var watched: Promise<Watched>;
}

/** Runs in the page. Sets `watched` to what happens from the next `event` until `selector` has been painted. */
function watch([event, selector]: string[]): void {
  globalThis.watched = new Promise((resolve) => {
    let start = NaN;
    let longTasks = 0;
    addEventListener(event ?? "", () => (start = performance.now()), { capture: true, once: true });
    const tasks = new PerformanceObserver((list) => (longTasks += list.getEntries().length));
    tasks.observe({ type: "longtask" });
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector ?? "")) return;
      observer.disconnect();
      const finish = (): void =>
        resolve({ ms: performance.now() - start, longTasks: longTasks + tasks.takeRecords().length });
      requestAnimationFrame(() => setTimeout(finish));
    });
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  });
}

const folder = mkdtempSync(join(tmpdir(), "sysmlio-bench-"));
const file = join(folder, "stdlib.json");
writeFileSync(file, gunzipSync(readFileSync(process.argv[2] ?? "")));
const sample = await startSample();
const browser = await launch();
const openings: Watched[] = [];
const fillings: Watched[] = [];
try {
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.goto(sample.url);
    const input = await page.waitForSelector("input[type=file]:enabled");
    await page.evaluate(watch, ["change", "#count ~ * tbody tr"]);
    await input.setInputFiles(file);
    openings.push(await page.evaluate(() => watched));
    await page.evaluate(watch, ["click", "#objects:not(:empty)"]);
    await page.click("text=Fill objects");
    fillings.push(await page.evaluate(() => watched));
    await page.close();
  }
} finally {
  await browser.close();
  sample.close();
  rmSync(folder, { recursive: true });
}

const row = (name: string, runs: Watched[]): (string | number)[] => {
  const times = runs.map((run) => run.ms);
  const longTasks = runs.reduce((sum, run) => sum + run.longTasks, 0);
  return [name, median(times), times[0] ?? NaN, Math.max(...times), String(longTasks)];
};
printTable(
  `The Blazor Server sample on stdlib.json, in Chromium ${browser.version()}, on ${ROUNDS} new pages with an empty cache`,
  ["In ms", "Median", "A new server's first", "Worst", "Tasks over 50 ms, in all"],
  [row("From a chosen file to its count and first rows", openings), row("Every element through the bridge", fillings)],
);
