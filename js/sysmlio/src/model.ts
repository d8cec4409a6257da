// The public `Model`. Its data stays in the WebAssembly module's memory, and is read synchronously.
//
// Invariant: an argument's type is checked here, before it reaches the module.

import { requireLibraryNow, type Connection, type Encoded } from "./connection.js";
import { diff } from "./diff.js";
import { ElementBase, UnresolvedReference, type Reference, type Value } from "./element.js";
import { hasLibrary, requireCount, requireString } from "./engine.js";
import type { Classes, Element } from "./generated.js";
import type { Diff, ElementJson, Evaluation, Finding, Json, Listing, Report } from "./results.js";
import { toBlob, toStream, type WriteOptions } from "./write.js";

// Lets these types compile in a project whose `lib` lacks `using`.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

export type ReportKind = "parts" | "requirements" | "connections" | "transitions";

/** The flags of `sysmlio check`. */
export interface CheckOptions {
  /** Also runs the metamodel's validation rules. */
  rules?: boolean;
  /** Makes a finding list every element, and not the first five. */
  all?: boolean;
  /** The codes of the findings to turn off. */
  allow?: string | readonly string[];
}

/** The flags of `sysmlio report`. */
export interface ReportOptions {
  root?: string;
  attribute?: string | readonly string[];
  sum?: string | readonly string[];
  unsatisfied?: boolean;
}

/** A value for an edit. Where a property holds references, a string is an id. */
export type NewValue = boolean | number | string | Reference;

/** Stored properties by name. An array gives all values of one, and null returns it to its default. */
export type Properties = Record<string, NewValue | readonly NewValue[] | null>;

/** Elements that are linked to each other, and any API records that came with them. */
export class Model implements Iterable<Element> {
  readonly #connection: Connection;

  /** @internal */
  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** How many elements it has. */
  get size(): number {
    return this.#connection.live.model.size();
  }

  /** Whether it was loaded with `implied`, and so shows implied relationships and the standard library's elements. */
  get implied(): boolean {
    return this.#connection.live.model.implied();
  }

  /** Every element, in the order of reading. */
  [Symbol.iterator](): IterableIterator<Element> {
    return this.all("Element").values();
  }

  /** The element with this id. If the model is `implied`, that may be an implied one or one of the library. */
  get(id: string): Element | undefined {
    requireString(id, "an id");
    return this.#connection.askElement((model) => model.get(id));
  }

  /** The element with this `index`. */
  at(index: number): Element | undefined {
    const isIndex = Number.isInteger(index) && index >= 0 && index < 2 ** 32;
    return this.#connection.askElement((model) => (isIndex && model.has(index) ? index : undefined));
  }

  /** The elements of a metaclass and its subclasses. */
  all<Name extends keyof Classes>(className: Name): Classes[Name][] {
    requireString(className, "a metaclass");
    return this.#connection.askElements((model) => model.all(className)) as Classes[Name][];
  }

