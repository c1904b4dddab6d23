// Changes to the list while nothing runs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectCleanEnd, framesOf } from "../support/nights.ts";
import { connectTools, startObservatory } from "../support/observatory.ts";
import { at } from "../support/plans.ts";
import { afterRestart, idle, LIST, moving, namesOf, observing, planOf, RULES, WORKER } from "./support.ts";

const NEXT_EVENING = "2026-11-10T18:00:00-06:00";

test("add writes one line, keeps every other byte, and starts nothing", async () => {
  const before = "\ufeff# Mine\r\n\r\n- M31  L 120s x 20 <!-- lovely -->\r\n\r\nRules:\r\n- look_ahead: false\r\n";
  const observatory = await idle(before);
  const { text, data } = await observatory.ok("change_target", { action: "add", name: "Rosette", line: "Ha 10h" });
  expect(planOf(observatory).replace("- Rosette   Ha 10h\r\n", "")).toBe(before);
  expect(text).toMatch(
    /Understood as "Rosette.*Ha.*10 ?h[^]*Tonight it gets \d\.\d h: Ha 300s x \d+\.\nA plan from now on: \S+ "M31"; \S+ "Rosette"\.$/,
  );
  expect([data.outcome, observatory.loaded]).toEqual(["stored", []]);
  expect(namesOf((await afterRestart(observatory)).data)).toEqual(["M31", "Rosette"]);
});

test("add makes a PLAN.md where there is none, and now needs none", async () => {
  const observatory = await startObservatory({ start: at("20:00") });
  expect((await observatory.ok("change_target", { action: "now", name: "M33" })).data.outcome).toBe("started");
  expect(existsSync(join(observatory.dir, "PLAN.md"))).toBe(false);
  await observatory.ok("change_target", { action: "add", name: "M45" });
  expect(namesOf((await afterRestart(observatory)).data)).toEqual(["M33", "M45"]);
});

test("a change that cannot be followed is refused, and leaves no trace", async () => {
  const observatory = await idle();
  for (const [input, message] of [
    [{ action: "add", name: "Zzyzx" }, "would be skipped"],
    [{ action: "add", name: "M33", line: "L 120s x 10 Ha 0s x 5" }, "would be skipped"],
    [{ action: "add", name: "Andromeda Galaxy", line: "Ha 3h" }, "on the list already"],
    [{ action: "add", name: "M33", line: "L 1h\n- M42" }, "one line"],
    [{ action: "set", name: "M31" }, "set needs line"],
    [{ action: "skip", name: "M42" }, 'not on the list. It has "M31", "M45"'],
    [{ action: "skip" }, "No target is running"],
    [{ action: "restore", name: "M31" }, "No change"],
    [{ action: "now", name: "Large Magellanic Cloud" }, "cannot be imaged tonight"],
    [{ action: "add", name: "M33", until: "always", ...WORKER }, "Only a person"],
  ] as const) {
    expect(await observatory.fails("change_target", input)).toContain(message);
  }
  expect([planOf(observatory), (await observatory.ok("plan_night")).data.changes]).toEqual([LIST, []]);
});

test("set rewrites one line, by any name of its object, and keeps its id", async () => {
  const observatory = await idle(`- Soul Nebula  Ha 4h  id=soul\n- M45\n${RULES}`);
  await observatory.ok("change_target", { action: "set", name: "IC 1848", line: "2x2 mosaic Ha 1h per pane" });
  expect(planOf(observatory)).toBe(`- Soul Nebula   2x2 mosaic Ha 1h per pane   id=soul\n- M45\n${RULES}`);
  const { blocks } = (await afterRestart(observatory)).data;
  const panes = blocks.filter(({ target }) => target === "Soul Nebula").map(({ pointing_index }) => pointing_index);
  expect(new Set(panes).size).toBe(4);
});

test("a target that is dropped for good can be restored to the byte", async () => {
  const observatory = await idle();
  await observatory.ok("change_target", { action: "skip", name: "Pleiades", until: "always" });
  await observatory.runTo(NEXT_EVENING);
  expect(namesOf((await afterRestart(observatory)).data)).toEqual(["M31"]);
  expect((await observatory.ok("get_night_status")).text).toContain("Problems: none");
  expect(await observatory.fails("change_target", { action: "now", name: "M45", line: "L 1h", ...WORKER })).toContain(
    "owner does not want it",
  );
  await observatory.ok("change_target", { action: "restore", name: "M45" });
  expect(planOf(observatory)).toBe(LIST);
});

