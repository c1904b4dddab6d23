import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { acquire, expose, node, sequence, target } from "../simulator/build.ts";
import { rehearse } from "../simulator/rehearse.ts";
import { referencePath } from "../support/reference.ts";

const read = (...parts: string[]) => new TextDecoder().decode(readFileSync(referencePath(...parts)));
const captured = (file: string) => JSON.parse(read("api", file)).Response;
/** A number that is not finite travels as a string. */
const kindOf = (value: unknown) => (value === "NaN" ? "number" : Array.isArray(value) ? "array" : typeof value);
const shapeOf = (reply: object) =>
  Object.fromEntries(Object.entries(reply).map(([key, value]) => [key, kindOf(value)]));

test.each([
  ["2.2.14/camera-info.json", "equipment/camera/info"],
  ["2.2.14/mount-info.json", "equipment/mount/info"],
  ["2025-08/mount-info-tracking.json", "equipment/mount/info"],
  ["2.2.14/filterwheel-info.json", "equipment/filterwheel/info"],
  ["2.2.14/flatdevice-info.json", "equipment/flatdevice/info"],
  ["2.2.14/focuser-info.json", "equipment/focuser/info"],
  ["2.2.14/guider-info.json", "equipment/guider/info"],
  ["2.2.14/rotator-info.json", "equipment/rotator/info"],
  ["2.2.14/safetymonitor-info.json", "equipment/safetymonitor/info"],
  ["2.2.14/weather-info.json", "equipment/weather/info"],
  ["2.2.14/focuser-last-af.json", "equipment/focuser/last-af"],
  ["2.2.14/profile-show-list.json", "profile/show"],
  ["2.2.14/mount-list-devices.json", "equipment/mount/list-devices"],
  ["2.2.15/image-history-latest.json", "image-history"],
])("answers with every field of %s", async (file, path) => {
  const night = rehearse({ rig: { rotator: true } });
  await night.run(sequence([target([], [...acquire(), node("RunAutofocus"), expose(10)])], []), 300);
  const first = (reply) => (Array.isArray(reply) ? reply[0] : reply);
  expect(shapeOf(first(await night.get(path)))).toMatchObject(shapeOf(first(captured(file))));
});

test("disconnected devices give a real rig's defaults", async () => {
  const real = captured("2.2.15/equipment-info-partly-connected.json");
  const night = rehearse({ rig: { mount: { connected: false }, guider: false, focuser: false } });
  const simulated = await night.get("equipment/info");
  expect(Object.keys(simulated)).toEqual(Object.keys(real));
  for (const device of ["Dome", "Focuser", "Guider", "Mount", "Rotator"])
    expect(simulated[device]).toEqual(real[device]);
});

test("loads a sequence as N.I.N.A. saved it, and takes its frames", async () => {
  const template = JSON.parse(read("sequences", "target-lrgb-narrowband.template.json"));
  const root = JSON.parse(read("sequences", "empty.sequence.json").replace(/("\$(?:id|ref)": ")/g, "$1root-"));
  const area = root.Items.$values[1];
  area.Items.$values.push({ ...template, Parent: { $ref: area.$id } });
  const night = rehearse();
  await night.run(root, 86_400);
  expect(JSON.stringify(await night.get("sequence/state"))).not.toContain(", NINA.Sequencer");
  expect(night.sim.frames.length).toBeGreaterThan(0);
});

test.each([
  ["night-core-only", "SetReadoutMode"],
  ["night-roof-2026", "ExternalScript"],
])("refuses %s by naming %s, which it does not model", async (name, type) => {
  const { Error } = await rehearse().envelope("sequence/load", read("sequences", `${name}.sequence.json`));
  expect(Error).toMatch(new RegExp(`does not model .*${type}`));
});
