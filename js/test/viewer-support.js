// Serves the built viewer, and gives the steps with which its tests use it as a person would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { launch } from "../build/tools/browser.js";
import { serve } from "../build/tools/server.js";

export const VIEWER_FOLDER = "../target/dist/viewer";
export const EXAMPLE_SIZE = "1,390";

let browser;
let site;

before(async () => {
  site = await serve({ "/some/path/": VIEWER_FOLDER });
  browser = await launch();
});

after(async () => {
  site?.close();
  await browser?.close();
});

/**
 * A test on a new page, which must log no error and ask nothing of another host. `prepare` runs before the page is
 * loaded, and `failsDownloads` allows the errors that a browser logs for those.
 */
export function viewerTest(name, steps, { skip, prepare, failsDownloads, ...options } = {}) {
  test(name, { skip }, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const problems = [];
    page.on("console", (message) => {
      const isExpected = failsDownloads && message.text().startsWith("Failed to load resource");
      if (["error", "warning"].includes(message.type()) && !isExpected) problems.push(message.text());
    });
    page.on("pageerror", (error) => problems.push(error));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.context().on("request", (request) => {
      if (!request.url().includes(site.url)) problems.push(request.url());
    });
    try {
      const prepared = await prepare?.(page);
      await page.goto(`${site.url}/some/path/`);
      await steps(page, prepared);
    } finally {
      await page.close();
    }
    assert.deepEqual(problems, []);
  });
}

export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
export const choose = (page, ...files) => page.setInputFiles("input[type=file][multiple]", files);
export const click = (page, role, name) => page.getByRole(role, { name, exact: true }).first().click();
export const sees = (page, role, name, more = {}) =>
  page
    .getByRole(role, { name, exact: true, ...more })
    .first()
    .waitFor();
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const hasSize = (page, size) => page.getByRole("status").getByText(`${size} element`).waitFor();
export const isActive = (page, label) => page.locator("[role=treeitem].active", { hasText: label }).waitFor();

export async function openExample(page) {
  await click(page, "button", "Example");
  await hasSize(page, EXAMPLE_SIZE);
}

export async function select(page, text, label) {
  await page.getByRole("searchbox").fill(text);
  await page.getByText(`for “${text}”`).waitFor();
  await page.getByRole("option").filter({ hasText: label }).first().click();
  await sees(page, "heading", label);
  await page.getByRole("searchbox").fill("");
}

/** The name and the content of the file that a step saves. */
export async function downloaded(page, step) {
  const [download] = await Promise.all([page.waitForEvent("download"), step()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function startSave(page, title) {
  await click(page, "button", "Save…");
  await click(page, "button", `Save ${title}`);
}

/** Shows the diagram of the selection, whose subject has this label. */
export async function showDiagram(page, label) {
  await click(page, "button", "Diagram");
  await sees(page.locator(".picture"), "link", label);
}

/**
 * The edges as they are painted, each as `kind: from -> to: label`. The ends are found by geometry: each is the smallest
 * node that the line's end touches.
 */
export function paintedEdges(page) {
  return page.locator(".picture").evaluate((picture) => {
    const nodes = [...picture.querySelectorAll(".node")].map((node) => ({
      name: node.querySelector("title").textContent,
      area: node.querySelector("rect, circle, path").getBBox(),
    }));
    nodes.sort((left, right) => left.area.width * left.area.height - right.area.width * right.area.height);
    const nodeAt = ({ x, y }) =>
      nodes.find(
        ({ area }) => x > area.x - 2 && x < area.x + area.width + 2 && y > area.y - 2 && y < area.y + area.height + 2,
      )?.name;
    return [...picture.querySelectorAll(".edge")].map((edge) => {
      const line = edge.querySelector(".line");
      const [from, to] = [0, line.getTotalLength()].map((length) => nodeAt(line.getPointAtLength(length)));
      const label = [...edge.querySelectorAll("text")].map((text) => text.textContent).join(" ");
      const kind = edge.classList[1].replace("kind-", "");
      return `${kind}: ${from} -> ${to}${label && `: ${label}`}`;
    });
  });
}
