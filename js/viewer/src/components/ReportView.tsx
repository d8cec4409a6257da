// One of the four reports as a table, for the whole model or for the selected element.

import type { JSX } from "preact";
import type { ReportKind } from "sysmlio";

import { useOpened, useRememberedAnswer } from "../hooks.js";
import type { ReportPage, ReportRequest } from "../messages.js";
import { address, REPORT_KINDS, useRemembered, useVisit } from "../navigation.js";
import { download } from "../session/saving.js";
import { stemOf } from "../session/sources.js";
import { counted } from "../text.js";
import { More, Notation, PaneBody, Values } from "./parts.js";

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function ReportView({ kind }: { kind: ReportKind }): JSX.Element {
  const { model, names } = useOpened();
  const visit = useVisit();
  const [request, setRequest] = useRemembered<ReportRequest>("request", { kind, root: visit.index });
  const name = `report ${JSON.stringify(request)}`;
  const { value: firstPage, error } = useRememberedAnswer(name, () => model.report(request, 0));
  const saveCsv = async (): Promise<void> => download(await model.csv(request), `${stemOf(names)}.${kind}.csv`);

  return (
    <>
      <div class="view-bar">
        <div class="views kinds" role="group" aria-label="Report">
          {REPORT_KINDS.map((other) => (
            <button
              key={other}
              aria-pressed={other === kind}
              onClick={() => (location.hash = address(visit, visit.index, other))}
            >
              {capitalized(other)}
            </button>
          ))}
        </div>
        <Options key={visit.entry} {...{ request, setRequest }} />
        <button disabled={!firstPage} onClick={() => void saveCsv()}>
          Save CSV
        </button>
      </div>
      <PaneBody key={visit.entry} isFilled={firstPage !== undefined}>
        {firstPage && <Table key={name} {...{ name, request, firstPage }} />}
        {error && <p role="alert">There is no report: {error}</p>}
        {!firstPage && !error && <p class="muted">Working it out…</p>}
      </PaneBody>
    </>
  );
}

interface OptionsProps {
  request: ReportRequest;
  setRequest: (request: ReportRequest) => void;
}

function Options({ request, setRequest }: OptionsProps): JSX.Element | null {
  if (request.kind === "parts") {
    return (
      <label>
        Add up{" "}
        <input
          type="text"
          placeholder="an attribute"
          spellcheck={false}
          size={10}
          defaultValue={request.sum ?? ""}
          onChange={(event) => setRequest({ ...request, sum: event.currentTarget.value.trim() || undefined })}
        />
      </label>
    );
  }
  if (request.kind !== "requirements") return null;
  return (
    <label>
      <input
        type="checkbox"
        checked={request.unsatisfied ?? false}
        onChange={(event) => setRequest({ ...request, unsatisfied: event.currentTarget.checked })}
      />{" "}
      Only unsatisfied
    </label>
  );
}

interface TableProps {
  name: string;
  request: ReportRequest;
  firstPage: ReportPage;
}

function Table({ name, request, firstPage }: TableProps): JSX.Element {
  const { model } = useOpened();
  const { columns, total, remarks } = firstPage;
  const [rows, setRows] = useRemembered(`rows of ${name}`, firstPage.rows);
  const fetchMore = async (): Promise<void> => setRows([...rows, ...(await model.report(request, rows.length)).rows]);
  return (
    <>
      <p class="muted">{counted(total, "row")}</p>
      {remarks.map((remark) => (
        <p key={remark} class="remark">
          <Notation text={remark} />
        </p>
      ))}
      {total > 0 && (
        <table class="report">
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column} scope="col">
                  <Notation text={column} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, rowNumber) => (
              <tr key={rowNumber}>
                {cells.map((items, columnNumber) => (
                  <td key={columnNumber} class={columns[columnNumber] === "text" ? "prose" : undefined}>
                    <Values items={items} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <More count={total - rows.length} fetch={fetchMore} />
    </>
  );
}
