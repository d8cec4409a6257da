// The viewer's diagrams: what is painted, and zooming, panning and saving.

import assert from "node:assert/strict";

import { manyParts } from "./support.js";
import {
  choose,
  click,
  downloaded,
  file,
  isActive,
  openExample,
  paintedEdges,
  region,
  sees,
  select,
  showDiagram,
  viewerTest,
} from "./viewer-support.js";

viewerTest("a diagram is loaded on first use, and its nodes and edges select", async (page) => {
  await openExample(page);
  await select(page, "Design::drone", "part drone : Drone");
  assert.equal(page.workers().length, 1);
  await showDiagram(page, "part drone : Drone");
  assert.equal(page.workers().length, 2);
  assert.deepEqual(await paintedEdges(page), [
    "interface: port output -> port supply: avionicsFeed",
    "interface: port output -> port supply: motorFeed",
    "flow: port motors -> port control: Throttle",
    "flow: port images -> port images: Image",
    "typing: part drone : Drone -> part def Drone :> Component",
  ]);
  assert.deepEqual(await page.getByRole("list", { name: "Legend" }).getByRole("listitem").allInnerTexts(), [
    " interface",
    " flow",
    " typing",
  ]);
  await page.locator(".picture").getByText("motorFeed", { exact: true }).click();
  await page.locator(".edge .selected", { hasText: "motorFeed" }).waitFor({ state: "attached" });
  await page.locator(".picture").getByText("rotors : Rotor [4]", { exact: true }).click();
  await sees(page, "heading", "part rotors : Rotor [4]");
  await sees(page, "link", "part def Rotor :> Component");
});

viewerTest("an action flow has a start, a merge, a decision and an end", async (page) => {
  await openExample(page);
  await select(page, "Survey", "action def Survey");
  await showDiagram(page, "action def Survey");
  assert.deepEqual(await paintedEdges(page), [
    "succession: start -> action takeOff",
    "succession: action takeOff -> merge nextLeg",
    "succession: merge nextLeg -> action fly : FlyTo",
    "succession: action fly : FlyTo -> action photograph : Photograph",
    "succession: action photograph : Photograph -> action store : Store",
    "succession: action store : Store -> decide checkCharge",
    "transition: decide checkCharge -> merge nextLeg: [charge > 0.25]",
    "transition: decide checkCharge -> action land: [else]",
    "succession: action land -> done",
    "flow: action photograph : Photograph -> action store : Store: Image",
  ]);
});

viewerTest("a transition crosses the border of a state", async (page) => {
  const source =
    "state s { state off; state on { state idle; state busy; transition first idle then busy; } transition first off then on.idle; }";
  await choose(page, file("nested.sysml", source));
  await click(page, "treeitem", "state s");
  await showDiagram(page, "state s");
  assert.deepEqual(await paintedEdges(page), [
    "transition: state off -> state idle",
    "transition: state idle -> state busy",
  ]);
});

viewerTest("a diagram zooms, pans, comes back as it was left, and is saved as SVG", async (page) => {
  await openExample(page);
  await select(page, "Design::Drone", "part def Drone :> Component");
  await showDiagram(page, "part def Drone :> Component");
  const viewport = page.locator(".diagram");
  const state = () =>
    viewport.evaluate(({ scrollLeft, scrollTop, scrollWidth }) => ({ scrollLeft, scrollTop, scrollWidth }));
  await page.getByTitle("Go to 100%").click();
  for (let step = 0; step < 4; step++) await click(page, "button", "Zoom in");
  await sees(page, "button", "244%");
  const zoomed = await state();
  await page.mouse.move(800, 500);
  await page.mouse.down();
  await page.mouse.move(740, 460, { steps: 4 });
  await page.mouse.up();
  const panned = await state();
  assert.deepEqual([panned.scrollLeft - zoomed.scrollLeft, panned.scrollTop - zoomed.scrollTop], [60, 40]);
  await sees(page, "heading", "part def Drone :> Component");

  await click(page, "button", "Details");
  await page.goBack();
  await sees(page, "button", "244%");
  assert.deepEqual(await state(), panned);
  await click(page, "button", "Fit");
  await page.waitForFunction(() => {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.querySelector(".diagram");
    return scrollWidth === clientWidth && scrollHeight === clientHeight;
  });

  const { name, bytes } = await downloaded(page, () => click(page, "button", "Save SVG"));
  const saved = await page.evaluate((markup) => {
    const svg = new DOMParser().parseFromString(markup, "image/svg+xml");
    const flow = svg.querySelector(".kind-flow .line");
    return [svg.querySelector("parsererror, [href]"), flow.getAttribute("fill"), flow.getAttribute("stroke")];
  }, bytes.toString());
  assert.deepEqual([name, ...saved], ["Drone.svg", null, "none", "rgb(31, 95, 191)"]);
});

viewerTest("a diagram and a tree with thousands of members are drawn only in part", async (page) => {
  await choose(page, file("many.json", manyParts(5000)));
  await click(page, "treeitem", "package Many");
  await click(page, "button", "Diagram");
  await page.getByText("4,960 elements left out").click();
  await click(page, "button", "4,955 more…");
  await sees(region(page, "Left out"), "link", "part part244");
  await page.getByRole("tree").press("End");
  await isActive(page, "part part4999");
  assert.ok((await page.getByRole("treeitem").count()) < 80);
});

viewerTest("a feature hides the inherited one of its name", async (page) => {
  const owned = (type, id, owner, more) => ({ "@type": type, "@id": id, owner: { "@id": owner }, ...more });
  const model = [
    { "@type": "ActionDefinition", "@id": "d", declaredName: "Drive" },
    { "@type": "ActionUsage", "@id": "u", declaredName: "drive" },
    { "@type": "FeatureTyping", "@id": "t", owningRelatedElement: { "@id": "u" }, type: { "@id": "d" } },
    owned("ReferenceUsage", "a", "d", { declaredName: "speed" }),
    owned("ReferenceUsage", "b", "d", { declaredName: "heading" }),
    owned("ReferenceUsage", "c", "u", { declaredName: "speed" }),
  ];
  await choose(page, file("drive.json", JSON.stringify(model)));
  await click(page, "treeitem", "action drive : Drive");
  await showDiagram(page, "action drive : Drive");
  assert.deepEqual(await page.locator(".compartment title").allTextContents(), ["ref speed", "^ref heading"]);
});

viewerTest("edges reach the box that they lie in, and ports of a box with nothing inside", async (page) => {
  const source =
    "part whole { part piece; connect whole to piece; } part def Relay :> Base { port a; port b; bind a = b; } part def Base;";
  await choose(page, file("ends.sysml", source));
  await click(page, "treeitem", "part whole");
  await showDiagram(page, "part whole");
  assert.deepEqual(await paintedEdges(page), ["connection: part whole -> part piece"]);
  await click(page, "treeitem", "part def Relay :> Base");
  await showDiagram(page, "part def Relay :> Base");
  assert.deepEqual(await paintedEdges(page), [
    "binding: port a -> port b: =",
    "specialization: part def Relay :> Base -> part def Base",
  ]);
});
