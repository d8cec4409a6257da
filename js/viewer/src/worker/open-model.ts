// The questions that the page asks of an open model.

import type { Element, Model } from "sysmlio";

import type { Branch, Details, FindingGroup, Findings, Graph, Item, Items, Row, Summary } from "../messages.js";
import { nameOf, placedLink, row } from "./describe.js";
import { details, incoming, values } from "./details.js";
import { graph } from "./graph.js";

const FIRST_ROWS = 50;
/** Past this many matches, ranking them would slow the typing. */
const MAX_RANKED = 5000;

const indexes = (elements: Element[]): Uint32Array => Uint32Array.from(elements, (element) => element.index);

export class OpenModel {
  readonly #model: Model;
  readonly #loadMs: number;
  readonly #top: Set<Element>;

  constructor(model: Model, loadMs: number) {
    [this.#model, this.#loadMs, this.#top] = [model, loadMs, new Set(model.outline())];
  }

  summary(): Summary {
    const top = [...this.#top];
    const opened = top.length === 1 ? top : [];
    return {
      size: this.#model.size,
      records: this.#model.records().length,
      loadMs: this.#loadMs,
      top: indexes(top),
      branches: opened.map((own) => [own.index, indexes(own.outline())]),
      rows: [...top, ...opened.flatMap((own) => own.outline())].slice(0, FIRST_ROWS).map(row),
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
    for (let own = this.#model.at(index); own; own = this.#top.has(own) ? undefined : own.parent()) path.push(own);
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
    const [found, wanted] = [this.#model.search(text), text.toLowerCase()];
    const exact = this.#model.get(text) ?? (text.includes("::") ? this.#model.find(text) : undefined);
    if (exact && !found.includes(exact)) found.unshift(exact);
    if (found.length > MAX_RANKED) return indexes(found);
    const rank = (name = ""): number => (name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2);
    const ranks = new Map(found.map((own) => [own, rank(nameOf(own)?.toLowerCase())]));
    return indexes(found.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0)));
  }

  details(index: number): Details {
    return details(this.#at(index));
  }

  values(index: number, property: string, start: number): Items {
    return values(this.#at(index).get(property), start);
  }

  incoming(index: number, start: number): Items {
    return incoming(this.#at(index), start);
  }

  graph(index: number): Graph {
    return graph(this.#at(index));
  }

  check(): Findings {
    const { findings, ...totals } = this.#model.check();
    const link = (id: string): Item => {
      const element = this.#model.get(id);
      return element ? placedLink(element) : { text: id, note: "not in this model" };
    };
    const groups = new Map<string, FindingGroup>();
    for (const own of findings) {
      const group = groups.get(own.code) ?? { severity: own.severity, message: own.message, count: 0, places: [] };
      const place = [own.class, own.property].filter(Boolean).join(".");
      group.places.push({ place, count: own.count, elements: own.elements.map(link) });
      group.count += own.count;
      groups.set(own.code, group);
    }
    return { ...totals, counts: [...this.#model.counts()], groups: [...groups.values()] };
  }

  save(format: "json" | "msgpack"): Promise<Blob> {
    return this.#model.toBlob({ format });
  }

  close(): void {
    this.#model.dispose();
  }

  #at(index: number): Element {
    const element = this.#model.at(index);
    if (!element) throw new Error("The model has no such element.");
    return element;
  }
}
