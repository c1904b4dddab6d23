// Words beside a value that change its meaning: units in headers, offsets, headings, negations.
import { expect, test } from "vitest";
import { startObservatory } from "../support/observatory.ts";
import { lookUp } from "../../mcp/sky/catalogue.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { printWish } from "../../mcp/wishlist/print.ts";

const parse = (text: string) => parseWishlist(text, ["L", "R", "G", "B", "Ha", "OIII"]);
const first = (text: string) => parse(text).wishes[0]!;
const table = (header: string, row: string) => `| ${header} |\n|---|---|---|\n| ${row} |\n`;

test.each([
  ...["RA (deg)", "RA°", "ra_deg"].map((ra) => table(`Name | ${ra} | Dec`, "Foo | 10.68 | 41.27")),
  "Name,RA (deg),Dec (deg)\nFoo,10.68,41.27\n",
  "Name,RA (°),Dec (°)\nFoo,10.68,41.27\n",
  "- Foo 010.68 +41.27",
])("an RA in degrees is read as degrees: %j", (text) => {
  expect(first(text).target.at).toEqual({ raHours: expect.closeTo(0.712, 6), decDeg: 41.27 });
});

test("a column of hours is a total time", () => {
  expect(first(table("Name | Filter | Exposure (hours)", "M33 | Ha | 4")).goals).toEqual([
    { exposure: { filter: "Ha" }, want: { totalSeconds: 14_400 } },
  ]);
});

test.each([
  ["Filters,Hours per filter", "RGB,2", "R G B 2h each"],
  ["Filters,Hours per panel,Mosaic", "L,2,2x2", "2x2 mosaic L 2h per pane"],
  ["Filters,Hours per night,Hours", "L,2,8", "L 8h at most 2h a night"],
  ["Filters,Exposure,Total frames", "RGB,60,120", "R G B 60s x 40"],
  ["Hours (Ha),Hours (OIII)", "3,2", "Ha 3h; OIII 2h"],
  ["Filter,Hours,Hours captured,Hours left", "L,10,4,6", "L 10h (have L 4h)"],
  ["Filter,Exposure,Subs done,Subs", "L,60,20,120", "L 60s x 120 (have L 60s x 20)"],
  ["Ha hours,Ha hours done,OIII hours", "6,2,5", "Ha 6h; OIII 5h (have Ha 2h)"],
  ["Filter,Exposure,Frames", "L,00:02:00,30", "L 120s x 30"],
  ["Filter,Integration", "L,03:30:00", "L 3h30m"],
  ["Filter,Exposure (s),Frames,Country", "L,5,30,Chile", "L 5s x 30"],
  ["Mosaic,Hours,Altitude", "no,3,>40", "3h above 40°"],
  ["RA,Dec,N/S", "5:35:17,5:23:28,S", "RA 5h35m17s Dec -5d23m28s"],
  ["RAh,RAm,RAs,DE-,DEd,DEm,DEs", "5,35,17,-,5,23,28", "RA 5h35m17s Dec -5d23m28s"],
  ["RA h,RA m,Dec d,Dec m", "5,35.5,-0,23", "RA 5h35m30s Dec -0d23m00s"],
  ["Filter,Exposure,Frames", "L,5,30", /no unit/],
  ["Filter,Exposure (total)", "L,3600", /not understood/],
  ["Filter,Hours with the reducer", "L,3", /not understood/],
  ["Ha hours,Ha done", "6,2", /Ha done/],
  ["Priority (5 = highest)", "5", /other way/],
  ["RA (hh.mm),Dec (dd.mm)", "5.35,-5.23", /decimals/],
  ["Horizon", "40", /not understood/],
])("every word of the header %s counts", (header, row, meaning) => {
  const wish = first(`Name,${header}\nM42,${row}\n`);
  if (typeof meaning === "string") expect(wish.skip ?? printWish(wish).replace(/ +/g, " ")).toBe(`M42 ${meaning}`);
  else expect(wish.skip).toMatch(meaning);
});

test.each([
  ["Active", "x", ""],
  ["Selected", "TRUE", "FALSE"],
  ["Active", "", "no"],
])("under %s, %j is shot and %j is not", (header, wanted, unwanted) => {
  const { wishes } = parse(`Name,${header}\nM33,${wanted}\nM31,${unwanted}\n`);
  expect(wishes.map(({ skipCause }) => skipCause)).toEqual([undefined, "on hold"]);
});

test.each([
  ["- Foo RA 10.68 Dec 41.27 degrees", /hours or degrees/],
  ["- M33 L 120s x 10 2 hours after midnight", /from 2h after dusk/],
  ["- M33 Ha 300s x 10 4h", /disagree/],
  ["- M33 no Ha", /rules out a filter/],
])("%s is skipped with its reason", (text, reason) => expect(first(text).skip).toMatch(reason));

test("a total that repeats the count, and a negated priority, change nothing", () => {
  expect(first("- M33 Ha 300s x 12 (1h)").skip).toBeUndefined();
  const { wishes, notes } = parse("- M33 L 120s x 200 not high priority");
  expect([wishes[0]!.priority, notes[0]!.text]).toEqual([undefined, 'Not understood: "not high priority"']);
});

test("a label before a name is no nickname", () => {
  expect(first("Backup: M1")).toMatchObject({ target: { name: "M1" }, priority: 9 });
});

test("a window may be an offset from dusk or dawn", async () => {
  const { ok, write } = await startObservatory();
  write("PLAN.md", "- Heart Nebula Ha 60s x 900 from 90 min after dusk until 2h before dawn\n");
  const { blocks, notes } = (await ok("plan_night")).data;
  expect([blocks[0].start.slice(11, 15), blocks.at(-1).end.slice(11, 15), notes]).toEqual(["20:3", "03:3", []]);
});

test.each(["Do not image", "Skip", "Don't shoot", "Already imaged", "Ignore for now"])(
  "nothing under %j is shot",
  (heading) => {
    const { wishes } = parse(`## ${heading}\n- M33\n## Tonight\n- M31\n## ${heading}\n- M45\n`);
    expect(wishes.map(({ skip }) => skip !== undefined)).toEqual([true, false, true]);
  },
);

test("a heading lends its priority, window or filter to the lines under it, and a title lends nothing", () => {
  const { wishes, notes } = parse("## Priority 1\n- M33\n### After midnight\n- M81 prio 2\n## Ha only\n- M42\n");
  expect(wishes).toMatchObject([
    { priority: 1, window: undefined },
    { priority: 2, window: [[{ from: { minutesOfDay: 0 } }]] },
    { priority: undefined, window: undefined, goals: [{ exposure: { filter: "Ha" } }] },
  ]);
  expect(notes).toEqual([]);
  for (const title of ["Tonight - 2026-11-14", "Autumn galaxies", "Red and blue things"]) {
    expect(parse(`# ${title}\n- M33\n`)).toMatchObject({
      wishes: [{ goals: [], priority: undefined, window: undefined }],
      notes: [],
    });
  }
});

test("another number in the same catalogue is no suggestion", () => {
  expect(lookUp("Abell 9426").problem).toMatch(/not in the catalogue\. Give its coordinates/);
});
