// An open model: the tree or search results on one side, and the selection on the other.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { useAnswer, useOpened } from "../hooks.js";
import { address, useHistory, VisitContext } from "../navigation.js";
import { counted, grouped } from "../text.js";
import { Pane } from "./Pane.js";
import { SearchResults, type SearchKey } from "./SearchResults.js";
import { Tree } from "./Tree.js";

function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export function Explorer(): JSX.Element {
  const { key, model, summary } = useOpened();
  const visit = useHistory(key, summary.hasLibrary);
  const [query, setQuery] = useState("");
  const [pressed, setPressed] = useState<SearchKey>();
  const [choiceCount, setChoiceCount] = useState(0);
  const [wantsRules, setWantsRules] = useState(false);
  const counts = useAnswer(() => afterPaint().then(() => model.counts()), []);
  const check = useAnswer(() => afterPaint().then(() => model.check(wantsRules)), [wantsRules]);
  const sidebar = useRef<HTMLElement>(null);
  const searchField = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const focusSearch = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
      if (event.key !== "/" || isTyping) return;
      event.preventDefault();
      searchField.current?.focus();
    };
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  const search = (typed: string): void => {
    setQuery(typed);
    setPressed(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const field = searchField.current;
    // The field is read directly, because a key may come before the page has drawn the one before it.
    const typed = field?.value.trim() ?? "";
    if (event.key === "Escape" && field?.value) {
      search("");
      field.focus();
    } else if (event.target === field && (event.key === "ArrowDown" || event.key === "Enter")) {
      event.preventDefault();
      if (typed) setPressed({ text: typed, selectsFirst: event.key === "Enter" });
      else sidebar.current?.querySelector<HTMLElement>("[role=tree]")?.focus();
    }
  };
  const onSelect = (index: number): void => {
    setChoiceCount((count) => count + 1);
    location.hash = address(visit, index);
  };
  const text = query.trim();
  const report = check.value;
  const selection = visit.index;

  return (
    <VisitContext.Provider value={visit}>
      <div class="explorer">
        <nav class="sidebar" aria-label="Model" ref={sidebar} onKeyDown={onKeyDown}>
          <input
            ref={searchField}
            type="search"
            aria-label="Search"
            placeholder="Search by name, path, id or metaclass"
            spellcheck={false}
            value={query}
            onInput={(event) => search(event.currentTarget.value)}
          />
          <Tree isHidden={text !== ""} {...{ selection, choiceCount, onSelect }} />
          {text && <SearchResults {...{ text, pressed, selection, onSelect }} />}
        </nav>
        <Pane
          counts={counts.value}
          {...{ check, wantsRules }}
          onCheckRules={() => setWantsRules(true)}
          onSearch={search}
        />
        <div class="status-bar" role="status">
          <span>{counted(summary.size, "element")}</span>
          <span>loaded in {grouped(Math.max(1, Math.round(summary.loadMs)))} ms</span>
          <a href={address(visit)}>
            {report ? `${counted(report.errors, "error")}, ${counted(report.warnings, "warning")}` : "Overview"}
          </a>
        </div>
      </div>
    </VisitContext.Provider>
  );
}
