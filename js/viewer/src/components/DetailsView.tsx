// What an element says and means, what uses it, and all its properties.

import type { JSX } from "preact";

import { useOpened, useRememberedAnswer } from "../hooks.js";
import type { Details, ListName } from "../messages.js";
import { useRemembered } from "../navigation.js";
import { counted, messageOf } from "../text.js";
import { Group, List, Notation, PaneBody, Values } from "./parts.js";

/** A longer text is cut to this at first, so that it does not push all else out of view. */
const FIRST_LINES = 10;

interface Props {
  index: number;
  showsEmpty: boolean;
  setShowsEmpty: (shows: boolean) => void;
}

export function DetailsView(props: Props): JSX.Element {
  const { model } = useOpened();
  const { value: details, error } = useRememberedAnswer("details", () => model.details(props.index));
  return (
    <PaneBody isFilled={details !== undefined}>
      {error && <p role="alert">{error}</p>}
      {details && <Sections {...props} details={details} />}
    </PaneBody>
  );
}

function Sections({ details, ...props }: Props & { details: Details }): JSX.Element {
  const { model } = useOpened();
  const { index } = props;
  const { documentation, value, requirement, lists, caveat } = details;
  const list = (name: ListName): JSX.Element => (
    <List name={name} {...lists[name]} fetchFrom={(start) => model.list(index, name, start)} />
  );
  const section = (title: string, name: ListName): JSX.Element | false =>
    lists[name].total > 0 && (
      <section aria-label={title}>
        <h3>{title}</h3>
        {list(name)}
      </section>
    );
  return (
    <>
      {documentation.map((text, position) => (
        <p key={position} class="documentation">
          {text}
        </p>
      ))}
      {value && (
        <section aria-label="Value">
          <h3>Value</h3>
          <p class={value.isKnown ? "value" : "muted"}>
            <Notation text={value.isKnown ? value.text : `None, because ${value.text}.`} />
          </p>
        </section>
      )}
      {requirement.length > 0 && <RequirementFacts facts={requirement} />}
      <SourceText index={index} {...details} />
      {caveat && <p class="muted">{caveat}</p>}
      {section("Features", "features")}
      {section("Inherited features", "inherited")}
      <section aria-label="Incoming references">
        <section aria-label="Used by">
          <h3>Used by</h3>
          {lists.usedBy.total > 0 ? list("usedBy") : <p class="muted">No declaration in this model uses it.</p>}
        </section>
        {lists.incoming.total > 0 && (
          <Group
            name="incoming"
            summary={`${counted(lists.incoming.total, "incoming reference")}, with ownership and relationships`}
          >
            {list("incoming")}
          </Group>
        )}
      </section>
      <Properties {...props} properties={details.properties} />
    </>
  );
}

function RequirementFacts({ facts }: { facts: Details["requirement"] }): JSX.Element {
  return (
    <section aria-label="Requirement">
      <h3>Requirement</h3>
      <table class="properties">
        <tbody>
          {facts.map(([title, items]) => (
            <tr key={title}>
              <th scope="row">{title}</th>
              <td>{items.length > 0 ? <Values items={items} /> : <span class="note">nothing</span>}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function SourceText({ index, text, isLarge }: Details & { index: number }): JSX.Element | null {
  const { model } = useOpened();
  const [wholeText, setWholeText] = useRemembered<string | undefined>("whole text", undefined);
  if (text === undefined && !isLarge) return null;
  const lines = text?.split("\n") ?? [];
  const isCut = wholeText === undefined && (isLarge || lines.length > FIRST_LINES + 2);
  const shown = wholeText ?? (isCut ? lines.slice(0, FIRST_LINES).join("\n") : text);
  const showAll = async (): Promise<void> => {
    setWholeText(text ?? (await model.text(index).catch(messageOf)) ?? "The notation has no text for this element.");
  };
  return (
    <section aria-label="Text">
      <h3>Text</h3>
      {shown && (
        <pre class="source">
          <Notation text={shown} />
        </pre>
      )}
      {isCut && (
        <button class="quiet" onClick={() => void showAll()}>
          {isLarge ? "Show the whole text" : `${lines.length - FIRST_LINES} more lines…`}
        </button>
      )}
    </section>
  );
}

function Properties({
  index,
  properties,
  showsEmpty,
  setShowsEmpty,
}: Props & Pick<Details, "properties">): JSX.Element {
  const { model } = useOpened();
  return (
    <section aria-label="Properties">
      <div class="section-head">
        <h3>Properties</h3>
        <label>
          <input type="checkbox" checked={showsEmpty} onChange={() => setShowsEmpty(!showsEmpty)} /> Show empty, false
          and unavailable
        </label>
      </div>
      <table class="properties">
        <tbody>
          {properties
            .filter(({ state }) => showsEmpty || state === "filled")
            .map(({ name, state, ...items }) => (
              <tr key={name}>
                <th scope="row">
                  <Notation text={name} />
                </th>
                <td>
                  {items.total === 0 ? (
                    <span class="note">{state}</span>
                  ) : (
                    <List
                      name={`property ${name}`}
                      {...items}
                      fetchFrom={(start) => model.values(index, name, start)}
                    />
                  )}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}
