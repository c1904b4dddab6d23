import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { header, ID, LIGHTS, line, PLAN, startArchive } from "./archive.ts";

const DARKS = "2026-11-08/DARK";
const DARK_GROUP = { exposure_time_seconds: 60, total_count: 3 };
const panes = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ label: `Pane ${index + 1}`, ra_hours: 1, dec_deg: 40 }));

describe("lights", () => {
  it("are attributed by token, filter and exposure", async () => {
    const { frame, progress } = await startArchive({ pointings: panes(10) });
    frame();
    frame(LIGHTS, { Duration: 60.04 });
    frame(`2026-11-08/M31 _${ID}-1_/LIGHT`);
    frame(`2026-11-08/M31 (${ID}-10)/LIGHT`);
    frame(LIGHTS, { Duration: 60.05 });
    frame(LIGHTS, { FilterName: "l" });
    frame(LIGHTS, { ImageType: "DARK" });
    for (const token of [`[${ID}-1]`, `(${ID}-11)`, `(${ID.toUpperCase()}-1)`]) frame(`2026-11-08/${token}/LIGHT`);

    const result = await progress();
    expect(result).toMatchObject({ plan_id: ID, target: "M31", pointing_count: 10, complete: false });
    expect(result.pointings[0]).toEqual({
      pointing_index: 1,
      label: "Pane 1",
      plan_id: `${ID}-1`,
      complete: false,
      frame_types: {
        light: [{ ...PLAN.light_frames[0], acquired_count: 3, remaining_count: 7 }],
        flat: [],
        dark: [],
        bias: [],
      },
    });
    expect(result.pointings[9].frame_types.light[0].acquired_count).toBe(1);
  });

  it("count towards one group each, without a cap", async () => {
    const group = { filter_name: "L", exposure_time_seconds: 60, total_count: 2 };
    const { frame, counts, progress } = await startArchive({ light_frames: [group, group, { ...group, gain: 0 }] });
    for (const Gain of [0, 100, 100, 100]) frame(LIGHTS, { Gain });
    expect(await counts()).toEqual([2, 1, 1]);
    for (const Gain of [0, 100, 100]) frame(LIGHTS, { Gain });
    expect([await counts(), (await progress()).complete]).toEqual([[2, 3, 2], true]);
  });

  it("stop counting once deleted, moved or marked bad, with no complaint", async () => {
    const { frame, counts, progress } = await startArchive();
    const frames = Array.from({ length: 7 }, () => frame());
    expect(await counts()).toEqual([7]);
    const dir = dirname(frames[0]!.path);
    rmSync(frames[0]!.path);
    expect(await counts()).toEqual([6]);
    mkdirSync(join(dir, "rejected"));
    for (const { path, name } of frames.slice(1, 3)) renameSync(path, join(dir, "rejected", name));
    for (const { path, name } of frames.slice(4)) renameSync(path, join(dir, `BAD_${name}`));
    expect([await counts(), (await progress()).warnings]).toEqual([[1], undefined]);
  });

  it("fail a threshold that they lack a value for, and the call's limits override the plan's", async () => {
    const { frame, counts } = await startArchive({ quality: { max_hfr: 3 } });
    for (const HFR of [2, 3, 3.5, 0, "NaN"]) frame(LIGHTS, { HFR });
    frame(LIGHTS, { GuidingRMSArcSec: 0, DetectedStars: -1 });
    expect(await counts()).toEqual([3]);
    expect(await counts("light", { max_hfr: 4, min_detected_stars: null })).toEqual([4]);
    expect(await counts("light", { max_guiding_rms_arcsec: 1 })).toEqual([2]);
    expect(await counts("light", { min_detected_stars: 812 })).toEqual([2]);
  });

  it("each keep the reason for their rejection", async () => {
    const { frame, ok } = await startArchive({ quality: { max_hfr: 3 } });
    frame();
    frame(LIGHTS, { HFR: 3.9 });
    rmSync(frame().path);
    const { frames } = (await ok("list_frames")).data;
    expect(frames.map(({ reason }: any) => reason)).toEqual([
      null,
      "HFR 3.9 is above max_hfr 3",
      "its file was deleted or moved",
    ]);
    expect(frames[0]).toMatchObject({ hfr: 2.14, stars: 812, verdict: "kept" });
  });

  it("need no filter on a rig without a wheel", async () => {
    const plan = { light_frames: [{ exposure_time_seconds: 60, total_count: 2 }] };
    const { frame, counts } = await startArchive(plan, { scenario: { rig: { filterWheel: false } } });
    frame(LIGHTS, { FilterName: "" });
    expect(await counts()).toEqual([1]);
  });
});

