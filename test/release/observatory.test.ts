import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { groupBy, mapValues, omit, pick, sumBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { startObservatory } from "../support/observatory.ts";
import { FIRST_NIGHT, readFixture, readTree, REOPENED, restore } from "./stored.ts";

/** What release 1.0 answered, given the same files at the same hour. */
const ANSWERS = readFixture("answers.json");
const PLAN_FILES = Object.keys(ANSWERS.progress);

async function reopen() {
  const observatory = await startObservatory({ start: REOPENED });
  const root = dirname(observatory.dir);
  restore(root);
  return { ...observatory, root };
}

/** When each block runs is the scheduler's to choose. */
const framesByPlan = ({ blocks }: any) =>
  mapValues(
    groupBy(blocks, ({ target, plan_id }: any) => `${target} ${plan_id}`),
    (own: any[]) =>
      sumBy(
        own.flatMap(({ frames }) => frames),
        ({ count }) => count,
      ),
  );

const plansIn = (root: string) => Object.keys(readTree(root)).filter((name) => /^project\/[^.].*\.json$/.test(name));

describe("an observatory that release 1.0 ran for a night and a half", () => {
  it("still obeys the person who stopped it", async () => {
    const { ok, loaded, simulator } = await reopen();
    expect((await ok("get_night_status")).text).toMatch(/person/i);
    for (const input of [{ unattended: true }, {}]) {
      expect((await ok("run_night", input)).data.outcome).toBe("held");
    }
    expect(loaded).toEqual([]);
    expect(simulator.isSequenceRunning).toBe(false);
  });

  it("goes on with the same plan files when the person resumes", async () => {
    const { ok, root } = await reopen();
    const before = plansIn(root);
    const { data } = await ok("run_night", { resume: true });
    expect(data.outcome).toBe("started");
    expect(framesByPlan(data)).toEqual(framesByPlan(ANSWERS.night));
    expect(plansIn(root)).toEqual(before);
  });

  it("lifts the hold when PLAN.md asks for more", async () => {
    const { ok, dir } = await reopen();
    appendFileSync(join(dir, "PLAN.md"), "\n- M81 L 300s x 2\n");
    expect((await ok("run_night", { unattended: true })).data.outcome).toBe("started");
  });

  it.each(PLAN_FILES)("has the same id and counts for %s", async (file_path) => {
    const { ok } = await reopen();
    const { data } = await ok("get_plan_progress", { file_path });
    // The plans of PLAN.md's lines are now owed calibration by the light, so their windows end later.
    const isOfLine = file_path.includes("_2026");
    const expected = JSON.parse(JSON.stringify(ANSWERS.progress[file_path]), (key, value) =>
      key === "window_end" && isOfLine ? expect.toSatisfy((end: string) => end >= value) : value,
    );
    expect(data).toMatchObject(expected);
  });

  it("owes the same lights, with the owner's edits of generated plans", async () => {
    const { data } = await (await reopen()).ok("plan_night");
    expect(framesByPlan(data)).toEqual(framesByPlan(ANSWERS.night));
    expect(data.skipped).toMatchObject(ANSWERS.night.skipped.map((skip: object) => omit(skip as any, ["reason"])));
  });

  it("reports the first night, with its interventions and its alert", async () => {
    const { ok, dir } = await reopen();
    const { data } = await ok("write_report", { date: FIRST_NIGHT });
    const { lights, targets, rejected, dark_time_seconds } = ANSWERS.report;
    expect(data).toMatchObject({
      ...pick(ANSWERS.report, ["date", "night", "interventions", "unsafe_spells", "calibration", "remaining"]),
      lights: omit(lights, ["planned"]),
      targets: targets.map((target: any) => omit(target, ["planned"])),
      rejected: rejected.map((frame: any) => omit(frame, ["reason"])),
      dark_time_seconds: pick(dark_time_seconds, ["total", "exposing", "weather", "faults"]),
    });
    for (const name of ["report.md", "report.html"]) {
      expect(readTree(dir)[name]).toContain("N.I.N.A. is unreachable");
    }
  });

  it("loses no byte to any tool that only reads", async () => {
    const { client, call, root } = await reopen();
    const before = readTree(root);
    const readers = (await client.listTools()).tools.filter(({ annotations }) => annotations?.readOnlyHint);
    expect(readers.map(({ name }) => name)).toEqual(expect.arrayContaining(["get_night_status", "plan_night"]));
    for (const { name, inputSchema } of readers) {
      const inputs = inputSchema.properties?.file_path ? PLAN_FILES.map((file_path) => ({ file_path })) : [{}];
      for (const input of inputs) {
        await call(name, input);
        await call(name, { ...input, unattended: true });
      }
      // New data may go into new files.
      expect(pick(readTree(root), Object.keys(before)), name).toEqual(before);
    }
  });
});
