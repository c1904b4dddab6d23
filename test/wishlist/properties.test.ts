import fc from "fast-check";
import { expect, test } from "vitest";
import { lookUp } from "../../mcp/sky/catalogue.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { printWish } from "../../mcp/wishlist/print.ts";

const FILTERS = ["L", "R", "G", "B", "Ha", "OIII", "SII"];
const parse = (line: string) => parseWishlist(`- ${line}`, FILTERS, () => "2026-11-09").wishes;
const meaning = ({ line: _line, text: _text, ...wish }: any) =>
  JSON.parse(JSON.stringify(wish, (_, value) => (typeof value === "number" ? Number(value.toFixed(6)) : value)));

const int = (min: number, max: number) => fc.integer({ min, max });
const date = int(0, 900).map((days) => new Date(Date.UTC(2026, 0, 1 + days)).toISOString().slice(0, 10));
const some = (required: object, optional: object) =>
  fc.record({ ...required, ...optional } as any, { requiredKeys: Object.keys(required) });
const time = fc.oneof(
  fc.record({ minutesOfDay: int(0, 1439), utc: fc.boolean() }),
  fc.constantFrom("dusk", "dawn", "middle", "transit"),
  fc.record({ base: fc.constantFrom("dusk", "dawn", "transit"), offsetMinutes: fc.constantFrom(-120, -45, 30, 90) }),
);
const limit = fc.oneof(
  fc.record({ moon: fc.constantFrom("up", "down") }),
  fc.record({ from: time }),
  fc.record({ until: time }),
  fc.record({ from: time, until: time }),
);
const want = fc.oneof(fc.record({ frames: int(1, 999) }), fc.record({ totalSeconds: int(1, 2400).map((n) => n * 60) }));
const goals = fc.uniqueArray(
  fc.record({
    exposure: some(
      { filter: fc.constantFrom(...FILTERS, "L-eXtreme", "Slot 5") },
      { seconds: int(1, 1800), gain: int(0, 300), binning: int(1, 4) },
    ),
    want,
  }),
  { minLength: 1, maxLength: 3, selector: (goal: any) => goal.exposure.filter },
);
const wishes = some(
  {
    target: fc.oneof(
      some({ name: fc.constantFrom("M31", "NGC 891", "Heart Nebula", "Sh2-155", "47 Tuc") }, { angleDeg: int(1, 359) }),
      fc.constant({ name: "M81 & M82", members: ["M81", "M82"] }),
      fc.constant({ name: "C/2025 R3", comet: "C/2025 R3" }),
      fc.record({
        name: fc.constantFrom("My field", "Ha 3h after dusk", "Panel (2), left"),
        at: fc.record({
          raHours: int(0, 86_399).map((s) => s / 3600),
          decDeg: int(-323_999, 323_999).map((s) => s / 3600),
        }),
      }),
    ),
    goals,
  },
  {
    id: fc.constantFrom("heart", "m31-v2", "two words"),
    mosaic: some({ columns: int(1, 4), rows: int(1, 4) }, { overlapPercent: int(0, 50) }),
    have: fc.tuple(
      fc.record({ exposure: fc.record({ filter: fc.constantFrom("L", "Ha"), seconds: int(1, 600) }), amount: want }),
    ),
    freshSince: date,
    priority: int(1, 9),
    finishFirst: fc.constant(true),
    filler: fc.constant(true),
    by: date,
    minAltitudeDeg: int(0, 49),
    maxAltitudeDeg: int(50, 90),
    moon: some({ separationDeg: int(0, 180) }, { widthDays: int(1, 14) }),
    window: fc.array(fc.tuple(limit), { minLength: 1, maxLength: 2 }),
    nights: fc.oneof(
      fc.record({ from: date }),
      fc.record({ until: date }),
      fc.record({ dates: fc.uniqueArray(date, { minLength: 1, maxLength: 3 }) }),
      fc.record({ months: fc.uniqueArray(int(1, 12), { minLength: 1, maxLength: 3 }) }),
      fc.record({ weekdays: fc.uniqueArray(int(0, 6), { minLength: 1, maxLength: 3 }) }),
    ),
    nightlyCapSeconds: int(1, 600).map((n) => n * 60),
    coolerCelsius: int(-40, 30),
  },
);

test("a line printed from a wish parses back to it", () => {
  fc.assert(
    fc.property(wishes, (wish: any) => {
      const line = printWish(wish);
      expect(parse(line).map(meaning), line).toEqual([meaning(wish)]);
    }),
    { seed: 1, numRuns: 400, endOnFailure: true },
  );
});

test("an unknown word added to a line changes nothing, or skips it", () => {
  const reached = { same: 0, skipped: 0 };
  fc.assert(
    fc.property(wishes, fc.nat(), fc.constantFrom("zebra", "Quux", "süß"), (wish: any, place, word) => {
      const words = printWish(wish).split(/(?<=\S)(?= )/);
      words.splice(1 + (place % words.length), 0, ` ${word}`);
      const line = words.join("");
      const read = parse(line);
      // In a name, a filter or an id it is part of that, and the planner refuses a name or a filter that it does not know.
      if (JSON.stringify(read.map(meaning)).includes(word) && !read[0]!.skip) return;
      const { name, at, comet, members } = read[0]!.target;
      if (!read[0]!.skip && !at && !comet && !members && lookUp(name).problem) return;
      reached[read[0]?.skip ? "skipped" : "same"]++;
      if (!read[0]?.skip) expect(read.map(meaning), line).toEqual([meaning(wish)]);
    }),
    { seed: 2, numRuns: 600, endOnFailure: true },
  );
  expect(Math.min(reached.same, reached.skipped)).toBeGreaterThan(50);
});

// An exponential pattern would not return at all; `npm run bench` is for times.
test("1,000 characters of anything are parsed", () => {
  const pieces =
    "L R G B |1|1 |M31, |M31 & |(|[|'a |\"|after 1 |have |x|1:|1.|was |a.json|Mon, |3h |not |*a |RA 1h |- |Dec 5 |星".split(
      "|",
    );
  const unit = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "grapheme", maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(
      unit,
      fc.constantFrom("- ", "- M31 ", "Rules:\n- ", "Filters:\n- ", "Rig:\n- ", "## "),
      (parts, opening) => {
        const words = `${parts.join("").replace(/[\0\r\n]|<!--/g, " ")}`.repeat(1000).slice(0, 990);
        expect(parseWishlist(`${opening}${words}\n# Tonight\n- M42`, FILTERS).wishes.at(-1)!.target.name).toBe("M42");
      },
    ),
    { seed: 3, numRuns: 80 },
  );
});
