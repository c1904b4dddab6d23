import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { acquire, block, expose, loop, node, sequence, target } from "./build.ts";
import { rehearse } from "./rehearse.ts";

async function shoot(scenario: ScenarioInput, exposure = expose(60)) {
  const night = rehearse({ weather: { poorFrameShare: 0 }, ...scenario });
  await night.run(sequence([target([], [...acquire(), node("StartGuiding"), block([loop(6)], [exposure])])]), 2400);
  return night;
}

test.each([
  ["thinCloud", "stars", 0.2],
  ["thinCloud", "meanAdu", 1.4],
  ["softFocus", "hfr", 2],
  ["poorGuiding", "guidingRmsPixels", 8.5],
] as const)("%s changes a light's %s for as long as it lasts, under a safe monitor", async (kind, field, factor) => {
  const { sim } = await shoot({ faults: [{ kind, at: 150, forSeconds: 120 }] });
  const [first, , spoilt, , , last] = sim.frames.map((frame) => frame[field]);
  expect(spoilt / first / factor).toBeCloseTo(1, 0);
  expect(last / first).toBeCloseTo(1, 0);
  expect(Math.abs(spoilt / first - 1)).toBeGreaterThan(0.3);
  expect(sim.state.safe).toBe(true);
});

test("lights after guiding has failed are smeared, and have no guiding error", async () => {
  const [sound, adrift] = await Promise.all([shoot({}), shoot({ faults: [{ kind: "guidingFails" }] })]);
  expect(adrift.sim.frames[0].guidingRmsPixels).toBe(0);
  expect(adrift.sim.frames[0].hfr).toBeGreaterThan(1.5 * sound.sim.frames[0].hfr);
});

test.each([
  [0.712, "failed"],
  [1.564, "ok"],
])("with no solve near %d h, the centring of M31 has %s", async (raHours, outcome) => {
  const night = await shoot({ faults: [{ kind: "fieldWillNotSolve", raHours, decDeg: 41.27 }] });
  expect(night.calls("center")[0].outcome).toBe(outcome);
});

test("an XISF file has its pixels where its XML says", async () => {
  const { sim } = await shoot({ profile: { fileType: "XISF" } });
  const { path, meanAdu } = sim.frames[0];
  const file = readFileSync(path);
  const xml = file.toString("utf8", 16, 16 + file.readUInt32LE(8));
  const [at, length] = /location="attachment:(\d+):(\d+)"/.exec(xml)!.slice(1).map(Number);
  expect([path.slice(-5), file.toString("latin1", 0, 8), xml.slice(-7)]).toEqual([".xisf", "XISF0100", "</xisf>"]);
  expect([at % 1024, at + length, file.readUInt16LE(at)]).toEqual([0, file.length, Math.round(meanAdu)]);
  expect(xml).toContain('id="Instrument:Telescope:FocalLength" type="Float32" comment="" value="0.53"');
});

test.each([
  ["LIGHT", true],
  ["BIAS", false],
])("a sized %s has stars: %s", async (ImageType, hasStars) => {
  const exposure = expose(hasStars ? 60 : 0, { ImageType });
  const { sim } = await shoot({ rig: { camera: { savedWidthPixels: 300 } } }, exposure);
  const file = readFileSync(sim.frames[0].path);
  const start = Math.ceil(file.indexOf("END     ") / 2880) * 2880;
  const adu = Array.from({ length: 300 * 200 }, (_, pixel) => file.readInt16BE(start + 2 * pixel) + 32768);
  expect(file.toString("latin1", 0, start)).toMatch(/NAXIS1 += +300 .*NAXIS2 += +200 /);
  expect(adu.filter((level) => level > 2000).length > 200).toBe(hasStars);
});
