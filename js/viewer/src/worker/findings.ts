// Runs the check, and turns its findings into groups whose items lead to elements.

import { load, type Finding, type Model, type Place, type Report } from "sysmlio";

import type { FindingGroup, Findings, Item, Items } from "../messages.js";
import { placedLink, withId } from "./describe.js";
import { page } from "./paging.js";

type AnyFinding = Omit<Finding, "severity"> & { severity: string };

const keyOf = (finding: AnyFinding): string =>
  JSON.stringify([finding.severity, finding.code, finding.class, finding.property]);
const allOf = (report: Report): AnyFinding[] => [...report.findings, ...(report.unchecked ?? [])];

export class Checker {
  readonly #model: Model;
  readonly #files: File[];
  /** The report that names every element, with or without the rules. It is made once a list is expanded. */
  readonly #wholeReports = new Map<boolean, Report>();

  constructor(model: Model, files: File[]) {
    this.#files = files;
    this.#model = model;
  }

  check(rules: boolean): Findings {
    const report = this.#model.check({ rules });
    const groups = new Map<string, FindingGroup>();
    for (const finding of allOf(report)) {
      const { code, severity, message, count } = finding;
      const group = groups.get(severity + code) ?? { code, severity, message, count: 0, places: [] };
      const { items } = this.#items(finding, 0);
      const title = [finding.class, finding.property].filter(Boolean).join(".");
      const key = keyOf(finding);
      group.places.push({ key, title, className: finding.class, count, items, total: count });
      group.count += count;
      groups.set(severity + code, group);
    }
    const { errors, warnings, libraryReferences, notes = [] } = report;
    return { hasRunRules: rules, errors, warnings, libraryReferences, notes, groups: [...groups.values()] };
  }

  /** Further items of one finding. An element counts once however often it has the trouble, so the total may shrink. */
  async more(rules: boolean, key: string, start: number): Promise<Items> {
    const report = this.#wholeReports.get(rules) ?? (await this.#wholeReport(rules));
    this.#wholeReports.set(rules, report);
    const finding = allOf(report).find((candidate) => keyOf(candidate) === key);
    return finding ? this.#items(finding, start) : { items: [], total: start };
  }

  /** Noting every repair would slow each load, so the files are read once more for that. */
  async #wholeReport(rules: boolean): Promise<Report> {
    if (this.#model.warnings().length === 0) return this.#model.check({ rules, all: true });
    const copy = await load(this.#files, { listAllRepairs: true });
    try {
      return copy.check({ rules, all: true });
    } finally {
      copy.dispose();
    }
  }

  #items({ occurrences, elements, places = [] }: AnyFinding, start: number): Items {
    if (occurrences?.length) {
      return page(occurrences, start, ({ element, name, message, place }) => ({
        ...this.#link(element, name),
        note: message,
        source: place ? placeText(place) : undefined,
      }));
    }
    if (elements.length === 0) return page(places, start, (place) => ({ text: placeText(place) }));
    // A place belongs to the element at its position only if there are as many of each.
    const ownPlaces = places.length === elements.length ? places : [];
    return page([...elements.entries()], start, ([position, id]) => {
      const place = ownPlaces[position];
      return { ...this.#link(id, null), source: place && placeText(place) };
    });
  }

  #link(id: string | null, name: string | null): Item {
    const element = withId(this.#model, id);
    return element
      ? placedLink(element)
      : { text: name ?? id ?? "an element without an id", note: "not in this model" };
  }
}

function placeText({ input, line, column, text, suggestion }: Place): string {
  const hint = suggestion === null ? "" : ` (did you mean ${suggestion}?)`;
  return `${input ?? "text"}:${line}:${column}: ${text.trim()}${hint}`;
}
