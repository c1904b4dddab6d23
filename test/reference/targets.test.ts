import { describe, expect, it } from "vitest";
import { readText } from "../../mcp/base/files.ts";
import { parseComets } from "../../mcp/feeds/comets.ts";
import { lookUp } from "../../mcp/sky/catalogue.ts";
import { cometMotion, cometPlace } from "../../mcp/sky/comet-orbit.ts";
import { separationDeg } from "../../mcp/sky/panes.ts";
import { startObservatory } from "../support/observatory.ts";
import { referencePath } from "../support/reference.ts";

const expected = (folder: string) => JSON.parse(readText(referencePath(folder, "expected.json")));
const placeOf = ({ ra_hours, ra_deg, dec_deg }: any) => ({ raHours: ra_hours ?? ra_deg / 15, decDeg: dec_deg });

it.each<any>(expected("more-targets"))("places $query", (row) => {
  expect(separationDeg(lookUp(row.query).object!, placeOf(row)) * 60).toBeLessThan(row.tolerance_arcmin);
});

it.each<any>(expected("mosaic-geometry"))("lays out the mosaic $name as $source does", async (mosaic) => {
  const { ra_hours, dec_deg, rows, columns, overlap_percent, position_angle_deg } = mosaic;
  const field_arcmin = [mosaic.width_arcmin, mosaic.height_arcmin];
  const input = { ra_hours, dec_deg, rows, columns, overlap_percent, position_angle_deg, field_arcmin };
  const { data } = await (await startObservatory()).ok("frame_target", input);
  expect(data.panes).toHaveLength(rows * columns);
  for (const pane of mosaic.panes) {
    const ours = data.panes.find(({ row, column }: any) => row === pane.row && column === pane.column);
    expect(separationDeg(placeOf(ours), placeOf(pane)) * 3600).toBeLessThan(mosaic.tolerance_arcsec);
    expect(((ours.position_angle_deg - pane.aligned_angle_deg + 450) % 180) - 90).toBeCloseTo(0, 1);
  }
});

describe("comets", () => {
  const { file, cases } = expected("comets");

  it("reads every line of the Minor Planet Center's file", () => {
    const { comets, unreadLines } = parseComets(readText(referencePath("comets", file.name)));
    expect([comets.length, unreadLines]).toEqual([file.comets, []]);
    expect(comets.filter(({ eccentricity }) => eccentricity > 1)).toHaveLength(file.hyperbolic);
    expect(comets.filter(({ epochMs }) => epochMs === undefined)).toHaveLength(file.without_epoch);
  });

  it.each<any>(cases)("places $name as $truth does", async ({ name, line, positions, tolerance_arcsec }) => {
    const { ok, write } = await startObservatory();
    write("CometEls.txt", line);
    const [comet] = parseComets(line).comets;
    for (const truth of positions) {
      const [found] = (await ok("find_targets", { query: name, at: truth.utc })).data.targets;
      expect(separationDeg(placeOf(found), placeOf(truth)) * 3600).toBeLessThan(tolerance_arcsec);
      const atMs = Date.parse(truth.utc);
      if (truth.distance_au) expect(cometPlace(comet!, atMs).distanceAu / truth.distance_au).toBeCloseTo(1, 2);
      if (truth.east_arcsec_per_hour === undefined) continue;
      const { eastArcsecPerHour, northArcsecPerHour } = cometMotion(comet!, atMs);
      const miss = Math.hypot(
        eastArcsecPerHour - truth.east_arcsec_per_hour,
        northArcsecPerHour - truth.north_arcsec_per_hour,
      );
      expect(miss).toBeLessThan(1);
    }
  });
});
