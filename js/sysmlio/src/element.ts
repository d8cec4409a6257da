// Elements and their values. No member of an element has the name of a property of the metamodel.

import { text } from "./engine.js";
import { SysmlError } from "./error.js";
import type { Classes, Element } from "./generated.js";
import type { Encoded, Handle } from "./handle.js";
import type { ElementJson, Json } from "./results.js";

/**
 * Stands for a value that is neither in the input nor computable from it, because it needs inheritance, implied
 * relationships or elements outside the model. It is not known to be empty.
 */
export const notAvailable: unique symbol = Symbol("not available");

/** What a reference leads to: an element that should be a `T`, or something that the model lacks. */
export type Reference<T extends Element = Element> = T | UnresolvedReference;

/** The value of any property, or of an unknown key. */
export type Value = Json | bigint | Reference | Reference[] | typeof notAvailable;

/** An element that refers to another, and the property through which it does. */
export interface Incoming {
  element: Element;
  property: string;
}

/** A reference that leads out of the model. */
export class UnresolvedReference {
  readonly isResolved = false;
  /** The id that it names. A reference by name alone has none. */
  readonly id: string | null;
  /** Its qualified name in the standard library, once `sysmlio/library` is imported. */
  readonly libraryName: string | null;
  /** Its library name, or else its id. */
  readonly displayName: string;
  readonly #written: Json;

  /** @internal */
  constructor(id: string | null, libraryName: string | null, displayName: string, written: Json) {
    this.id = id;
    this.libraryName = libraryName;
    this.displayName = displayName;
    this.#written = written;
  }

  /** The reference as it was read. */
  toJSON(): Json {
    return this.#written;
  }
}

let hasAccessors = false;

/** What every element has beside the properties of its metaclass. */
export class ElementBase {
  readonly #handle: Handle;
  readonly #index: number;

  /** @internal */
  constructor(handle: Handle, index: number) {
    this.#handle = handle;
    this.#index = index;
    if (!hasAccessors) ElementBase.#defineAccessors(handle);
  }

  static #defineAccessors(handle: Handle): void {
    const names = JSON.parse(handle.live.engine.bindings.propertyNames()) as string[];
    names.forEach((name, number) => {
      Object.defineProperty(ElementBase.prototype, name, {
        get(this: ElementBase) {
          return this.#read(name, number);
        },
      });
    });
    hasAccessors = true;
  }

  #read(property: string, number: number): Value | undefined {
    const json = this.#handle.ask((model) => model.property(this.#index, number));
    const value = json === undefined ? undefined : this.#handle.decode(JSON.parse(json) as Encoded);
    if (value !== notAvailable) return value;
    const message = `\`${property}\` of ${this.displayName} is not available: the input lacks it, and it cannot be computed`;
    throw new SysmlError("not-available", message, { element: this.id ?? undefined, property });
  }

  /** Tells an element from an `UnresolvedReference`. */
  get isResolved(): true {
    return true;
  }

  /** A small number for `model.at`, which can cross to another thread. Numbers grow in the order of the elements. */
  get index(): number {
    return this.#index;
  }

  /** Its `@id`. A few tools write elements without one. */
  get id(): string | null {
    return this.#handle.ask((model) => model.id(this.#index)) ?? null;
  }

  /** Its `@type`: the name of its metaclass, known or not. */
  get className(): string {
    return this.#handle.ask((model) => model.className(this.#index));
  }

  /** One line in the style of the textual notation, such as `part engine : Engine [1]`. Its wording may improve. */
  get label(): string {
    return this.#handle.ask((model) => model.label(this.#index));
  }

  /** Its qualified name, or else its name, or else its metaclass and id. */
  get displayName(): string {
    return this.#handle.ask((model) => model.displayName(this.#index));
  }

  /** Whether it is of this metaclass or a subclass. */
  isA<Name extends keyof Classes>(className: Name): this is Classes[Name] {
    text(className, "a metaclass");
    return this.#handle.ask((model) => model.isA(this.#index, className));
  }

  /** A property or an unknown key by its name. Where the accessor would throw, this gives `notAvailable`. */
  get<Name extends string>(name: Name): Name extends keyof this ? this[Name] | typeof notAvailable : Value;
  get(name: string): unknown {
    text(name, "a property's name");
    return this.#handle.decode(this.#handle.askJson((model) => model.named(this.#index, name)));
  }

  /** Every property of its metaclass, and then its unknown keys. */
  properties(): Map<string, Value> {
    const pairs = this.#handle.askJson<[string, Encoded][]>((model) => model.properties(this.#index));
    return new Map(pairs.map(([name, value]) => [name, this.#handle.decode(value)]));
  }

  /** Its owner, if the model has it. For an owned relationship, that is the element that owns it. */
  parent(): Element | undefined {
    return this.#handle.askElement((model) => model.parent(this.#index));
  }

  /** The elements that it owns, without the relationships through which it owns them. */
  children(): Element[] {
    return this.#handle.askElements((model) => model.children(this.#index));
  }

  /** What an engineer would list inside it: members, imports and aliases, but not what its `label` shows. */
  outline(): Element[] {
    return this.#handle.askElements((model) => model.outlineOf(this.#index));
  }

  /** What it directly specializes: for a usage, its types and the features that it subsets or redefines. */
  supertypes(): Reference[] {
    return this.#handle.decode(this.#handle.askJson((model) => model.supertypes(this.#index))) as Reference[];
  }

  /** Its supertypes, theirs and so on, each once and nearest first. */
  allSupertypes(): Reference[] {
    return this.#handle.decode(this.#handle.askJson((model) => model.allSupertypes(this.#index))) as Reference[];
  }

  /** What refers to it, without purely derived properties. The first call builds an index. */
  incoming(): Incoming[] {
    const pairs = this.#handle.askJson<[string, number][]>((model) => model.incoming(this.#index));
    return pairs.map(([property, index]) => ({ element: this.#handle.element(index), property }));
  }

  /** A plain object with the keys and values that it was read with. */
  toJSON(): ElementJson {
    return this.#handle.askJson((model) => model.json(this.#index));
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.#handle.isDisposed ? "Element (disposed)" : `${this.className} <${this.label}>`;
  }
}

/** @internal */
export function createElement(handle: Handle, index: number): Element {
  return new ElementBase(handle, index) as Element;
}
