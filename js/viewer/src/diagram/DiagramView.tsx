// The diagram of the selected element, with its controls, its legend, and the list of what it leaves out.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { Group, List } from "../components/parts.js";
import { useOpened, useRememberedAnswer } from "../hooks.js";
import type { Graph } from "../messages.js";
import { useVisit } from "../navigation.js";
import { download } from "../session/saving.js";
import { counted } from "../text.js";
import { layOut, type Layout } from "./layout.js";
import { EdgeSample, Picture } from "./Picture.js";
import { svgFile } from "./svg-file.js";
import { useZoom, ZOOM_STEP } from "./zoom.js";

export function DiagramView({ index }: { index: number }): JSX.Element {
  const { model } = useOpened();
  const [attempt, setAttempt] = useState(0);
  const draw = async (): Promise<{ graph: Graph; layout: Layout }> => {
    const graph = await model.graph(index);
    return { graph, layout: await layOut(graph) };
  };
  const { value, error } = useRememberedAnswer("diagram", draw, attempt);
  if (value) return <Drawn index={index} {...value} />;
  if (!error) return <p class="pane-body muted">Drawing…</p>;
  return (
    <p class="pane-body" role="alert">
      Could not draw the diagram. {error} <button onClick={() => setAttempt(attempt + 1)}>Try again</button>
    </p>
  );
}

function Drawn({ index, graph, layout }: { index: number; graph: Graph; layout: Layout }): JSX.Element {
  const { model } = useOpened();
  const { memory } = useVisit();
  const viewport = useRef<HTMLDivElement>(null);
  const { scale, zoomTo, fit, handlers } = useZoom(viewport, layout);
  const kinds = [...new Set(graph.edges.map((edge) => edge.kind))];

  // A selected connection is drawn in the diagram of its owner, where it may lie out of view.
  useLayoutEffect(() => {
    const selectedEdge = viewport.current?.querySelector(".edge .selected");
    if (!memory.has("scroll")) selectedEdge?.scrollIntoView({ block: "center", inline: "center" });
  }, [scale !== undefined]);

  const save = (): void => {
    const picture = viewport.current?.querySelector("svg");
    const [name = "diagram"] = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]{0,80}/u.exec(graph.nodes[0]?.title ?? "") ?? [];
    if (picture) download(svgFile(picture), `${name}.svg`);
  };
  const current = scale ?? 1;
  return (
    <>
      <div class="view-bar">
        <ul class="legend" aria-label="Legend">
          {kinds.map((kind) => (
            <li key={kind}>
              <EdgeSample kind={kind} /> {kind}
            </li>
          ))}
        </ul>
        <div class="actions">
          <button aria-label="Zoom out" onClick={() => zoomTo(current / ZOOM_STEP)}>
            −
          </button>
          <button title="Go to 100%" onClick={() => zoomTo(1)}>
            {Math.round(100 * current)}%
          </button>
          <button aria-label="Zoom in" onClick={() => zoomTo(current * ZOOM_STEP)}>
            +
          </button>
          <button onClick={fit}>Fit</button>
          <button onClick={save}>Save SVG</button>
        </div>
      </div>
      <div class="diagram" tabIndex={0} ref={viewport} {...handlers}>
        {scale !== undefined && <Picture layout={layout} scale={scale} />}
      </div>
      {graph.leftOut.total > 0 && (
        <section class="left-out" aria-label="Left out">
          <Group
            name="left out"
            startsOpen={graph.leftOut.total <= 2}
            summary={`${counted(graph.leftOut.total, "element")} left out`}
          >
            <List name="left out" {...graph.leftOut} fetchFrom={(start) => model.leftOut(index, start)} />
          </Group>
        </section>
      )}
    </>
  );
}
