// A browser compiles WebAssembly only once it runs, and optimises it only once it has run for a while.

import { load } from "sysmlio";

import { OpenModel } from "./open-model.js";

const PARTS = 4000;

/** Opens a made-up model, so that the compiling is done while a file is being chosen. */
export async function warmUp(): Promise<void> {
  const id = (number: number): string => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
  const parts = Array.from({ length: PARTS }, (_, number) => ({
    "@type": "PartUsage",
    "@id": id(number + 1),
    declaredName: `part\n${number}`,
    isAbstract: number % 2 === 0,
    owner: { "@id": id(number >> 3) },
  }));
  const opened = new OpenModel(await load(new Blob([JSON.stringify(parts)])), 0);
  opened.summary();
  opened.close();
}
