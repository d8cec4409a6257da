// What .NET may ask about a model, and the JSON in which the answers go to `Answers.cs`.

import {
  notAvailable,
  type Classes,
  type Element,
  type Model,
  type Reference,
  type ReportKind,
  type Value,
} from "sysmlio";

export type Questions = Record<string, (...values: never[]) => unknown>;

/** The package leaves this method out of its types, since it is only for this library. */
interface WithObjectBatches {
  objectBatch(start: number, count: number, withDerived: boolean): Uint8Array;
}

/** How .NET names an element. */
type Address = [index: number, id: string | null];

function describe(target: Reference): object {
  const { id, displayName } = target;
  if (!target.isResolved) return { id, displayName, libraryName: target.libraryName };
  return { id, displayName, index: target.index, className: target.className, label: target.label };
}

/** Every object in the result has one key, which tells what it is. */
function encode(value: Value | undefined): unknown {
  if (value === notAvailable) return { notAvailable: true };
  if (typeof value === "bigint" || value === Infinity || value === -Infinity) return { digits: String(value) };
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(encode);
  const isFromInput = Object.getPrototypeOf(value) === Object.prototype;
  return isFromInput ? { json: value } : { element: describe(value as Reference) };
}

export function questionsAbout(model: Model): Questions {
  /** The list that was last paged through, since the next question mostly wants its next page. */
  let lastList: { name: string; elements: Element[] } | undefined;
  const page = (name: string, list: () => Element[], start: number, count: number): object => {
    if (lastList?.name !== name) lastList = { name, elements: list() };
    return { total: lastList.elements.length, items: lastList.elements.slice(start, start + count).map(describe) };
  };
  const elementAt = ([index, id]: Address): Element => {
    const element = model.at(index);
    if (!element || (element.id ?? null) !== id) throw new TypeError("the element is not one of this model");
    return element;
  };

  return {
    all: (className: keyof Classes, start: number, count: number) =>
      page(`all ${className}`, () => model.all(className), start, count),
    search: (text: string, start: number, count: number) =>
      page(`search ${text}`, () => model.search(text), start, count),
    outline: (parent: Address | null, start: number, count: number) =>
      page(`outline ${String(parent)}`, () => (parent ? elementAt(parent) : model).outline(), start, count),
    lookup: (idOrName: string) => describe(model.lookup(idOrName)),
    get: (element: Address, name: string) => encode(elementAt(element).get(name)),
    properties: (element: Address) =>
      Array.from(elementAt(element).properties(), ([name, value]) => [name, encode(value)]),
    toText: (element: Address) => elementAt(element).toText(),
    table: (className: keyof Classes, columns: string[], start: number, count: number) =>
      model.table(className, columns, { start, count }).map((row) => columns.map((column) => encode(row[column]))),
    eval: (name: string) => model.eval(name),
    report: (kind: ReportKind, root: string | null, attribute: string[], sum: string[], unsatisfied: boolean) =>
      model.report(kind, { ...(root === null ? {} : { root }), attribute, sum, unsatisfied }),
    counts: () => [...model.counts()],
    check: (rules: boolean, all: boolean, allow: string[]) => model.check({ rules, all, allow }),
    checkAsSarif: (rules: boolean, allow: string[]) => model.check({ rules, allow, format: "sarif" }),
    warnings: () => model.warnings(),
    records: () => model.records(),
    projects: () => model.projects(),
    objectBatch: (start: number, count: number, withDerived: boolean) =>
      (model as Model & WithObjectBatches).objectBatch(start, count, withDerived),
  };
}
