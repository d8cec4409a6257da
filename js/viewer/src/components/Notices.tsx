// The bars below the toolbar, which tell of loads, saves and downloads, and of what went wrong with them.

import type { JSX } from "preact";
import type { Progress } from "sysmlio";

import type { LibraryDownload } from "../session/library.js";
import type { Opening } from "../session/opening.js";
import type { Saving } from "../session/saving.js";
import { counted } from "../text.js";
import { Notation } from "./parts.js";

interface Props {
  opening: Opening;
  saving: Saving;
  library: LibraryDownload;
}

function progressText({ elements }: Progress, library: LibraryDownload): string {
  if (elements > 0) return `Loading… ${counted(elements, "element")}`;
  // Text gives its elements only at its end, and needs the library for that.
  return library.state === "loading" ? "Downloading the standard library…" : "Loading…";
}

export function Notices({ opening, saving, library }: Props): JSX.Element {
  const { opened, progress, failure } = opening;
  return (
    <div class="notices">
      {progress && (
        <div class="notice">
          <progress
            aria-label="Loading"
            {...(progress.totalBytes ? { max: progress.totalBytes, value: progress.bytes } : {})}
          />
          <span>{progressText(progress, library)}</span>
          <button onClick={opening.cancel}>Cancel</button>
        </div>
      )}
      {saving.saves.map((save, position) => (
        <div
          key={position}
          class={save.outcome?.isFailure ? "notice failure" : "notice"}
          role={save.outcome?.isFailure ? "alert" : "status"}
        >
          {!save.outcome && <progress aria-label="Saving" />}
          <span>
            <Notation text={save.outcome?.message ?? `Saving ${save.name}…`} />
          </span>
          {save.outcome && <button onClick={() => saving.dismiss(save)}>Dismiss</button>}
        </div>
      ))}
      {library.state === "loading" && opened && !progress && !opened.summary.hasLibrary && (
        <div class="notice" role="status">
          <progress aria-label="Downloading" />
          <span>Downloading the standard library…</span>
        </div>
      )}
      {library.state === "failed" && !failure && (
        <div class="notice failure" role="alert">
          <span>{library.error} Without it there are no checks, diagrams or reports, and no text or XMI opens.</span>
          <button onClick={library.retry}>Try again</button>
        </div>
      )}
      {failure && (
        <div class="notice failure" role="alert">
          <span class="lines">
            <Notation text={failure.message} />
          </span>
          <button onClick={() => opening.open(failure.source)}>Try again</button>
          <button onClick={opening.dismissFailure}>Dismiss</button>
        </div>
      )}
    </div>
  );
}
