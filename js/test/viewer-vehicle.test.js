// Checks the diagrams and details of the specification's vehicle against what its source says, in each of its forms.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { choose, click, paintedEdges, region, sees, select, showDiagram, viewerTest } from "./viewer-support.js";

const data = process.env.SYSMLIO_DATA;
const skip = !data && "SYSMLIO_DATA is not set";
const scratch = mkdtempSync(join(tmpdir(), "sysmlio-vehicle-"));
after(() => rmSync(scratch, { recursive: true }));

const example = (ending) => join(data, `examples/SimpleVehicleModel.${ending}`);
const FORMS = {
  text: () => join(example("text"), readdirSync(example("text"))[0]),
  "lean export": () => example("lean.json.gz"),
  "full export"() {
    const path = join(scratch, "full.json");
    writeFileSync(
      path,
      execFileSync("xz", ["--decompress", "--stdout", example("full.json.xz")], { maxBuffer: 1 << 30 }),
    );
    return path;
  },
};

/** The whole texts of the lines of the first compartment with this title. */
function compartment(page, title) {
  const group = page.locator(".picture").getByRole("group", { name: title, exact: true }).first();
  return group.locator("title").allTextContents();
}

async function draw(page, path, label) {
  await select(page, path, label);
  await showDiagram(page, label);
  return paintedEdges(page);
}

async function checkStates(page) {
  const edges = await draw(page, "Vehicle::vehicleStates::operatingStates", "state operatingStates");
  assert.deepEqual(edges, [
    "transition: start -> state off",
    "transition: state off -> state starting: ignitionCmd : IgnitionCmd via ignitionCmdPort " +
      "[ignitionCmd.ignitionOnOff == on and brakePedalDepressed] / send new StartSignal() to controller",
    "transition: state starting -> state on: VehicleOnSignal",
    "transition: state on -> state off: VehicleOffSignal / send new OffSignal() to controller",
  ]);
  assert.equal(await page.locator(".picture .node").count(), 5);
  assert.deepEqual(await compartment(page, "actions"), [
    "entry performSelfTest",
    "do providePower",
    "exit applyParkingBrake",
  ]);
}

async function checkActions(page) {
  const edges = await draw(page, "transportPassenger_1", "use case transportPassenger_1 : TransportPassenger");
  // The included use cases show steps of their own, each of which leads to or from a door.
  const steps = edges.filter((edge) => edge.startsWith("succession") && !/Door_(in|out)/.test(edge));
  const names = steps.map((edge) => edge.replaceAll(/succession: |action | :> \w+ \[1\]| accept \w+ : \w+/g, ""));
  assert.deepEqual(names, [
    "start -> fork fork1",
    "fork fork1 -> driverGetInVehicle",
    "fork fork1 -> passenger1GetInVehicle",
    "driverGetInVehicle -> join join1",
    "passenger1GetInVehicle -> join join1",
    "join join1 -> trigger",
    "trigger -> fork fork2",
    "fork fork2 -> driveVehicleToDestination",
    "fork fork2 -> providePower",
    "driveVehicleToDestination -> join join2",
    "providePower -> join join2",
    "join join2 -> fork fork3",
    "fork fork3 -> driverGetOutOfVehicle",
    "fork fork3 -> passenger1GetOutOfVehicle",
    "driverGetOutOfVehicle -> join join3",
    "passenger1GetOutOfVehicle -> join join3",
    "join join3 -> done",
  ]);
}

async function checkMessages(page) {
  const edges = await draw(page, "Sequence::part0", "part part0");
  for (const expected of [
    /^message: part driver : Driver -> part vehicle : Vehicle: ignitionCmd : IgnitionCmd \(turnVehicleOn → trigger1\)$/,
    /^message: part vehicle : Vehicle -> part driver : Driver: es : EngineStatus \(sendStatus → trigger2\)$/,
    /^flow: action trigger1 .* -> action startEngine: IgnitionCmd$/,
    /^flow: action startEngine -> action sendStatus .*: EngineStatus \(es\)$/,
    /^succession: part vehicle : Vehicle -> part driver : Driver: from doorClosed to driverReady$/,
  ]) {
    assert.equal(edges.filter((edge) => expected.test(edge)).length, 1, `${expected} in ${edges.join("\n")}`);
  }
  assert.equal(edges.length, 5);
}

