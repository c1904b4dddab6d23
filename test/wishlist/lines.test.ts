import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { matchFilters } from "../../mcp/model/filter-names.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";

const FILTERS = ["L", "R", "G", "B", "Ha", "OIII", "SII", "L-eXtreme"];

function read(line: string) {
  const { wishes, notes } = parseWishlist(`- ${line}`, FILTERS);
  expect(wishes).toHaveLength(1);
  return { ...wishes[0]!, ...wishes[0]!.target, notes: notes.map((note) => note.text) };
}

const at = (hours: number, minutes = 0, utc = false) => ({ minutesOfDay: hours * 60 + minutes, utc });

describe("frames", () => {
  it.each([
    ["M31 Ha 300s x 20", "Ha 300 20"],
    ["M31: 20×300s H-alpha, 10x5min O3", "H-alpha 300 20; O3 300 10"],
    ["M31 Ha 300sx20 + OIII 300 sec * 10", "Ha 300 20; OIII 300 10"],
    ["M31 - 20 frames of 300s in Ha", "Ha 300 20"],
    ["M31 R,G,B 60s x 10 each", "R 60 10; G 60 10; B 60 10"],
    ["M31 SHO 300s x 4", "SII 300 4; Ha 300 4; OIII 300 4"],
    ["M31 L 120s x 40, 30s x 10", "L 120 40; L 30 10"],
    ["M31 l-extreme 0,5s x 3", "l-extreme 0.5 3"],
    ["M31 Ha 3nm 300s x 2", "Ha 3nm 300 2"],
    ["M31 O3 x 20", "O3  20"],
    ["M31 30s x 20", " 30 20"],
    ["M31 Foo 300s x 20", "Foo 300 20"],
  ])("%s", (line, expected) => {
    const { name, goals, notes, skip } = read(line);
    expect({ name, notes, skip }).toEqual({ name: "M31", notes: [] });
    expect(
      goals.map(({ exposure, want }: any) => [exposure.filter, exposure.seconds, want.frames].join(" ")).join("; "),
    ).toBe(expected);
  });

  it("shares a total time between filters, and reads camera settings", () => {
    expect(read("M45 RGB 1h30m gain 100 bin 2x2").goals).toEqual(
      ["R", "G", "B"].map((filter) => ({ exposure: { filter, gain: 100, binning: 2 }, want: { totalSeconds: 1800 } })),
    );
  });

  it.each([
    ["ha", ["L", "Ha"], ["Ha"]],
    ["O3", ["OIII 3nm", "SII 3nm"], ["OIII 3nm"]],
    ["H-alpha", ["Baader Ha"], ["Baader Ha"]],
    ["L", ["L-eXtreme", "Lum"], ["Lum"]],
    ["Ha", ["Ha 3nm", "Ha 7nm"], ["Ha 3nm", "Ha 7nm"]],
    ["halpha 7nm", ["Ha 3nm", "Ha 7nm"], ["Ha 7nm"]],
    ["L", ["L-eXtreme"], []],
  ])("matches %s among %j", (typed, filters, expected) => {
    expect(matchFilters(typed, filters, (name) => name)).toEqual(expected);
  });
});

describe("names", () => {
  it.each([
    ["NGC 891 B 120s x 10", "NGC 891"],
    ["47 Tuc 30s x 20", "47 Tuc"],
    ["Fornax A L 60s x 2", "Fornax A"],
    ["Fornax B L 60s x 2", "Fornax B"],
    ["Pleiades B 60s x 2", "Pleiades"],
    ["**Heart Nebula** (P1)", "Heart Nebula"],
    ["“Heart Nebula” high priority", "Heart Nebula"],
    ["Elephant’s Trunk ‘after moonset’", "Elephant's Trunk"],
    ["[M31](https://example.org/m31)", "M31"],
    ["Orion Belt", "Orion Belt"],
    ["Größter Nebel 星雲 RA 1h Dec +2", "Größter Nebel 星雲"],
    ["M31 north RA 0h45m Dec 42d", "M31 north"],
  ])("%s", (line, name) => {
    expect(read(line)).toMatchObject({ name, notes: [] });
  });

  it.each([
    ["M31 plan=a_b_20261114T183005.json prio 1", "a_b_20261114T183005.json"],
    ['M31 PLAN = "my plan.json"', "my plan.json"],
    ["M31 `plan=plans\\_old\\m31.json`", "plans\\_old\\m31.json"],
    ["M31 plan: m31.json", "m31.json"],
  ])("%s", (line, planPath) => {
    expect(read(line)).toMatchObject({ name: "M31", planPath, notes: [] });
  });
});

