// What can be opened: chosen or dropped files, folders, and the example.

import exampleUrl from "../../../../examples/drone.sysml?url";
import type { SourceFile } from "../worker/main.js";

const EXAMPLE_TIMEOUT_MS = 15_000;
const MODEL_EXTENSION = /(\.(jsonl?|msgpack|sysmlx?|kermlx?|xmi|xml|kpar|zip))?(\.gz)?$/i;

export interface Selection {
  files: SourceFile[];
  /** The names of the files and folders that were chosen. */
  names: string[];
}

/** It is a function, so that a failed opening can be tried again. */
export type Source = () => Promise<Selection>;

/** What saved files are called. A model of several inputs has a name of its own, so that it overwrites none of them. */
export function stemOf(names: string[]): string {
  const stem = names[0]?.replace(MODEL_EXTENSION, "") || "model";
  return names.length > 1 ? `${stem}-and-${names.length - 1}-more` : stem;
}

export const example: Source = async () => {
  try {
    const response = await fetch(exampleUrl, { signal: AbortSignal.timeout(EXAMPLE_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await chosen([new File([await response.blob()], "drone.sysml")])();
  } catch (cause) {
    throw new Error(`The example could not be downloaded: ${(cause as Error).message}`, { cause });
  }
};

/** The files of a file chooser. Where that has chosen a folder, their paths begin with its name. */
export function chosen(files: File[]): Source {
  const names = new Set<string>();
  const sourceFiles = files.map((file) => {
    const [folder = "", ...path] = file.webkitRelativePath.split("/");
    names.add(folder || file.name);
    return folder ? { file, folder, path: path.join("/") } : { file };
  });
  return () => Promise.resolve({ files: sourceFiles, names: [...names] });
}

/** What was dropped. A browser gives that only during the event, so it is taken at once and read later. */
export function dropped(transfer: DataTransfer): Source {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const entries = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  return async () => {
    const selection: Selection = { files: [], names: [] };
    for (const { entry, file } of entries) {
      if (entry?.isDirectory) await addFolder(entry as FileSystemDirectoryEntry, selection.files);
      else if (file) selection.files.push({ file });
      selection.names.push(entry?.name ?? file?.name ?? "");
    }
    return selection;
  };
}

async function addFolder(top: FileSystemDirectoryEntry, files: SourceFile[]): Promise<void> {
  const readers = [top.createReader()];
  for (let reader = readers.pop(); reader; reader = readers.pop()) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    // A reader gives its entries in batches, and then an empty one.
    if (batch.length > 0) readers.push(reader);
    for (const entry of batch) {
      if (entry.isFile) {
        const fileEntry = entry as FileSystemFileEntry;
        const file = await new Promise<File>(fileEntry.file.bind(fileEntry));
        files.push({ file, folder: top.name, path: entry.fullPath.slice(top.fullPath.length + 1) });
      } else if (!entry.name.startsWith(".")) {
        // Hidden folders never count, and listing one such as `.git` would take long.
        readers.push((entry as FileSystemDirectoryEntry).createReader());
      }
    }
  }
}
