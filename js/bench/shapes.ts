// Large inputs in the shape of a real tool's export.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const TARGET_BYTES = 60e6;
const UUID = /(?!0{8}-0{4})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;

/** About 60 MB of compact JSON: an array of the reference data's corpus, repeated with new UUIDs of the same case. */
export function repeatedExport(path: string): Buffer {
  const bytes = readFileSync(join(process.env.SYSMLIO_DATA ?? "", "corpus", path));
  const exported = new TextDecoder().decode(bytes);
  const items = JSON.stringify(JSON.parse(exported)).slice(1, -1);
  const copy = (): string => {
    const replacements = new Map<string, string>();
    return items.replace(UUID, (old) => {
      const uuid = replacements.get(old.toLowerCase()) ?? randomUUID();
      replacements.set(old.toLowerCase(), uuid);
      return old === old.toLowerCase() ? uuid : uuid.toUpperCase();
    });
  };
  const copies = Array.from({ length: Math.ceil(TARGET_BYTES / items.length) }, copy);
  return Buffer.from(`[${copies.join(",")}]`);
}
