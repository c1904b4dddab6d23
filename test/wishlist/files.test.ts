// PLAN.md as a file: its bytes, its edits, and what is remembered of it.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { gatherWishes, readOwnersRules, readWishes, rememberDates } from "../../mcp/planner/wishes.ts";
import { editedText, editList, openList } from "../../mcp/wishlist/edit.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { wantedDigest } from "../../mcp/wishlist/wanted.ts";

function folder(plan: string | Buffer) {
  const dir = mkdtempSync(join(tmpdir(), "nina-wishlist-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, "PLAN.md"), plan);
  return dir;
}
const on = (date: string) => ({ nowMs: Date.parse(`${date}T20:00Z`), zone: () => 0 });

test("bytes that are not UTF-8 are named as the cause", () => {
  const dir = folder(Buffer.from("- Field RA 5h35m Dec -5°23'28\"", "latin1"));
  expect(() => readWishes(dir, {}, [])).toThrow(/PLAN\.md is not UTF-8/);
});

test("`from December` stays the December that was first read", () => {
  const dir = folder("- M81 from December");
  const from = (date: string) => readWishes(dir, {}, [], on(date)).wishes[0]!.nights!.from;
  expect([from("2026-11-09"), from("2026-12-20"), from("2027-01-10")]).toEqual([
    "2026-12-01",
    "2026-12-01",
    "2027-12-01",
  ]);
  expect(existsSync(join(dir, ".nina-planner"))).toBe(false);
  rememberDates(dir, {}, on("2026-11-09"));
  writeFileSync(join(dir, "PLAN.md"), "- m 81  L 3h  from December");
  rememberDates(dir, {}, on("2027-01-10"));
  expect(from("2027-01-10")).toBe("2026-12-01");
});

test.each(["- max_altitde: 75", "- start_below_cloud: 40", "- min_altitude: 60\n- max_altitude: 50"])(
  "no night is planned with %j",
  (rule) => {
    const dir = folder(`- M33\nRules:\n${rule}`);
    for (const request of [{}, { candidates: [{ name: "M31" }] }]) {
      expect(() => gatherWishes(dir, request, [])).toThrow(/No night starts/);
    }
    expect(readWishes(dir, {}, []).wishes).toHaveLength(1);
  },
);

test("an unread limit also stops another list, and a sequence that is loaded by hand", () => {
  const dir = folder("Rules:\n- ceiling: 75");
  expect(() => gatherWishes(dir, { wishlist: "- M31" }, [])).toThrow(/PLAN\.md, line 2/);
  expect(() => readOwnersRules(dir)).toThrow(/Line 2/);
});

test("a call or another list can tighten the owner's ceiling, and cannot raise it", () => {
  const dir = folder("- M33\nRules:\n- max_altitude: 75\n- min_declination: -20");
  const rules = (request: object) => gatherWishes(dir, request, []).rules;
  expect(rules({ rules: { max_altitude: 90, min_declination: -10 } })).toEqual({
    max_altitude: 75,
    min_declination: -10,
  });
  expect(rules({ wishlist: "- M31\nRules:\n- max_altitude: 88" })).toEqual({ max_altitude: 75, min_declination: -20 });
});

test("only a change to what is wanted changes the digest", () => {
  const plan = "- M31 L 3h prio 1\n- M33\nRules:\n- min_altitude: 35\n- twilight: nautical\n";
  const same = [
    plan.replaceAll("\n", "\r\n\r\n"),
    `# Tonight\n<!-- soon -->\n${plan}- [x] M45\n`,
    plan.replace("M31 L 3h prio 1", 'm 31   P1, L 3h, my favourite "mind the dew"'),
  ];
  const other = [
    plan.replace("3h", "4h"),
    plan.replace("- M33", "- [x] M33"),
    plan.replace("35", "36"),
    `${plan}Rig:\n- dither: 3`,
  ];
  expect(new Set([plan, ...same].map(wantedDigest)).size).toBe(1);
  expect(new Set([plan, ...other].map(wantedDigest)).size).toBe(5);
  expect(wantedDigest("\0")).toMatch(/\w{16}/);
});

test("an edit keeps every other byte, and is refused if the file changed meanwhile", () => {
  const path = join(
    folder("\ufeff# Mine\r\n* M31 <!-- dew -->\r\n  - L 3h\r\n* M33\r\n\r\nRules:\r\n- min_altitude: 35"),
    "PLAN.md",
  );
  const opened = openList(path);
  const replaced = editList(opened, { replace: parseWishlist(opened.text).wishes[0]!, text: "M31 Ha 2h" });
  editList(replaced, { add: ["M45"] });
  expect(readFileSync(path, "utf8")).toBe(
    "\ufeff# Mine\r\n* M31 Ha 2h <!-- dew -->\r\n* M33\r\n- M45\r\n\r\nRules:\r\n- min_altitude: 35",
  );
  expect(() => editList(opened, { add: ["M1"] })).toThrow(/changed meanwhile/);
});

test.each([
  "",
  "## Done\n- M31",
  "## Friday\n- M31",
  "- M31\n<!-- open",
  "| Name |\n|---|\n| M31 |\n",
  "Filters:\n- L 60s",
])("a line added to %j is a plain target", (text) => {
  const { wishes } = parseWishlist(editedText(text, { add: ["M45"] }));
  expect(wishes.filter((wish) => wish.target.name === "M45" && !wish.skip && !wish.nights)).toHaveLength(1);
  expect(wishes).toHaveLength(parseWishlist(text).wishes.length + 1);
});
