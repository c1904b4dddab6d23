import { describe, expect, it } from "vitest";
import { parseComets } from "../../mcp/feeds/comets.ts";
import { cometPosition } from "../../mcp/sky/comet-orbit.ts";
import { separationDeg } from "../../mcp/sky/panes.ts";
import { cometLine } from "../support/comets.ts";
import { expectCleanEnd, framesOf, loadAndStart, plansOf } from "../support/nights.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { heartPlan, lightsOf } from "../support/plans.ts";

/** Starts the night for a list, and gives the plans that it wrote, in the order of their names. */
async function run(list: string, options: ObservatoryOptions = {}) {
  const observatory = await startObservatory(options);
  observatory.write("PLAN.md", list);
  const preview = (await observatory.ok("plan_night")).data;
  await observatory.ok("run_night");
  return { observatory, plans: plansOf(observatory), said: JSON.stringify([preview.notes, preview.skipped]) };
}

const wheel = (...filters: string[]) => ({ scenario: { rig: { filterWheel: { filters } } } });
const filtersOf = (plan: any) => plan.light_frames.map((group: any) => group.filter_name);
const placeOf = ({ ra_hours, dec_deg }: any) => ({ raHours: ra_hours, decDeg: dec_deg });

describe("a line points", () => {
  it.each([
    ["My Favourite Nebula (Sh2-188)", 1.51, 58.4, 10],
    ["M42/43", 5.59, -5.33, 5],
  ])("at %s", async (name, raHours, decDeg, withinArcmin) => {
    const { plans } = await run(`- ${name} Ha 60s x 2`);
    expect(plans[0].pointings).toHaveLength(1);
    expect(separationDeg(placeOf(plans[0].pointings[0]), { raHours, decDeg }) * 60).toBeLessThan(withinArcmin);
  });

  it.each([
    ["Heart Nebula (IC 63)", /two objects/],
    ["Heart Nebula (IC 18055)", /IC 18055/],
    ["M31 & M42", /line of its own|two/],
  ])("nowhere for %s", async (name, reason) => {
    const { plans, said } = await run(`- ${name} Ha 60s x 2`);
    expect([plans, said]).toEqual([[], expect.stringMatching(reason)]);
  });

  it("at each of a pair that does not fit, and warns of an object that does not", async () => {
    const { plans, said } = await run("- M81 & M82 L 60s x 2\n- M31 L 60s x 2", {
      scenario: { profile: { focalLengthMm: 2000 } },
    });
    expect(plans[1].pointings.map(({ label }: any) => label)).toEqual(["M 81", "M 82"]);
    expect(said).toMatch(/M31 does not fit.*\dx\d mosaic/);
  });

  it("at the panes that frame_target gave for it", async () => {
    const options = { scenario: { rig: { rotator: true } } };
    const input = { target: "Soul Nebula", rows: 2, columns: 3, overlap_percent: 15, position_angle_deg: 40 };
    const { data } = await (await startObservatory(options)).ok("frame_target", input);
    const { plans, observatory } = await run(`${data.line} Ha 60s x 2`, options);
    expect(plans[0].pointings).toMatchObject(data.panes);
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(12);
  });
});

describe("a line gets the filters", () => {
  const slots = ["Slot 0", "Slot 1", "Slot 2"];

  it.each<[string, string[], string[], RegExp?]>([
    ["NGC 281", ["LPro", "FQuad"], ["FQuad"]],
    ["NGC 2244", ["R", "G", "B", "Ha"], ["Ha"], /Ha only.*OIII or SII/],
    ["NGC 281 Ha 60s x 2\n\nFilters:\n- Slot 2 is Ha", slots, ["Slot 2"]],
  ])("%j on %j", async (line, filters, expected, remark) => {
    const { plans, said } = await run(`- ${line}`, wheel(...filters));
    expect(filtersOf(plans[0])).toEqual(expected);
    expect(said).toMatch(remark ?? /^\[\[\],\[\]\]$/);
  });

  it.each([
    ["M33", ["L-eXtreme", "Dark"], /needs a broadband filter/],
    ["NGC 281 Ha 3nm 60s x 2", ["L", "Ha 7nm"], /no filter/],
  ])("none for %j on %j", async (line, filters, reason) => {
    const { plans, said } = await run(`- ${line}`, wheel(...filters));
    expect([plans, said]).toEqual([[], expect.stringMatching(reason)]);
  });

  it("with the settings under Filters:, also when those change", async () => {
    const list = (seconds: number) => `- NGC 281\n\nFilters:\n- Ha ${seconds}s gain 120`;
    const { plans, observatory } = await run(list(600), wheel("L", "Ha"));
    expect(plans[0].light_frames).toMatchObject([{ filter_name: "Ha", exposure_time_seconds: 600, gain: 120 }]);
    observatory.write("PLAN.md", list(180));
    expect((await observatory.ok("plan_night")).text).toMatch(/Ha 180s/);
  });

  it("that are fitted, on a rig with no wheel", async () => {
    const list = "- NGC 281 L-eXtreme 60s x 2\n- M45 UV/IR 60s x 2\n\nRig:\n- fitted: Optolong L-eXtreme";
    const { plans, said } = await run(list, { scenario: { rig: { filterWheel: false } } });
    expect(plans.map(({ target }) => target)).toEqual(["NGC 281"]);
    expect(said).toMatch(/UV\/IR/);
  });
});

