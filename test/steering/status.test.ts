import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { advanceUntil, framesOf } from "../support/nights.ts";
import { at } from "../support/plans.ts";
import { idle, LIST, observing, RULES, WORKER } from "./support.ts";

test("it names what is loaded, and counts every line as the season does", async () => {
  const observatory = await observing(`- Omega Centauri  L 2h\n${LIST}`);
  await advanceUntil(observatory, () => framesOf(observatory).length === 12, 30);
  await observatory.advance(20);
  const { text, data } = await observatory.ok("get_night_status");
  expect(text).toMatch(/Loaded: 20:\S+ "M31" \(running, 12 of 20\); 2\S+ "M45" \(10 frames\)\./);
  expect(text).toMatch(/Lights: "M31" 12\/20 \(0.4 of 0.7 h\); "M45" 0\/10 .*"Omega Centauri" 0\//);
  expect([text.includes(data.trend), text.includes("plan-"), data.problems]).toEqual([true, false, []]);
  const { targets } = (await observatory.ok("get_season")).data;
  expect(data.progress.map(({ hours_kept }) => hours_kept)).toEqual(targets.map(({ goals }) => goals[0].hours_kept));
});

test("centring that keeps failing is a problem, and nothing says that it goes to plan", async () => {
  const nth = Array.from({ length: 60 }, (_, index) => index + 1);
  const observatory = await idle(LIST, { faults: [{ kind: "centringFails", nth }] });
  await observatory.ok("run_night");
  await observatory.advance(20 * 60);
  expect((await observatory.ok("get_night_status")).text).toContain("Problems: Centring has been failing");
  expect((await observatory.ok("run_night", WORKER)).text).not.toContain("going to plan");
});

test.each([
  [{ faults: [{ kind: "guidingFails" }] }, /Problems: Guiding does not start/],
  [{ faults: [{ kind: "autofocusFails" }] }, /Problems: Autofocus has failed \d+ times/],
  [{ faults: [{ kind: "thinCloud", at: at("21:20") }] }, /Problems: The star count has collapsed/],
])("%j is a problem", async (scenario: any, problem) => {
  const observatory = await idle(`- Heart Nebula  L 60s x 100  "before 22:30"\n${RULES}`, scenario);
  await observatory.ok("run_night");
  await observatory.runTo(at("21:30"));
  expect((await observatory.ok("get_night_status")).text).toMatch(problem);
});

test("a remark is no problem, but a condition that cannot be followed is", async () => {
  const observatory = await idle(
    `- M31  L 2h  "looked great last year"\n- M33  L 2h  only if time is left\n- M45  L 2h  "if dry"\n`,
  );
  const { problems } = (await observatory.ok("get_night_status")).data;
  expect(problems).toEqual(['Not acted on (line 3): Not understood: "if dry"']);
});

test.each(["PLAN.md", "PROGRESS.md", ".nina-planner/state.json", ".nina-planner/nights/2026-11-09.json", "../images"])(
  "it answers when %s cannot be read",
  async (name) => {
    const observatory = await observing();
    const path = join(observatory.dir, name);
    rmSync(path, { recursive: true });
    if (name === "../images") writeFileSync(path, "");
    else mkdirSync(path);
    const { text, data } = await observatory.ok("get_night_status");
    expect(data).toMatchObject({ reachable: true, safe: true, sequence: { state: "running" } });
    expect([data.problems.length > 0, text.length < 2000]).toEqual([true, true]);
  },
);

test("it keeps its size and its problems with a long list", async () => {
  const lines = Array.from(
    { length: 60 },
    (_, index) =>
      `- Field ${index}  RA ${index % 24}h${index}m Dec +${20 + index}  L 120s x 5\n- Zzyzx${"z".repeat(index)}\n`,
  );
  const observatory = await idle(lines.join("") + RULES);
  await observatory.ok("log_progress", { entry: "long ".repeat(500) });
  const { text, data } = await observatory.ok("get_night_status");
  expect([text.length < 2000, data.progress.length, data.problems.length]).toEqual([true, 60, 60]);
  expect(text).toMatch(/Problems: Dropped "Zzyzx" \(line 2\).* And 5\d more\./);
});
