// This file is only compiled. It checks that the package's types accept right uses and refuse wrong ones.

import { load, notAvailable, type Element, type PartUsage } from "sysmlio";

const model = await load("[]");
export const parts: PartUsage[] = model.all("PartUsage");
export const names: (string | null)[] = parts.map((part) => part.qualifiedName);
export const bodies = [...model].map((element: Element) => (element.isA("Comment") ? element.body : null));
export const owners = parts.map(({ owner }) => (owner?.isResolved ? owner.name : owner?.libraryName));
export const keywords: string[] = parts.map((part) => part.keyword);
export const counts = parts.map((part) => {
  const features = part.get("feature");
  return features === notAvailable ? -1 : features.length;
});
export const isImplied: boolean = (await load("[]", { implied: true })).implied;
export const reasons: (string | undefined)[] = parts.map((part) => part.whyNotAvailable("feature"));
export const full: Blob = await model.toBlob({ properties: "full" });

// @ts-expect-error There is no such metaclass.
model.all("PartUsge");
// @ts-expect-error A part has no body.
export const body: unknown = parts[0].body;
// @ts-expect-error A reference may lead out of the model.
export const owner: Element | null = parts[0].owner;
