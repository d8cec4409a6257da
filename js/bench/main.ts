// Runs the parts of the browser benchmark that `cargo xtask bench-web [PART...]` names, or all of them.

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { launch } from "../tools/browser.js";
import { benchGrowth } from "./growth.js";
import { benchLarge, benchLoad, benchMemory, benchSizes } from "./package.js";
import { benchViewer } from "./viewer.js";

const PARTS = {
  load: benchLoad,
  sizes: benchSizes,
  large: benchLarge,
  memory: benchMemory,
  growth: benchGrowth,
  viewer: benchViewer,
};

if (!process.env.SYSMLIO_DATA) {
  console.error("set SYSMLIO_DATA to the folder that holds models/stdlib.json.gz");
  process.exit(2);
}
const stdlib = gunzipSync(readFileSync(join(process.env.SYSMLIO_DATA, "models/stdlib.json.gz")));
const wanted = process.argv.slice(2);
const browser = await launch();
try {
  console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0]?.model ?? "an unknown CPU"}`);
  for (const [name, part] of Object.entries(PARTS)) {
    if (wanted.length === 0 || wanted.includes(name)) await part(browser, stdlib);
  }
} finally {
  await browser.close();
}
