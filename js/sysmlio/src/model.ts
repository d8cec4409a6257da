// The model, which stays in the module's memory and is read synchronously.

import { diff } from "./diff.js";
import type { Value } from "./element.js";
import { text } from "./engine.js";
import type { Classes, Element } from "./generated.js";
import type { Encoded, Handle } from "./handle.js";
import type { Diff, ElementJson, Finding, Json, Report } from "./results.js";
import { toBlob, toStream, type WriteOptions } from "./write.js";

// Lets these types compile in a project whose `lib` lacks `using`.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** Elements that are linked to each other, and any API records that came with them. */
export class Model implements Iterable<Element> {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** How many elements it has. */
  get size(): number {
    return this.#handle.live.model.size();
  }

  /** Every element, in the order of reading. */
  [Symbol.iterator](): IterableIterator<Element> {
    return this.all("Element").values();
  }

  /** The element with this id. */
  get(id: string): Element | undefined {
    text(id, "an id");
    return this.#handle.askElement((model) => model.get(id));
  }

  /** The element with this `index`. */
  at(index: number): Element | undefined {
    const isIndex = Number.isInteger(index) && index >= 0 && index < 2 ** 32;
    return this.#handle.askElement((model) => (isIndex && model.has(index) ? index : undefined));
  }

  /** The elements of a metaclass and its subclasses. */
  all<Name extends keyof Classes>(className: Name): Classes[Name][] {
    text(className, "a metaclass");
    return this.#handle.askElements((model) => model.all(className)) as Classes[Name][];
  }

  /** How many elements have each metaclass, commonest first. */
  counts(): Map<string, number> {
    return new Map(this.#handle.askJson<[string, number][]>((model) => model.counts()));
  }

  /** The distinct ids that are referred to and belong to no element of the model. */
  unresolved(): string[] {
    return this.#handle.askJson((model) => model.unresolved());
  }

  /** What reading repaired, and what the model keeps without understanding it. */
  warnings(): Finding[] {
    return this.#handle.askJson((model) => model.warnings());
  }

  /** The projects, branches, commits and other API records, as they were read. */
  records(): Record<string, Json>[] {
    return this.#handle.askJson((model) => model.records());
  }

  /** Finds what contradicts the metamodel or the model itself, beside the warnings of reading. */
  check(): Report {
    return this.#handle.askJson((model) => model.check());
  }

  /** The elements whose owner is not in the model, and one of each ownership cycle. */
  roots(): Element[] {
    return this.#handle.askElements((model) => model.roots());
  }

  /** The top of the model as an engineer thinks of it: the roots, with an unnamed root's members in its place. */
  outline(): Element[] {
    return this.#handle.askElements((model) => model.outline());
  }

  /** The element with this qualified name, such as `Drone::'flight controller'`. */
  find(qualifiedName: string): Element | undefined {
    text(qualifiedName, "a qualified name");
    return this.#handle.askElement((model) => model.find(qualifiedName));
  }

  /** The element with this id, qualified name or unique name. The error lists candidates, or suggests a spelling. */
  lookup(idOrName: string): Element {
    text(idOrName, "an id or name");
    return this.#handle.element(this.#handle.ask((model) => model.lookup(idOrName)));
  }

  /** The elements that have `wanted` in their name, as their metaclass or at the start of their id, in any case. */
  search(wanted: string): Element[] {
    text(wanted, "what to search for");
    return this.#handle.askElements((model) => model.search(wanted));
  }

  /**
   * A row for each element of a metaclass and its subclasses. A column is `@id`, `@type`, a property or an unknown
   * key. By default they are `@id`, `@type`, `name`, `qualifiedName` and `owner`.
   */
  table(className: keyof Classes = "Element", columns: readonly string[] = []): Record<string, Value>[] {
    text(className, "a metaclass");
    const wanted = columns.map((column) => text(column, "a column"));
    const [names, ...rows] = this.#handle.askJson<[string[], ...Encoded[][]]>((model) =>
      model.table(className, wanted),
    );
    return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, this.#handle.decode(row[at] ?? null)])));
  }

  /** The JSON text of the commit that turns this model into `newer`. */
  diff(newer: Model, options: { to: "commit" }): string;
  /** What `newer` adds, removes and changes. `match: "name"` pairs elements by qualified name, and not by id. */
  diff(newer: Model, options?: { match?: "id" | "name" }): Diff;
  diff(newer: Model, { match = "id", to }: { match?: string; to?: string } = {}): Diff | string {
    if (!(newer instanceof Model)) throw new TypeError("diff takes another model");
    if (to !== undefined && to !== "commit") throw new TypeError('`to` must be "commit"');
    text(match, "a way of matching");
    return to
      ? new TextDecoder().decode(diff(this.#handle, newer.#handle, (old, other) => old.commit(other, match)))
      : (JSON.parse(diff(this.#handle, newer.#handle, (old, other) => old.diff(other, match))) as Diff);
  }

  /** Every element as a plain object. For a file, `toStream` and `toBlob` are faster, exact, and yield. */
  toJSON(): ElementJson[] {
    return Array.from(this, (element) => element.toJSON());
  }

  /** Writes the model as the stream is read, without holding up the event loop. */
  toStream(options: WriteOptions = {}): ReadableStream<Uint8Array> {
    return toStream(this.#handle, options);
  }

  /** Writes the model without holding up the event loop. */
  toBlob(options: WriteOptions = {}): Promise<Blob> {
    return toBlob(this.#handle, options);
  }

  /** Frees its memory now, and not when it is collected. Later use of it or of its elements throws. */
  dispose(): void {
    this.#handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
