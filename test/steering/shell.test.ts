// An owner's evening at the shell. Each command is a process of its own, so each follows a restart.
import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { advanceUntil, framesOf } from "../support/nights.ts";
import type { Observatory } from "../support/observatory.ts";
import { startCli, until } from "../support/processes.ts";
import { afterRestart, idle, LIST, lightsOn, moving, namesOf, observing, planOf, RULES, WORKER } from "./support.ts";

const run = ({ dir, env }: Observatory, command: string) => startCli({ dir, env }, ...command.split(" ")).ended;

async function shell(observatory: Observatory, command: string) {
  const { code, stdout, stderr } = await run(observatory, command);
  expect([code, stderr]).toEqual([0, ""]);
  return stdout;
}

test("add, drop and set each change one line, and hold after a replan", async () => {
  const observatory = await idle(`- M31  L 120s x 20\n- M42  L 30s x 60\n- Soul Nebula  Ha 2h\n${RULES}`);
  await shell(observatory, "add the Rosette with 10 h of Ha");
  await shell(observatory, "drop M42");
  await shell(observatory, "set Soul 2x2 mosaic");
  expect((await observatory.ok("run_night", WORKER)).data.outcome).toBe("started");

  const { data } = await afterRestart(observatory);
  expect(namesOf(data).join()).toMatch(/^(?=.*Rosette)(?=.*M31)(?!.*M42)/);
  expect(data.understood.map(({ as }) => as).join("\n")).toMatch(/Soul Nebula.*2x2.*\n.*Rosette +Ha 10h/);
  const tonight = await shell(observatory, "tonight");
  expect(tonight).toMatch(/^Loaded: [^]*"M42" \(line 2\).*on hold[^]*Understood as:\n- line 1: M31 /);
  const picture = /Picture: (.*)/.exec(tonight)![1];
  expect(existsSync(picture)).toBe(true);
  rmSync(picture);
  expect(await shell(observatory, "season")).toMatch(/M31.*\d{4}-\d\d-\d\d/);
  await shell(observatory, "restore M42");
  expect(planOf(observatory)).toContain("- M42  L 30s x 60\n");
});

test("now is followed although no supervisor runs and the command has ended", async () => {
  const observatory = await observing();
  expect(await shell(observatory, "now M33")).toMatch(/"M31" ends when its frame does[^]*in the background/);
  await advanceUntil(observatory, () => framesOf(observatory).length === 3, 2);
  observatory.served.setSpeed(5);
  await until(() => observatory.loaded.length === 2, "the new plan");
  await until(async () => /Loaded: \S+ "M33"/.test((await observatory.ok("get_night_status")).text), "its start");
  observatory.served.setSpeed(0);
  await advanceUntil(observatory, () => framesOf(observatory).length === 4);
  expect(lightsOn(observatory, "M33")).toHaveLength(1);
  expect(await shell(observatory, "status")).toMatch(/In force: .*"M33" comes first/);
});

test("rejected frames are taken again, and a pause holds until it is resumed", async () => {
  const observatory = await observing();
  await advanceUntil(observatory, () => framesOf(observatory).length === 6);
  await moving(observatory, "stow", WORKER);
  await shell(observatory, "reject --last 5");
  expect(await shell(observatory, "pause for an hour")).toMatch(/paused the night until 21:[12]\d/);
  expect((await observatory.ok("run_night", WORKER)).data.outcome).toBe("held");
  expect(await shell(observatory, "status")).toMatch(/Lights: "M45" 0\/10.*"M31" 1\/20[^]*paused the night until 21:/);
  await moving(observatory, "stow", WORKER);
  expect(await shell(observatory, "pause until 12:30am")).toContain("until 00:30.");
  expect(await shell(observatory, "resume")).toMatch(/^Started the night[^]*"M31"/);
});

test("stow --lock keeps everything but resume out", async () => {
  const observatory = await idle();
  await shell(observatory, "resume");
  observatory.served.setSpeed(100);
  expect(await shell(observatory, "stow --lock new dew heater")).toMatch(/^Stowed.*\("new dew heater"\)/s);
  observatory.served.setSpeed(0);
  expect(await shell(observatory, "now M33")).toContain("locked the night");
  expect(observatory.loaded).toHaveLength(1);
});

test.each([
  ["pause soon", "pause until 23:30"],
  ["skip M99", 'It has "M31", "M45"'],
  ["add M33 --tonite", "Unknown option --tonite"],
  ["add M33 Ha 0s x 5", "would be skipped"],
])("%s is refused with its remedy", async (command, remedy) => {
  const observatory = await idle();
  expect(await run(observatory, command)).toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
  expect(planOf(observatory)).toBe(LIST);
});
