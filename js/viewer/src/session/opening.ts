// Opens models through the worker, and holds the state of that for the page.
//
// Invariant: the open model is replaced only by a load that succeeded and that was neither cancelled nor overtaken.

import { proxy, releaseProxy, type Remote } from "comlink";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Progress } from "sysmlio";

import type { Row, Summary } from "../messages.js";
import { messageOf } from "../text.js";
import type { OpenModel } from "../worker/open-model.js";
import type { LibraryDownload } from "./library.js";
import type { Source } from "./sources.js";
import { modelWorker } from "./workers.js";

export interface Opened {
  /** Tells this model's entries in the browser's history from those of an earlier one. */
  key: string;
  /** The names of its files and folders. */
  names: string[];
  model: Remote<OpenModel>;
  summary: Summary;
  /** The rows that were fetched so far, by index. */
  rows: Map<number, Row>;
}

export interface Opening {
  opened?: Opened;
  progress?: Progress;
  failure?: { message: string; source: Source };
  open: (source: Source) => void;
  cancel: () => void;
  dismissFailure: () => void;
}

/** A load that is shorter than this shows no progress, which would only flash. */
const PROGRESS_INTERVAL_MS = 200;

export function useOpening(library: LibraryDownload): Opening {
  const [opened, setOpened] = useState<Opened>();
  const [progress, setProgress] = useState<Progress>();
  const [failure, setFailure] = useState<Opening["failure"]>();
  /** Grows with each load and cancellation, so that an earlier load can tell that it is no longer wanted. */
  const latestAttempt = useRef(0);
  const shown = useRef<Opened>(undefined);

  const show = (model: Omit<Opened, "rows">): void => {
    shown.current = { ...model, rows: new Map(model.summary.rows.map((row) => [row.index, row])) };
    setOpened(shown.current);
  };

  // A model that was shown before the library came is shown anew, with the library's names.
  useEffect(() => {
    if (library.state !== "ready" || !opened || opened.summary.hasLibrary) return;
    void opened.model.summary().then((summary) => {
      if (shown.current === opened) show({ ...opened, summary });
    });
  }, [library.state, opened]);

  const open = async (source: Source): Promise<void> => {
    latestAttempt.current++;
    const attempt = latestAttempt.current;
    const isCurrent = (): boolean => attempt === latestAttempt.current;
    setFailure(undefined);
    setProgress(undefined);
    library.retry();
    let latestProgress: Progress = { bytes: 0, totalBytes: undefined, elements: 0 };
    const ticker = setInterval(() => {
      if (isCurrent()) setProgress(latestProgress);
    }, PROGRESS_INTERVAL_MS);
    try {
      const [{ files, names }, opener] = await Promise.all([source(), modelWorker()]);
      if (!isCurrent()) return;
      const report = proxy((reported: Progress) => {
        latestProgress = reported;
      });
      const model = await opener.open(files, report);
      const summary = await model.summary();
      if (!isCurrent()) {
        void close(model);
        return;
      }
      if (shown.current) void close(shown.current.model);
      show({ key: Date.now().toString(36), names, model, summary });
    } catch (cause) {
      if (isCurrent()) setFailure({ message: `Could not open the model. ${messageOf(cause)}`, source });
    } finally {
      clearInterval(ticker);
      if (isCurrent()) setProgress(undefined);
    }
  };

  return {
    opened,
    progress,
    failure,
    open: (source) => void open(source),
    cancel() {
      latestAttempt.current++;
      setProgress(undefined);
      // A worker that did not start has nothing to cancel.
      modelWorker()
        .then((opener) => opener.cancel())
        .catch(() => {});
    },
    dismissFailure: () => setFailure(undefined),
  };
}

/** The worker first finishes the model's saves. */
async function close(model: Remote<OpenModel>): Promise<void> {
  await model.close();
  model[releaseProxy]();
}