  /** How many elements have each metaclass, commonest first. */
  counts(): Map<string, number> {
    return new Map(this.#connection.askJson<[string, number][]>((model) => model.counts()));
  }

  /** The distinct ids that are referred to and belong to no element of the model. */
  unresolved(): string[] {
    return this.#connection.askJson((model) => model.unresolved());
  }

  /** What reading repaired, and what the model keeps without understanding it. */
  warnings(): Finding[] {
    return this.#connection.askJson((model) => model.warnings());
  }

  /** The projects, branches, commits and other API records, as they were read. */
  records(): Record<string, Json>[] {
    return this.#connection.askJson((model) => model.records());
  }

  /** The `.project.json` of each archive that had one, with keys such as `name`, `version` and `usage`. */
  projects(): Record<string, Json>[] {
    return this.#connection.askJson((model) => model.projects());
  }

  /**
   * Finds what contradicts the metamodel or the model itself, beside the warnings of reading. With `format: "sarif"` the
   * result is a SARIF log. Options, and the report's notes, need `sysmlio/library`.
   */
  check(options?: CheckOptions & { format?: "json" }): Report;
  check(options: CheckOptions & { format: "sarif" }): Record<string, Json>;
  check(options?: CheckOptions & { format?: string }): unknown {
    if (options === undefined && !hasLibrary()) return this.#connection.askJson((model) => model.check());
    const { format = "json", rules = false, all = false, allow = [] } = options ?? {};
    const words = ["check", format, String(rules), String(all), ...[allow].flat()];
    return this.#connection.askWithLibrary(words.map((word) => requireString(word, "a name")));
  }

  /** The elements whose owner is not in the model, and one of each ownership cycle. */
  roots(): Element[] {
    return this.#connection.askElements((model) => model.roots());
  }

  /** The top of the model as an engineer thinks of it: the roots, with an unnamed root's members in its place. */
  outline(): Element[] {
    return this.#connection.askElements((model) => model.outline());
  }

  /**
   * The element with this qualified name, such as `Drone::'flight controller'`. A name may lead through inheritance,
   * imports and aliases, and into the standard library.
   */
  find(qualifiedName: string): Element | undefined {
    requireString(qualifiedName, "a qualified name");
    return this.#connection.askElement((model) => model.find(qualifiedName));
  }

  /** The element with this id, qualified name or unique name. The error lists candidates, or suggests a spelling. */
  lookup(idOrName: string): Element {
    requireString(idOrName, "an id or name");
    return this.#connection.element(this.#connection.ask((model) => model.lookup(idOrName)));
  }

  /**
   * The elements that have `wanted` in their name, as their metaclass or at the start of their id, in any case. With
   * `sysmlio/library` it also takes quoted names, aliases, imported names and partial paths such as `Vehicle::mass`.
   */
  search(wanted: string): Element[] {
    requireString(wanted, "what to search for");
    return this.#connection.askElements((model) => model.search(wanted));
  }

  /**
   * A row for each element of a metaclass and its subclasses. The columns are those of `sysmlio table`.
   * By default they are `@id`, `@type`, `name`, `qualifiedName` and `owner`. With `start` and `count`, only those
   * rows are computed.
   */
  table(
    className: keyof Classes = "Element",
    columns: readonly string[] = [],
    { start = 0, count = Infinity }: { start?: number; count?: number } = {},
  ): Record<string, Value>[] {
    requireString(className, "a metaclass");
    const requested = columns.map((column) => requireString(column, "a column"));
    const range = [requireCount(start, "`start`"), requireCount(count, "`count`")] as const;
    const table = this.#connection.askJson<[string[], ...Encoded[][]]>((model) =>
      model.table(className, requested, ...range),
    );
    const [names, ...rows] = table;
    return rows.map((row) => {
      const cells = names.map((name, column) => [name, this.#connection.decode(row[column] ?? null)] as const);
      return Object.fromEntries(cells);
    });
  }

  /**
   * The value of the feature with this id or path, such as `drone.battery.mass`, or the reason why it has none. This,
   * `report` and every edit need `sysmlio/library`, unless text was read or written before.
   */
  eval(name: string): Evaluation {
    return this.#connection.askWithLibrary(["eval", requireString(name, "a name")]);
  }

  /** A parts list, or a table of requirements, connections or transitions. */
  report(kind: ReportKind, { root, attribute, sum, unsatisfied }: ReportOptions = {}): Listing {
    const flags = Object.entries({ root, attribute, sum, unsatisfied: unsatisfied ? "" : undefined });
    const words = flags.flatMap(([flag, names]) => [names ?? []].flat().flatMap((name) => [flag, name]));
    return this.#connection.askWithLibrary(["report", kind, ...words].map((word) => requireString(word, "a name")));
  }

  /** Adds the members that `text` declares to a namespace, all or nothing, and returns them. */
  addText(namespace: Element, text: string): Element[] {
    return this.#edit("addText", namespace, { text });
  }

  /** Gives a feature a value. A string is an expression, such as `0.3 [kg]`. A number keeps the old unit. */
  setValue(feature: Element, value: NewValue): void {
    this.#edit("setValue", feature, { value });
  }

  /** Gives a feature a type in place of those that it declares: an element, or a name as it would stand after `:`. */
  setType(feature: Element, type: string | Reference): void {
    this.#edit("setType", feature, { value: type });
  }

  /** Adds an element that nothing owns. */
  create<Name extends keyof Classes>(className: Name, properties?: Properties, id?: string): Classes[Name] {
    return this.#edit("create", null, { class: className, properties, id })[0] as Classes[Name];
  }

  /** Adds an element to a namespace, with its membership. A part in a type needs `isComposite: true`. */
  addMember<Name extends keyof Classes>(
    namespace: Element,
    className: Name,
    properties?: Properties,
    through?: keyof Classes,
  ): Classes[Name] {
    return this.#edit("addMember", namespace, { class: className, properties, through })[0] as Classes[Name];
  }

  /** Adds a relationship that `source` owns and is the source of, such as a `FeatureTyping`. */
  addRelationship<Name extends keyof Classes>(
    source: Element,
    className: Name,
    properties?: Properties,
  ): Classes[Name] {
    return this.#edit("addRelationship", source, { class: className, properties })[0] as Classes[Name];
  }

  /** Replaces the values of stored properties, all or none. */
  set(element: Element, properties: Properties): void {
    this.#edit("set", element, { properties });
  }

  /** Adds values to the end of stored, many-valued properties. */
  append(element: Element, properties: Properties): void {
    this.#edit("append", element, { properties });
  }

  /** Removes an element with all that it owns and with its membership, and returns how many went. */
  remove(element: Element): number {
    const before = this.size;
    this.#edit("remove", element, {});
    return before - this.size;
  }

  #edit(edit: string, element: Element | null, details: object): Element[] {
    if (edit !== "create" && !(element instanceof ElementBase && this.at(element.index) === element && element.id)) {
      throw new TypeError("an edit takes an element of this model that has an id");
    }
    const request = JSON.stringify({ edit, element: element?.id, ...details }, function (this: Properties, key, json) {
      const value = this[key];
      if (value instanceof ElementBase || value instanceof UnresolvedReference) return { "@id": value.id };
      // JSON would turn it into null, which clears a property.
      if (typeof value === "number" && !isFinite(value)) throw new TypeError("a number must be finite");
      return json as unknown;
    });
    return this.#connection.askWithLibrary<number[]>(["edit", request]).map((index) => this.#connection.element(index));
  }

  /**
   * The flat buffer from which Sysmlio.Blazor fills objects.
   *
   * @internal
   */
  objectBatch(start: number, count: number, withDerived: boolean): Uint8Array {
    return this.#connection.ask((model) => model.objectBatch(start, count, withDerived));
  }

  /** The JSON text of the commit that turns this model into `newer`. */
  diff(newer: Model, options: { to: "commit" }): string;
  /** The text of `sysmlio diff`, which is for people. It needs `sysmlio/library`. */
  diff(newer: Model, options: { to: "text"; match?: "id" | "name" }): string;
  /** What `newer` adds, removes and changes. `match: "name"` pairs elements by qualified name, and not by id. */
  diff(newer: Model, options?: { match?: "id" | "name" }): Diff;
  diff(newer: Model, { match = "id", to }: { match?: string; to?: string } = {}): Diff | string {
    if (!(newer instanceof Model)) throw new TypeError("diff takes another model");
    if (to !== undefined && to !== "commit" && to !== "text") throw new TypeError('`to` must be "commit" or "text"');
    if (to === "text") requireLibraryNow();
    requireString(match, "a way of matching");
    if (to === "commit") {
      const commit = diff(this.#connection, newer.#connection, (before, after) => before.commit(after, match));
      return new TextDecoder().decode(commit);
    }
    const result = diff(this.#connection, newer.#connection, (before, after) => before.diff(after, match, !!to));
    return to ? result : (JSON.parse(result) as Diff);
  }

  /** What a server may refuse in this model when it is written with `format: "commit"` and these `properties`. */
  commitWarnings(options?: Pick<WriteOptions, "properties">): Finding[];
  /** What a server may refuse in the commit that `diff(newer, { to: "commit" })` gives. */
  commitWarnings(newer: Model): Finding[];
  commitWarnings(argument: Model | WriteOptions = {}): Finding[] {
    if (argument instanceof Model) {
      const json = diff(this.#connection, argument.#connection, (before, after) => before.diffCommitWarnings(after));
      return JSON.parse(json) as Finding[];
    }
    const properties = requireString(argument.properties ?? "as-read", "a property set");
    return this.#connection.askJson((model) => model.commitWarnings(properties));
  }

  /**
   * What writing in this format leaves out or changes, such as the ids and unknown keys that text cannot hold. For text,
   * XMI and archives it needs `sysmlio/library`, unless one of those was read or written before.
   */
  losses({ format = "json" }: Pick<WriteOptions, "format"> = {}): Finding[] {
    requireString(format, "a format");
    return JSON.parse(this.#connection.askOfLibrary((model) => model.losses(format))) as Finding[];
  }

  /** Every element as a plain object. For a file, `toStream` and `toBlob` are faster, exact, and yield. */
  toJSON(): ElementJson[] {
    return Array.from(this, (element) => element.toJSON());
  }

  /** Writes the model as the stream is read, without holding up the event loop. */
  toStream(options: WriteOptions = {}): ReadableStream<Uint8Array> {
    return toStream(this.#connection, options);
  }

  /** Writes the model without holding up the event loop. */
  toBlob(options: WriteOptions = {}): Promise<Blob> {
    return toBlob(this.#connection, options);
  }

  /** Frees its memory now, and not when it is collected. Later use of it or of its elements throws. */
  dispose(): void {
    this.#connection.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
