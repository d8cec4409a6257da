// The questions that the page asks of an open model.
//
// Invariant: arguments and answers cross between threads, so they are plain values, and an element is its index.

import type { Element, Model } from "sysmlio";

import type {
  Branch,
  Details,
  FindingGroup,
  Findings,
  Graph,
  Item,
  Items,
  Row,
  Saved,
  SaveFormat,
  Summary,
} from "../messages.js";
import { nameOf, placedLink, row } from "./describe.js";
import { details, incoming, values } from "./details.js";
import { graph } from "./graph.js";

const FIRST_ROWS = 50;
/** Past this many matches, ranking them would slow the typing. */
const MAX_RANKED = 5000;

const indexes = (elements: Element[]): Uint32Array => Uint32Array.from(elements, (element) => element.index);

/** Lower ranks come first. Both texts are in lower case. */
function searchRank(name: string, wanted: string): number {
  if (name === wanted) return 0;
  if (name.startsWith(wanted)) return 1;
  return 2;
}

export class OpenModel {
  readonly #model: Model;
  readonly #loadMs: number;
  readonly #top: Set<Element>;

  constructor(model: Model, loadMs: number) {
    this.#model = model;
    this.#loadMs = loadMs;
    this.#top = new Set(model.outline());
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
    const found = this.#model.search(text);
    const exact = this.#model.get(text) ?? (text.includes("::") ? this.#model.find(text) : undefined);
    if (exact && !found.includes(exact)) found.unshift(exact);
    if (found.length > MAX_RANKED) return indexes(found);
    const wanted = text.toLowerCase();
    const ranked = found.map((element) => ({
      element,
      rank: searchRank(nameOf(element)?.toLowerCase() ?? "", wanted),
    }));
    ranked.sort((left, right) => left.rank - right.rank);
    return indexes(ranked.map(({ element }) => element));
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
    for (const finding of findings) {
      const { code, severity, message, count } = finding;
      const group = groups.get(code) ?? { code, severity, message, count: 0, places: [] };
      const place = [finding.class, finding.property].filter(Boolean).join(".");
      group.places.push({ place, count, elements: finding.elements.map(link) });
      group.count += count;
      groups.set(code, group);
    }
    return { ...totals, counts: [...this.#model.counts()], groups: [...groups.values()] };
  }

  async save(format: SaveFormat): Promise<Saved> {
    const file = await this.#model.toBlob({ format });
    return { file, losses: [...new Set(this.#model.losses({ format }).map((loss) => loss.message))] };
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
