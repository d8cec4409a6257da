// The connection between a model in the WebAssembly module's memory and the JavaScript objects that stand for it.
//
// Invariants: each element has at most one object, so that `===` and `Set` work. After disposal, every question throws
// and none reaches the module.

import { createElement, notAvailable, UnresolvedReference, type Value } from "./element.js";
import { hasLibrary, withLibraryHint, type Engine } from "./engine.js";
import { SysmlError } from "./error.js";
import type { Element } from "./generated.js";
import type { Json } from "./results.js";
import type { wasm } from "./wasm/bindings.js";

/** A value as `crates/sysmlio-wasm/src/encode.rs` writes it. */
export type Encoded =
  | null
  | boolean
  | number
  | string
  | Encoded[]
  | { at: number }
  | { id: string | null; libraryName: string | null; displayName: string; written: Json }
  | { digits: string }
  | { json: Json }
  | { notAvailable: true };

/**
 * A `Model` and all its elements share one connection. Unless it is disposed of, the module's glue frees the model once
 * the last of them is collected.
 */
export class Connection {
  #live: { engine: Engine; model: wasm.Model } | undefined;
  readonly #elements = new Map<number, Element>();
  /** Whether an element may have been removed. */
  #isEdited = false;

  constructor(engine: Engine, model: wasm.Model) {
    this.#live = { engine, model };
  }

  get isDisposed(): boolean {
    return !this.#live;
  }

  get live(): { engine: Engine; model: wasm.Model } {
    if (!this.#live) throw new SysmlError("disposed", "the model was disposed of");
    return this.#live;
  }

  ask<T>(question: (model: wasm.Model) => T): T {
    const { engine, model } = this.live;
    return engine.run(() => {
      engine.prepareQuery();
      return question(model);
    });
  }

  /** For a question whose `unknown-name` error may mean that the library is lacking. */
  askOfLibrary<T>(question: (model: wasm.Model) => T): T {
    try {
      return this.ask(question);
    } catch (error) {
      const mayLackLibrary = error instanceof SysmlError && error.kind === "unknown-name";
      throw mayLackLibrary ? new SysmlError(error.kind, withLibraryHint(error.message)) : error;
    }
  }

  /** For what `crates/sysmlio-wasm/src/with_library.rs` answers. */
  askWithLibrary<T>(words: string[], index = 0): T {
    requireLibraryNow();
    this.#isEdited ||= words[0] === "edit";
    return this.askJson((model) => model.withLibrary(index, words));
  }

  /** The index, unless its element has been removed. */
  present(index: number): number {
    if (this.#isEdited && !this.live.model.has(index)) throw new SysmlError("removed", "the element was removed");
    return index;
  }

  askJson<T>(question: (model: wasm.Model) => string): T {
    return JSON.parse(this.ask(question)) as T;
  }

  askValue(question: (model: wasm.Model) => string): Value {
    return this.decode(this.askJson(question));
  }

  askElement(question: (model: wasm.Model) => number | undefined): Element | undefined {
    const index = this.ask(question);
    return index === undefined ? undefined : this.element(index);
  }

  askElements(question: (model: wasm.Model) => Uint32Array): Element[] {
    return Array.from(this.ask(question), (index) => this.element(index));
  }

  element(index: number): Element {
    let element = this.#elements.get(index);
    if (!element) {
      element = createElement(this, index);
      this.#elements.set(index, element);
    }
    return element;
  }

  decode(encoded: Encoded): Value {
    if (typeof encoded !== "object" || encoded === null) return encoded;
    if (Array.isArray(encoded)) return encoded.map((item) => this.decode(item)) as Value;
    if ("at" in encoded) return this.element(encoded.at);
    if ("digits" in encoded) {
      const isInteger = /^-?\d+$/.test(encoded.digits);
      return isInteger ? BigInt(encoded.digits) : Number(encoded.digits);
    }
    if ("json" in encoded) return encoded.json;
    if ("notAvailable" in encoded) return notAvailable;
    return new UnresolvedReference(encoded.id, encoded.libraryName, encoded.displayName, encoded.written);
  }

  dispose(): void {
    const live = this.#live;
    this.#live = undefined;
    this.#elements.clear();
    live?.engine.free(live.model);
  }
}

/** For a method that cannot wait for a download. */
export function requireLibraryNow(): void {
  if (!hasLibrary()) throw new SysmlError("not-available", withLibraryHint("this needs the library"));
}
