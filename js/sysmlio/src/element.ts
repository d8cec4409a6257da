// Elements and their values.
//
// An element holds only its index, and asks the WebAssembly module each time that it is read. All elements share one
// prototype, which has an accessor for every property of the metamodel.
//
// Invariant: no member of `ElementBase` has the name of such a property, since the accessor would replace it.

import type { Connection, Encoded } from "./connection.js";
import { requireString, withLibraryHint } from "./engine.js";
import { SysmlError } from "./error.js";
import type { Classes, Element } from "./generated.js";
import type { Bounds, Diagram, ElementJson, Evaluation, Json } from "./results.js";

/**
 * Stands for a value that is neither in the input nor computable from it, mostly because it needs a missing element
 * or `sysmlio/library`. It is not known to be empty. An element's `whyNotAvailable` gives the reason.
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
  readonly #connection: Connection;
  readonly #number: number;

  /** @internal */
  constructor(connection: Connection, index: number) {
    this.#connection = connection;
    this.#number = index;
    if (!hasAccessors) ElementBase.#defineAccessors(connection);
  }

  /** The names of the properties come from the module, so this waits for the first element. */
  static #defineAccessors(connection: Connection): void {
    const names = JSON.parse(connection.live.engine.bindings.propertyNames()) as string[];
    for (const [propertyNumber, name] of names.entries()) {
      Object.defineProperty(ElementBase.prototype, name, {
        get(this: ElementBase) {
          return this.#read(name, propertyNumber);
        },
      });
    }
    hasAccessors = true;
  }

  get #index(): number {
    return this.#connection.present(this.#number);
  }

  #read(property: string, propertyNumber: number): Value | undefined {
    const json = this.#connection.ask((model) => model.property(this.#index, propertyNumber));
    if (json === undefined) return undefined;
    const value = this.#connection.decode(JSON.parse(json) as Encoded);
    if (value !== notAvailable) return value;
    const message = `\`${property}\` of ${this.displayName} is not available: ${this.whyNotAvailable(property)}`;
    throw new SysmlError("not-available", message, { element: this.id ?? undefined, property });
  }

  /** Tells an element from an `UnresolvedReference`. */
  get isResolved(): true {
    return true;
  }

  /**
   * A number for `model.at`, which can cross to another thread. Those of the model's own elements are small and grow in
   * their order. That of an implied element or one of the library is at least 2 ** 29 and below 2 ** 31.
   */
  get index(): number {
    return this.#number;
  }

  /** Its `@id`. A few tools write elements without one. */
  get id(): string | null {
    return this.#connection.ask((model) => model.id(this.#index)) ?? null;
  }

  /** Its `@type`: the name of its metaclass, known or not. */
  get className(): string {
    return this.#connection.ask((model) => model.className(this.#index));
  }

  /** One line in the style of the textual notation, such as `part engine : Engine [1]`. Its wording may improve. */
  get label(): string {
    return this.#connection.ask((model) => model.label(this.#index));
  }

  /** The words with which its `label` begins, such as `part` or `abstract part def`. A few have none. */
  get keyword(): string {
    return this.#connection.ask((model) => model.keyword(this.#index));
  }

  /** Its qualified name, or else its name, or else its metaclass and id. */
  get displayName(): string {
    return this.#connection.ask((model) => model.displayName(this.#index));
  }

  /** Whether it is of this metaclass or a subclass. */
  isA<Name extends keyof Classes>(className: Name): this is Classes[Name] {
    requireString(className, "a metaclass");
    return this.#connection.ask((model) => model.isA(this.#index, className));
  }

  /** A property or an unknown key by its name. Where the accessor would throw, this gives `notAvailable`. */
  get<Name extends string>(name: Name): Name extends keyof this ? this[Name] | typeof notAvailable : Value;
  get(name: string): unknown {
    requireString(name, "a property's name");
    return this.#connection.askValue((model) => model.getByName(this.#index, name));
  }

  /** Why `get` gives `notAvailable` for this name, in words for people. It is undefined if there is a value. */
  whyNotAvailable(name: string): string | undefined {
    requireString(name, "a property's name");
    const reason = this.#connection.ask((model) => model.whyNotAvailable(this.#index, name));
    return reason && withLibraryHint(reason);
  }

  /** Every property of its metaclass, and then its unknown keys. */
  properties(): Map<string, Value> {
    const pairs = this.#connection.askJson<[string, Encoded][]>((model) => model.properties(this.#index));
    return new Map(pairs.map(([name, value]) => [name, this.#connection.decode(value)]));
  }

  /** Its owner, if the model has it. For an owned relationship, that is the element that owns it. */
  parent(): Element | undefined {
    return this.#connection.askElement((model) => model.parent(this.#index));
  }

  /** The elements that it owns, without the relationships through which it owns them. */
  children(): Element[] {
    return this.#connection.askElements((model) => model.children(this.#index));
  }

  /** What an engineer would list inside it: members, imports and aliases, but not what its `label` shows. */
  outline(): Element[] {
    return this.#connection.askElements((model) => model.outlineOf(this.#index));
  }

  /** What it directly specializes: for a usage, its types and the features that it subsets or redefines. */
  supertypes(): Reference[] {
    return this.#connection.askValue((model) => model.supertypes(this.#index)) as Reference[];
  }

  /** Its supertypes, theirs and so on, each once and nearest first. */
  allSupertypes(): Reference[] {
    return this.#connection.askValue((model) => model.allSupertypes(this.#index)) as Reference[];
  }

  /** What refers to it, without purely derived properties. The first call builds an index. */
  incoming(): Incoming[] {
    const pairs = this.#connection.askJson<[string, number][]>((model) => model.incoming(this.#index));
    return pairs.map(([property, index]) => ({ element: this.#connection.element(index), property }));
  }

  /**
   * Its declaration with all that is inside it, as SysML or else KerML text. It needs `sysmlio/library`, unless text
   * was read or written before.
   */
  toText(): string {
    return this.#connection.askOfLibrary((model) => model.text(this.#index));
  }

  /** Its value where it is declared. This and the methods down to `diagram` need `sysmlio/library`, as `toText` does. */
  eval(): Evaluation {
    return this.#connection.askWithLibrary(["eval"], this.#index);
  }

  /** The bounds of a feature's multiplicity, also where it inherits them or has them by default. */
  bounds(): Bounds {
    return this.#connection.askWithLibrary(["bounds"], this.#index);
  }

  /** A type's own features and then the inherited ones, without those from the standard library. */
  features(): Element[] {
    const answer = this.#connection.askWithLibrary<number[] | string>(["features"], this.#index);
    if (typeof answer === "string") throw new SysmlError("not-available", answer);
    return answer.map((index) => this.#connection.element(index));
  }

  /** The declarations that use it. Unlike `incoming`, this gives the user and not the relationship. */
  usedBy(): Element[] {
    const indexes = this.#connection.askWithLibrary<number[]>(["usedBy"], this.#index);
    return indexes.map((index) => this.#connection.element(index));
  }

  /** What a diagram of it shows, without positions. The choice of what is shown, and its wording, may improve. */
  diagram(): Diagram {
    return this.#connection.askWithLibrary(["diagram"], this.#index);
  }

  /** A plain object with the keys and values that it was read with. */
  toJSON(): ElementJson {
    return this.#connection.askJson((model) => model.json(this.#index));
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    if (this.#connection.isDisposed) return "Element (disposed)";
    return this.#connection.live.model.has(this.#number) ? `${this.className} <${this.label}>` : "Element (removed)";
  }
}

/** @internal */
export function createElement(connection: Connection, index: number): Element {
  return new ElementBase(connection, index) as Element;
}
