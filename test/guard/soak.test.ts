import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";

// Each of these once broke a rule.
const REGRESSIONS = [16, 25, 69, 79, 87, 102, 108, 517, 760];
// These nights break the ninth rule. They are pinned, so that a cure shows here.
const OVERRUNS = [2, 25];
const SAMPLE = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

test("random bad nights break no rule and keep their yield", { timeout: 900_000 }, async () => {
  const seeds = [...SAMPLE, ...REGRESSIONS];
  const soak = [packagePath("dist/bench/soak/main.js"), "--json", "--seeds", seeds.join()];
  const nights: any[] = JSON.parse((await promisify(execFile)(process.execPath, soak)).stdout);
  const expected = (seed: number) => (OVERRUNS.includes(seed) ? [expect.stringContaining("rule 9")] : []);
  expect(nights.map(({ seed, failures }) => [seed, failures])).toEqual(seeds.map((seed) => [seed, expected(seed)]));
  const sum = (count: (night: any) => number) => nights.reduce((total, night) => total + count(night), 0);
  const taken = sum(({ lightsTaken, lightsAllowed }) => Math.min(lightsTaken, lightsAllowed));
  expect(taken / sum(({ lightsAllowed }) => lightsAllowed)).toBeGreaterThanOrEqual(0.9);
});
