import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { readText } from "../../mcp/base/files.ts";
import { parseDegrees, parseRaHours } from "../../mcp/base/angles.ts";
import { lookUp } from "../../mcp/sky/catalogue.ts";
import { referencePath } from "../support/reference.ts";

const rows = ["NGC.csv", "addendum.csv"]
  .flatMap((name) =>
    parse<Record<string, string>>(readText(referencePath("catalog", name)), { delimiter: ";", columns: true }),
  )
  .filter((row) => row.RA && row.Type !== "NonEx");

/** From the row to what `name` resolves to; Infinity if it does not. */
function offsetArcmin(name: string, row: Record<string, string>) {
  const { object } = lookUp(name);
  if (!object) return Infinity;
  const decDeg = parseDegrees(row.Dec!)!;
  const raDeg = (((object.raHours - parseRaHours(row.RA!)!) * 15 + 540) % 360) - 180;
  return 60 * Math.hypot(raDeg * Math.cos((decDeg * Math.PI) / 180), object.decDeg - decDeg);
}

/** The centre of a large object is a matter of taste: anywhere within it will do. */
const misplaced = (name: string, row: Record<string, string>) =>
  offsetArcmin(name, row) > Math.max(3, Number(row.MajAx) / 2)
    ? [`${name}: ${offsetArcmin(name, row).toFixed(1)}'`]
    : [];

describe("the catalogue, against a later OpenNGC", () => {
  it("places NGC and IC objects", () => {
    const numbered = rows.filter((row) => /^(NGC|IC)\d+[A-F]?$/.test(row.Name!));
    const agreeing = numbered.filter((row) => offsetArcmin(row.Name!, row) <= 1);
    expect(numbered.length).toBeGreaterThan(13_000);
    // The rest are faint objects that the later release identifies differently.
    expect(agreeing.length / numbered.length).toBeGreaterThan(0.995);
    const showpieces = numbered.filter((row) => row["Common names"] || Number(row.MajAx) >= 10);
    // Two doubtful star fields: our release places the first elsewhere, and gives the second no position.
    // IC 1848 is the Soul Nebula to an imager, and is placed in its middle, 23' from the cluster.
    const differing = showpieces.filter((row) => misplaced(row.Name!, row).length > 0);
    expect(differing.map((row) => row.Name)).toEqual(["IC1848", "NGC5045", "NGC6991"]);
  });

  it("places Messier objects", () => {
    // M 102 is disputed: this release calls it a duplicate of M 101, while imagers mean NGC 5866.
    const messier = rows.filter((row) => row.M && row.Name !== "M102");
    expect(messier).toHaveLength(109);
    expect(messier.flatMap((row) => misplaced(`M${row.M}`, row))).toEqual([]);
  });

  it("places Caldwell objects", () => {
    const caldwell = rows.flatMap((row) => {
      const number = /(?:^|,)C ?(\d{3})(?:,|$)/.exec(`${row.Name},${row.Identifiers}`)?.[1];
      return number ? [{ name: `C${number}`, row }] : [];
    });
    expect(caldwell).toHaveLength(109);
    // The Coalsack is 7° wide, and the release gives it no size.
    const sized = caldwell.map(({ name, row }) => ({ name, row: name === "C099" ? { ...row, MajAx: "420" } : row }));
    expect(sized.flatMap(({ name, row }) => misplaced(name, row))).toEqual([]);
  });

  it.each([
    "Horsehead Nebula",
    "Pleiades",
    "Hyades",
    "Large Magellanic Cloud",
    "Double Cluster",
    "Stephan's Quintet",
    "Cave Nebula",
    "Rosette Nebula",
    "Omega Centauri",
    "Carina Nebula",
  ])("places the %s", (name) => {
    expect(
      misplaced(
        name,
        rows.find((row) => row["Common names"]?.split(",").includes(name))!,
      ),
    ).toEqual([]);
  });
});
