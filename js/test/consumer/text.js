// Opens text in Node, for which the package reads library.wasm by itself.

import { readFile } from "node:fs/promises";

import { load } from "sysmlio";

const { value, unit } = (await load(await readFile("drone.sysml"))).eval("drone.mass");
console.log(value, unit);
