import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replay } from "../../simulator/index.ts";

const TRACES = join(import.meta.dirname, "../fixtures/engine-traces");
const TIME_KEYS = new Set(["at", "until", "startedAt", "endedAt"]);
const names = readdirSync(TRACES)
  .filter((file) => file.endsWith(".expected.json"))
  .map((file) => file.replace(".expected.json", ""));

function splitTimes(observed) {
  const times: number[] = [];
  const rest = JSON.stringify(observed, (key, value) => (TIME_KEYS.has(key) ? void times.push(value) : value));
  return { times, rest: JSON.parse(rest) };
}

test("there are 49 traces", () => expect(names).toHaveLength(49));

test.each(names)("replays %s as N.I.N.A. ran it", async (name) => {
  const trace = JSON.parse(readFileSync(join(TRACES, `${name}.expected.json`), "utf8"));
  const sequence = readFileSync(join(TRACES, `${name}.sequence.json`), "utf8");
  const actual = splitTimes(await replay(sequence, { world: trace.world }));
  const expected = splitTimes(trace.observed);

  expect(actual.rest).toEqual(expected.rest);
  const errors = actual.times.map((time, index) => Math.abs(time - expected.times[index]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(trace.toleranceSeconds);
});
