// The frame: the toolbar, dropping files, progress and errors.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import exampleUrl from "../../../../examples/drone.json?url";
import { OpenedContext } from "../hooks.js";
import { useSession, type Session } from "../session.js";
import { counted } from "../text.js";
import { Explorer } from "./Explorer.js";

async function fetchExample(): Promise<File[]> {
  const response = await fetch(exampleUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return [new File([await response.blob()], "drone.json")];
}

export function App(): JSX.Element {
  const session = useSession();
  const { opened, open, save } = session;
  const isDragging = useDrop(open);
  const input = useRef<HTMLInputElement>(null);
  const choose = (): void => input.current?.click();
  const openChosen = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.length) open([...currentTarget.files]);
    // Without this, choosing the same file again would do nothing.
    currentTarget.value = "";
  };
  useEffect(() => {
    document.title = opened ? `${opened.names.join(", ")} · sysmlio` : "sysmlio viewer";
  }, [opened]);

  return (
    <div class="app">
      <header class="toolbar">
        <h1>
          <img src="icon.svg" alt="" width={22} height={22} /> sysmlio
        </h1>
        <span class="file-names">{opened?.names.join(", ")}</span>
        <input ref={input} type="file" multiple hidden onChange={openChosen} />
        {opened && (
          <div class="actions">
            <button onClick={choose}>Open…</button>
            <button onClick={() => open(fetchExample())}>Example</button>
            <button onClick={() => save("json")}>Save JSON</button>
            <button onClick={() => save("msgpack")}>Save MessagePack</button>
            <button onClick={() => save("xmi")}>Save XMI</button>
            <button onClick={() => save("kpar")}>Save .kpar</button>
          </div>
        )}
      </header>
      <Notices {...session} />
      {opened ? (
        <OpenedContext.Provider value={opened}>
          <Explorer key={opened.key} />
        </OpenedContext.Provider>
      ) : (
        <main class="welcome">
          <h2>Drop a SysML v2 model here</h2>
          <p>SysML, KerML, JSON, MessagePack, XMI or a .kpar archive. Several files open as one model.</p>
          <div class="actions">
            <button class="primary" onClick={choose}>
              Open…
            </button>
            <button onClick={() => open(fetchExample())}>Example</button>
          </div>
          <p class="muted">Your files stay in this browser.</p>
        </main>
      )}
      {isDragging && <div class="drop-target">Drop to open</div>}
    </div>
  );
}

function Notices({ progress, error, losses, cancel, dismissError, dismissLosses }: Session): JSX.Element {
  return (
    <div class="notices">
      {progress && (
        <div class="notice">
          <progress
            aria-label="Loading"
            {...(progress.totalBytes ? { max: progress.totalBytes, value: progress.bytes } : {})}
          />
          <span>Loading… {counted(progress.elements, "element")}</span>
          <button onClick={cancel}>Cancel</button>
        </div>
      )}
      {losses.length > 0 && (
        <div class="notice" role="status">
          <span>The saved file does not hold everything: {losses.join(". ")}.</span>
          <button onClick={dismissLosses}>Dismiss</button>
        </div>
      )}
      {error && (
        <div class="notice failure" role="alert">
          <span>{error}</span>
          <button onClick={dismissError}>Dismiss</button>
        </div>
      )}
    </div>
  );
}

/** Opens files that are dropped anywhere on the page, and tells whether some are held over it. */
function useDrop(open: (files: File[]) => void): boolean {
  // A drag enters a child before it leaves the parent, so a flag would not do, and the entries are counted.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      onFiles: (files: FileList) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        onFiles(event.dataTransfer.files);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    listen("dragenter", () => setDepth((previous) => previous + 1));
    listen("dragleave", () => setDepth((previous) => Math.max(0, previous - 1)));
    listen("dragover", () => {});
    listen("drop", (files) => {
      setDepth(0);
      if (files.length > 0) open([...files]);
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}
