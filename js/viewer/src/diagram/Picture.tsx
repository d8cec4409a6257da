// Paints a diagram that has been laid out, in SVG. Its colours and strokes are in `diagram.css`.

import type { ComponentChildren, JSX } from "preact";

import { address, useVisit } from "../navigation.js";
import { isolated } from "../text.js";
import type { Area, Layout, PlacedEdge, PlacedNode } from "./layout.js";
import { LINE_HEIGHT, PADDING, type SetBox, type SetCompartment } from "./typesetting.js";

/** The arrowhead of each kind of edge that has one. */
const ARROWHEADS: Record<string, string> = {
  flow: "solid-arrow",
  "succession flow": "solid-arrow",
  message: "message-arrow",
  specialization: "triangle",
  typing: "triangle",
  conjugation: "open-arrow",
  succession: "open-arrow",
  transition: "open-arrow",
  allocation: "open-arrow",
  dependency: "open-arrow",
  satisfy: "open-arrow",
  "not satisfy": "open-arrow",
  verify: "open-arrow",
};
const ARROWHEAD_PATHS = {
  "solid-arrow": "M3 3 13 7 3 11z",
  "message-arrow": "M4 2 13 7 4 12",
  "open-arrow": "M5 3 13 7 5 11",
  triangle: "M1 1 13 7 1 13z",
};

export const edgeClass = (kind: string): string => `edge kind-${kind.replace(" ", "-")}`;
const arrowheadOf = (kind: string): string | undefined => ARROWHEADS[kind] && `url(#${ARROWHEADS[kind]})`;

export function Picture({ layout, scale }: { layout: Layout; scale: number }): JSX.Element {
  const { width, height, nodes, edges } = layout;
  const ports = nodes.filter((node) => node.shape === "port");
  return (
    <svg
      class="picture"
      role="group"
      aria-label="Diagram"
      width={width * scale}
      height={height * scale}
      viewBox={`0 0 ${width} ${height}`}
    >
      <defs>
        {Object.entries(ARROWHEAD_PATHS).map(([id, path]) => (
          <marker
            key={id}
            id={id}
            refX="13"
            refY="7"
            markerWidth="15"
            markerHeight="14"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d={path} />
          </marker>
        ))}
      </defs>
      <rect class="paper" width={width} height={height} />
      {nodes.map(
        (node) => node.shape !== "port" && (node.box ? <Box node={node} box={node.box} /> : <Symbol {...node} />),
      )}
      {edges.map((edge) => (
        <Edge {...edge} />
      ))}
      {ports.map((port) => (
        <Port {...port} />
      ))}
    </svg>
  );
}

/** A sample of one kind of edge, for the legend. */
export function EdgeSample({ kind }: { kind: string }): JSX.Element {
  return (
    <svg class={edgeClass(kind)} width="34" height="14" aria-hidden="true">
      <path class="line" d="M0 7H32" marker-end={arrowheadOf(kind)} />
    </svg>
  );
}

/** A group that selects its element, if the model has that. */
function Link({ index, title, children }: { index?: number; title: string; children: ComponentChildren }): JSX.Element {
  const visit = useVisit();
  const tooltip = <title>{isolated(title)}</title>;
  if (index === undefined) {
    return (
      <g>
        {tooltip}
        {children}
      </g>
    );
  }
  return (
    <a href={address(visit, index)} aria-label={title} class={index === visit.index ? "selected" : undefined}>
      {tooltip}
      {children}
    </a>
  );
}

interface LinesProps {
  lines: string[];
  x: number;
  /** The top of the first line. */
  y: number;
  style?: string;
  /** How far all lines but the first are indented. */
  indent?: number;
}

function Lines({ lines, x, y, style, indent = 0 }: LinesProps): JSX.Element {
  return (
    <>
      {lines.map((line, position) => (
        <text key={position} class={style} x={position > 0 ? x + indent : x} y={y + (position + 0.75) * LINE_HEIGHT}>
          {isolated(line)}
        </text>
      ))}
    </>
  );
}

const titleOf = ({ keyword, title, shape }: PlacedNode): string => `${keyword} ${title}`.trim() || shape;
const centreOf = ({ x, y, width, height }: Area): [number, number] => [x + width / 2, y + height / 2];

