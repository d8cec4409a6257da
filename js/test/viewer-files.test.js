// Opening and saving in the viewer, also when something fails.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { gzipSync } from "node:zlib";

import { load } from "sysmlio";

import { drone, DRONE_SIZE, manyParts } from "./support.js";
import {
  choose,
  click,
  downloaded,
  EXAMPLE_SIZE,
  file,
  hasSize,
  openExample,
  sees,
  select,
  showDiagram,
  startSave,
  viewerTest,
} from "./viewer-support.js";

const elements = JSON.parse(drone.toString());
const scratch = mkdtempSync(join(tmpdir(), "sysmlio-viewer-"));
after(() => rmSync(scratch, { recursive: true }));

const alert = (page, text) => page.getByRole("alert").getByText(text).waitFor();

viewerTest("every format is saved, and opens again", async (page) => {
  await choose(page, file("drone.json", drone));
  for (const [title, ending, isExact] of [
    ["MessagePack", "msgpack", true],
    ["JSON", "json", true],
    ["JSON Lines", "jsonl", true],
    ["Minimal JSON", "minimal.json"],
    ["Full JSON", "full.json"],
    ["Commit for a server", "commit.json"],
    ["XMI", "xmi"],
    ["SysML text", "sysml"],
    ["KerML text", "kerml"],
    ["Project archive", "kpar"],
  ]) {
    const { name, bytes } = await downloaded(page, () => startSave(page, title));
    assert.equal(name, `drone.${ending}`);
    const copy = await load(new File([bytes], name));
    assert.equal(copy.lookup("SurveyDrone").className, "Package");
    if (isExact) assert.deepEqual(copy.toJSON(), elements);
  }
  await page
    .getByRole("status")
    .getByText(/drone.kpar does not hold everything: .*text holds no ids/)
    .waitFor();

  await click(page, "button", "Save…");
  await page.getByRole("checkbox", { name: "gzip" }).check();
  const zipped = await downloaded(page, () => click(page, "button", "Save JSON"));
  assert.deepEqual([zipped.name, zipped.bytes[0]], ["drone.json.gz", 0x1f]);
  await choose(page, file(zipped.name, zipped.bytes));
  await sees(page, "heading", zipped.name);
  await hasSize(page, DRONE_SIZE);
});

viewerTest("a save is shown while it runs, and ends although another model is opened", async (page) => {
  await choose(page, file("many.json", manyParts(5000)));
  const { name, bytes } = await downloaded(page, async () => {
    await startSave(page, "Full JSON");
    await page.getByText("Saving many.full.json…").waitFor();
    await choose(page, file("next.json", manyParts(2)));
  });
  await sees(page, "heading", "next.json");
  assert.deepEqual([name, (await load(bytes)).all("PartUsage").length], ["many.full.json", 5000]);
  await page.getByRole("progressbar").waitFor({ state: "detached" });
});

viewerTest("several dropped files are one model, with a name of its own", async (page) => {
  const halves = [JSON.stringify(elements.slice(0, 90)), gzipSync(JSON.stringify(elements.slice(90)))];
  const dataTransfer = await page.evaluateHandle(
    (contents) => {
      const transfer = new DataTransfer();
      for (const [number, bytes] of contents.entries()) {
        transfer.items.add(new File([new Uint8Array(bytes)], `half${number}.json`));
      }
      return transfer;
    },
    halves.map((half) => [...Buffer.from(half)]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await hasSize(page, DRONE_SIZE);
  await sees(page, "link", "0 errors, 0 warnings");
  assert.equal((await downloaded(page, () => startSave(page, "JSON"))).name, "half0-and-1-more.json");
});

function folder(name, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    writeFileSync(join(scratch, name, path), content);
  }
  return join(scratch, name);
}

/** A drop from outside the browser, which a script in the page cannot imitate for a folder. */
async function dropFromDisk(page, path) {
  const session = await page.context().newCDPSession(page);
  const drag = { x: 300, y: 300, data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, ...drag });
}

viewerTest("a folder opens when it is dropped or chosen, without its other files", async (page) => {
  const files = {
    "a/model.sysml": "package A { part def Wheel; }",
    "b/deep/model.sysml": "package B { part wheel : A::Wheel; }",
    "settings.json": '{"tabSize": 4}',
    "README.md": "part of the documentation",
    ".backup/model.sysml": "package Old {",
  };
  await sees(page, "button", "Example");
  await dropFromDisk(page, folder("dropped", files));
  await sees(page, "heading", "dropped");
  await sees(page, "link", "0 errors, 0 warnings");
  assert.deepEqual(await page.getByRole("treeitem").allInnerTexts(), ["package A", "package B"]);

  await page.setInputFiles("input[webkitdirectory]", folder("chosen", files));
  await sees(page, "heading", "chosen");
  assert.equal((await downloaded(page, () => startSave(page, "XMI"))).name, "chosen.xmi");

  await dropFromDisk(page, folder("other", { "notes.txt": "nothing" }));
  await alert(page, "The folder has no model file");
});

