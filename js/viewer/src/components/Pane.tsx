// The pane beside the tree: the heading of the selection or of the whole model, and the view that is chosen.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { DiagramView } from "../diagram/DiagramView.js";
import { useAnswer, useOpened } from "../hooks.js";
import type { Heading } from "../messages.js";
import { address, useVisit, type View } from "../navigation.js";
import { counted } from "../text.js";
import { DetailsView } from "./DetailsView.js";
import { Overview, type OverviewProps } from "./Overview.js";
import { Label, PathLine, Value } from "./parts.js";
import { ReportView } from "./ReportView.js";

export function Pane(overview: OverviewProps): JSX.Element {
  const { model } = useOpened();
  const { index, view, entry } = useVisit();
  const [showsEmpty, setShowsEmpty] = useState(false);
  const { value: heading, error } = useAnswer(
    async () => (index === undefined ? undefined : model.heading(index)),
    [index],
  );
  const pane = useRef<HTMLElement>(null);
  const firstEntry = useRef(entry);
  const isCurrent = heading?.index === index;

  // A link that was followed is gone, and the focus goes to where it led. The tree and the tabs keep theirs.
  useLayoutEffect(() => {
    const keepsFocus = document.activeElement?.closest(".sidebar, .views");
    if (entry === firstEntry.current || !isCurrent) return;
    firstEntry.current = "";
    if (!keepsFocus) pane.current?.querySelector("h2")?.focus();
  }, [entry, isCurrent]);

  let body: JSX.Element;
  if (view !== "details" && view !== "diagram") body = <ReportView kind={view} />;
  else if (index === undefined) body = <Overview key={entry} {...overview} />;
  else if (view === "diagram") body = <DiagramView key={entry} index={index} />;
  else body = <DetailsView key={entry} {...{ index, showsEmpty, setShowsEmpty }} />;

  return (
    <main class="pane" ref={pane}>
      <div class="pane-head">
        {index === undefined ? <ModelHeading /> : heading && <ElementHeading {...heading} />}
        {!error && <Tabs hasReports={index === undefined || heading?.canBeRoot === true} />}
      </div>
      {body}
    </main>
  );
}

function ModelHeading(): JSX.Element {
  const { summary, names } = useOpened();
  return (
    <>
      <h2 tabIndex={-1}>
        <bdi>{names.join(", ")}</bdi>
      </h2>
      <p class="muted">
        {summary.projects.map((project) => `Project ${project}. `)}
        {counted(summary.size, "element")}
        {summary.records > 0 && ` and ${counted(summary.records, "API record")}`}
        {summary.size > 0 ? ". Choose an element in the tree, or search for one." : ". There is nothing to browse."}
      </p>
    </>
  );
}

function ElementHeading(heading: Heading): JSX.Element {
  return (
    <>
      <nav class="owners" aria-label="Owners">
        <PathLine title={heading.owners.map((owner) => owner.text).join(" › ")}>
          {heading.owners.map((owner) => (
            <span key={owner.index} class="owner">
              <Value {...owner} />
            </span>
          ))}
        </PathLine>
      </nav>
      <h2 tabIndex={-1}>
        <Label {...heading} />
      </h2>
      <p class="muted">
        {heading.className} · <bdi class="id">{heading.id ?? "no id"}</bdi>
      </p>
    </>
  );
}

function Tabs({ hasReports }: { hasReports: boolean }): JSX.Element {
  const visit = useVisit();
  const showsReport = visit.view !== "details" && visit.view !== "diagram";
  const tabs: [string, View][] = [[visit.index === undefined ? "Overview" : "Details", "details"]];
  if (visit.index !== undefined) tabs.push(["Diagram", "diagram"]);
  if (hasReports) tabs.push(["Reports", showsReport ? visit.view : "parts"]);
  return (
    <div class="views" role="group" aria-label="View">
      {tabs.map(([title, view]) => (
        <button
          key={title}
          aria-pressed={view === visit.view}
          onClick={() => (location.hash = address(visit, visit.index, view))}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
