// Uses the package in a Worker, with no bundler.

import { exercise } from "./exercise.js";
import { load } from "./node_modules/sysmlio/dist/index.js";

postMessage(await exercise(load, () => import("./node_modules/sysmlio/dist/library.js")).catch(String));
