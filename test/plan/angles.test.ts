import fc from "fast-check";
import { expect, it } from "vitest";
import { parseDegrees, parseRaHours } from "../../mcp/base/angles.ts";

const SOUTH = -(7 + 3 / 60 + 20 / 3600);

it.each([
  `-07º 03' 20"`,
  "-07° 03’ 20”",
  "−07°03′20″",
  "-7:03:20",
  "-7d 3m 20s",
  "-7D 3M 20S",
  "- 7 deg 3 min 20 sec",
  "7 3 20 S",
  `7°3'20"S`,
  "7d3m20sS",
  "S 7 3 20",
  "-07Âº 03â€™ 20''",
  `-07\ufffd 03' 20""`,
  `-07? 03' 20"`,
  "-7,0555555556",
])("reads the declination %s", (text) => {
  expect(parseDegrees(text)).toBeCloseTo(SOUTH, 8);
});

it("keeps the sign of an angle under a degree", () => {
  expect(parseDegrees("-00º 49'")).toBeCloseTo(-49 / 60, 12);
  expect(parseDegrees("-00º 00'")).toBe(0);
});

it.each([
  [`2hr 39' 12"`, 2.653333],
  ["5h 34m 30s", 5.575],
  ["5h 30s", 5.008333],
  ["05:34.5", 5.575],
  ["83.625°", 5.575],
  [`23hr 59' 60"`, 0],
  ["25h", 1],
])("reads the right ascension %s", (text, hours) => {
  expect(parseRaHours(text)).toBeCloseTo(hours, 5);
});

it.each(["", "-", "abc", "12 61", "1 2 3 4", "1.5 30", "1.2.3", "5h", "7 3 20s", "-7 N", "12 -30", "3' 7°", "0x10"])(
  "finds no degrees in %j",
  (text) => expect(parseDegrees(text)).toBeUndefined(),
);

it("does not take an unmarked 83.8 for hours", () => expect(parseRaHours("83.8")).toBeUndefined());

it("reads back any angle in any notation", () => {
  const marks = fc.constantFrom(["º ", "' ", '"'], ["°", "′", "″"], [":", ":", ""], [" ", " ", ""], ["d ", "m ", "s"]);
  fc.assert(
    fc.property(fc.integer({ min: -3_240_000, max: 3_240_000 }), marks, (tenths, [d, m, s]) => {
      const size = Math.abs(tenths);
      const text = `${Math.floor(size / 36_000)}${d}${Math.floor(size / 600) % 60}${m}${(size % 600) / 10}${s}`;
      expect(parseDegrees((tenths < 0 ? "-" : "+") + text)).toBeCloseTo(tenths / 36_000, 9);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

it("gives a number in range or nothing, for any text", () => {
  const text = fc.string({ unit: fc.constantFrom(..."0123456789 .,:-+hdmseNSW°'\"’?\n"), maxLength: 14 });
  fc.assert(
    fc.property(text, (typed) => {
      const hours = parseRaHours(typed) ?? 0;
      expect(hours >= 0 && hours < 24 && Number.isFinite(parseDegrees(typed) ?? 0)).toBe(true);
    }),
    { seed: 8, numRuns: 5000 },
  );
});
