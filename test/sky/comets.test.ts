import * as Astronomy from "astronomy-engine";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cometDesignation, parseComets } from "../../mcp/feeds/comets.ts";
import { cometPosition } from "../../mcp/sky/comet-orbit.ts";
import { separationDeg } from "../../mcp/sky/panes.ts";
import { cometLine } from "../support/comets.ts";
import { EVENING, startObservatory } from "../support/observatory.ts";

const [example] = parseComets(cometLine()).comets;
const DAY_MS = 86_400_000;

describe("an orbit", () => {
  it("puts Mars where a planetary theory does", () => {
    const mars = {
      ...example!,
      perihelionAu: 1.38141,
      eccentricity: 0.09339,
      inclinationDeg: 1.8497,
      nodeDeg: 49.5595,
      perihelionArgumentDeg: 286.4969,
      perihelionMs: Date.UTC(2000, 0, 1, 12) - 37 * DAY_MS,
    };
    for (const atMs of [Date.UTC(1999, 0, 1), Date.UTC(2000, 5, 1), Date.UTC(2002, 2, 1)]) {
      const { ra, dec } = Astronomy.EquatorFromVector(Astronomy.GeoVector(Astronomy.Body.Mars, new Date(atMs), false));
      expect(separationDeg(cometPosition(mars, atMs), { raHours: ra, decDeg: dec })).toBeLessThan(0.05);
    }
  });

  it("passes smoothly from ellipse through parabola to hyperbola", () => {
    fc.assert(
      fc.property(fc.integer({ min: -3000, max: 3000 }), fc.integer({ min: 1, max: 500 }), (days, hundredths) => {
        const [ellipse, parabola, hyperbola] = [0.999999, 1, 1.000001].map((eccentricity) =>
          cometPosition(
            { ...example!, eccentricity, perihelionAu: hundredths / 100 },
            example!.perihelionMs + days * DAY_MS,
          ),
        );
        expect(separationDeg(ellipse!, parabola!) + separationDeg(parabola!, hyperbola!)).toBeLessThan(0.02);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

it.each([
  ["Comet 10P/Tempel", "10P"],
  ["0012p", "12P"],
  ["51P-A/Harrington", "51P-A"],
  ["c/2023 a3 (Tsuchinshan-ATLAS)", "C/2023 A3"],
  ["C2025R3", "C/2025 R3"],
  ["3I/ATLAS", "3I"],
  ["C 20", undefined],
  ["NGC 2023", undefined],
  ["Ced 55d", undefined],
  ["ESO 210-6D", undefined],
  ["Panel 2D", undefined],
])("the designation in %s is %s", (text, designation) => expect(cometDesignation(text)).toBe(designation));

describe("the tools", () => {
  const FILE = [
    cometLine(),
    cometLine({ name: "1901P/Example", node: 200 }),
    cometLine({ name: "C/2026 X1 (Stale)", e: 1, epoch: "20250101" }),
  ].join("");

  it("find_targets gives a comet's place at a time, also from a file saved on Windows", async () => {
    const { ok, write } = await startObservatory();
    write("CometEls.txt", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`);
    const [now, later] = await Promise.all(
      [undefined, "2026-11-19T00:00:00Z"].map(async (at) => (await ok("find_targets", { query: "901P", at })).data),
    );
    expect(now).toMatchObject({ exact: true, at: EVENING, targets: [{ name: "901P/Example", type: "comet" }] });
    expect(later.targets[0].dec_deg).toBeCloseTo(cometPosition(example!, Date.parse("2026-11-19T00:00:00Z")).decDeg, 4);
    expect(later.targets[0].dec_deg - now.targets[0].dec_deg).toBeGreaterThan(1);
    expect(now.targets[0].note).toBeUndefined();
    expect((await ok("find_targets", { query: "comet stale" })).data.targets[0].note).toMatch(/678 days old/);
    expect((await ok("find_targets", { query: "comets" })).data.targets).toHaveLength(3);
    expect((await ok("find_targets", { query: "Example" })).data).toMatchObject({ exact: false, targets: [{}, {}] });
  });

  it("get_visibility follows it, and never guesses between two", async () => {
    const { ok, fails, write } = await startObservatory();
    expect(await fails("get_visibility", { targets: ["901P"] })).toMatch(/nina-planner comets/);
    write("CometEls.txt", FILE);
    const [row] = (await ok("get_visibility", { targets: ["Comet 901P"] })).data.targets;
    expect(row).toMatchObject({ object: "901P/Example", windows: [{}] });
    expect(row.dec_deg).toBeCloseTo(cometPosition(example!, Date.parse(EVENING)).decDeg, 4);
    expect(await fails("get_visibility", { targets: ["Comet Example"] })).toMatch(/could be 2 comets/);
    expect(await fails("get_visibility", { targets: ["1P"] })).toMatch(/not in CometEls.txt/);
  });

  it("a line whose columns have slipped is named, not misread", async () => {
    const { fails, write } = await startObservatory();
    write("CometEls.txt", `${cometLine({ name: "902P/Other" })} ${cometLine()}`);
    expect(await fails("get_visibility", { targets: ["901P"] })).toMatch(/Line 2 could not be read/);
  });

  it("a name in the catalogue is no comet", async () => {
    const { ok } = await startObservatory();
    const { data } = await ok("find_targets", { query: "Comet Planetary Nebula" });
    expect(data.targets[0].name).toBe("NGC 1360");
  });
});
