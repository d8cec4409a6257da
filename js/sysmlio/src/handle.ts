// A model in the module's memory, and the objects that stand for its elements.

import { createElement, notAvailable, UnresolvedReference, type Value } from "./element.js";
import type { Engine } from "./engine.js";
import { SysmlError } from "./error.js";
import type { Element } from "./generated.js";
import type { Json } from "./results.js";
import type { wasm } from "./wasm/bindings.js";

/** A value as `crates/sysmlio-wasm/src/json.rs` writes it. */
export type Encoded =
  | null
  | boolean
  | number
  | string
  | Encoded[]
  | { at: number }
  | { id?: string; libraryName?: string; displayName: string; written: Json }
  | { digits: string }
  | { json: Json }
  | { notAvailable: true };

/** The glue frees a model that is collected, and each element keeps its model from that. */
export class Handle {
  #live: { engine: Engine; model: wasm.Model } | undefined;
  readonly #elements = new Map<number, Element>();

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

  askJson<T>(question: (model: wasm.Model) => string): T {
    return JSON.parse(this.ask(question)) as T;
  }

  askElement(question: (model: wasm.Model) => number | undefined): Element | undefined {
    const index = this.ask(question);
    return index === undefined ? undefined : this.element(index);
  }

  askElements(question: (model: wasm.Model) => Uint32Array): Element[] {
    return Array.from(this.ask(question), (index) => this.element(index));
  }

  /** One object for each element, so that `===` and `Set` work. */
  element(index: number): Element {
    let element = this.#elements.get(index);
    if (!element) this.#elements.set(index, (element = createElement(this, index)));
    return element;
  }

  decode(encoded: Encoded): Value {
    if (typeof encoded !== "object" || encoded === null) return encoded;
    if (Array.isArray(encoded)) return encoded.map((item) => this.decode(item)) as Value;
    if ("at" in encoded) return this.element(encoded.at);
    if ("digits" in encoded) return /^-?\d+$/.test(encoded.digits) ? BigInt(encoded.digits) : Number(encoded.digits);
    if ("json" in encoded) return encoded.json;
    if ("notAvailable" in encoded) return notAvailable;
    return new UnresolvedReference(
      encoded.id ?? null,
      encoded.libraryName ?? null,
      encoded.displayName,
      encoded.written,
    );
  }

  dispose(): void {
    const live = this.#live;
    this.#live = undefined;
    this.#elements.clear();
    live?.engine.free(live.model);
  }
}