describe("coordinates", () => {
  it.each([
    "RA 5h35m17s Dec -5d23m28s",
    "ra=05:35:17, dec=−05:23:28",
    "RA 05 35 17 Dec -05 23 28",
    "5h 35m 17s, -5° 23′ 28″",
    "(05:35:17 -05:23:28 J2000)",
    "Dec -5.3911 RA 83.8208°",
    "RA 5.58806 Dec 5°23'28\" S,",
  ])("%s", (text) => {
    const { name, at: place, goals, notes } = read(`Field ${text} 30s x 20`);
    expect({ name, notes }).toEqual({ name: "Field", notes: [] });
    expect(place!.raHours).toBeCloseTo(5.58806, 4);
    expect(place!.decDeg).toBeCloseTo(-5.3911, 3);
    expect(goals).toEqual([{ exposure: { seconds: 30 }, want: { frames: 20 } }]);
  });

  it("keeps the sign just south of the equator, and leaves an exposure out of the seconds", () => {
    expect(read("Field RA 21h33m Dec -0d45m 30s x 20").at).toEqual({ raHours: 21.55, decDeg: -0.75 });
  });
});

describe("time windows", () => {
  it.each([
    ['"after midnight"', [[{ from: at(0) }]]],
    ["22:00–01:00", [[{ from: at(22), until: at(1) }]]],
    ["between 10pm and 2:30 a.m.", [[{ from: at(22), until: at(2, 30) }]]],
    ["from 10 to 2", [[{ from: at(22), until: at(2) }]]],
    ["after 11 but before 4", [[{ from: at(23) }, { until: at(4) }]]],
    ["not after 03:00 UTC", [[{ until: at(3, 0, true) }]]],
    ["before 22h or after 2am", [[{ until: at(22) }], [{ from: at(2) }]]],
    ["20:00-21:00, 03:00-04:00", [[{ from: at(20), until: at(21) }], [{ from: at(3), until: at(4) }]]],
    ["“before the moon comes up”", [[{ moon: "down" }]]],
    ["after moonset", [[{ moon: "down" }]]],
    ["until the meridian", [[{ until: "transit" }]]],
    ["second half of the night", [[{ from: "middle" }]]],
  ])("%s", (text, window) => {
    const wish = read(`M31 ${text}`);
    expect(wish.window).toEqual(window);
    expect(wish).toMatchObject({ name: "M31", goals: [], notes: [] });
  });
});

describe("what is not understood", () => {
  it.each([
    ["M45 - nice blue nebula, got 3h last week", "nice blue nebula, got 3h last week"],
    ["M45 if the wind drops", "if the wind drops"],
    ['M45 "after midnight if the wind drops"', "after midnight if the wind drops"],
    ['M45 "tried 300s x 4, too long"', "tried 300s x 4, too long"],
    ['M45 "only if time is left"', "only if time is left"],
  ])("%s is a note", (line, words) => {
    const { name, goals, skip, notes } = read(line);
    expect({ name, goals, skip }).toEqual({ name: "M45", goals: [] });
    expect(notes).toEqual([expect.stringContaining(JSON.stringify(words))]);
  });

  it.each([
    ["M31 RA 25h Dec 10", /RA "25h"/],
    ["M31 RA 83.8 Dec 10", /RA "83.8"/],
    ["M31 RA 1h Dec 95", /Dec "95"/],
    ["M31 RA 1h Dec 5 S 30s x 20", /south or the SII filter/],
    ["M31 RA 0h42m", /coordinates are not understood/],
    ["M31 RA 1h Dec 5 JNow", /J2000/],
    ["M31 L 120 x 40", /which number is the exposure/],
    ["M31 Ha 300s x twenty", /"x twenty"/],
    ["M31 Ha 300s x 0", /of 0/],
    ["M31 Ha 300s x -5", /not understood/],
    ["M31 Ha 300s x 2.5", /not understood/],
    ["M31 Ha -300s x 5", /not understood/],
    ["M31 Ha 1s x 999999999", /limit/],
    ["M31 prio 0", /1 is the highest/],
    ["M31 prio 1 prio 2", /more than one priority/],
    ["M31 25:00-26:00", /not a time of day/],
    ['M31 "don\'t start after midnight"', /unclear when/],
    ["M31 not tonight", /on hold/],
    ["M31 plan=", /names no file/],
  ])("%s is not shot", (line, reason) => {
    expect(read(line)).toMatchObject({ name: "M31", skip: expect.stringMatching(reason) });
  });
});