function Box({ node, box }: { node: PlacedNode; box: SetBox }): JSX.Element {
  const { x, y, width, height, family, isOpen } = node;
  const hasSharpCorners = family === "definition" || family === "package" || family === "other";
  // A wide box may begin in view and have its middle out of it.
  const [headingX, alignment] = isOpen ? [x + 1.5 * PADDING, ""] : [x + width / 2, "centred"];
  const headingY = y + 0.75 * PADDING;
  let top = node.hasCompartmentsBelow ? y + height - box.compartmentsHeight : y + box.headingHeight;
  return (
    <g class={`node shape-${node.shape} ${family} ${isOpen ? "open" : ""}`}>
      <Link index={node.index} title={titleOf(node)}>
        <rect class="frame" {...{ x, y, width, height }} rx={hasSharpCorners ? 2 : 9} />
        {box.keyword && <Lines lines={[box.keyword]} x={headingX} y={headingY} style={`keyword ${alignment}`} />}
        <Lines
          lines={box.titleLines}
          x={headingX}
          y={headingY + (box.keyword ? LINE_HEIGHT : 0)}
          style={`title ${alignment}`}
        />
      </Link>
      {box.compartments.map((compartment) => {
        top += compartment.height;
        return <Compartment compartment={compartment} {...{ x, width }} y={top - compartment.height} />;
      })}
    </g>
  );
}

function Compartment({
  compartment,
  x,
  y,
  width,
}: Omit<Area, "height"> & { compartment: SetCompartment }): JSX.Element {
  const { title, entries } = compartment;
  const left = x + 1.5 * PADDING;
  let top = y + PADDING / 2 + (title ? LINE_HEIGHT : 0);
  return (
    <g class="compartment" role="group" aria-label={title || "actions"}>
      <path class="rule" d={`M${x} ${y}h${width}`} />
      {title && <Lines lines={[title]} x={left} y={y + PADDING / 2} style="compartment-title" />}
      {entries.map(({ lines, text, index }) => {
        top += lines.length * LINE_HEIGHT;
        return (
          <Link index={index} title={text}>
            <Lines
              lines={lines}
              x={left}
              y={top - lines.length * LINE_HEIGHT}
              indent={title === "text" ? 0 : PADDING}
            />
          </Link>
        );
      })}
    </g>
  );
}

/** A node of a behavior that is a symbol and not a box. Only a decision shows its name, which may be a question. */
function Symbol(node: PlacedNode): JSX.Element {
  const { shape, x, y, width, height, name } = node;
  const [cx, cy] = centreOf(node);
  const isDiamond = shape === "decision" || shape === "merge";
  return (
    <g class={`node shape-${shape}`}>
      <Link index={node.index} title={titleOf(node)}>
        {(shape === "done" || shape === "terminate") && <circle class="hollow" {...{ cx, cy }} r={width / 2} />}
        {(shape === "start" || shape === "done") && (
          <circle class="solid" {...{ cx, cy }} r={shape === "start" ? width / 2 : 6} />
        )}
        {shape === "terminate" && <path class="hollow" d={`M${cx - 5} ${cy - 5}l10 10m0 -10l-10 10`} />}
        {isDiamond && <path class="hollow" d={`M${cx} ${y}L${x + width} ${cy} ${cx} ${y + height} ${x} ${cy}z`} />}
        {(shape === "fork" || shape === "join") && <rect class="solid" {...{ x, y, width, height }} />}
        {name && <Lines lines={[name.text]} x={name.x} y={name.y} />}
      </Link>
    </g>
  );
}

function Port(port: PlacedNode): JSX.Element {
  const { x, y, width, height, name, family } = port;
  return (
    <g class={`node shape-port ${family}`}>
      <Link index={port.index} title={titleOf(port)}>
        <rect class="frame" {...{ x, y, width, height }} rx={family === "port" ? 0 : width / 2} />
        {name && <Lines lines={[name.text]} x={name.x} y={name.y} style="port-name" />}
      </Link>
    </g>
  );
}

function Edge({ kind, path, index, description, labelLines, labelArea }: PlacedEdge): JSX.Element {
  return (
    <g class={edgeClass(kind)}>
      <Link index={index} title={description}>
        <path class="reach" d={path} />
        <path class="line" d={path} marker-end={arrowheadOf(kind)} />
        {labelArea && <rect class="paper" {...labelArea} rx={3} />}
        {labelArea && <Lines lines={labelLines} x={centreOf(labelArea)[0]} y={labelArea.y} style="centred" />}
      </Link>
    </g>
  );
}
