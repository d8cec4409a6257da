// Tests how a panic in the module reaches JavaScript.

import assert from "node:assert/strict";
import { test } from "node:test";

import { load } from "sysmlio";

import { drone, DRONE_SIZE, failure } from "./support.js";

const PANIC = /panicked at crates.sysmlio-wasm.src.\w+\.rs:\d+:\d+:\nthe index came from this model/;

// The public API cannot cause a panic. So the tests stand between the glue and the module, and ask for the label of an
// element that does not exist.
let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (module, imports) => {
  const { exports } = await instantiate(module, imports);
  memory = exports.memory;
  const model_label = (model) => exports.model_label(model, 1e9);
  return { exports: { ...exports, model_label } };
};

test("every panic keeps its message, and the next load works", async () => {
  const model = await load(drone);
  assert.throws(() => model.at(0).label, failure("internal", PANIC));
  assert.throws(() => model.at(1).label, failure("internal", PANIC));
  model.dispose();
  assert.equal((await load(drone)).size, DRONE_SIZE);
});

test("a panic counts as running out of memory once a buffer may be too large to double", async () => {
  const model = await load(drone);
  memory.grow(2 ** 30 / 2 ** 16);
  assert.throws(() => model.at(0).label, failure("out-of-memory", PANIC));
});
