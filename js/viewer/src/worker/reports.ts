// Makes reports, and sends their rows a page at a time with links in place of ids.

import type { Datum, Listing, Model, Total } from "sysmlio";

import type { Item, ReportPage, ReportRequest } from "../messages.js";
import { valueText, withId } from "./describe.js";

const ROWS_PER_PAGE = 200;
const LACKING_PARTS_NAMED = 5;

export class Reporter {
  readonly #model: Model;
  /** The latest report, which further pages and the CSV come from. */
  #latest: { request: string; listing: Listing } | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  page(request: ReportRequest, start: number): ReportPage {
    const { columns, rows, links, totals, notes } = this.#listing(request);
    const cellsOf = (row: Record<string, Datum>, offset: number): Item[][] =>
      columns.map((column) => this.#cell(row[column] ?? null, links[start + offset]?.[column] ?? []));
    return {
      columns,
      rows: rows.slice(start, start + ROWS_PER_PAGE).map(cellsOf),
      total: rows.length,
      remarks: [...totals.map((total) => totalText(total)), ...notes.map((note) => `Note: ${note}.`)],
    };
  }

  csv(request: ReportRequest): Blob {
    return new Blob([this.#listing(request).csv], { type: "text/csv;charset=utf-8" });
  }

  #listing(request: ReportRequest): Listing {
    const key = JSON.stringify(request);
    if (this.#latest?.request !== key) {
      const { kind, root, sum, unsatisfied } = request;
      const rootId = root === undefined ? undefined : (this.#model.at(root)?.id ?? "");
      this.#latest = { request: key, listing: this.#model.report(kind, { root: rootId, sum, unsatisfied }) };
    }
    return this.#latest.listing;
  }

  #cell(datum: Datum, ids: (string | null)[]): Item[] {
    const values = Array.isArray(datum) ? datum : [datum].filter((value) => value !== null);
    return values.map((value, position) => ({
      text: String(value),
      index: withId(this.#model, ids[position] ?? null)?.index,
    }));
  }
}

function totalText(total: Total): string {
  const opening = `Total ${total.attribute} of ${total.root}:`;
  if (total.reason !== undefined) return `${opening} none, because ${total.reason}.`;
  const { lacking } = total;
  if (lacking.length === 0) return `${opening} ${valueText(total)}.`;
  const others = lacking.length - LACKING_PARTS_NAMED;
  const names = lacking.slice(0, LACKING_PARTS_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "");
  return `${opening} ${valueText(total)}. It leaves out what lacks a value or a fixed quantity: ${names}.`;
}
