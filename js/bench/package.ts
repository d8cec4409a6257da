// Times the npm package beside `JSON.parse`. The two take turns, so that both meet the same noise.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import type { Browser, Page } from "playwright-core";
import { load } from "sysmlio";

import { serve, type Routes } from "../tools/server.js";
import { median, megabytes, printTable } from "./figures.js";
import type { Run } from "./page.js";
import { repeatedExport } from "./shapes.js";

const ROUNDS = 11;
const WARM_UP = 3;
const HTML = '<link rel="icon" href="data:,"><script type="module" src="/bench/page.js"></script>';

/** Runs `measure` on a new page, with an empty cache, that holds `input` in memory. */
async function onPage<T>(browser: Browser, input: Uint8Array, measure: (page: Page) => Promise<T>): Promise<T> {
  const routes: Routes = {
    "/index.html": HTML,
    "/bench/": "build/bench",
    "/sysmlio/": "sysmlio/dist",
    "/input": input,
  };
  const site = await serve(routes);
  const page = await browser.newPage();
  try {
    await page.goto(site.url);
    await page.evaluate(() => bench.fetchInput("/input"));
    return await measure(page);
  } finally {
    await page.close();
    site.close();
  }
}

const runLoad = (page: Page): Promise<Run> => page.evaluate(() => bench.load());
const runParse = (page: Page): Promise<Run> => page.evaluate(() => bench.parse());
const medianMs = (runs: Run[]): number => median(runs.map((run) => run.ms));
const medianGap = (runs: Run[]): number => median(runs.map((run) => run.gap));
const worstGap = (runs: Run[]): number => Math.max(...runs.map((run) => run.gap));

/** Runs the kinds in turn, and returns the runs of each kind without those of the warm-up. */
async function repeat(rounds: number, warmUp: number, ...kinds: (() => Promise<Run>)[]): Promise<Run[][]> {
  const runs = kinds.map((): Run[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [index, kind] of kinds.entries()) runs[index]?.push(await kind());
  }
  assert.equal(new Set(runs.flat().map((run) => run.elements)).size, 1, "every run must give the same elements");
  return runs.map((runsOfKind) => runsOfKind.slice(warmUp));
}

export async function benchLoad(browser: Browser, stdlib: Buffer): Promise<void> {
  const runWarm = (input: Buffer): Promise<Run[][]> =>
    onPage(browser, input, (page) =>
      repeat(
        ROUNDS,
        WARM_UP,
        () => runLoad(page),
        () => runParse(page),
      ),
    );
  const warm = await runWarm(stdlib);
  const ansys = await runWarm(repeatedExport("ansys-sam/2026-07_uppercase_ids.json"));
  const first = await repeat(
    ROUNDS,
    0,
    () => onPage(browser, stdlib, runLoad),
    () => onPage(browser, stdlib, runParse),
  );
  const row = (name: string, [loads = [], parses = []]: Run[][]): (string | number)[] => {
    const ratio = `${(medianMs(parses) / medianMs(loads)).toFixed(1)}×`;
    return [name, medianMs(loads), medianMs(parses), ratio, medianGap(loads), worstGap(loads)];
  };
  printTable(
    `From memory, in ms, medians of ${ROUNDS}`,
    ["Run", "load", "decode + JSON.parse", "Faster", "Longest gap", "Longest gap, worst run"],
    [
      row("stdlib.json, warm", warm),
      row("stdlib.json, a new page's first, with start-up", first),
      row("Ansys SAM, upper-case ids, warm", ansys),
    ],
  );
}

export async function benchSizes(browser: Browser, stdlib: Buffer): Promise<void> {
  const elements = JSON.parse(stdlib.toString()) as unknown[];
  const rows: (string | number)[][] = [];
  for (const count of [5_000, 50_000, 100_000]) {
    const json = Buffer.from(JSON.stringify(elements.slice(0, count)));
    const model = await load(json);
    const blob = await model.toBlob({ format: "msgpack" });
    for (const [format, input] of [
      ["json", json],
      ["msgpack", Buffer.from(await blob.arrayBuffer())],
    ] as const) {
      const row = await onPage(browser, input, async (page) => {
        const first = await runLoad(page);
        const kinds = [() => runLoad(page)];
        if (format === "json") kinds.push(() => runParse(page));
        const [loads = [], parses] = await repeat(ROUNDS, WARM_UP, ...kinds);
        const [writes = []] = await repeat(3, 1, () => page.evaluate((format) => bench.write(format), format));
        return [
          medianMs(loads),
          medianGap(loads),
          first.ms,
          parses ? medianMs(parses) : "",
          medianMs(writes),
          medianGap(writes),
        ];
      });
      rows.push([`${count.toLocaleString("en")} as ${format}`, megabytes(input.length), ...row]);
    }
  }
  const heading = ["Elements", "MB", "load", "Its gap", "First load, one run", "JSON.parse", "toBlob", "Its gap"];
  printTable("The first elements of stdlib.json, in ms", heading, rows);
}

export async function benchLarge(browser: Browser, stdlib: Buffer): Promise<void> {
  const [runs = []] = await onPage(browser, stdlib, async (page) => {
    await page.evaluate(() => bench.multiplyInput(10));
    return repeat(5, 0, () => runLoad(page));
  });
  printTable(
    "Ten times stdlib.json, in ms, medians of 5",
    ["Elements", "load", "Longest gap", "Longest gap, worst run"],
    [[runs[0]?.elements.toLocaleString("en") ?? "", medianMs(runs), medianGap(runs), worstGap(runs)]],
  );
}

export async function benchMemory(browser: Browser, stdlib: Buffer): Promise<void> {
  const sizes = await onPage(browser, stdlib, async (page) => {
    const bytesAfterLoads = [];
    for (let round = 0; round < 21; round++) {
      await runLoad(page);
      bytesAfterLoads.push(await page.evaluate(() => bench.memoryBytes()));
    }
    return bytesAfterLoads;
  });
  const gzipped = (file: string): string => (gzipSync(readFileSync(`sysmlio/dist/${file}`)).length / 1e3).toFixed(1);
  printTable(
    "Memory and download",
    ["What", "Size"],
    [
      ["Wasm memory after loading stdlib.json", `${megabytes(sizes[0] ?? NaN)} MB`],
      ["After twenty more loads, each disposed of", `${megabytes(sizes[20] ?? NaN)} MB`],
      ["sysmlio.wasm, gzipped", `${gzipped("sysmlio.wasm")} KB`],
      ["The library's outline, gzipped", `${gzipped("library.js")} KB`],
    ],
  );
}
