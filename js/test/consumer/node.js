// Uses the package in Node.

import { readFile } from "node:fs/promises";

import { load } from "sysmlio";

console.log((await load(await readFile("drone.json"))).size);
