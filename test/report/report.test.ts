import { parseHTML } from "linkedom";
import { marked } from "marked";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { recordEvent } from "../../mcp/store/events.ts";
import { startObservatory } from "../support/observatory.ts";
import { at, beginNight, FULL_NIGHT, HOSTILE, HOSTILE_NOTES, hostileNight } from "./support.ts";
import { lightsOf, loadByHand, report } from "./support.ts";

test("a whole night: planned against taken, calibration, the final state and both files", async () => {
  const night = await beginNight({ weather: { poorFrameShare: 0 } });
  await night.runTo(at("09:00"));
  const { text, data, markdown, html } = await report(night);

  expect(data.date).toBe("2026-11-09");
  expect(data.targets).toMatchObject([
    { target: "M31", filter_name: "L", planned: 20, taken: 20, rejected: 0, hours: 0.667 },
    { target: "M31", filter_name: "R", planned: 10, taken: 10, rejected: 0, hours: 0.333 },
    { target: "Horsehead", filter_name: "Ha", planned: 12, taken: 12, rejected: 0, hours: 1 },
  ]);
  expect(lightsOf(night)).toHaveLength(data.lights.taken);
  expect(data.calibration.reduce((sum: number, row: any) => sum + row.taken, 0)).toBe(
    night.simulator.frames.length - 42,
  );
  expect(data.skipped).toMatchObject([{ target: "47 Tuc" }]);
  expect(data).toMatchObject({ failures: [], interventions: [], caveats: [] });
  expect(data.final_state).toMatchObject({ verified: true, stowed: true, sequence_running: false });
  expect(text).toContain("2 h 00 min on 2 targets: 42 lights of 42 planned.");
  expect(text.split("\n").slice(-2)).toEqual([join(night.dir, "report.md"), join(night.dir, "report.html")]);
  expect(text.length).toBeLessThan(700);
  expect(markdown).toContain("| Horsehead | Ha | 12 | 12 | 0 | 1.00 |");
  expect(html.match(/<svg/g)).toHaveLength(5);
  expect(html.match(/<img src="data:image\/jpeg/g)).toHaveLength(2);
  expect(readFileSync(join(night.dir, ".nina-planner/rig.json"), "utf8")).not.toContain(
    night.simulator.scenario.profile.apiKey,
  );
});

test("the last schedule is the plan, and stows and the guard's entries are interventions", async () => {
  const night = await beginNight({}, FULL_NIGHT);
  await night.runTo(at("22:00"));
  night.served.setSpeed(200);
  await night.ok("stow");
  night.served.setSpeed(0);
  await night.runTo(at("23:00"));
  const before = lightsOf(night).length;
  const { blocks } = (await night.ok("run_night", { resume: true })).data;
  const promised = blocks.flatMap((block: any) => block.frames).reduce((n: number, f: any) => n + f.count, before);
  const guard = (time: string, kind: "alert" | "night-closed", text: string) =>
    recordEvent(night.dir, { atMs: Date.parse(at(time)), author: "guard", kind, text }, () => -360);
  guard("23:30", "alert", "ALERT: Imaging has stalled.");
  guard("06:00", "night-closed", "The night has ended. An earlier summary.");
  await night.ok("log_progress", { entry: "Stow was my idea." });
  await night.runTo(at("10:00"));

  const { data, markdown, time } = await report(night);
  expect(data.lights.planned).toBe(promised);
  expect(Math.abs(data.lights.taken - promised)).toBeLessThan(5);
  expect(data.interventions).toMatchObject([
    { by: "auto", text: expect.stringMatching(/^Stow requested/) },
    { by: "guard", at: at("23:30") },
  ]);
  expect(time.idle).toBeGreaterThan(45 * 60);
  expect(markdown).toContain("Stow was my idea.");
  expect(markdown).not.toContain("An earlier summary");
});

test("the rejected frames are the ones that the simulator spoiled, and the report counts as the planner does", async () => {
  const night = await beginNight({ seed: 3, weather: { poorFrameShare: 0.08 } }, FULL_NIGHT);
  await night.runTo(at("09:00"));
  const spoiled = lightsOf(night).filter((frame) => frame.guidingRmsPixels > 0.6);
  const { data } = await report(night);
  expect(spoiled.length).toBeGreaterThan(3);
  expect(data.rejected.map(({ file_name }: any) => file_name)).toEqual(
    spoiled.map(({ path }) => path.split(/[\\/]/).at(-1)),
  );
  expect(data.rejected[0].reason).toMatch(/usual|guiding/);
  for (const { target, taken } of data.remaining) {
    const [pointing] = (await night.ok("get_plan_progress", { target })).data.pointings;
    expect(pointing.frame_types.light[0].acquired_count).toBe(taken);
  }
});

describe("a night run by load_sequence", () => {
  test("is found by its token, with rejected frames, what remains and the calibration owed", async () => {
    const observatory = await startObservatory({ scenario: { weather: { poorFrameShare: 0 } } });
    const calibration = {
      dark_frames: [{ exposure_time_seconds: 60, total_count: 7 }],
      bias_frames: [{ total_count: 9 }],
    };
    await loadByHand(observatory, { ...calibration, quality: { max_hfr: 0.5 } });
    rmSync(lightsOf(observatory)[0]!.path);
    const { data, text } = await report(observatory);
    expect(data.targets).toMatchObject([{ target: "M31", planned: null, taken: 5, rejected: 5, hours: 0 }]);
    expect(data.rejected[0].reason).toBe("its file was deleted or moved");
    expect(data.rejected[1].reason).toMatch(/^HFR [\d.]+ is above max_hfr 0.5$/);
    expect(data.remaining).toMatchObject([
      { target: "M31", taken: 0, wanted: 5, groups: [{ filter_name: "L", count: 5 }] },
    ]);
    expect(data.calibration).toEqual([
      { type: "dark", kind: "60 s", taken: 0, owed: 7 },
      { type: "bias", kind: "", taken: 0, owed: 9 },
    ]);
    expect(text).toContain("16 calibration frames owed");
  });

  test("keeps its target's name after the plan file is gone", async () => {
    const observatory = await startObservatory();
    await loadByHand(observatory);
    rmSync(join(observatory.dir, "plan.json"));
    expect((await report(observatory)).data.targets).toMatchObject([{ target: "M31", taken: 5 }]);
  });

  test("without metadata rows is reported from its headers", async () => {
    const observatory = await startObservatory({ scenario: { sessionMetadata: { enabled: false } } });
    await loadByHand(observatory);
    const { data, text } = await report(observatory);
    expect(data.targets).toMatchObject([{ target: "M31", taken: 5 }]);
    expect(text).not.toContain("Needs attention");
    observatory.simulator.restart();
    expect((await report(observatory)).data.targets).toMatchObject([{ target: "M31", taken: 5 }]);
  });
});

describe("with little to go on", () => {
  test("a night with nothing at all", async () => {
    const { text, time, html } = await report(await startObservatory({ start: at("08:00") }));
    expect(text).toContain("No lights were taken.");
    expect(time).toMatchObject({ idle: time.total, unexplained: time.total });
    expect(html).toContain("<svg");
  });

  test("a night with no darkness", async () => {
    const scenario = { site: { latitudeDeg: 69.6, longitudeDeg: 19 } };
    const { data, markdown } = await report(await startObservatory({ scenario, start: "2026-06-21T06:00:00Z" }));
    expect(data).toMatchObject({ date: "2026-06-20", night: null, dark_time_seconds: null });
    expect(markdown).toContain("There was no darkness");
  });

  test("an image folder that cannot be read", async () => {
    const observatory = await startObservatory({
      scenario: { profile: { imagePath: "Q:\\Nowhere" } },
      start: at("08:00"),
    });
    const { data, text } = await report(observatory);
    expect(data.lights).toBeNull();
    expect(text).toMatch(/could not be counted[^]*cannot be read/);
  });

  test("N.I.N.A. down and never seen", async () => {
    const observatory = await startObservatory();
    observatory.simulator.crash();
    const { data, text } = await report(observatory, { date: "2024-11-09" });
    expect(data).toMatchObject({ lights: null, final_state: { verified: false, stowed: null } });
    expect(text).toContain("unverified");
  });

  test("N.I.N.A. down, then restarted, after it was seen", async () => {
    const night = await beginNight({ weather: { unsafe: [{ at: at("20:00"), until: at("20:30") }] } });
    await night.runTo(at("09:00"));
    const before = await report(night, { notes: "Dew on the guide scope." });
    night.simulator.crash();
    const down = await report(night);
    expect(down.data.final_state).toMatchObject({ verified: false, stowed: null });
    for (const shown of [down.text, down.markdown, down.html]) expect(shown).toContain("Final state unverified");
    night.simulator.restart();
    const restarted = await report(night);
    expect(restarted.data.final_state).toMatchObject({ verified: true, stowed: null });

    expect(before.time.weather).toBe(1800);
    for (const after of [down, restarted]) {
      expect({ ...after.data, final_state: null }).toEqual({ ...before.data, final_state: null });
      expect(after.html.match(/<img/g)).toHaveLength(2);
    }
  });
});

test("a mount that is still tracking is NOT stowed", async () => {
  const observatory = await startObservatory({ scenario: { rig: { mount: { parked: false } } }, start: at("08:00") });
  const { data, text } = await report(observatory);
  expect(data.final_state.stowed).toBe(false);
  expect(text).toContain("NOT stowed: the mount is tracking");
});

test("the date is the night in progress or, by day, the one just past; notes belong to their date", async () => {
  const night = await beginNight();
  const dateAt = async (iso: string, input?: object) => {
    await night.runTo(iso);
    const { date, notes } = (await report(night, input)).data;
    return [date, notes];
  };
  expect(await dateAt(at("17:01"))).toEqual(["2026-11-09", null]);
  expect(await dateAt(at("23:00"), { notes: "Windy" })).toEqual(["2026-11-09", "Windy"]);
  expect(await dateAt("2026-11-10T15:00:00-06:00", { notes: null })).toEqual(["2026-11-09", "Windy"]);
  expect(await dateAt("2026-11-10T19:00:00-06:00")).toEqual(["2026-11-10", null]);
  expect((await report(night)).data.lights.taken).toBe(0);
  expect((await report(night, { date: "2026-11-09" })).data).toMatchObject({ notes: "Windy", lights: { taken: 42 } });

  for (const date of ["../../x", "2026-02-30", "yesterday"]) {
    expect(await night.fails("write_report", { date })).toContain("YYYY-MM-DD");
  }
  expect(await night.fails("write_report", { date: "2026-11-11" })).toContain("has not come yet");
});

test("users' text stays text in both files", async () => {
  const { markdown, html, data } = await hostileNight();
  expect(data.lights.taken).toBe(12);
  const rendered = parseHTML(`<html><body>${marked.parse(markdown)}</body></html>`).document;
  expect([...rendered.querySelectorAll("img, script, a, code, em, del, ol, blockquote :is(h1, ul, strong)")]).toEqual(
    [],
  );
  expect(rendered.querySelector("blockquote")!.textContent!.trim()).toBe(HOSTILE_NOTES);
  expect(rendered.querySelector("td")!.textContent).toBe(`${HOSTILE} | *x*`);

  const page = parseHTML(html).document;
  expect([...page.querySelectorAll("script, [onerror], a, link")]).toEqual([]);
  expect(page.querySelector(".notes")!.textContent).toBe(HOSTILE_NOTES);
});
