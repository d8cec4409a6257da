// The worker's entry point. The model lives here, so that no question, however large, holds up the page.
//
// Invariant: a new load aborts the one before it.

import { expose, proxy, type ProxyMarked } from "comlink";
import { isModelFile, load, SysmlError, type Progress } from "sysmlio";

import { messageOf } from "../text.js";
import { delay, downloadLibrary, hasLibrary } from "./library.js";
import { OpenModel } from "./open-model.js";
import { warmUp } from "./warm-up.js";

const PROGRESS_INTERVAL_MS = 90;
/** A model that needs no library to load waits this long for it, and is then shown without. */
const LIBRARY_PATIENCE_MS = 1500;

/** A file that was chosen itself, or one that lies at `path` in a folder that was. */
export interface SourceFile {
  file: File;
  folder?: string;
  path?: string;
}

let loading = new AbortController();

const opener = {
  /** Cancels any load that is under way. */
  async open(sources: SourceFile[], report: (progress: Progress) => void): Promise<OpenModel & ProxyMarked> {
    loading.abort();
    loading = new AbortController();
    const { signal } = loading;
    const files = await modelFiles(sources);
    const start = performance.now();
    let lastReport = start;
    const onProgress = (progress: Progress): void => {
      if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
      lastReport = performance.now();
      report(progress);
    };
    const model = await load(files, { signal, onProgress }).catch(explainFailedDownload);
    const loadMs = performance.now() - start;
    // The page tells of a failed download by itself.
    if (!hasLibrary()) await Promise.race([downloadLibrary().catch(() => {}), delay(LIBRARY_PATIENCE_MS)]);
    return proxy(new OpenModel(model, files, loadMs));
  },

  cancel(): void {
    loading.abort();
  },

  /** Shows that the worker has started. It must leave the warm-up running. */
  ping(): void {},

  loadLibrary: downloadLibrary,
};

/** The files that were chosen themselves, and then the models among the files of folders, in the order of their paths. */
async function modelFiles(sources: SourceFile[]): Promise<File[]> {
  const loose: File[] = [];
  const inFolders: File[] = [];
  for (const { file, folder, path } of sources) {
    if (path === undefined) {
      loose.push(file);
      continue;
    }
    await downloadLibrary();
    // The path tells apart files of one name, in messages and for XMI's references between files.
    if (await isModelFile(file, path)) inFolders.push(new File([file], `${folder}/${path}`));
  }
  if (loose.length + inFolders.length === 0) {
    throw new Error("The folder has no model file, such as one that ends in .sysml, .kerml, .xmi or .json.");
  }
  return [...loose, ...inFolders.sort((left, right) => (left.name < right.name ? -1 : 1))];
}

/** An `io` error that names no input is about one of the package's own modules. */
function explainFailedDownload(error: unknown): never {
  const isAboutModule = error instanceof SysmlError && error.kind === "io" && error.input === undefined;
  if (!isAboutModule || error.cause === undefined) throw error;
  throw new Error(`A part of the viewer that reads this format could not be downloaded: ${messageOf(error.cause)}.`);
}

export type Opener = typeof opener;
expose(opener);

// The first real load aborts the warm-up. If the module cannot start, that load reports it.
warmUp(loading.signal).catch(() => {});
