import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { DRILLS } from "../../bench/soak/drills.ts";
import { dueSeconds, possibleSeconds } from "../../bench/soak/possible.ts";
import { randomNight } from "../../bench/soak/random-night.ts";
import { yieldOf } from "../../bench/soak/tally.ts";
import { packagePath } from "../../mcp/base/files.ts";
import { Simulator } from "../../simulator/index.ts";
import { tempDir } from "../support/observatory.ts";

async function soak(ids: (string | number)[]): Promise<any[]> {
  const command = [packagePath("dist/bench/soak/main.js"), "--json", "--seeds", ids.join()];
  return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
}

test("the drills strike, break no rule and keep their yield", { timeout: 900_000 }, async () => {
  const nights = await soak(DRILLS.map(({ id }) => id));
  for (const { id, failures, struck, scheduled } of nights) {
    expect({ id, failures, struck }).toEqual({ id, failures: [], struck: scheduled });
  }
  expect(yieldOf(nights)).toBeGreaterThanOrEqual(0.9);
});

// Between them: a full folder, a killed supervisor, mount drop-outs, a crash, a person's stow, a closed N.I.N.A., an
// unreadable state.json, a garbled route, cloud over a person's own sequence, and a roof that closes in clear weather.
// In the last four, the mount's link stays down for longer than the sequence runs, cloud comes during a centring under
// an independent roof, a mount creeps up to its ceiling after a Stop, and one that was left tracking drops out.
const SEEDS = [2, 4, 8, 16, 17, 24, 51, 98, 601, 1011, 1111, 1188];

test("random bad nights break no rule", { timeout: 900_000 }, async () => {
  const nights = await soak(SEEDS);
  expect(nights.map(({ id, failures }) => [id, failures])).toEqual(SEEDS.map((seed) => [String(seed), []]));
  expect(nights.filter(({ struck }) => struck.length === 0)).toEqual([]);
});

test("hours before an owner's stop are due unless their frames still had time after it", () => {
  const night = randomNight(1906);
  const { sky } = new Simulator({ scenario: night.scenario, startMs: night.startMs, imagesDir: tempDir() }).world;
  const cloud = [{ fromMs: Date.parse("2027-10-30T19:59Z"), untilMs: Infinity }];
  const stop = [{ ...cloud[0]!, isOwnersEnd: true }];
  const lines = night.wishes.lines.map((line) => ({ ...line, count: 1000 }));
  const long = { ...night, wishes: { ...night.wishes, lines } };
  const before = possibleSeconds(night, sky, cloud);
  expect(before).toBeGreaterThan(7200);
  expect([dueSeconds(night, sky, cloud), dueSeconds(long, sky, stop), dueSeconds(night, sky, stop)]).toEqual([
    before,
    before,
    0,
  ]);
});
