import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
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

test("there are 53 traces", () => expect(names).toHaveLength(53));

function load(name: string) {
  const trace = JSON.parse(readFileSync(join(TRACES, `${name}.expected.json`), "utf8"));
  return { trace, sequence: readFileSync(join(TRACES, `${name}.sequence.json`), "utf8") };
}

test.each(names)("replays %s as N.I.N.A. ran it", async (name) => {
  const { trace, sequence } = load(name);
  const actual = splitTimes(await replay(sequence, { world: trace.world }));
  const expected = splitTimes(trace.observed);

  expect(actual.rest).toEqual(expected.rest);
  const errors = actual.times.map((time, index) => Math.abs(time - expected.times[index]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(trace.toleranceSeconds);
});

test("any sequence ends in any mixture of worlds, with its calls in order", async () => {
  const world = fc.record(
    {
      flip: fc.record({ useSideOfPier: fc.boolean(), autofocusAfterFlip: fc.boolean() }),
      plateSolve: fc.constant({}),
      autofocus: fc.record({ stopsGuiding: fc.boolean() }),
      solveErrorArcmin: fc.array(fc.nat(9)),
      driftArcmin: fc.array(fc.nat(9)),
      uncancellable: fc.subarray(["stopGuiding", "capture", "slew", "park"]),
      failures: fc.array(
        fc.record({
          call: fc.constantFrom(
            "capture",
            "solve",
            "sync",
            "slew",
            "flip",
            "moveFocuser",
            "changeFilter",
            "driftSolve",
          ),
          nth: fc.array(fc.integer({ min: 1, max: 6 })),
        }),
      ),
      safety: fc.nat(600).map((at) => [{ at, safe: false }]),
    },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...names.filter((name) => name > "33")), world, async (name, changes) => {
      const { trace, sequence } = load(name);
      const runs = [{ startAt: 0, stopAt: 3000 }];
      const [run] = (await replay(sequence, { world: { ...trace.world, ...changes, runs } })).runs as any[];
      const starts = run.calls.map(({ at }) => at);
      expect(starts).toEqual(starts.toSorted((a, b) => a - b));
      expect(run.statuses.filter(({ status }) => status === "RUNNING")).toEqual([]);
    }),
    { seed: 9, numRuns: 100 },
  );
});

test.each([
  [{ flip: { pause: 1 } }, /pause/],
  [{ timeZone: "Mars" }, /IANA/],
  [{ driftArcmin: "far" }, /driftArcmin/],
])("names the fault in the world %o", async (changes, message) => {
  const { trace, sequence } = load(names[0]);
  await expect(replay(sequence, { world: { ...trace.world, ...changes } })).rejects.toThrow(message);
});
