// Saves the open model, and holds the state of that for the page.
//
// Invariant: a save that has begun ends in a file or an error, whatever is opened meanwhile.

import { useEffect, useState } from "preact/hooks";
import type { WriteOptions } from "sysmlio";

import { messageOf } from "../text.js";
import type { Opened } from "./opening.js";
import { stemOf } from "./sources.js";

export interface SaveChoice {
  title: string;
  extension: string;
  options: WriteOptions;
}

export const SAVE_CHOICES: SaveChoice[] = [
  { title: "SysML text", extension: "sysml", options: { format: "sysml" } },
  { title: "KerML text", extension: "kerml", options: { format: "kerml" } },
  { title: "JSON", extension: "json", options: { format: "json" } },
  { title: "Minimal JSON", extension: "minimal.json", options: { format: "json", properties: "minimal" } },
  { title: "Full JSON", extension: "full.json", options: { format: "json", properties: "full" } },
  { title: "JSON Lines", extension: "jsonl", options: { format: "jsonl" } },
  { title: "Commit for a server", extension: "commit.json", options: { format: "commit" } },
  { title: "MessagePack", extension: "msgpack", options: { format: "msgpack" } },
  { title: "XMI", extension: "xmi", options: { format: "xmi" } },
  { title: "Project archive", extension: "kpar", options: { format: "kpar" } },
];

export interface Save {
  name: string;
  /** What the user should know once it has ended. It is undefined while the save runs. */
  outcome?: { message: string; isFailure: boolean };
}

export interface Saving {
  saves: Save[];
  save: (opened: Opened, choice: SaveChoice, gzip: boolean) => void;
  dismiss: (save: Save) => void;
}

export function useSaving(): Saving {
  const [saves, setSaves] = useState<Save[]>([]);
  const isRunning = saves.some((save) => !save.outcome);
  useEffect(() => {
    if (!isRunning) return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [isRunning]);

  const dismiss = (ended: Save): void => setSaves((before) => before.filter((save) => save !== ended));
  const save = async ({ model, names }: Opened, { extension, options }: SaveChoice, gzip: boolean): Promise<void> => {
    const name = `${stemOf(names)}.${extension}${gzip ? ".gz" : ""}`;
    const running = { name };
    const tell = (message: string, isFailure: boolean): void =>
      setSaves((before) => [...before, { name, outcome: { message, isFailure } }]);
    setSaves((before) => [...before.filter((earlier) => !earlier.outcome), running]);
    try {
      const { file, losses } = await model.save({ ...options, gzip });
      download(file, name);
      const caution = options.format === "commit" ? "may be refused by a server" : "does not hold everything";
      if (losses.length > 0) tell(`${name} ${caution}: ${losses.join("; ")}.`, false);
    } catch (cause) {
      tell(`Could not save ${name}. ${messageOf(cause)}`, true);
    }
    dismiss(running);
  };
  return { saves, save: (...request) => void save(...request), dismiss };
}

export function download(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  // Some browsers read the address only after the click returns.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
