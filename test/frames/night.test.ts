import { expect, it } from "vitest";
import { startObservatory } from "../support/observatory.ts";

it.each([false, true])("counts exactly what a sequence shot (CFITSIO: %s)", async (cfitsio) => {
  const { ok, runTo } = await startObservatory({ scenario: { profile: { cfitsio } } });
  const plan = {
    target: "M31+M32, Andromède",
    pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
    light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 3, gain: 0, binning: 2 }],
    dark_frames: [{ exposure_time_seconds: 60, total_count: 2 }],
    bias_frames: [{ total_count: 4 }],
  };
  const file_path = (await ok("write_plan_file", { plan })).data.path;
  await ok("load_sequence", { request: ["light", "dark", "bias"].map((action) => ({ plan: file_path, action })) });
  await ok("start_sequence");
  await runTo("2026-11-09T22:00:00-06:00");

  const { complete, warnings, pointings } = (await ok("get_plan_progress", { file_path })).data;
  const acquired = Object.values<any>(pointings[0].frame_types).flatMap((groups) => groups[0]?.acquired_count ?? []);
  expect({ complete, warnings, acquired }).toEqual({ complete: true, warnings: undefined, acquired: [3, 2, 4] });
  const darks = (await ok("get_imaging_metadata", { file_path, image_type: "dark" })).data;
  expect(darks.summary).toMatchObject({ count: 2, constants: { gain: 0, binning: "2x2" } });
});