viewerTest("a broken or foreign file, or a cancelled load, leaves the open model in place", async (page) => {
  await openExample(page);
  await select(page, "rotors", "part rotors : Rotor [4]");
  await choose(page, file("broken.json", '[\n{"@id": "a",]'));
  await alert(page, /broken\.json: .* at line 2, column 13/);
  await choose(page, file("page.html", "<html></html>"));
  await alert(page, /page\.html: /);
  await choose(page, file("broken.sysml", "part a : ;\npart b = ;"));
  await alert(page, /broken\.sysml/);
  assert.match(
    await page.getByRole("alert").innerText(),
    /broken\.sysml:1:10: .*\n +part a : ;\n +\^\nbroken\.sysml:2/,
  );

  // Gigabytes of repeated elements, which no machine reads before the click.
  const dataTransfer = await page.evaluateHandle(
    (line) => {
      const transfer = new DataTransfer();
      const piece = new Blob([line.repeat(10_000)]);
      transfer.items.add(new File(Array(4000).fill(piece), "huge.jsonl"));
      return transfer;
    },
    `${JSON.stringify(elements[2])}\n`,
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.locator("progress[value]").waitFor();
  await click(page, "button", "Cancel");
  await page.getByRole("progressbar").waitFor({ state: "detached" });

  await click(page, "link", "SurveyDrone::Components::Rotor");
  await sees(page, "heading", "part def Rotor :> Component");
  assert.equal(await page.getByRole("alert").count(), 0);
  await choose(page, file("next.json", manyParts(2)));
  await hasSize(page, 3);
});

/** Lets downloads with this name fail or stall, until `isBroken` of the result is cleared. */
function breaking(pattern, handle) {
  const prepare = async (page) => {
    const network = { isBroken: true };
    await page.context().route(pattern, (route) => (network.isBroken ? handle(route) : route.continue()));
    return network;
  };
  return { prepare, failsDownloads: true };
}
const refuse = (route) => route.fulfill({ status: 503 });
const stall = () => {};

viewerTest(
  "without the library there are no false warnings, and it can be tried again",
  async (page, network) => {
    await alert(page, /standard library could not be downloaded: .*503/);
    await click(page, "button", "Example");
    await alert(page, /Could not open the model.* could not be downloaded: .*503/);
    await choose(page, file("drone.json", drone));
    await page.getByText("The model was not checked. This needs the standard library").waitFor();
    await sees(page, "link", "Overview");
    await select(page, "rotors", "part rotors : Rotor [4]");

    network.isBroken = false;
    await click(page, "button", "Try again");
    await sees(page, "link", "0 errors, 0 warnings");
    await sees(page, "heading", "part rotors : Rotor [4]");
    assert.equal(await page.getByRole("alert").count(), 0);
  },
  breaking(/library.*\.wasm/, refuse),
);

viewerTest(
  "a download that stalls holds up no JSON, is given up, and can be tried again",
  async (page, network) => {
    await choose(page, file("many.json", manyParts(2)));
    await hasSize(page, 3);
    await click(page, "button", "Example");
    await alert(page, "the download stalled");
    network.isBroken = false;
    await click(page, "button", "Try again");
    await hasSize(page, EXAMPLE_SIZE);
  },
  breaking(/library.*\.wasm/, stall),
);

for (const [part, pattern] of [
  ["module", /sysmlio-.*\.wasm/],
  ["worker", /main-.*\.js/],
  ["example", /drone-.*\.sysml/],
]) {
  viewerTest(
    `an opening can be tried again after the ${part} failed to download`,
    async (page, network) => {
      await click(page, "button", "Example");
      await alert(page, /Could not open the model.* could not be downloaded/);
      network.isBroken = false;
      await click(page, "button", "Try again");
      await hasSize(page, EXAMPLE_SIZE);
    },
    breaking(pattern, refuse),
  );
}

viewerTest(
  "a diagram can be tried again after the layout library failed to download",
  async (page, network) => {
    await choose(page, file("drone.sysml", readFileSync("../examples/drone.sysml")));
    await select(page, "Survey", "action def Survey");
    await click(page, "button", "Diagram");
    await alert(page, "The layout library could not be downloaded");
    network.isBroken = false;
    await click(page, "button", "Try again");
    await showDiagram(page, "action def Survey");
  },
  breaking(/elk-worker/, refuse),
);