async function checkRequirement(page) {
  const label = "requirement <'1'> vehicleMassRequirement : MassRequirement";
  const edges = await draw(page, "vehicleSpecification::vehicleMassRequirement", label);
  assert.deepEqual(edges, [
    `typing: ${label} -> requirement def MassRequirement`,
    `satisfy: part vehicle_b -> ${label}: «satisfy»`,
    `verify: verification massTests -> ${label}: «verify»`,
  ]);
  assert.match((await compartment(page, "text"))[0], /^The total mass of the vehicle .* full tank of gas of 60 kg$/);
  assert.deepEqual(await compartment(page, "subject"), ["^vehicle : Vehicle"]);
  assert.deepEqual(await compartment(page, "assumes"), ["{ fuelMassActual == fuelMassMax }"]);
  assert.deepEqual(await compartment(page, "requires"), ["^{ massActual <= massRequired }"]);

  await click(page, "button", "Details");
  for (const row of ["Subject ^vehicle : Vehicle", "Satisfied by vehicle_b", "Verified by massTests"]) {
    await sees(region(page, "Requirement"), "row", row);
  }
}

async function checkStructure(page) {
  const edges = await draw(page, "PartsTree::vehicle_b", "part vehicle_b : Vehicle");
  const ofKind = (kind) => edges.filter((edge) => edge.startsWith(`${kind}:`));
  const cruiseController = "port vehicleController.cruiseController";
  assert.deepEqual(ofKind("binding"), [
    "binding: port fuelCmdPort -> port fuelCmdPort: =",
    "binding: port ignitionCmdPort -> port ignitionCmdPort: =",
    `binding: port setSpeedPort -> ${cruiseController}.setSpeedPort: =`,
    `binding: ${cruiseController}.cruiseControlPort -> port vehicleController.controlPort: =`,
    "binding: port rearWheel1.wheelToRoadPort -> port vehicleToRoadPort.wheelToRoadPort1: =",
    "binding: port rearWheel2.wheelToRoadPort -> port vehicleToRoadPort.wheelToRoadPort2: =",
  ]);
  assert.deepEqual(ofKind("interface"), [
    "interface: port drivePwrPort -> port clutchPort: engineToTransmissionInterface",
    "interface: port fuelOutPort -> port fuelInPort: fuelInterface",
  ]);
  assert.deepEqual(ofKind("connection"), [
    "connection: port gearPort -> port flyWheelPort",
    "connection: port vehicleController.controlPort -> port engineControlPort",
    `connection: port speedSensorPort -> ${cruiseController}.speedSensorPort`,
    "connection: port shaftPort_a -> port shaftPort_b",
    "connection: port shaftPort_c -> port shaftPort_d",
  ]);
  await sees(page.locator(".picture"), "link", "part engine : Engine");
  assert.equal(await page.locator(".picture .node.attribute").count(), 0);
  assert.ok((await compartment(page, "attributes")).includes("^velocity :> ISQSpaceTime::speed"));
  await region(page, "Left out")
    .getByText(/^allocate providePower.generateToAmplify to engineToTransmissionInterface/)
    .waitFor();
  const smallestText = await page.locator(".picture").evaluate((picture) => {
    const sizes = [...picture.querySelectorAll("text")].map((text) => parseFloat(getComputedStyle(text).fontSize));
    return Math.min(...sizes) * picture.getScreenCTM().a;
  });
  assert.ok(smallestText > 10.9, `${smallestText} px`);
}

async function checkDetails(page) {
  await click(page, "button", "Details");
  await region(page, "Text").getByText("part vehicle_b : Vehicle {").waitFor();
  await region(page, "Inherited features")
    .getByText("attribute velocity :> ISQSpaceTime::speed from Vehicle")
    .waitFor();
  await select(page, "vehicle_a::mass", "attribute mass :>> mass = dryMass + cargoMass + fuelTank.fuel.fuelMass");
  await region(page, "Value").getByText("has no value").waitFor();
  await select(page, "vehicle_b::fuelTank::fuelMassMax", "attribute :>> fuelMassMax = 60 [kg]");
  await region(page, "Value").getByText("60 [kg]", { exact: true }).waitFor();
  await select(page, "PartDefinitions::StarterMotor", "part def StarterMotor");
  await sees(region(page, "Used by"), "link", "part starterMotor : StarterMotor");
  assert.equal(await region(page, "Used by").getByRole("link").count(), 1);
}

for (const [form, pathOf] of Object.entries(FORMS)) {
  viewerTest(
    `the vehicle's ${form} is shown as its source says`,
    async (page) => {
      await choose(page, pathOf());
      await page.getByRole("tree").waitFor();
      for (const check of [checkStates, checkActions, checkMessages, checkRequirement, checkStructure, checkDetails]) {
        await check(page);
      }
    },
    { skip },
  );
}
