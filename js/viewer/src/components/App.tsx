// The frame: the toolbar, the welcome page, and choosing or dropping files.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { OpenedContext } from "../hooks.js";
import { useLibraryDownload } from "../session/library.js";
import { useOpening } from "../session/opening.js";
import { useSaving } from "../session/saving.js";
import { chosen, dropped, example, type Source } from "../session/sources.js";
import { Explorer } from "./Explorer.js";
import { Notices } from "./Notices.js";
import { SaveMenu } from "./SaveMenu.js";

export function App(): JSX.Element {
  const library = useLibraryDownload();
  const opening = useOpening(library);
  const saving = useSaving();
  const { opened, open } = opening;
  const isDragging = useDrop(open);
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const openChosen = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.length) open(chosen([...currentTarget.files]));
    // Without this, choosing the same file again would do nothing.
    currentTarget.value = "";
  };
  useEffect(() => {
    document.title = opened ? `${opened.names.join(", ")} · sysmlio` : "sysmlio viewer";
  }, [opened]);

  const openButtons = (
    <>
      <button class={opened ? undefined : "primary"} onClick={() => fileInput.current?.click()}>
        Open…
      </button>
      <button onClick={() => folderInput.current?.click()}>Open folder…</button>
      <button onClick={() => open(example)}>Example</button>
    </>
  );
  return (
    <div class="app">
      <header class="toolbar">
        <h1>
          <img src="icon.svg" alt="" width={22} height={22} /> sysmlio
        </h1>
        <span class="file-names">
          <bdi>{opened?.names.join(", ")}</bdi>
        </span>
        <input ref={fileInput} type="file" multiple hidden onChange={openChosen} />
        <input ref={folderInput} type="file" hidden onChange={openChosen} {...{ webkitdirectory: true }} />
        {opened && (
          <div class="actions">
            {openButtons}
            <SaveMenu onSave={(choice, gzip) => saving.save(opened, choice, gzip)} />
          </div>
        )}
      </header>
      <Notices {...{ opening, saving, library }} />
      {opened ? (
        <OpenedContext.Provider value={opened}>
          <Explorer key={`${opened.key} ${opened.summary.hasLibrary}`} />
        </OpenedContext.Provider>
      ) : (
        <main class="welcome">
          <h2>Drop a SysML v2 model here</h2>
          <p>SysML, KerML, JSON, MessagePack, XMI or a .kpar archive. Several files, or a folder, open as one model.</p>
          <div class="actions">{openButtons}</div>
          <p class="muted">Your files stay in this browser.</p>
        </main>
      )}
      {isDragging && <div class="drop-target">Drop to open</div>}
    </div>
  );
}

/** Opens the files and folders that are dropped anywhere on the page, and tells whether some are held over it. */
function useDrop(open: (source: Source) => void): boolean {
  // A drag enters a child before it leaves the parent, so a flag would not do, and the entries are counted.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      onFiles: (transfer: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        onFiles(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    listen("dragenter", () => setDepth((previous) => previous + 1));
    listen("dragleave", () => setDepth((previous) => Math.max(0, previous - 1)));
    listen("dragover", () => {});
    listen("drop", (transfer) => {
      setDepth(0);
      if (transfer.files.length > 0) open(dropped(transfer));
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}
