// The plain values that the worker, which holds the model, sends to the page. An element is its index.

export type Family = "package" | "definition" | "usage" | "port" | "attribute" | "connection" | "comment" | "other";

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

export interface Details extends Caption {
  index: number;
  id: string | null;
  className: string;
  owners: Item[];
  documentation: string[];
  properties: Property[];
  incoming: Items;
}

/** An element that is open in the tree, and what it lists. */
export type Branch = [index: number, children: Uint32Array];

/** The formats that the page saves. Each is also the extension of its file. */
export type SaveFormat = "json" | "msgpack" | "xmi" | "kpar";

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
  top: Uint32Array;
  /** What is open at first. */
  branches: Branch[];
  /** Enough for the first screen, which then needs no second message. */
  rows: Row[];
}

/** What the overview shows. It takes a pass over the whole model, so it comes after the tree. */
export interface Findings {
  counts: [className: string, count: number][];
  errors: number;
  warnings: number;
  libraryReferences: number;
  groups: FindingGroup[];
}

/** The findings of one kind. A tool's quirk recurs in every metaclass, so ungrouped findings would fill the page. */
export interface FindingGroup {
  code: string;
  severity: string;
  message: string;
  count: number;
  places: { place: string; count: number; elements: Item[] }[];
}

export interface Port {
  id: string;
  index: number;
  name: string;
}

export interface Box extends Caption {
  id: string;
  index?: number;
  ports: Port[];
}

export interface Edge {
  /** The ids of boxes or ports. */
  from: string;
  to: string;
  kind: "connection" | "flow" | "specialization" | "typing";
  index?: number;
  name?: string;
}

export interface Graph {
  subject: Box;
  supertypes: Box[];
  members: Box[];
  /** From the subject to its supertypes. */
  outerEdges: Edge[];
  innerEdges: Edge[];
  /** How many elements there was no room for. */
  leftOut: number;
  /** How many connections have an end that is not drawn. */
  looseConnections: number;
}
