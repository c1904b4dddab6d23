import { expect, it } from "vitest";
import { expectCleanEnd, framesOf } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";

// The ids and positions are those of the plan files that release 1.0 wrote for these lines.
it.each([
  ["Elephant's Trunk", "", "plan-11e45c0b7d10", 21.64934, 57.4891],
  ["Cone Nebula (NGC 2264)", "", "plan-138a44145ffe", 6.68285, 9.8955],
  ["Rosette Nebula", "", "plan-e4e1ab414966", 6.51517, 5.0492],
  ["Soul Nebula", "", "plan-e5aab117fe6c", 2.85294, 60.4025],
  ["Squid Nebula", "21.19672 +59.9867", "plan-449a55d00529", 21.19672, 59.9867],
])(
  "%s keeps the hours and the centre that it had in release 1.0",
  async (target, position, plan_id, ra_hours, dec_deg) => {
    const observatory = await startObservatory({ scenario: { profile: { focalLengthMm: 1600 } } });
    const { ok, write, loaded } = observatory;
    const plan = write("begun_emission-nebula_20261101T120000.json", {
      target,
      plan_id,
      description: "From the wishlist [Ha 60s x 4].",
      pointings: [{ ra_hours, dec_deg }],
      light_frames: [{ filter_name: "Ha", exposure_time_seconds: 60, total_count: 4 }],
    });
    await ok("load_sequence", { request: [{ plan }] });
    await ok("start_sequence");
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(4);

    await observatory.runTo("2026-11-10T17:00:00-06:00");
    write("PLAN.md", `- ${target} ${position} Ha 60s x 6`);
    await ok("run_night");
    await expectCleanEnd(observatory);
    expect(framesOf(observatory)).toHaveLength(6);
    const centres = loaded.map((sequence) =>
      /"InputCoordinates":(\{.*?\})/.exec(JSON.stringify(sequence))![1]!.replace(/"\$id":"\d+",/, ""),
    );
    expect(centres[1]).toBe(centres[0]);
  },
);
