// An open model: the tree or search results on one side, and the selection on the other.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { address, useAnswer, useOpened, useSelection } from "../hooks.js";
import { counted, grouped } from "../text.js";
import { ElementPane } from "./ElementPane.js";
import { Overview } from "./Overview.js";
import { SearchResults } from "./SearchResults.js";
import { Tree } from "./Tree.js";

function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export function Explorer(): JSX.Element {
  const opened = useOpened();
  const selection = useSelection(opened);
  const [query, setQuery] = useState("");
  const [showsDiagram, setShowsDiagram] = useState(false);
  const [showsEmpty, setShowsEmpty] = useState(false);
  const check = useAnswer(() => afterPaint().then(() => opened.model.check()), []);
  const sidebar = useRef<HTMLElement>(null);
  const searchField = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const focusSearch = (event: KeyboardEvent): void => {
      if (event.key !== "/" || event.target === searchField.current) return;
      event.preventDefault();
      searchField.current?.focus();
    };
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && query) {
      setQuery("");
      searchField.current?.focus();
    } else if (event.target === searchField.current && (event.key === "ArrowDown" || event.key === "Enter")) {
      event.preventDefault();
      sidebar.current?.querySelector<HTMLElement>(".rows:not([hidden])")?.focus();
    }
  };
  const text = query.trim();
  const { size, loadMs } = opened.summary;
  const report = check.value;

  return (
    <div class="explorer">
      <nav class="sidebar" aria-label="Model" ref={sidebar} onKeyDown={onKeyDown}>
        <input
          ref={searchField}
          type="search"
          aria-label="Search"
          placeholder="Search by name, id or metaclass"
          spellcheck={false}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Tree selection={selection} isHidden={text !== ""} />
        {text && <SearchResults text={text} selection={selection} />}
      </nav>
      {selection === undefined ? (
        <Overview report={report} error={check.error} onSearch={setQuery} />
      ) : (
        <ElementPane index={selection} {...{ showsDiagram, setShowsDiagram, showsEmpty, setShowsEmpty }} />
      )}
      <div class="status-bar" role="status">
        <span>{counted(size, "element")}</span>
        <span>loaded in {grouped(Math.max(1, Math.round(loadMs)))} ms</span>
        <a href={address(opened)}>
          {report ? `${counted(report.errors, "error")}, ${counted(report.warnings, "warning")}` : "Overview"}
        </a>
      </div>
    </div>
  );
}
