// Draws the diagram of the selected element in SVG. The worker says what it holds, and `../layout.ts` says where.

import type { ElkExtendedEdge, ElkLabel, ElkNode } from "elkjs/lib/elk-api.js";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { address, useAnswer, useOpened } from "../hooks.js";
import type { Box, Edge } from "../messages.js";
import { counted, shorten } from "../text.js";

/** A diagram shrinks no further than this, so that its text stays readable. */
const MIN_SCALE = 0.6;

const END_MARKERS: Record<Edge["kind"], string | undefined> = {
  connection: undefined,
  flow: "url(#arrow)",
  specialization: "url(#triangle)",
  typing: "url(#triangle)",
};

export function Diagram({ index }: { index: number }): JSX.Element {
  const { model } = useOpened();
  const [fits, setFits] = useState(true);
  const { value, error } = useAnswer(async () => {
    const [graph, { layOut }] = await Promise.all([model.graph(index), import("../layout.js")]);
    return { graph, root: await layOut(graph) };
  }, [index]);
  if (!value) return <p class="pane-body muted">{error ? `Could not draw the diagram: ${error}` : "Drawing…"}</p>;

  const { graph, root } = value;
  const [subject, ...supertypes] = root.children ?? [];
  return (
    <>
      <div class="diagram-bar">
        <span class="muted">
          {graph.leftOut > 0 && `${counted(graph.leftOut, "more element")} left out, to keep it readable. `}
          {graph.looseConnections > 0 &&
            `${counted(graph.looseConnections, "connection")} with an end elsewhere left out.`}
        </span>
        <label>
          <input type="checkbox" checked={fits} onChange={() => setFits(!fits)} /> Fit to width
        </label>
      </div>
      <div class={fits ? "diagram fitted" : "diagram"} tabIndex={0}>
        <svg
          role="group"
          aria-label="Diagram"
          style={{ minWidth: `${(root.width ?? 0) * MIN_SCALE}px` }}
          width={root.width}
          height={root.height}
          viewBox={`0 0 ${root.width} ${root.height}`}
        >
          <defs>
            <marker
              id="triangle"
              viewBox="0 0 14 14"
              refX="13"
              refY="7"
              markerWidth="14"
              markerHeight="14"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M1 1 13 7 1 13z" />
            </marker>
            <marker
              id="arrow"
              viewBox="0 0 10 10"
              refX="9"
              refY="5"
              markerWidth="10"
              markerHeight="10"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M1 1 9 5 1 9z" />
            </marker>
          </defs>
          {subject && (
            <Node box={graph.subject} placed={subject}>
              {drawEach(graph.innerEdges, subject.edges, (edge, placed) => (
                <Line edge={edge} placed={placed} />
              ))}
              {drawEach(graph.members, subject.children, (box, placed) => (
                <Node box={box} placed={placed} />
              ))}
            </Node>
          )}
          {drawEach(graph.supertypes, supertypes, (box, placed) => (
            <Node box={box} placed={placed} />
          ))}
          {drawEach(graph.outerEdges, root.edges, (edge, placed) => (
            <Line edge={edge} placed={placed} />
          ))}
        </svg>
      </div>
    </>
  );
}

/** Draws each item with the placement that the layout has at the same position. */
function drawEach<Item, Placement>(
  items: Item[],
  placements: Placement[] | undefined,
  draw: (item: Item, placement: Placement) => JSX.Element,
): JSX.Element[] {
  const drawn: JSX.Element[] = [];
  for (const [position, item] of items.entries()) {
    const placement = placements?.[position];
    if (placement) drawn.push(draw(item, placement));
  }
  return drawn;
}

/** A group that selects its element, if the model has that. */
function Link({ index, title, children }: { index?: number; title: string; children: ComponentChildren }): JSX.Element {
  const opened = useOpened();
  if (index === undefined) return <g>{children}</g>;
  return (
    <a href={address(opened, index)} aria-label={title}>
      <title>{title}</title>
      {children}
    </a>
  );
}

function Text({ label }: { label: ElkLabel | undefined }): JSX.Element | null {
  if (!label) return null;
  const { x = 0, y = 0, width = 0, height = 0 } = label;
  return (
    <text class="small" x={x + width / 2} y={y + height / 2}>
      {label.text}
    </text>
  );
}

function Node({ box, placed, children }: { box: Box; placed: ElkNode; children?: ComponentChildren }): JSX.Element {
  const middle = (placed.width ?? 0) / 2;
  const hasSharpCorners = box.family === "definition" || box.family === "package" || box.family === "other";
  return (
    <g class={`node ${box.family} ${children ? "subject" : ""}`} transform={`translate(${placed.x} ${placed.y})`}>
      <Link index={box.index} title={`${box.keyword} ${box.rest}`}>
        <rect width={placed.width} height={placed.height} rx={hasSharpCorners ? 2 : 9} />
        <text class="keyword" x={middle} y={14}>
          {shorten(box.keyword)}
        </text>
        <text class="title" x={middle} y={30}>
          {shorten(box.rest)}
        </text>
      </Link>
      {children}
      {drawEach(box.ports, placed.ports, (port, { x = 0, y, width = 0, height = 0, labels }) => (
        <g class="node port" transform={`translate(${x} ${y})`}>
          <Link index={port.index} title={`port ${port.name}`}>
            <rect width={width} height={height} />
            {labels?.[0] ? (
              <Text label={labels[0]} />
            ) : (
              <text class={x < middle ? "small start" : "small end"} x={x < middle ? width + 4 : -4} y={height / 2}>
                {shorten(port.name)}
              </text>
            )}
          </Link>
        </g>
      ))}
    </g>
  );
}

function Line({ edge, placed }: { edge: Edge; placed: ElkExtendedEdge }): JSX.Element {
  let path = "";
  for (const { startPoint, bendPoints = [], endPoint } of placed.sections ?? []) {
    const points = [startPoint, ...bendPoints, endPoint].map(({ x, y }) => `${x} ${y}`);
    path += `M${points.join("L")}`;
  }
  return (
    <g class={`edge ${edge.kind}`}>
      <Link index={edge.index} title={`${edge.kind} ${edge.name ?? ""}`}>
        <path class="reach" d={path} />
        <path d={path} marker-end={END_MARKERS[edge.kind]} />
        <Text label={placed.labels?.[0]} />
      </Link>
    </g>
  );
}
