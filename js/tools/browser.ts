// Starts the machine's Chromium, for tests and benchmarks.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, type Browser } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.SYSMLIO_CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("put chromium on the PATH, or name a browser in SYSMLIO_CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--js-flags=--expose-gc"] });
}