describe("seeded properties", () => {
  it("reads the parts of a line in any order, case and spacing", () => {
    const parts = fc.record({
      name: fc.constantFrom("M31", "NGC 891", "Heart Nebula", "Sh2-155", "47 Tuc"),
      filter: fc.constantFrom(...FILTERS),
      seconds: fc.integer({ min: 1, max: 1800 }),
      count: fc.integer({ min: 1, max: 999 }),
      priority: fc.integer({ min: 1, max: 9 }),
      raSeconds: fc.integer({ min: 0, max: 86_399 }),
      decSeconds: fc.integer({ min: -323_999, max: 323_999 }),
      order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
      gap: fc.constantFrom(" ", "   ", ", ", "\t", " – ", " | ", "\u00a0"),
      upper: fc.boolean(),
    });
    const thirds = (seconds: number) => [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    fc.assert(
      fc.property(parts, ({ name, filter, seconds, count, priority, raSeconds, decSeconds, order, gap, upper }) => {
        const [ra, dec] = [thirds(raSeconds), thirds(Math.abs(decSeconds))];
        const pieces = [
          `${filter} ${seconds}s x ${count}`,
          `prio ${priority}`,
          `RA ${ra[0]}h${ra[1]}m${ra[2]}s Dec ${decSeconds < 0 ? "-" : "+"}${dec[0]}d${dec[1]}m${dec[2]}s`,
          "“after midnight”",
        ];
        const line = [name, ...order.map((index) => pieces[index])].join(gap);
        const cased = (text: string) => (upper ? text.toUpperCase() : text);
        const wish = read(cased(line));
        expect(wish).toMatchObject({ name: cased(name), priority, window: [[{ from: at(0) }]], notes: [] });
        expect(wish.goals).toEqual([{ exposure: { filter: cased(filter), seconds }, want: { frames: count } }]);
        expect(wish.at!.raHours * 3600).toBeCloseTo(raSeconds, 3);
        expect(wish.at!.decDeg * 3600).toBeCloseTo(decSeconds, 3);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  const words =
    "M31|Ha|300s|x|20|RA|Dec|5h|-5°|prio|1|plan=|a.json|after|midnight|22:00|-|\"|'|(|)|,|not|or|星|0|2h|gain|:";
  const soup = fc.array(fc.oneof(fc.constantFrom(...words.split("|")), fc.string({ unit: "binary", maxLength: 3 })));
  const oneLine = (pieces: string[]) => pieces.join(" ").replace(/[\r\n\0~]|<!--/g, " ");

  it("accounts for any line, and lets none spoil the next", () => {
    fc.assert(
      fc.property(soup, (pieces) => {
        const { wishes, notes } = parseWishlist(`- thing ${oneLine(pieces)}\n- M42 L 30s x 2`, FILTERS);
        expect([...wishes, ...notes].some(({ line }) => line === 1)).toBe(true);
        expect(wishes.at(-1)).toEqual({
          line: 2,
          text: "M42 L 30s x 2",
          target: { name: "M42" },
          goals: [{ exposure: { filter: "L", seconds: 30 }, want: { frames: 2 } }],
        });
      }),
      { seed: 11, numRuns: 500 },
    );
  });

  it("shows a strange word, or skips its line with a cause", () => {
    const reached = { shown: 0, skipped: 0 };
    fc.assert(
      fc.property(soup, soup, (before, after) => {
        const { wishes, notes } = parseWishlist(`- M42 ${oneLine(before)} zebra ${oneLine(after)}`, FILTERS);
        const skip = wishes[0]?.skip;
        reached[skip ? "skipped" : "shown"]++;
        // As a filter or a file, the planner refuses it. As a name or in a note, the owner sees it.
        if (!skip) return void expect(JSON.stringify([wishes, notes])).toMatch(/zebra/);
        expect(wishes[0]!.skipCause, skip).toBeDefined();
      }),
      { seed: 13, numRuns: 500 },
    );
    expect(Math.min(reached.shown, reached.skipped)).toBeGreaterThan(50);
  });
});