test.each([
  "| Target | Frames | Notes |\r\n|---|---|---|\r\n| M31 | L 1h | |\r\n| M45   | L 1h | lovely |\r\n",
  "Target,Filter,Hours\nM45,L,1\nM31,L,1",
  "1. [ ] M45\tL 1h  <!-- blue --> \n   - prio 2\n2. M31\n",
])("a drop only adds its mark to %j", async (list) => {
  const observatory = await idle(list);
  const { data } = await observatory.ok("change_target", { action: "skip", name: "M45", until: "always" });
  expect([namesOf(data), planOf(observatory).replace(" (on hold)", "")]).toEqual([["M31"], list]);
  await observatory.ok("change_target", { action: "restore", name: "M45" });
  expect(planOf(observatory)).toBe(list);
});

test.each([
  ["keeps the lines under it", "- M45  L 1h\n  - prio 1\n", "- M45   R 2h\n  - prio 1\n"],
  ["replaces frames under it", "- M45\n  - L 1h\n  - B 1h\n", "- M45   R 2h\n"],
  ["leaves a line that is done", "- M31\n## Done\n- M45  L 1h\n", "- M31\n- M45   R 2h\n## Done\n- M45  L 1h\n"],
])("set %s", async (_what, before, after) => {
  const observatory = await idle(before);
  const { text, data } = await observatory.ok("change_target", { action: "set", name: "M45", line: "R 2h" });
  expect([planOf(observatory), namesOf(data).includes("M45")]).toEqual([after, true]);
  expect(text).toMatch(/It was "M45 L.* 1h/);
});

test("a target is known by any of its names, and the answer says who loses the time", async () => {
  const observatory = await idle(`- M31  L 120s x 200\n- M33  L 120s x 10  prio 1  "before 22:00"\n${RULES}`);
  await observatory.ok("run_night");
  await observatory.advance(60);
  const { text, data } = await moving(observatory, "change_target", { action: "now", name: "andromeda galaxy" });
  expect([data.target, namesOf(data)]).toEqual(["M31", ["M31"]]);
  expect(text).toMatch(/Tonight it gets \d.*\nA plan from now on: 20:0\d-\S+ "M31"\. That leaves out "M33"\./);
  expect((await moving(observatory, "change_target", { action: "restore", name: "m 31" })).text).toContain("it gets");
});

test("an id tells two lines of one name apart", async () => {
  const observatory = await idle(`- M31  L 120s x 5  id=broad\n- M31  Ha 300s x 5  id=narrow\n${RULES}`);
  const { data } = await observatory.ok("change_target", { action: "skip", name: "narrow" });
  expect(data.blocks.flatMap(({ frames }) => frames)).toMatchObject([{ filter_name: "L" }]);
  expect((await observatory.ok("change_target", { action: "restore", name: "narrow" })).data.blocks).toHaveLength(2);
});

test("a new line that loses the frames, or hours that were taken, says so", async () => {
  const observatory = await observing();
  const set = async (line: string) =>
    (await observatory.ok("change_target", { action: "set", name: "M31", line })).text;
  expect(await set("Ha 2h")).toMatch(/4 min \(2 lights\) of "M31" do not count: the line asks for no "L"/);
  expect(await set("prio 2")).toContain("names no frames now");
});

test("changes for tonight are shown, are not the worker's to undo, and end with the night", async () => {
  const observatory = await idle();
  await observatory.ok("change_target", { action: "skip", name: "M31" });
  await observatory.ok("change_target", { action: "add", name: "M33", line: "L 120s x 5", until: "tonight" });
  for (const action of ["restore", "now"]) {
    expect(await observatory.fails("change_target", { action, name: "M31", ...WORKER })).toContain("A person decided");
  }
  for (const tool of ["plan_night", "get_night_status"]) {
    expect((await afterRestart(observatory, tool)).text).toMatch(/In force: "M31" skipped tonight; "M33" added/);
  }
  expect(namesOf((await observatory.ok("plan_night")).data).sort()).toEqual(["M33", "M45"]);
  await observatory.runTo(NEXT_EVENING);
  const { data } = await observatory.ok("plan_night");
  expect([planOf(observatory), namesOf(data), data.changes]).toEqual([LIST, ["M31", "M45"], []]);
});

test.each([
  ["change_target", { action: "set", name: "line 1", line: "01:33:51 +30:39:36 L 120s x 7" }],
  [
    "run_night",
    {
      wishlist: "PLAN.md",
      candidates: [
        {
          name: "Zzyzx",
          ra_hours: 1.564,
          dec_deg: 30.66,
          light_frames: [{ filter_name: "L", exposure_time_seconds: 120, total_count: 7 }],
        },
      ],
    },
  ],
])("the worker's reading through %s lasts until its own line changes", async (tool, input) => {
  const observatory = await idle(`- Zzyzx\n- M45\n${RULES}`);
  expect((await observatory.ok("get_night_status")).text).toMatch(/Problems: Dropped "Zzyzx" \(line 1\)/);
  await observatory.ok(tool, { ...input, ...WORKER });
  observatory.write("PLAN.md", `- M31\n- Zzyzx\n${RULES}`);
  const { data } = await afterRestart(observatory, "get_night_status");
  expect(data).toMatchObject({ problems: expect.not.arrayContaining([expect.stringContaining("Dropped")]) });
  expect(data.progress).toContainEqual(expect.objectContaining({ target: "Zzyzx", wanted: 7 }));
  expect(namesOf((await afterRestart(observatory)).data)).toContain("Zzyzx");

  observatory.write("PLAN.md", `- M31\n- Zzyzx prio 2\n${RULES}`);
  const edited = (await afterRestart(observatory)).data;
  expect([namesOf(edited), edited.changes]).toEqual([["M31"], []]);
});

test("a call that replaces the list names what it leaves out, and the preview follows it", async () => {
  const observatory = await idle();
  for (const tool of ["plan_night", "run_night"]) {
    expect((await observatory.ok(tool, { candidates: ["M33", "Pleiades"] })).text).toContain('leaves out "M31". ');
  }
  const { text, data } = await afterRestart(observatory);
  expect(namesOf(data).sort()).toEqual(["M33", "Pleiades"]);
  expect(text).toMatch(/^Loaded: \S+ "M33"/);
});

test("the times and rules of a request outlast a change to the list, and its times may pass", async () => {
  const observatory = await idle(`- M31  L 120s x 200\n${RULES}`);
  await observatory.ok("run_night", { start: "20:30", end: "22:00", rules: { twilight: "nautical" } });
  await observatory.ok("change_target", { action: "add", name: "M33" });
  expect((await afterRestart(observatory)).data).toMatchObject({ twilight: "nautical", night: { end: at("22:00") } });

  await observatory.runTo(at("21:00"));
  observatory.write("PLAN.md", `- M45\n${planOf(observatory)}`);
  expect((await afterRestart(observatory)).data.night).toMatchObject({ start: at("21:00"), end: at("22:00") });
  await observatory.runTo(at("22:10"));
  expect((await afterRestart(observatory)).data.blocks).toEqual([]);
  await moving(observatory, "run_night", WORKER);
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).at(-1)!.startMs).toBeLessThan(Date.parse(at("22:00")));
  await observatory.runTo(NEXT_EVENING);
  expect((await afterRestart(observatory)).data.night.end).toMatch(/T05:/);
});

test("the list can be changed, and the night locked, while N.I.N.A. is off", async () => {
  const observatory = await idle();
  await observatory.ok("run_night");
  await observatory.served.close();
  const tools = await connectTools(observatory.env, observatory.dir);
  expect((await tools.ok("change_target", { action: "add", name: "M33" })).text).toContain("unreachable");
  expect(planOf(observatory)).toContain("- M33\n");
  expect((await tools.ok("pause_night", { lock: "Cables" })).text).toContain("has NOT been seen to follow");
  expect((await tools.ok("get_night_status")).text).toContain('locked the night ("Cables")');
});
