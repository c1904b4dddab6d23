import { describe, expect, it } from "vitest";
import { filterRole } from "../../mcp/model/filter-names.ts";
import { expectCleanEnd, framesOf, loadAndStart } from "../support/nights.ts";
import { startObservatory } from "../support/observatory.ts";
import { heartPlan } from "../support/plans.ts";

it.each<[string | undefined, string[]]>([
  ["L", ["Lum", "1-Lum", "1L", "Chroma L", "Astronomik L-2", "Slot 1 - Luminance", "L "]],
  ["R", ["2-Red", "#2 R", "Antlia V-Pro R", "Astrodon E-Series R", "Astronomik Deep-Sky R", 'ZWO R 1.25"']],
  ["G", ["F3 G", "Baader CMOS G 36mm", "3. Green"]],
  ["Ha", ["Ha 6,5nm", "5_H-alpha", "3nm Ha", "Astronomik MaxFR Ha 6nm", "Ha7nm", "Baader Ha f/2", "Hα", "H"]],
  ["OIII", ["O3", "6 O-III", "Chroma OIII (3 nm)", "[OIII]"]],
  ["SII", ["S2", "7-S2", "Antlia SII Pro 2.5nm"]],
  [
    undefined,
    ["HaO3", "S2O3", "Ha+OIII", "L-Pro", "L-eXtreme", "L Ultimate", "H-beta", "Bessel B", "Sloan r'", "Slot 5", "Dark"],
  ],
])("%s is known in any maker's spelling", (role, names) => {
  expect(names.map((name) => [name, filterRole(name)])).toEqual(names.map((name) => [name, role]));
});

describe("a device that a person turns", () => {
  it("keeps a night from starting, but not from being previewed", async () => {
    const { ok, fails, write, loaded } = await startObservatory({
      scenario: { rig: { filterWheel: { manual: true } } },
    });
    write("PLAN.md", "- Heart Nebula Ha 300s x 5");
    expect((await ok("plan_night")).data.blocks).toHaveLength(1);
    expect(await fails("run_night")).toMatch(/manual filter wheel/);
    expect(loaded).toEqual([]);
  });
});

describe("sky flats", () => {
  it.each([
    ["dusk", "2026-11-09T17:40:00-06:00", false],
    ["dusk", "2026-11-09T23:00:00-06:00", true],
    ["dusk", "2026-11-10T06:45:00-06:00", true],
    ["dawn", "2026-11-09T14:00:00-06:00", false],
    ["dawn", "2026-11-10T09:00:00-06:00", false],
  ])("at %s, loaded at %s, say whether they will be skipped", async (variant, start, skipped) => {
    const observatory = await startObservatory({ start, scenario: { rig: { flatDevice: false } } });
    const plan = heartPlan({ flat_frames: [{ filter_name: "L", total_count: 2 }] });
    const text = await loadAndStart(observatory, plan, { action: "flat", variant });
    await expectCleanEnd(observatory);
    expect([/has passed/.test(text), framesOf(observatory, "FLAT").length === 0]).toEqual([skipped, skipped]);
  });
});
