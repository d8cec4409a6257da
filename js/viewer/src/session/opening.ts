// Opens and saves files through the worker, and holds the state of that for the page.
//
// Invariant: the open model is replaced only by a load that succeeded and that was neither cancelled nor overtaken.

import { proxy, releaseProxy, wrap, type Remote } from "comlink";
import { useRef, useState } from "preact/hooks";
import type { Progress } from "sysmlio";

import type { Row, SaveFormat, Summary } from "./messages.js";
import type { Opener } from "./worker/main.js";
import type { OpenModel } from "./worker/open-model.js";

export interface Opened {
  /** Tells this model's entries in the browser's history from those of an earlier one. */
  key: string;
  names: string[];
  model: Remote<OpenModel>;
  summary: Summary;
  /** The rows that were fetched so far, by index. */
  rows: Map<number, Row>;
}

export interface Session {
  opened?: Opened;
  progress?: Progress;
  error?: string;
  /** What the latest saved file does not hold. */
  losses: string[];
  open: (files: File[] | Promise<File[]>) => void;
  cancel: () => void;
  save: (format: SaveFormat) => void;
  dismissLosses: () => void;
  dismissError: () => void;
}

/** A load that is shorter than this shows no progress, which would only flash. */
const PROGRESS_INTERVAL_MS = 200;

const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
const opener = wrap<Opener>(worker);
const workerFailure = new Promise<never>((_, reject) => {
  worker.onerror = () => reject(new Error("the viewer's worker did not start; reload the page"));
});
// The first load reports this failure, so it must not count as an unhandled rejection before then.
workerFailure.catch(() => {});

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function useSession(): Session {
  const [opened, setOpened] = useState<Opened>();
  const [progress, setProgress] = useState<Progress>();
  const [error, setError] = useState<string>();
  const [losses, setLosses] = useState<string[]>([]);
  /** Grows with each load and cancellation, so that an earlier load can tell that it is no longer wanted. */
  const latestAttempt = useRef(0);
  const shown = useRef<Opened>(undefined);

  const open = async (pending: File[] | Promise<File[]>): Promise<void> => {
    latestAttempt.current++;
    const attempt = latestAttempt.current;
    const isCurrent = (): boolean => attempt === latestAttempt.current;
    setError(undefined);
    setLosses([]);
    setProgress(undefined);
    let latestProgress: Progress = { bytes: 0, totalBytes: undefined, elements: 0 };
    const ticker = setInterval(() => {
      if (isCurrent()) setProgress(latestProgress);
    }, PROGRESS_INTERVAL_MS);
    try {
      const files = await pending;
      if (!isCurrent()) return;
      const report = proxy((reported: Progress) => {
        latestProgress = reported;
      });
      const model = await Promise.race([opener.open(files, report), workerFailure]);
      const summary = await model.summary();
      if (!isCurrent()) {
        void close(model);
        return;
      }
      if (shown.current) void close(shown.current.model);
      const rows = new Map(summary.rows.map((row) => [row.index, row]));
      shown.current = { key: Date.now().toString(36), names: files.map((file) => file.name), model, summary, rows };
      setOpened(shown.current);
    } catch (cause) {
      if (isCurrent()) setError(`Could not open the model. ${messageOf(cause)}`);
    } finally {
      clearInterval(ticker);
      if (isCurrent()) setProgress(undefined);
    }
  };

  return {
    opened,
    progress,
    error,
    losses,
    open: (files) => void open(files),
    cancel() {
      latestAttempt.current++;
      setProgress(undefined);
      void opener.cancel();
    },
    save(format) {
      if (!opened) return;
      download(opened, format).then(setLosses, (cause: unknown) =>
        setError(`Could not save the model. ${messageOf(cause)}`),
      );
    },
    dismissLosses: () => setLosses([]),
    dismissError: () => setError(undefined),
  };
}

async function close(model: Remote<OpenModel>): Promise<void> {
  await model.close();
  model[releaseProxy]();
}

/** Returns what the file does not hold. */
async function download({ model, names }: Opened, format: SaveFormat): Promise<string[]> {
  const { file, losses } = await model.save(format);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  const stem = names[0]?.replace(/(\.(jsonl?|msgpack|sysmlx?|kermlx?|xmi|kpar|zip))?(\.gz)?$/i, "") || "model";
  link.download = `${stem}.${format}`;
  link.click();
  // Some browsers read the address only after the click returns.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return losses;
}