it.each([
  ["M33 Ha 60s x 3", wheel("L", "Ha ")],
  ['".hidden" 1.564 +30.66 L 60s x 3', {}],
])("the frames of %s count", async (line, options) => {
  const { observatory } = await run(`- ${line}`, options);
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(3);
  const { data } = await observatory.ok("plan_night");
  expect([data.blocks, JSON.stringify(data.skipped)]).toEqual([[], expect.stringMatching(/complete/i)]);
});

it("a fast comet is followed, its trail is told, and its hours add up over nights", async () => {
  const line = cometLine({ q: 1.15, peri: 5, node: 42 });
  const [comet] = parseComets(line).comets;
  const observatory = await startObservatory({ scenario: { profile: { focalLengthMm: 1000 } } });
  observatory.write("CometEls.txt", line);
  observatory.write("PLAN.md", "- Comet 901P/Example L 120s x 60 at most 80 min a night\n\nRules:\n- reject: off");
  expect((await observatory.ok("plan_night")).text).toMatch(/trails by \d+″ in 120 s/);
  const totals = [];
  for (const day of [9, 10, 11]) {
    await observatory.runTo(`2026-11-${String(day).padStart(2, "0")}T17:00:01-06:00`);
    await observatory.ok("run_night");
    await expectCleanEnd(observatory);
    totals.push(framesOf(observatory).length);
  }
  expect(totals).toEqual([40, 60, 60]);
  // The field's shorter side is 54'.
  const misses = framesOf(observatory).map(
    (frame) => separationDeg(frame.placeJ2000, cometPosition(comet!, frame.startMs)) * 60,
  );
  expect(Math.max(...misses)).toBeLessThan(8);
});

it("a comet's plan file is aimed afresh when it is loaded", async () => {
  const observatory = await startObservatory();
  observatory.write("CometEls.txt", cometLine());
  await loadAndStart(observatory, heartPlan({ comet: "901P", light_frames: lightsOf("L", 60, 3) }));
  await expectCleanEnd(observatory);
  const [comet] = parseComets(cometLine()).comets;
  const misses = framesOf(observatory).map(
    (frame) => separationDeg(frame.placeJ2000, cometPosition(comet!, frame.startMs)) * 60,
  );
  expect(misses.map((arcmin) => arcmin < 2)).toEqual([true, true, true]);
});

it("a comet whose name and designation disagree is skipped", async () => {
  const { ok, write } = await startObservatory();
  write("CometEls.txt", cometLine({ name: "C/2026 A6 (Example)" }));
  write("PLAN.md", "- C/2026 A6 (Other) L 60s x 2\n- C2026 A6 Example R 60s x 2");
  const { blocks, skipped } = (await ok("plan_night")).data;
  expect([blocks.length, skipped]).toMatchObject([
    1,
    [{ line: 1, reason: expect.stringContaining("is not the name") }],
  ]);
});

it("a comet that is named in a call is followed too", async () => {
  const { ok, write } = await startObservatory({ scenario: { profile: { focalLengthMm: 1000 } } });
  write("CometEls.txt", cometLine({ q: 1.15, peri: 5, node: 42 }));
  const { data } = await ok("plan_night", { candidates: [{ name: "901P", light_frames: lightsOf("L", 120, 60) }] });
  expect(data.blocks.length).toBeGreaterThan(2);
});
