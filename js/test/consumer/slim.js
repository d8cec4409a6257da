// Uses `sysmlio/slim` before `init`, after one that failed, and after one that worked.

import { readFile } from "node:fs/promises";

import { init, load } from "sysmlio/slim";

console.log(await load("[]").catch((error) => error.message));
console.log(await init(new Response("", { status: 404 })).catch((error) => error.message));
await init(readFile(new URL(import.meta.resolve("sysmlio/sysmlio.wasm"))));
console.log((await load(await readFile("drone.json"))).size);
