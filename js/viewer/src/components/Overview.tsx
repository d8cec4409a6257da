// What is shown while nothing is selected: the findings of `check`, and what the model is made of.

import type { JSX } from "preact";

import { useOpened, type Answer } from "../hooks.js";
import type { FindingGroup, FindingPlace, Findings } from "../messages.js";
import { useRemembered } from "../navigation.js";
import { counted, grouped } from "../text.js";
import { Group, List, Notation, PaneBody } from "./parts.js";

/** A group with no more places than this starts open. */
const FEW_PLACES = 2;
const PLACES_AT_A_TIME = 25;
const FIRST_CLASSES = 24;

export interface OverviewProps {
  counts: [className: string, count: number][] | undefined;
  check: Answer<Findings>;
  wantsRules: boolean;
  onCheckRules: () => void;
  onSearch: (text: string) => void;
}

export function Overview({ counts, check, wantsRules, onCheckRules, onSearch }: OverviewProps): JSX.Element {
  const [showsAllClasses, setShowsAllClasses] = useRemembered("all classes", false);
  const findings = check.value;
  const classes = counts?.slice(0, showsAllClasses ? undefined : FIRST_CLASSES) ?? [];
  return (
    <PaneBody isFilled={counts !== undefined && (findings ?? check.error) !== undefined}>
      <div class="section-head">
        <h3>Findings</h3>
        {findings && (
          // The button stays, so that the keyboard's focus is not lost.
          <button aria-disabled={wantsRules} onClick={onCheckRules}>
            {findings.hasRunRules ? "Rules checked" : wantsRules ? "Checking the rules…" : "Check the rules"}
          </button>
        )}
      </div>
      {findings ? (
        <FindingList findings={findings} onSearch={onSearch} />
      ) : (
        <p class="muted">{check.error ? `The model was not checked. ${check.error}` : "Checking…"}</p>
      )}
      {classes.length > 0 && <h3>Metaclasses</h3>}
      <ul class="chips">
        {classes.map(([className, count]) => (
          <li key={className}>
            <button onClick={() => onSearch(className)}>
              <Notation text={className} /> <span class="muted">{grouped(count)}</span>
            </button>
          </li>
        ))}
        {counts && counts.length > classes.length && (
          <li>
            <button class="quiet" onClick={() => setShowsAllClasses(true)}>
              {grouped(counts.length - classes.length)} more…
            </button>
          </li>
        )}
      </ul>
    </PaneBody>
  );
}

interface FindingProps {
  findings: Findings;
  onSearch: (text: string) => void;
}

function FindingList(props: FindingProps): JSX.Element {
  const { hasRunRules, groups, libraryReferences, notes } = props.findings;
  const scope = hasRunRules ? "The check of the structure and of the validation rules" : "The check of the structure";
  return (
    <>
      <p>
        {groups.length === 0 ? `${scope} found nothing wrong. ` : `${scope} found the following. `}
        {libraryReferences > 0 && `The model has ${counted(libraryReferences, "reference")} into the standard library.`}
      </p>
      {notes.map((note) => (
        <p key={note} class="muted">
          Note: {note}.
        </p>
      ))}
      <div class="findings">
        {groups.map((group) => (
          <FindingsOfKind key={`${hasRunRules} ${group.severity} ${group.code}`} group={group} {...props} />
        ))}
      </div>
    </>
  );
}

function FindingsOfKind({ group, ...props }: FindingProps & { group: FindingGroup }): JSX.Element {
  const { code, severity, message, count, places } = group;
  const name = `${severity} ${code}`;
  const [limit, setLimit] = useRemembered(`places ${name}`, PLACES_AT_A_TIME);
  const summary = (
    <>
      <span class={`badge ${severity}`}>{severity === "note" ? "unchecked" : severity}</span> {message}{" "}
      <span class="muted">
        ({code}, {grouped(count)}×)
      </span>
    </>
  );
  return (
    <Group name={name} startsOpen={places.length <= FEW_PLACES && severity !== "note"} summary={summary}>
      {places.slice(0, limit).map((place) => (
        <Place key={place.key} place={place} {...props} />
      ))}
      {places.length > limit && (
        <button class="quiet place" onClick={() => setLimit(limit + PLACES_AT_A_TIME)}>
          {places.length - limit} more…
        </button>
      )}
    </Group>
  );
}

function Place({ place, findings, onSearch }: FindingProps & { place: FindingPlace }): JSX.Element {
  const { model } = useOpened();
  const { key, title, className, count, items, total } = place;
  const { hasRunRules } = findings;
  return (
    <div class="place">
      <b>
        <Notation text={title} />
      </b>{" "}
      <span class="muted">({grouped(count)}×)</span>{" "}
      {className !== null && (
        <button class="quiet" onClick={() => onSearch(className)}>
          Find this metaclass
        </button>
      )}
      {items.length > 0 && (
        <List
          name={`${hasRunRules} ${key}`}
          {...{ items, total }}
          fetchFrom={(start) => model.moreOfFinding(hasRunRules, key, start)}
        />
      )}
    </div>
  );
}
