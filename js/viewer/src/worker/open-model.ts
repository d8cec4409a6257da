// The questions that the page asks of an open model.
//
// Invariant: arguments and answers cross between threads, so they are plain values, and an element is its index.

import type { Element, Model, WriteOptions } from "sysmlio";

import type {
  Branch,
  Details,
  Findings,
  Graph,
  Heading,
  Items,
  ListName,
  ReportPage,
  ReportRequest,
  Row,
  Saved,
  Summary,
} from "../messages.js";
import { nameOf, row } from "./describe.js";
import { details, heading, list, textOf, values } from "./details.js";
import { graph, leftOut } from "./diagram.js";
import { Checker } from "./findings.js";
import { downloadLibrary, hasLibrary, requireLibrary } from "./library.js";
import { Reporter } from "./reports.js";

const FIRST_ROWS = 50;
/** Past this many matches, ranking them would slow the typing. */
const MAX_RANKED = 5000;

const indexes = (elements: Element[]): Uint32Array => Uint32Array.from(elements, (element) => element.index);

/** Lower ranks come first. */
function searchRank(name: string, wanted: string): number {
  if (name === wanted) return 0;
  if (name.toLowerCase() === wanted.toLowerCase()) return 1;
  if (name.toLowerCase().startsWith(wanted.toLowerCase())) return 2;
  return 3;
}

export class OpenModel {
  readonly #model: Model;
  readonly #loadMs: number;
  readonly #top: Set<Element>;
  readonly #checker: Checker;
  readonly #reporter: Reporter;
  readonly #saves = new Set<Promise<Saved>>();

  constructor(model: Model, files: File[], loadMs: number) {
    this.#model = model;
    this.#loadMs = loadMs;
    this.#top = new Set(model.outline());
    this.#checker = new Checker(model, files);
    this.#reporter = new Reporter(model);
  }

  summary(): Summary {
    const top = [...this.#top];
    const expanded = top.length === 1 ? top : [];
    return {
      size: this.#model.size,
      records: this.#model.records().length,
      projects: this.#model
        .projects()
        .map(({ name, version }) => [name, version].filter((part) => typeof part === "string").join(" ")),
      loadMs: this.#loadMs,
      hasLibrary: hasLibrary(),
      top: indexes(top),
      branches: expanded.map((element) => [element.index, indexes(element.outline())]),
      rows: [...top, ...expanded.flatMap((element) => element.outline())].slice(0, FIRST_ROWS).map(row),
    };
  }

  rows(wanted: number[]): Row[] {
    return wanted.map((index) => row(this.#at(index)));
  }

  children(index: number): Uint32Array {
    return indexes(this.#at(index).outline());
  }

  /** What to open to show an element in the tree, or else its nearest owner that the tree has. */
  reveal(index: number): { branches: Branch[]; shown?: number } {
    const path: Element[] = [];
    for (let element = this.#model.at(index); element; element = element.parent()) {
      path.push(element);
      if (this.#top.has(element)) break;
    }
    const branches: Branch[] = [];
    let shown = path.pop();
    if (!shown || !this.#top.has(shown)) return { branches };
    for (const next of path.reverse()) {
      const children: Element[] = shown.outline();
      if (!children.includes(next)) break;
      branches.push([shown.index, indexes(children)]);
      shown = next;
    }
    return { branches, shown: shown.index };
  }

  /** Whole names come first, and then those that begin with the text. */
  search(text: string): Uint32Array {
    // An accented letter can be one character or two, and a keyboard may give the other form than the model has.
    const spellings = new Set([text, text.normalize("NFC"), text.normalize("NFD")]);
    const found = [...new Set([...spellings].flatMap((spelling) => this.#model.search(spelling)))];
    const exact = this.#model.get(text) ?? (text.includes("::") ? this.#model.find(text) : undefined);
    if (exact && !found.includes(exact)) found.unshift(exact);
    if (found.length > MAX_RANKED) return indexes(found);
    // Of a path, the last step is what is being typed.
    const wanted = (text.split(/::|\./).at(-1) ?? text).replaceAll("'", "");
    const ranked = found.map((element) => ({
      element,
      rank: searchRank(nameOf(element) ?? "", wanted),
    }));
    ranked.sort((left, right) => left.rank - right.rank);
    return indexes(ranked.map(({ element }) => element));
  }

  counts(): [className: string, count: number][] {
    return [...this.#model.counts()];
  }

  heading(index: number): Heading {
    return heading(this.#at(index));
  }

  details(index: number): Details {
    return details(this.#model, this.#at(index));
  }

  text(index: number): string | undefined {
    return textOf(this.#at(index));
  }

  values(index: number, property: string, start: number): Items {
    return values(this.#at(index).get(property), start);
  }

  list(index: number, name: ListName, start: number): Items {
    return list(this.#model, this.#at(index), name, start);
  }

  graph(index: number): Graph {
    requireLibrary();
    return graph(this.#model, this.#at(index));
  }

  leftOut(index: number, start: number): Items {
    return leftOut(this.#model, this.#at(index).diagram(), start);
  }

  /** Without the library, each reference into that would be a false warning. */
  check(rules: boolean): Findings {
    requireLibrary();
    return this.#checker.check(rules);
  }

  moreOfFinding(rules: boolean, key: string, start: number): Promise<Items> {
    return this.#checker.more(rules, key, start);
  }

  report(request: ReportRequest, start: number): ReportPage {
    requireLibrary();
    return this.#reporter.page(request, start);
  }

  csv(request: ReportRequest): Blob {
    return this.#reporter.csv(request);
  }

  save(options: WriteOptions): Promise<Saved> {
    const saving = this.#write(options).finally(() => this.#saves.delete(saving));
    this.#saves.add(saving);
    return saving;
  }

  /** Frees the model once its saves have ended. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#saves);
    this.#model.dispose();
  }

  async #write(options: WriteOptions): Promise<Saved> {
    const isPlain = !options.properties && ["json", "jsonl", "msgpack", "commit"].includes(options.format ?? "json");
    if (!isPlain) await downloadLibrary();
    const file = await this.#model.toBlob(options);
    const findings = options.format === "commit" ? this.#model.commitWarnings() : this.#model.losses(options);
    return { file, losses: [...new Set(findings.map((finding) => finding.message))] };
  }

  #at(index: number): Element {
    const element = this.#model.at(index);
    if (!element) throw new Error("The model has no such element.");
    return element;
  }
}
