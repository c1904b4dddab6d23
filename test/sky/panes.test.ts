import fc from "fast-check";
import { expect, it } from "vitest";
import { coveredShare, layPanes, offsetOf, positionAt, separationDeg } from "../../mcp/sky/panes.ts";

const place = fc.record({
  raHours: fc.integer({ min: 0, max: 2399 }).map((n) => n / 100),
  decDeg: fc.integer({ min: -89, max: 89 }),
});
const angle = fc.integer({ min: 0, max: 359 });
const fieldDeg: [number, number] = [1.5, 1];
const SEEDED = { seed: 1, numRuns: 200 };

it("puts the first pane in the north-east, and turns the grid east of north", () => {
  const grid = { rows: 2, columns: 2, overlapPercent: 20 };
  const first = (angleDeg: number) => layPanes({ at: { raHours: 0, decDeg: 0 }, fieldDeg, angleDeg }, grid)[0]!.at;
  expect(first(0)).toEqual({ raHours: expect.closeTo(0.04, 4), decDeg: expect.closeTo(0.4, 4) });
  expect(first(90)).toEqual({ raHours: expect.closeTo(0.4 / 15, 4), decDeg: expect.closeTo(-0.6, 4) });
});

it("neighbouring panes share just their overlap, anywhere and at any angle", () => {
  fc.assert(
    fc.property(place, angle, fc.integer({ min: 0, max: 50 }), (at, angleDeg, overlapPercent) => {
      const panes = layPanes({ at, fieldDeg, angleDeg }, { rows: 2, columns: 3, overlapPercent });
      const share = (a: number, b: number) => coveredShare({ ...panes[a]!, fieldDeg }, { ...panes[b]!, fieldDeg });
      for (const shared of [share(0, 1), share(4, 5), share(2, 5)]) expect(shared).toBeCloseTo(overlapPercent / 100, 2);
    }),
    SEEDED,
  );
});

it("a frame covers a pane whole when turned half round, and two thirds when turned across", () => {
  fc.assert(
    fc.property(place, angle, (at, angleDeg) => {
      const turnedBy = (deg: number) =>
        coveredShare({ at, fieldDeg, angleDeg }, { at, fieldDeg, angleDeg: angleDeg + deg });
      expect(turnedBy(180)).toBeCloseTo(1, 6);
      expect(turnedBy(90)).toBeCloseTo(2 / 3, 6);
      expect(coveredShare({ at, fieldDeg }, { at: positionAt(at, [3, 0]), fieldDeg })).toBe(0);
    }),
    SEEDED,
  );
});

it("goes from the sky to the plane and back", () => {
  fc.assert(
    fc.property(place, place, (centre, at) => {
      fc.pre(separationDeg(centre, at) < 120);
      expect(separationDeg(positionAt(centre, offsetOf(centre, at)), at)).toBeLessThan(1e-6);
    }),
    SEEDED,
  );
});
