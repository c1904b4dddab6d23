import { readFileSync, rmSync } from "node:fs";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { startCli } from "../support/processes.ts";
import { startSeason, withRules } from "./support.ts";

test("every line gets its hours, best months, last chance and likely finish", async () => {
  const { preview, season, addLights, ok } = await startSeason();
  addLights((await preview("- M31 Ha 300s 4h")).blocks[0], "Ha", 13);
  await ok("mark_frames", { verdict: "reject", target: "M31", last: 1 });
  const lines = [
    "M31 Ha 300s 4h",
    "M13 L 2h",
    "NGC 104 L 2h",
    "NGC 7000 Ha filler",
    "Gobbledygook L 1h",
    "M45 L 1h done",
  ];
  const { hours_left, targets, text } = await season(lines.map((line) => `- ${line}`).join("\n"));
  expect(hours_left).toBe(7);
  const unplanned = { last_chance: null, likely_done: null };
  expect(targets).toMatchObject([
    {
      name: "M31",
      goals: [{ filter_name: "Ha", hours_wanted: 4, hours_kept: 1, hours_rejected: 0.083 }],
      best_months: ["September", "October", "November"],
      last_chance: expect.stringMatching(/^2027-0(2-2|3-0)\d$/),
      likely_done: expect.stringMatching(/^2026-11-\d\d$/),
    },
    { name: "M13", best_months: expect.arrayContaining(["May"]), likely_done: expect.stringMatching(/^2027-0[1-4]/) },
    { name: "NGC 104", best_months: [], ...unplanned },
    { name: "NGC 7000", ...unplanned },
    { name: "Gobbledygook", goals: [], ...unplanned },
    { name: "M45", ...unplanned },
  ]);
  expect(text).toContain('"M31": 1 of 4 h; 0.1 h rejected; best Sep-Nov');
});

test("it says what will not be finished, and what dropping it gains", async () => {
  const { season } = await startSeason();
  const lines = ["- M31 Ha 30h", "- M33 Ha 400h prio 2"];
  const crowded = await season(withRules(lines.join("\n"), "season_end: 2026-12-15"));
  expect(crowded.targets[1]).toMatchObject({ likely_done: null, last_chance: "2026-12-15" });
  expect(crowded.text).toMatch(/"M33".*will not be finished by 2026-12-15: it is likely to reach [\d.]+ of its 400 h/);
  expect(crowded.text).toContain('Drop "M33", or ask for fewer hours: then "M31" can be finished.');
  expect(await season(withRules(lines[0], "season_end: 2026-12-15"))).toMatchObject({ drop: [] });
});

test("it warns of a season that ends first, a date that will be missed, and dates that are past", async () => {
  const { season } = await startSeason();
  const late = await season("- Eastern Veil Ha 60h");
  expect(late.text).toMatch(/not be finished before its season ends: it is likely to reach [\d.]+ of its 60 h by then/);
  expect(late.drop).toEqual(["Eastern Veil"]);
  expect((await season("- M33 L 60h by 2026-11-20")).text).toContain("not be finished by 2026-11-20");
  const met = await season("- M31 L 10h prio 1\n- M33 L 10h prio 3 by 2026-11-20");
  expect(met.targets[1].likely_done <= "2026-11-20").toBe(true);
  expect((await season("- M33 L 1h by 2026-11-01")).text).toContain("It was due by 2026-11-01");
  expect((await season(withRules("- M33 L 1h", "season_end: 2026-10-01"))).text).toContain("2026-10-01, is past");
});

test("the share of clear hours is learnt from the site's nights, and moves the finish", async () => {
  const plan = "- Heart Nebula Ha 300s 400h";
  const after = async (everyNights: number) => {
    const { preview, season, addLights } = await startSeason();
    const [block] = (await preview(plan)).blocks;
    for (let back = 1; back <= 25; back += everyNights) {
      addLights(block, "Ha", 108, new Date(Date.parse("2026-11-10T02:00:00Z") - back * 86_400_000).toISOString());
    }
    return season(plan);
  };
  const [dry, wet] = [await after(1), await after(24)];
  expect(dry.clear_share).toBeGreaterThan(0.55);
  expect(wet.clear_share).toBeLessThan(0.27);
  expect(wet.text).toMatch(/learnt from \d+ nights here/);

  const { season, fails } = await startSeason();
  const doneAt = async (clear_share?: number) => (await season("- M31 Ha 40h", { clear_share })).targets[0].likely_done;
  const dates = [await doneAt(0.9), await doneAt(), await doneAt(0.15)];
  expect([...new Set(dates)].sort()).toEqual(dates);
  expect(await fails("get_season", { clear_share: 40 })).toContain("clear_share");
});

test("find_targets leaves out what is finished", async () => {
  const { ok, preview, addLights } = await startSeason();
  const suggested = async () => (await ok("find_targets")).data.targets.map(({ name }: any) => name);
  const [best] = await suggested();
  const [block] = (await preview(`- ${best} Ha 300s x 3`)).blocks;
  addLights(block, "Ha", 2);
  expect(await suggested()).toContain(best);
  addLights(block, "Ha", 1, "2026-11-09T04:00:00Z");
  expect(await suggested()).not.toContain(best);
});

test("the command prints the season, and the path of the year's chart", async () => {
  const observatory = await startSeason();
  observatory.write("PLAN.md", "- M31 LRGB 12h by 2026-12-24\n- <b>&M42 RA 5.59h Dec -5.4 Ha 3h\n");
  const cli = startCli(observatory, "season", "--clear", "25");
  expect((await cli.ended).code).toBe(0);
  expect(cli.output()).toMatch(/25% clear, as given[^]*"M31": 0 of 12 h .*likely done 2026-/);
  const path = /^Picture: (.+\.png)$/m.exec(cli.output())![1];
  const { data } = PNG.sync.read(readFileSync(path));
  rmSync(path);
  for (const mark of ["7ee0a1", "ffb454", "3f8fe0"]) expect(data.includes(Buffer.from(mark, "hex")), mark).toBe(true);
});
