// Shows that finding every member of one package takes linear time. This part runs in Node.

import assert from "node:assert/strict";

import { load } from "sysmlio";

import { median, printTable } from "./figures.js";

const SMALL_SIZE = 400;
const LARGE_SIZE = 10 * SMALL_SIZE;
const MOST_GROWTH = 15;
const ROUNDS = 21;

/** The JSON of a package `P` with the parts `p0`, `p1` and so on. */
function packageOfParts(size: number): string {
  const members = Array.from({ length: size }, (_, number) => [
    { "@type": "OwningMembership", "@id": `m${number}`, owningRelatedElement: { "@id": "P" } },
    {
      "@type": "PartUsage",
      "@id": `p${number}`,
      declaredName: `p${number}`,
      owningRelationship: { "@id": `m${number}` },
    },
  ]);
  return JSON.stringify([{ "@type": "Package", "@id": "P", declaredName: "P" }, ...members.flat()]);
}

async function millisecondsToFindAll(size: number): Promise<number> {
  const model = await load(packageOfParts(size));
  const start = performance.now();
  for (let number = 0; number < size; number++) assert.ok(model.find(`P::p${number}`));
  const elapsed = performance.now() - start;
  model.dispose();
  return elapsed;
}

export async function benchGrowth(): Promise<void> {
  const smallRuns: number[] = [];
  const largeRuns: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    smallRuns.push(await millisecondsToFindAll(SMALL_SIZE));
    largeRuns.push(await millisecondsToFindAll(LARGE_SIZE));
  }
  const [small, large] = [median(smallRuns), median(largeRuns)];
  const verdict = large / small <= MOST_GROWTH ? "met" : "missed";
  printTable(
    "A loop over the members of one package",
    ["Loop", `ms for ${SMALL_SIZE}`, `ms for ${LARGE_SIZE}`, "Growth", `At most ${MOST_GROWTH}`],
    [["find", small.toFixed(2), large.toFixed(2), large / small, verdict]],
  );
}
