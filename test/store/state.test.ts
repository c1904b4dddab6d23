import { mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startObservatory } from "../support/observatory.ts";
import { at } from "../support/plans.ts";

const STATE = ".nina-planner/state.json";

async function stopped() {
  const observatory = await startObservatory({ start: at("21:00") });
  observatory.write("PLAN.md", "- M31 L 60s x 5\n");
  await observatory.ok("stow");
  const text = () => readFileSync(join(observatory.dir, STATE), "utf8");
  const outcome = async (input: object) => (await observatory.ok("run_night", input)).data.outcome;
  return { ...observatory, text, state: () => JSON.parse(text()), outcome };
}

test("one invalid key costs no other, keys of later releases are kept, and the damaged file is copied aside", async () => {
  const { write, state, text, outcome, dir, ok } = await stopped();
  write(STATE, { ...state(), night: "yesterday", later: { key: 1 } });
  const damaged = text();
  expect((await ok("get_night_status")).text).toContain("A person stopped the night");
  expect(text()).toBe(damaged);
  expect(await outcome({ unattended: true })).toBe("held");

  expect(await outcome({ resume: true })).toBe("started");
  expect(state()).toMatchObject({ version: 1, later: { key: 1 }, night: { date: "2026-11-09" } });
  const copy = readdirSync(join(dir, ".nina-planner")).find((name) => name.includes("damaged"))!;
  expect(readFileSync(join(dir, ".nina-planner", copy), "utf8")).toBe(damaged);
});

test.each(['{"hold": {"by": "nobody"}}', '{"hold": {"by"', ""])(
  "a hold that reads %j counts as held",
  async (content) => {
    const { write, outcome } = await stopped();
    write(STATE, content);
    expect(await outcome({ unattended: true })).toBe("held");
    expect(await outcome({ resume: true })).toBe("started");
  },
);

test("a later release's state blocks a start, and not a stow", async () => {
  const { write, fails, ok, state } = await stopped();
  write(STATE, { version: 99 });
  expect(await fails("run_night", { resume: true })).toMatch(/later nina-planner/);
  expect((await ok("stow")).data.stowed).toBe(true);
  expect(state().version).toBe(99);
});

test("a dead holder's sequence lock is taken over, also when it is dated ahead", async () => {
  const { dir, outcome } = await stopped();
  const lock = join(dir, ".nina-planner/sequence.lock");
  mkdirSync(lock);
  const ahead = new Date(Date.now() + 3_600_000);
  utimesSync(lock, ahead, ahead);
  expect(await outcome({ resume: true })).toBe("started");
});
