// What is shown while nothing is selected: the findings of `check`, and what the model is made of.

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { useOpened } from "../hooks.js";
import type { FindingGroup, Findings } from "../messages.js";
import { counted, grouped } from "../text.js";
import { Value } from "./parts.js";

/** A group with no more places than this starts open. */
const FEW_PLACES = 2;
const PLACES_AT_A_TIME = 25;
const CLASSES_SHOWN = 24;

interface Props {
  report: Findings | undefined;
  error: string | undefined;
  onSearch: (text: string) => void;
}

export function Overview({ report, error, onSearch }: Props): JSX.Element {
  const { summary, names } = useOpened();
  const counts = report?.counts ?? [];
  const hiddenClasses = counts.length - CLASSES_SHOWN;
  return (
    <main class="pane">
      <div class="pane-head">
        <h2>{names.join(", ")}</h2>
        <p class="muted">
          {summary.projects.map((project) => `Project ${project}. `)}
          {counted(summary.size, "element")}
          {summary.records > 0 && ` and ${counted(summary.records, "API record")}`}
          {summary.size > 0 ? ". Choose an element in the tree, or search for one." : ". There is nothing to browse."}
        </p>
      </div>
      <div class="pane-body" tabIndex={0}>
        <h3>Findings</h3>
        {report ? <FindingList {...report} /> : <p class="muted">{error ?? "Checking…"}</p>}
        {counts.length > 0 && <h3>Metaclasses</h3>}
        <ul class="chips">
          {counts.slice(0, CLASSES_SHOWN).map(([className, count]) => (
            <li key={className}>
              <button onClick={() => onSearch(className)}>
                {className} <span class="muted">{grouped(count)}</span>
              </button>
            </li>
          ))}
          {hiddenClasses > 0 && <li class="muted">and {grouped(hiddenClasses)} more</li>}
        </ul>
      </div>
    </main>
  );
}

function FindingList({ groups, libraryReferences }: Findings): JSX.Element {
  return (
    <>
      {(groups.length === 0 || libraryReferences > 0) && (
        <p>
          {groups.length === 0 && "The check found nothing wrong. "}
          {libraryReferences > 0 &&
            `The model has ${counted(libraryReferences, "reference")} into the standard library.`}
        </p>
      )}
      <div class="findings">
        {groups.map((group) => (
          <Group key={group.code} {...group} />
        ))}
      </div>
    </>
  );
}

function Group({ severity, message, count, places }: FindingGroup): JSX.Element {
  const [isOpen, setIsOpen] = useState(places.length <= FEW_PLACES);
  const [limit, setLimit] = useState(PLACES_AT_A_TIME);
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <span class={`badge ${severity}`}>{severity}</span> {message} <span class="muted">({grouped(count)}×)</span>
      </summary>
      {places.slice(0, isOpen ? limit : 0).map(({ place, count, elements }, placeNumber) => (
        <div key={placeNumber} class="place">
          <b>{place}</b> <span class="muted">({grouped(count)}×)</span>
          <ul class="values">
            {elements.map((item, position) => (
              <li key={position}>
                <Value {...item} />
              </li>
            ))}
          </ul>
        </div>
      ))}
      {places.length > limit && (
        <button class="quiet place" onClick={() => setLimit(limit + PLACES_AT_A_TIME)}>
          {places.length - limit} more…
        </button>
      )}
    </details>
  );
}
