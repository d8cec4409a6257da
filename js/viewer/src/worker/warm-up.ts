// Runs the WebAssembly module on a made-up model, so that the first real load is fast.
//
// A browser compiles WebAssembly only once it runs, and optimises it only once it has run for a while.

import { load } from "sysmlio";

import { OpenModel } from "./open-model.js";

const PARTS = 2000;
const ROUNDS = 12;

const id = (number: number): { "@id": string } => ({
  "@id": `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`,
});

/** Opens a made-up model until the signal aborts, so that the compiling is done while a file is being chosen. */
export async function warmUp(signal: AbortSignal): Promise<void> {
  const elements = Array.from({ length: PARTS }, (_, number) => {
    const part = id(2 * number + 2);
    const membership = id(2 * number + 3);
    return [
      {
        "@type": "PartUsage",
        ...part,
        declaredName: `part\n${number}`,
        isAbstract: number % 2 === 0,
        owningRelationship: membership,
      },
      {
        "@type": "OwningMembership",
        ...membership,
        ownedRelatedElement: [part],
        owningRelatedElement: id(2 * (number >> 6)),
      },
    ];
  });
  const file = new Blob([JSON.stringify(elements.flat())]);
  for (let round = 0; round < ROUNDS; round++) {
    const opened = new OpenModel(await load(file, { signal }), [], 0);
    opened.summary();
    await opened.close();
  }
}
