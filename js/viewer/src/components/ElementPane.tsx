// The selected element: its details, or its diagram.

import type { JSX } from "preact";

import { useAnswer, useOpened } from "../hooks.js";
import type { Details } from "../messages.js";
import { Diagram } from "./Diagram.js";
import { Label, List, Value } from "./parts.js";

interface Props {
  index: number;
  showsDiagram: boolean;
  setShowsDiagram: (shows: boolean) => void;
  showsEmpty: boolean;
  setShowsEmpty: (shows: boolean) => void;
}

export function ElementPane(props: Props): JSX.Element {
  const { index, showsDiagram, setShowsDiagram } = props;
  const { model } = useOpened();
  const { value: details, error } = useAnswer(() => model.details(index), [index]);
  if (!details) {
    return (
      <main class="pane">
        {error && (
          <p class="pane-body" role="alert">
            {error}
          </p>
        )}
      </main>
    );
  }
  return (
    <main class="pane">
      <div class="pane-head">
        <ol class="owners" aria-label="Owners">
          {details.owners.map((owner) => (
            <li key={owner.index}>
              <Value {...owner} />
            </li>
          ))}
        </ol>
        <h2>
          <Label {...details} />
        </h2>
        <p class="muted">
          {details.className} · <span class="id">{details.id ?? "no id"}</span>
        </p>
        <div class="views" role="group" aria-label="View">
          <button aria-pressed={!showsDiagram} onClick={() => setShowsDiagram(false)}>
            Details
          </button>
          <button aria-pressed={showsDiagram} onClick={() => setShowsDiagram(true)}>
            Diagram
          </button>
        </div>
      </div>
      {showsDiagram ? (
        <Diagram index={details.index} />
      ) : (
        <DetailList key={details.index} {...props} details={details} />
      )}
    </main>
  );
}

function DetailList({ details, showsEmpty, setShowsEmpty }: Props & { details: Details }): JSX.Element {
  const { model } = useOpened();
  const { index, documentation, properties, incoming } = details;
  return (
    <div class="pane-body" tabIndex={0}>
      {documentation.map((text, position) => (
        <p key={position} class="documentation">
          {text}
        </p>
      ))}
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
            .map((property) => (
              <tr key={property.name}>
                <th scope="row">{property.name}</th>
                <td>
                  {property.total === 0 ? (
                    <span class="note">{property.state}</span>
                  ) : (
                    <List {...property} fetchFrom={(start) => model.values(index, property.name, start)} />
                  )}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
      <section aria-label="Incoming references">
        <h3>Incoming references</h3>
        {incoming.total === 0 ? (
          <p class="muted">Nothing in this model refers to it.</p>
        ) : (
          <List {...incoming} fetchFrom={(start) => model.incoming(index, start)} />
        )}
      </section>
    </div>
  );
}
