import { describe, expect, it } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { emptyWishlist } from "../../mcp/wishlist/types.ts";

const PLAN = `# Tonight - 2026-11-14

- IC 1805   plan=heart.json   prio 1
- M81       L 120s x 40   prio 2   "after midnight"
- NGC 2903  RA 9h32m10s Dec +21d30m03s   "only if time is left"
- Rosette Nebula

Rules:
- min_altitude: 35
- horizon_offset_degrees: 3
- tie_break: priority, then altitude
`;

const active = (text: string) =>
  parseWishlist(text).wishes.flatMap(({ target: { name }, skip }) => (skip ? [] : [name]));
const noted = (text: string) => parseWishlist(text).notes.map(({ line }) => line);

describe("a PLAN.md", () => {
  it("gives targets, rules and notes", () => {
    const { wishes, rules, notes } = parseWishlist(PLAN);
    expect(wishes.map(({ line, target: { name }, priority }) => [line, name, priority])).toEqual([
      [3, "IC 1805", 1],
      [4, "M81", 2],
      [5, "NGC 2903", 9],
      [6, "Rosette Nebula", undefined],
    ]);
    expect(rules).toEqual({ min_altitude: 35, horizon_offset_degrees: 3, tie_break: "priority, then altitude" });
    expect(notes).toEqual([{ line: 5, text: expect.stringContaining("only if time is left") }]);
  });

  it.each([
    ["a BOM and CRLF", `\ufeff${PLAN.replaceAll("\n", "\r\n")}`],
    ["curly quotes", PLAN.replace(/"(.*?)"/g, "“$1”")],
    ["numbers", PLAN.replace(/^- /gm, "1. ")],
    ["checkboxes", PLAN.replace(/^- /gm, "* [ ] ")],
    ["a word processor's bullets", PLAN.replace(/^- /gm, "•\t")],
    ["an indent", PLAN.replace(/^- /gm, "    - ")],
    ["a Rules heading", PLAN.replace("Rules:", "## **RULES**").replace("min_altitude: 35", "Min altitude = 35°")],
  ])("reads the same with %s", (_, text) => {
    expect(parseWishlist(text)).toEqual(parseWishlist(PLAN));
  });

  it("starts with no target and no note, and its examples are understood", () => {
    const example = readText(packagePath("examples", "PLAN.md"));
    expect(parseWishlist(example)).toEqual(emptyWishlist());
    expect(active(example.replace(/<!--|-->/g, ""))).toEqual([
      "M31",
      "Heart Nebula",
      "M81 & M82",
      "Soul Nebula",
      "M42",
      "My field",
      "IC 1396",
      "NGC 7000",
    ]);
  });

  it("is understood whole as the manual shows it", () => {
    const [, example] = /```markdown\n([^`]*)/.exec(readText(packagePath("docs", "wishlist.md")))!;
    expect(active(example!)).toHaveLength(8);
    expect(parseWishlist(example!)).toMatchObject({
      unreadLimits: [],
      notes: [{ text: expect.stringContaining("put remarks in quotes") }],
    });
  });

  it("does not shoot what is done, set aside, commented out or code", () => {
    const text =
      '- [x] M1\n- ~~M2~~\n- M3 (done)\n<!-- - M4\n- M5 -->\n```\n- M6\n```\n- M7 "flats ✅"\n## Done\n- M8\n## Later\n- M9';
    expect(active(text)).toEqual(["M7"]);
    expect(parseWishlist(text).wishes.map(({ target }) => target.name)).toEqual(["M1", "M2", "M3", "M7", "M8", "M9"]);
  });

  it("notes prose, headings, bad rules and an open comment by line", () => {
    const text =
      "# Plan\nM31 was lovely last week\n## After dinner\nM42\nRules:\n- min_altitude: 95\n- be quiet\n<!--\n- M1";
    expect(active(text)).toEqual(["M42"]);
    expect(noted(text)).toEqual([2, 3, 7, 8]);
    expect(parseWishlist(text).unreadLimits).toMatchObject([{ line: 6 }]);
    expect(parseWishlist(text).rules).toEqual({});
  });

  it("takes a target that was added below the rules", () => {
    expect(active(`${PLAN}- M33\n`)).toContain("M33");
  });

  it("reads rules on one line, and the Moon's limits", () => {
    const { rules, notes } = parseWishlist("Rules: twilight Nautical, min alt 20\n- broadband_separation_deg: 60");
    expect(notes).toEqual([]);
    expect(rules).toEqual({ twilight: "nautical", min_altitude: 20, moon_avoidance: { broadband_separation_deg: 60 } });
  });

  it("gives indented details to the target above, and indented targets their own entry", () => {
    const text =
      "- Local ones:\n  - M31\n    - B 120s x 5\n    - prio 1\n    - mind the dew\n    - M32 60s x 2\n  - M33";
    expect(parseWishlist(text).wishes).toMatchObject([
      {
        target: { name: "M31" },
        priority: 1,
        goals: [{ exposure: { filter: "B", seconds: 120 }, want: { frames: 5 } }],
      },
      { target: { name: "M32" }, goals: [{ exposure: { seconds: 60 }, want: { frames: 2 } }] },
      { target: { name: "M33" } },
    ]);
    expect(noted(text)).toEqual([1, 5]);
  });

  it("reads a table", () => {
    const text =
      "| Target | Filter | Exposure | Count | Priority |\n|---|---|---|---|---|\n| M31 | Ha | 300 | 20 | 2 |";
    expect(parseWishlist(text)).toMatchObject({
      wishes: [
        {
          line: 3,
          target: { name: "M31" },
          priority: 2,
          goals: [{ exposure: { filter: "Ha", seconds: 300 }, want: { frames: 20 } }],
        },
      ],
      notes: [],
    });
  });

  it("refuses what is past a limit or not UTF-8", () => {
    expect(() => parseWishlist("\n".repeat(5001))).toThrow(/limit of 5000/);
    expect(() => parseWishlist("- M31\n".repeat(501))).toThrow(/limit of 500 targets/);
    expect(() => parseWishlist(Buffer.from("- M31", "utf16le").toString())).toThrow(/UTF-8/);
    expect(noted(`- M31 ${"x".repeat(1000)}\n- M42`)).toEqual([1]);
  });
});

describe("a CSV list", () => {
  it("reads J2000 positions and skips only the bad row", () => {
    const { wishes } = parseWishlist(
      "My list\nName;Right Ascension (jNow);RA;Dec;Rotation\nOne;1h;21h 33m 30s;-00º 45';0\nTwo;1h;soon;10;0\nThree;1h;5,5;10;９０\nFour;1h;1;2;n/a",
    );
    expect(wishes).toMatchObject([
      { line: 3, target: { name: "One", at: { raHours: expect.closeTo(21.5583, 3), decDeg: -0.75 } } },
      { line: 4, target: { name: "Two" }, skip: expect.stringContaining('"soon"') },
      { line: 5, target: { name: "Three", at: { raHours: 5.5 }, angleDeg: 90 } },
      { line: 6, target: { name: "Four", angleDeg: undefined } },
    ]);
  });
});
