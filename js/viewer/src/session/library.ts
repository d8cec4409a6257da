// Follows the download of the standard library, which the worker needs for nearly everything but the tree.

import { useEffect, useState } from "preact/hooks";

import { messageOf } from "../text.js";
import { modelWorker } from "./workers.js";

export interface LibraryDownload {
  state: "loading" | "ready" | "failed";
  error?: string;
  /** Starts the download again, unless it has succeeded. */
  retry: () => void;
}

export function useLibraryDownload(): LibraryDownload {
  const [status, setStatus] = useState<Omit<LibraryDownload, "retry">>({ state: "loading" });
  const retry = (): void => {
    setStatus((before) => (before.state === "ready" ? before : { state: "loading" }));
    modelWorker()
      .then((opener) => opener.loadLibrary())
      .then(
        () => setStatus({ state: "ready" }),
        (cause: unknown) => setStatus({ state: "failed", error: messageOf(cause) }),
      );
  };
  // The first try runs while a file is being chosen.
  useEffect(retry, []);
  return { ...status, retry };
}
