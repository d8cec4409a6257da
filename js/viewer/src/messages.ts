// The plain values that the worker, which holds the model, sends to the page. An element is its index.

import type { ReportKind } from "sysmlio";

export type Family =
  | "package"
  | "definition"
  | "usage"
  | "behavior"
  | "requirement"
  | "port"
  | "attribute"
  | "connection"
  | "comment"
  | "other";

/** An element's label, with its keyword set apart. */
export interface Caption {
  keyword: string;
  rest: string;
  family: Family;
}

export interface Row extends Caption {
  index: number;
  isExpandable: boolean;
  /** The name of its nearest named owner. */
  context: string;
}

/** A value, or a reference. Only a reference into the model has an index. */
export interface Item {
  text: string;
  index?: number;
  note?: string;
  /** A line of the model's source to show below it. */
  source?: string;
}

/** Part of a list, and the length of the whole. */
export interface Items {
  items: Item[];
  total: number;
}

export interface Property extends Items {
  name: string;
  state: "filled" | "empty" | "not available";
}

/** The lists that the details have beside the properties. */
export type ListName = "features" | "inherited" | "usedBy" | "incoming";

export interface Heading extends Caption {
  index: number;
  id: string | null;
  className: string;
  /** Its nearest owners, outermost first. */
  owners: Item[];
  /** Whether a report can be about it. */
  canBeRoot: boolean;
}

export interface Details {
  documentation: string[];
  /** Its declaration in the textual notation. For a large element, that is written only on request. */
  text?: string;
  isLarge: boolean;
  /** Its value, or why an attribute has none. */
  value?: { text: string; isKnown: boolean };
  /** For a requirement, its subject, its constraints, and what satisfies and verifies it. */
  requirement: [title: string, items: Item[]][];
  lists: Record<ListName, Items>;
  /** Why some of the lists may be incomplete. */
  caveat?: string;
  properties: Property[];
}

/** An element that is open in the tree, and what it lists. */
export type Branch = [index: number, children: Uint32Array];

export interface Saved {
  file: Blob;
  /** What the file does not hold of the model, as one message for each kind. */
  losses: string[];
}

export interface Summary {
  size: number;
  records: number;
  /** The name and version of each project that an archive had. */
  projects: string[];
  loadMs: number;
  /** Whether the standard library was there. If not, the labels lack its names. */
  hasLibrary: boolean;
  top: Uint32Array;
  /** What is open at first. */
  branches: Branch[];
  /** Enough for the first screen, which then needs no second message. */
  rows: Row[];
}

/** What the overview shows. It takes a pass over the whole model, so it comes after the tree. */
export interface Findings {
  hasRunRules: boolean;
  errors: number;
  warnings: number;
  libraryReferences: number;
  notes: string[];
  groups: FindingGroup[];
}

/** The findings of one kind. A tool's quirk recurs in every metaclass, so ungrouped findings would fill the page. */
export interface FindingGroup {
  code: string;
  severity: string;
  message: string;
  count: number;
  places: FindingPlace[];
}

/** The findings of one kind in one metaclass and property. */
export interface FindingPlace extends Items {
  /** Tells it from all others of the same check. */
  key: string;
  title: string;
  className: string | null;
  count: number;
}

export interface ReportRequest {
  kind: ReportKind;
  root?: number;
  sum?: string;
  unsatisfied?: boolean;
}

/** Some rows of a report. A cell has an item for each value. */
export interface ReportPage {
  columns: string[];
  rows: Item[][][];
  total: number;
  /** The totals and the notes, as sentences. */
  remarks: string[];
}

/** The library's diagram, with indexes in place of ids. */
export interface Graph {
  kind: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  leftOut: Items;
}

export interface GraphNode {
  shape: string;
  parent: number | null;
  keyword: string;
  title: string;
  family: Family;
  compartments: { title: string; lines: Item[]; more: number }[];
  index?: number;
}

export interface GraphEdge {
  kind: string;
  from: number;
  to: number;
  label: string;
  /** The whole label of its element, or else its kind. */
  description: string;
  index?: number;
}
