// Collects what the detail pane shows of an element.
//
// Invariant: a list is sent one page at a time, with its total length.

import { notAvailable, SysmlError, type Element, type Model, type Value } from "sysmlio";

import type { Details, Heading, Item, Items, ListName, Property } from "../messages.js";
import { caption, item, labelledLink, listOf, nameOf, placedLink, valueText } from "./describe.js";
import { requirementFacts } from "./diagram.js";
import { hasLibrary } from "./library.js";
import { page } from "./paging.js";

const FIRST_FEATURES = 12;
const MAX_OWNERS = 24;
/** The text of an element that has more than this inside it would take long to write. */
const MAX_DESCENDANTS = 2000;

export function heading(element: Element): Heading {
  const hasParts = element.isA("Namespace") && !element.isA("AttributeUsage") && !element.isA("DataType");
  return {
    ...caption(element),
    index: element.index,
    id: element.id,
    className: element.className,
    owners: owners(element),
    canBeRoot: hasParts && element.id !== null,
  };
}

export function details(model: Model, element: Element): Details {
  const isLarge = hasManyDescendants(element);
  const isRequirement = element.isA("RequirementUsage") || element.isA("RequirementDefinition");
  const first = (name: ListName): Items => list(model, element, name, 0);
  return {
    documentation: documentation(element),
    text: isLarge ? undefined : textOf(element),
    isLarge,
    value: valueOf(element),
    requirement: isRequirement && hasLibrary() ? requirementFacts(model, element) : [],
    lists: {
      features: first("features"),
      inherited: first("inherited"),
      usedBy: first("usedBy"),
      incoming: first("incoming"),
    },
    caveat: featuresOf(element).caveat,
    properties: Array.from(element.properties(), ([name, value]) => property(name, value)),
  };
}

export function values(value: Value, start: number): Items {
  return page(listOf(value), start, item);
}

export function list(model: Model, element: Element, name: ListName, start: number): Items {
  if (name === "usedBy") return page(hasLibrary() ? element.usedBy() : [], start, labelledLink, FIRST_FEATURES);
  if (name === "incoming") {
    return page(element.incoming(), start, (reference) => {
      const link = placedLink(reference.element);
      const role = `as ${reference.property}`;
      return { ...link, note: link.note ? `${role}, ${link.note}` : role };
    });
  }
  const isInherited = name === "inherited";
  const features = featuresOf(element).features.filter((feature) => (feature.parent() !== element) === isInherited);
  const describe = (feature: Element): Item => {
    const value = valueInside(model, element, feature);
    const owner = isInherited ? feature.parent() : undefined;
    const saysMore = value !== undefined && !feature.label.endsWith(` ${value}`);
    const notes = [saysMore && `is ${value}`, owner && `from ${nameOf(owner) ?? owner.label}`];
    return { text: feature.label, index: feature.index, note: notes.filter(Boolean).join(", ") };
  };
  return page(features, start, describe, FIRST_FEATURES);
}

/** Its text, unless the notation does not declare such an element by itself. */
export function textOf(element: Element): string | undefined {
  if (!hasLibrary()) return undefined;
  return unless(["unknown-name", "not-available"], () => element.toText().trimEnd());
}

/** The result of a question, or undefined if it fails with an error of one of these kinds. */
function unless<T>(kinds: string[], ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof SysmlError && kinds.includes(error.kind)) return undefined;
    throw error;
  }
}

function featuresOf(element: Element): { features: Element[]; caveat?: string } {
  if (!hasLibrary()) return { features: [], caveat: "Text, values, features and users need the standard library." };
  if (!element.isA("Type")) return { features: [] };
  try {
    return { features: element.features() };
  } catch (error) {
    if (!(error instanceof SysmlError) || error.kind !== "not-available") throw error;
    return { features: [], caveat: `Its features are not available, because ${error.message}.` };
  }
}

function valueOf(element: Element): Details["value"] {
  if (!hasLibrary() || !element.isA("Feature")) return undefined;
  const evaluation = element.eval();
  if (evaluation.reason === undefined) return { text: valueText(evaluation), isKnown: true };
  return element.isA("AttributeUsage") ? { text: evaluation.reason, isKnown: false } : undefined;
}

/** The value that an attribute has in `holder`, whose redefinitions may make it differ from the declared one. */
function valueInside(model: Model, holder: Element, feature: Element): string | undefined {
  const path = holder.get("qualifiedName");
  const name = nameOf(feature);
  const holdsData = feature.isA("AttributeUsage") || feature.isA("ReferenceUsage");
  if (!holdsData || typeof path !== "string" || name === undefined) return undefined;
  const quotedName = `'${name.replace(/['\\]/g, "\\$&")}'`;
  const evaluation = unless(["unknown-name"], () => model.eval(`${path}::${quotedName}`));
  return evaluation && evaluation.reason === undefined ? valueText(evaluation) : undefined;
}

function hasManyDescendants(element: Element): boolean {
  const found = [element];
  for (const descendant of found) {
    for (const child of descendant.children()) {
      if (found.push(child) > MAX_DESCENDANTS) return true;
    }
  }
  return false;
}

/** Its body if it is a comment, and then the bodies of its documentation. */
function documentation(element: Element): string[] {
  const candidates = [element, ...element.children().filter((child) => child.isA("Documentation"))];
  const bodies: string[] = [];
  for (const candidate of candidates) {
    // The body of a comment in the standard library is not available.
    const body = candidate.isA("Comment") ? candidate.get("body") : null;
    if (typeof body === "string" && body.trim()) bodies.push(body.replace(/^\s*\n/, "").trimEnd());
  }
  return bodies;
}

function property(name: string, value: Value): Property {
  const firstPage = values(value, 0);
  if (value === notAvailable) return { ...firstPage, name, state: "not available" };
  // A flag that is false counts as empty, but the value of a literal `false` does not.
  const isEmpty = firstPage.total === 0 || (value === false && name !== "value");
  return { ...firstPage, name, state: isEmpty ? "empty" : "filled" };
}

/** Its nearest owners, outermost first, without the unnamed root namespace. The furthest stands for any beyond it. */
function owners(element: Element): Item[] {
  const items: Item[] = [];
  for (let owner = element.parent(); owner && items.length <= MAX_OWNERS; owner = owner.parent()) {
    const name = items.length === MAX_OWNERS ? "…" : nameOf(owner);
    const isUnnamedRoot = name === undefined && owner.className === "Namespace" && !owner.parent();
    if (!isUnnamedRoot) items.unshift({ text: name ?? (owner.keyword || owner.className), index: owner.index });
  }
  return items;
}