describe("calibration", () => {
  it("matches darks and bias on the lights' settings and the set point, and flats on the filter", async () => {
    const { frame, counts, progress } = await startArchive({
      light_frames: [{ ...PLAN.light_frames[0], gain: 100 }],
      dark_frames: [DARK_GROUP],
      bias_frames: [{ total_count: 3, offset: 50 }],
      flat_frames: [{ filter_name: "L", exposure_time_seconds: 2, total_count: 3 }],
    });
    const darks = [{ FilterName: "Ha" }, { CameraTemp: -8 }, { CameraTemp: -7.9 }, { Gain: 0 }, { Binning: "2x2" }];
    for (const change of [...darks, { Duration: 30 }]) frame(DARKS, change);
    for (const change of [{ Duration: 0 }, { Offset: 8 }]) frame("2026-11-08/BIAS", change);
    for (const change of [{ Duration: 0.7 }, { CameraTemp: 9 }, { FilterName: "R" }]) frame("2026-11-08/FLAT", change);
    expect([await counts("dark"), await counts("bias"), await counts("flat")]).toEqual([[2], [1], [2]]);
    expect((await progress()).warnings).toEqual([expect.stringMatching(/^1 dark .*within 2 °C/)]);
  });

  it("ignores the temperature of a camera with no cooler", async () => {
    const scenario = { rig: { camera: { cooler: false } } };
    const { frame, counts } = await startArchive({ dark_frames: [DARK_GROUP] }, { scenario });
    frame(DARKS, { CameraTemp: 18, CameraTargetTemp: "NaN" });
    expect(await counts("dark")).toEqual([1]);
  });

  it("counts within the window around the first light, ends included, and says when it closed short", async () => {
    const { frame, progress } = await startArchive({ pointings: panes(2), dark_frames: [DARK_GROUP] });
    frame(LIGHTS, { at: "2026-10-20T22:00:30-06:00", FilterName: "R", HFR: 0 });
    for (const at of ["10-13T21:59:59", "10-13T22:00:00", "10-27T22:00:59", "10-27T22:01:00", "11-09T05:00:00"]) {
      frame(DARKS, { at: `2026-${at}-06:00` });
    }
    const { pointings, warnings } = await progress();
    expect(pointings.map(({ frame_types }: any) => frame_types.dark[0])).toEqual([
      {
        ...DARK_GROUP,
        acquired_count: 2,
        remaining_count: 0,
        window_open: false,
        window_end: "2026-10-27T22:00:00",
        deficit_count: 1,
      },
      { ...DARK_GROUP, acquired_count: 1, remaining_count: 2, window_open: true, window_end: "2026-11-16T17:00:00" },
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/1 light.*match none.*filter "R"/),
      expect.stringContaining("closed with a deficit of 1 dark"),
    ]);
  });
});

describe("what cannot be counted", () => {
  it("is an error when the image folder is gone", async () => {
    const { fails, file_path, imagesDir } = await startArchive();
    rmSync(imagesDir, { recursive: true });
    for (const tool of ["get_plan_progress", "get_imaging_metadata"]) {
      expect(await fails(tool, { file_path })).toContain("cannot be read (ENOENT)");
    }
  });

  it("is an error when a night's folder cannot be read, and a warning for any other", async () => {
    const { fails, progress, file_path, imagesDir } = await startArchive();
    const unplugged = join(imagesDir, "..", "unplugged");
    symlinkSync(unplugged, join(imagesDir, "masters"), "junction");
    expect((await progress()).warnings).toEqual([expect.stringContaining("masters cannot be read")]);
    symlinkSync(unplugged, join(imagesDir, "2026-11-07"), "junction");
    expect(await fails("get_plan_progress", { file_path })).toContain("2026-11-07 cannot be read");
  });

  it("is an error when the plan's images have no rows at all", async () => {
    const { image, fails, file_path, counts } = await startArchive();
    image("2026-11-08/M33 (plan-ffffffffffff-1)/LIGHT");
    image(`2026-11-08/M31 (${ID}-1)/FLAT`);
    expect(await counts()).toEqual([0]);
    image();
    for (const tool of ["get_plan_progress", "get_imaging_metadata"]) {
      expect(await fails(tool, { file_path })).toMatch(/1 light image\(s\) have no metadata row.*Session Metadata/);
    }
  });

  it("waits for the newest row, warns of a lost one, and stops after several", async () => {
    const { image, frame, progress, fails, file_path, counts } = await startArchive();
    const newest = image(LIGHTS, { at: "2026-11-09T16:58:55-06:00" });
    expect((await progress()).warnings).toEqual([expect.stringContaining("no metadata row yet")]);
    rmSync(newest.path);

    const lost = image();
    frame();
    expect((await progress()).warnings).toEqual([expect.stringContaining(lost.name)]);
    for (let more = 0; more < 3; more++) image();
    expect(await fails("get_plan_progress", { file_path })).toContain("4 light image(s) have no metadata row");
    frame();
    expect(await counts()).toEqual([2]);
  });

  it("notices a night without rows whose file names repeat those of the last", async () => {
    const { image, append, fails, file_path } = await startArchive();
    const { cells, path } = image();
    rmSync(path);
    append(`${LIGHTS}/ImageMetaData.csv`, header());
    for (const name of ["L_0000.fits", "L_0001.fits", "L_0002.fits"]) {
      append(`${LIGHTS}/${name}`, "");
      append(`${LIGHTS}/ImageMetaData.csv`, line({ ...cells, FilePath: name }));
    }
    for (const frame of [0, 1, 2]) append(`${LIGHTS.replace("11-08", "11-09")}/L_000${frame}.fits`, "");
    expect(await fails("get_plan_progress", { file_path })).toContain("3 light image(s) have no metadata row");
  });

  it("says so when every image has been parted from its row", async () => {
    const { frame, progress, imagesDir } = await startArchive();
    const { path, name } = frame();
    renameSync(path, join(imagesDir, LIGHTS, "..", name));
    expect((await progress()).warnings).toEqual([expect.stringContaining("not where their rows say")]);
  });

  it("is not set off by a stacking program's files", async () => {
    const { frame, append, counts } = await startArchive();
    for (let index = 0; index < 4; index++) {
      append(`${LIGHTS}/${frame().name.replace(".fits", "_c_r.xisf")}`, "");
      append(`${LIGHTS}/process/pp_light_${index}.fit`, "");
    }
    expect(await counts()).toEqual([4]);
  });

  it("marks only the calibration type whose recent images have no rows", async () => {
    const { image, progress } = await startArchive({ dark_frames: [DARK_GROUP], bias_frames: [{ total_count: 3 }] });
    for (const day of [1, 2]) image("2025-01-01/BIAS", { at: `2025-01-0${day}T12:00Z` });
    image(DARKS);
    image(DARKS);
    expect((await progress()).uncountable).toEqual({ dark: expect.stringContaining("Non-Lights Enabled") });
  });

  it("uses the host's clock when N.I.N.A. gives no time", async () => {
    const { simulator, progress } = await startArchive(
      { dark_frames: [DARK_GROUP] },
      { start: "2020-01-01T00:00:00Z" },
    );
    const request = simulator.request.bind(simulator);
    simulator.request = (incoming) =>
      request(incoming.url.includes("profile") ? incoming : { ...incoming, url: "/gone" });
    const { window_end } = (await progress()).pointings[0].frame_types.dark[0];
    expect((Date.parse(window_end) - Date.now()) / 86_400_000).toBeCloseTo(7, 0);
  });
});

