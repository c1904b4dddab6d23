import { expect, test } from "vitest";
import { block, expose, loop, node, sequence } from "./build.ts";
import { rehearse } from "./rehearse.ts";

const darks = (Gain: number) => block([loop(5)], [expose(100, { ImageType: "DARK", Gain })]);

async function editedAfter150Seconds(path: string, value: string) {
  const night = rehearse();
  await night.run(sequence([darks(1), darks(2)]), 150);
  expect(await night.get(`sequence/edit?path=${path}&value=${value}`)).toBe("Updated setting");
  await night.advance(3600);
  return night.sim.frames.map((frame) => frame.gain).join("");
}

test.each([
  ["a loop of no passes ends after the running frame", "Imaging-Items-0-Conditions-0-Iterations", "0", "1122222"],
  ["a later step is skipped", "Imaging-Items-1-Status", "SKIPPED", "11111"],
  ["a running step is not skipped", "Imaging-Items-0-Items-0-Status", "SKIPPED", "1111122222"],
])("after an edit, %s", async (_, path, value, gains) => {
  expect(await editedAfter150Seconds(path, value)).toBe(gains);
});

test.each([
  ["path=&value=1", 400, "Invalid path"],
  ["path=Imaging-Status", 400, "New value"],
  ["path=Imaging-Items-7-Status&value=SKIPPED", 500, "out of range"],
  ["path=Imaging-Items-0-Colour&value=1", 500, "Object reference"],
  ["path=Imaging-Items-0-Conditions-0-Iterations&value=many", 500, "Int32"],
])("refuses the edit %s", async (query, code, text) => {
  const night = rehearse();
  await night.run(sequence([darks(1)]), 1);
  const reply = await night.envelope(`sequence/edit?${query}`);
  expect(reply).toMatchObject({ StatusCode: code, Error: expect.stringContaining(text) });
});

test.each([
  ["FULL", 230.5],
  ["HALF", 50.5],
  ["QUARTER", 50.5],
] as const)("a mechanical angle of 230.5° in the range %s is %d°", async (range, angleDeg) => {
  const night = rehearse({ rig: { rotator: true }, profile: { rotator: { range } } });
  await night.run(sequence([node("MoveRotatorMechanical", { MechanicalPosition: 230.5 })]), 60);
  expect((await night.get("equipment/rotator/info")).MechanicalPosition).toBe(angleDeg);
});
