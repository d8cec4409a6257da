// Starts the machine's Chromium, for tests and benchmarks.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, type Browser } from "playwright-core";

export function findProgram(names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launch(): Promise<Browser> {
  const executablePath = process.env.SYSMLIO_CHROMIUM ?? findProgram(["chromium", "chromium-browser", "google-chrome"]);
  if (!executablePath) throw new Error("put chromium on the PATH, or name a browser in SYSMLIO_CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--js-flags=--expose-gc"] });
}
