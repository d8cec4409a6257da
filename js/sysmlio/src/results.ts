// Plain results, in the JSON shapes that every front end shares.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** An element with the keys and values that it was read with. */
export interface ElementJson {
  "@id"?: string;
  "@type"?: string;
  [key: string]: Json | undefined;
}

/** All occurrences of one kind of trouble, for one metaclass and property. */
export interface Finding {
  /** A stable name, such as `unresolved-reference` or that of a validation rule. */
  code: string;
  severity: "error" | "warning";
  message: string;
  class: string | null;
  property: string | null;
  count: number;
  /** The ids of the first few elements. */
  elements: string[];
  /** Where the first few stand, for a finding in text. */
  places?: Place[];
  /** For a validation rule, the first few elements with their names, messages and places. */
  occurrences?: Occurrence[];
}

/** One element that a validation rule is about. */
export interface Occurrence {
  /** Its id. */
  element: string | null;
  /** Its qualified name, or that of the nearest element around it that has a name. */
  name: string | null;
  /** What is wrong there and how to mend it, or why the rule was not checked. */
  message: string;
  /** The statement that declares it, if it was read from text. The place's `text` is the whole line. */
  place: Place | null;
}

/** A place in SysML or KerML text. */
export interface Place {
  /** The name of the file, or the URL. */
  input: string | null;
  /** The line from 1. */
  line: number;
  /** The column from 1, in characters. */
  column: number;
  /** What stands there. */
  text: string;
  /** What may have been meant. */
  suggestion: string | null;
}

/** The result of `model.check`. */
export interface Report {
  errors: number;
  warnings: number;
  /** How many references lead into the standard library. Without `sysmlio/library` they count as warnings. */
  libraryReferences: number;
  findings: Finding[];
  /** After the rules: how often one could not be decided, mostly for lack of an element. */
  notChecked?: number;
  /** Those rules, each with its elements and the reasons. */
  unchecked?: (Omit<Finding, "severity"> & { severity: "note" })[];
  /** That a file is of an older metamodel, or holds no element. */
  notes?: string[];
}

/** An element that was added, removed or changed. */
export interface DiffEntry {
  "@id": string | null;
  "@type": string;
  name: string;
}

/** An element that both models have, with different values. */
export interface Change extends DiffEntry {
  previousId: string | null;
  properties: { name: string; before: Json; after: Json }[];
}

/** The result of `model.diff`. */
export interface Diff {
  added: DiffEntry[];
  removed: DiffEntry[];
  changed: Change[];
}

/** A feature's value. A sequence is an array, and the literal of an enumeration is its name. */
export type Datum = null | boolean | number | string | Datum[];

/** The result of `eval`. A sequence with several units has one for each item. */
export type Evaluation =
  | { value: Datum; unit: string | null | (string | null)[]; reason?: undefined }
  | { value?: undefined; unit?: undefined; reason: string };

/** The bounds of a multiplicity. An upper bound of null is `*`. */
export interface Bounds {
  lower: number;
  upper: number | null;
}

/** The sum of one attribute over the parts of one root, with the paths of the parts that it leaves out. */
export type Total = Evaluation & { attribute: string; root: string; lacking: string[] };

/** The result of `model.report`. */
export interface Listing {
  columns: string[];
  rows: Record<string, Datum>[];
  totals: Total[];
  /** What a reader should know of the rows, such as that a missing element may hide some. */
  notes: string[];
  /** For each row and column, the ids of the elements that the cell names. An array has one for each item. */
  links: Record<string, (string | null)[]>[];
  /** The columns and rows as CSV. */
  csv: string;
  /** The rows, totals and notes as a table for people. */
  text: string;
}

/** The result of `element.diagram`. Each `element` in it is an id. More kinds and shapes may be added. */
export interface Diagram {
  /** `package`, `structure`, `states`, `actions` or `requirement`. */
  kind: string;
  /** The first is the element itself, and each comes after its parent. */
  nodes: DiagramNode[];
  edges: DiagramEdge[];
  leftOut: { label: string; reason: string; element: string | null }[];
}

export interface DiagramNode {
  /** `box`, `elsewhere`, `port`, `start`, `done`, `terminate`, `decision`, `merge`, `fork` or `join`. */
  shape: string;
  /** The position of the node that it lies in or on. */
  parent: number | null;
  keyword: string;
  title: string;
  /** `more` counts the lines that there was no room for. */
  compartments: { title: string; lines: { text: string; element: string | null }[]; more: number }[];
  element: string | null;
}

export interface DiagramEdge {
  /** Such as `connection`, `binding`, `flow`, `message`, `transition`, `typing` or `satisfy`. */
  kind: string;
  /** The positions of the nodes at its ends. */
  from: number;
  to: number;
  label: string;
  element: string | null;
}
