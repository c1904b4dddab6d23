// Words beside a value that change its meaning: units in headers, offsets, headings, negations.
import { expect, test } from "vitest";
import { startObservatory } from "../support/observatory.ts";
import { lookUp } from "../../mcp/sky/catalogue.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";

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