describe("answers", () => {
  it("fit a 100-pane mosaic into the budget, and page its counts", async () => {
    const { ok, file_path, progress } = await startArchive({ pointings: panes(100), dark_frames: [DARK_GROUP] });
    const { text, data } = await ok("get_plan_progress", { file_path });
    expect(text.length).toBeLessThan(8000);
    expect(text).toContain("100 Pane 100: lacks 10 light, 3 dark");
    expect(data.pointings).toHaveLength(100);
    expect(await progress({ offset: 41, limit: 1 })).toMatchObject({
      next_offset: 42,
      pointings: [data.pointings[41]],
    });
  });

  it("tabulate what varies, with the weather, and sum up the rest", async () => {
    const { frame, append, table } = await startArchive();
    expect(await table()).toMatchObject({ summary: { count: 0 }, rows: [], plan_id: `${ID}-1`, pointing_index: 1 });
    const frames = [frame(), frame(LIGHTS, { HFR: 0, FilterName: "R", GuidingRMSRAArcSec: 0.5 }), frame()];
    const sample = (index: number, tempC: number) =>
      `${index},x,${tempC},NaN,${frames[index]!.cells.ExposureStartUTC}\n`;
    const samples = sample(0, 0) + sample(1, 4) + sample(2, 5) + sample(2, 6);
    append("sky.csv", `ExposureNumber,ExposureStart,Temperature,SkyQuality,ExposureStartUTC\n${samples}`);

    const { summary, rows } = await table({ image_type: "LIGHT" });
    expect(rows[0]).toEqual({
      file_path: frames[0]!.path,
      exposure_number: 0,
      exposure_start: "2026-11-09T04:00:07.482Z",
      duration: 60,
      filter_name: "L",
      "quality.hfr": 2.14,
      "guiding.guiding_rmsra_arc_sec": 0.28,
      "weather.temperature": 0,
    });
    expect(rows.map((row: any) => [row["quality.hfr"], row["weather.temperature"]]).slice(1)).toEqual([
      [null, 4],
      [2.14, null],
    ]);
    expect(summary).toMatchObject({
      count: 3,
      by_filter: { L: 2, R: 1 },
      constants: { binning: "1x1", adu_st_dev: 257.3, pier_side: "West", camera_temp: -10 },
      unpopulated: ["eccentricity", "fwhm", "rotator_position", "weather.sky_quality"],
    });
  });

  it("page a long table, and refuse a pointing or type that does not exist", async () => {
    const { frame, ok, fails, file_path } = await startArchive();
    for (let index = 0; index < 200; index++) frame(LIGHTS, { HFR: 2 + index / 1000 });
    const { text, data } = await ok("get_imaging_metadata", { file_path });
    expect([text.length < 8000, data.rows.length, JSON.parse(text).next_offset > 0]).toEqual([true, 200, true]);
    expect(await fails("get_imaging_metadata", { file_path, pointing_index: 2 })).toContain("use 1 to 1");
    expect(await fails("get_imaging_metadata", { file_path, image_type: "sky" })).toContain("image_type");
  });
});
