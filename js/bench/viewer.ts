// Times the viewer from a chosen file to a drawn tree, and watches the main thread while it is used.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Browser, Page } from "playwright-core";
import { load } from "sysmlio";

import { serve } from "../tools/server.js";
import { median, printTable } from "./figures.js";

const ROUNDS = 9;
/** How long a person takes, at the least, to choose a file. */
const CHOOSING_MS = 1000;

declare global {
  var elapsed: Promise<number>;
  /** The longest wait between two ticks of a timer since the last call. No task was longer. */
  var takeGap: () => number;
  /** The lengths of the tasks over 50 ms, as the browser reports them. */
  var longTasks: number[];
}

/** Runs in the page. Sets `elapsed` to the time from choosing a file until `JSON.parse` has read it. */
function timeParse(): void {
  globalThis.elapsed = new Promise((resolve) => {
    addEventListener("change", (event) => {
      const start = performance.now();
      const file = (event.target as HTMLInputElement).files?.[0];
      void file?.text().then((text) => {
        const parsed: unknown = JSON.parse(text);
        resolve(parsed ? performance.now() - start : NaN);
      });
    });
  });
}

/** Runs in the page. Sets `elapsed` to the time from choosing a file until the tree is drawn, and watches for gaps. */
function timeTree(): void {
  let start = NaN;
  let lastTick = performance.now();
  let gap = 0;
  globalThis.takeGap = () => {
    const longest = gap;
    gap = 0;
    return longest;
  };
  setInterval(() => {
    const now = performance.now();
    gap = Math.max(gap, now - lastTick);
    lastTick = now;
  }, 4);
  globalThis.longTasks = [];
  const taskObserver = new PerformanceObserver((list) => {
    for (const task of list.getEntries()) {
      if (task.startTime + task.duration > start) longTasks.push(task.duration);
    }
  });
  taskObserver.observe({ type: "longtask" });
  const begin = (): void => {
    start = performance.now();
    gap = 0;
  };
  addEventListener("change", begin, { capture: true, once: true });
  globalThis.elapsed = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("[role=treeitem] .label")) return;
      observer.disconnect();
      // The task after the next frame, by when the tree is laid out and painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
}

async function choose(page: Page, url: string, prepare: () => void, file: string): Promise<number> {
  await page.goto(url);
  const input = await page.waitForSelector("input[type=file][multiple]", { state: "attached" });
  await page.waitForTimeout(CHOOSING_MS);
  await page.evaluate(prepare);
  await input.setInputFiles(file);
  return page.evaluate(() => elapsed);
}

/** The longest gaps while loading, searching and expanding. */
async function explore(page: Page, largest: string): Promise<number[]> {
  const gapUntil = async (selector: string): Promise<number> => {
    await page.waitForSelector(selector);
    await page.waitForTimeout(100);
    return page.evaluate(() => takeGap());
  };
  const gaps = [await gapUntil(".status-bar a:has-text('errors')")];
  await page.keyboard.press("/");
  for (const text of ["e", "Feature", largest]) {
    await page.keyboard.press("Control+A");
    await page.keyboard.type(text, { delay: 60 });
    await page.waitForSelector(`.result-count:has-text("“${text}”")`);
  }
  gaps.push(await gapUntil("[role=option] .label"));
  for (const key of ["Enter", "Escape"]) await page.keyboard.press(key);
  await page.waitForSelector(`[role=treeitem].active[aria-selected=true][aria-expanded]:has-text("${largest}")`);
  for (const key of ["ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  await page.waitForSelector("[role=treeitem][aria-level='2'] .label");
  for (let pages = 0; pages < 5; pages++) await page.keyboard.press("PageDown", { delay: 50 });
  return [...gaps, await gapUntil("[role=treeitem].active[aria-level='2'] .label")];
}

export async function benchViewer(browser: Browser, stdlib: Buffer): Promise<void> {
  const model = await load(stdlib);
  const [largest] = model.all("Package").sort((left, right) => right.outline().length - left.outline().length);
  const folder = mkdtempSync(join(tmpdir(), "sysmlio-bench-"));
  const site = await serve({ "/viewer/": "../target/dist/viewer", "/parse.html": "<input type=file multiple>" });
  const file = join(folder, "stdlib.json");
  const treeTimes: number[] = [];
  const parseTimes: number[] = [];
  const gaps: number[][] = [];
  const longTaskCounts: number[] = [];
  try {
    writeFileSync(file, stdlib);
    for (let round = 0; round < ROUNDS; round++) {
      const viewer = await browser.newPage();
      treeTimes.push(await choose(viewer, `${site.url}/viewer/`, timeTree, file));
      gaps.push(await explore(viewer, largest?.name ?? ""));
      longTaskCounts.push(await viewer.evaluate(() => longTasks.length));
      await viewer.close();
      const plain = await browser.newPage();
      parseTimes.push(await choose(plain, `${site.url}/parse.html`, timeParse, file));
      await plain.close();
    }
  } finally {
    site.close();
    rmSync(folder, { recursive: true });
  }
  const row = (name: string, values: number[]): (string | number)[] => [name, median(values), Math.max(...values)];
  const phases = ["loading", "searching", `expanding ${largest?.name} (${largest?.outline().length} members)`];
  printTable(
    `The viewer on stdlib.json, in ms, on ${ROUNDS} new pages`,
    ["What", "Median", "Worst"],
    [
      row("From a chosen file to a drawn tree", treeTimes),
      row("JSON.parse(await file.text())", parseTimes),
      ["Main-thread tasks over 50 ms", String(median(longTaskCounts)), String(Math.max(...longTaskCounts))],
      ...phases.map((phase, position) => {
        const phaseGaps = gaps.map((roundGaps) => roundGaps[position] ?? NaN);
        return row(`Longest gap while ${phase}`, phaseGaps);
      }),
    ],
  );
}
