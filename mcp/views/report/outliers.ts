import { median as middleValue } from "es-toolkit";
import { groupsInOrder } from "../../base/lists.ts";
import type { Light } from "./lights.ts";

const NEIGHBOURS_EACH_SIDE = 3;
const FEWEST_NEIGHBOURS = 3;

const TESTS = [
  { field: "hfr", what: "HFR", digits: 2, unit: "", isOdd: (value: number, usual: number) => value > usual * 1.25 },
  { field: "stars", what: "stars", digits: 0, unit: "", isOdd: (value: number, usual: number) => value < usual * 0.6 },
  {
    field: "guidingRmsArcsec",
    what: "guiding",
    digits: 2,
    unit: "″",
    // Very good guiding may double and still not show in a frame.
    isOdd: (value: number, usual: number) => value > Math.max(usual * 2, usual + 0.3),
  },
] as const;

export const median = (values: number[]): number | null => (values.length === 0 ? null : middleValue(values));

export const groupBy = groupsInOrder;

function oddities({ frame }: Light, neighbours: Light[]): string[] {
  return TESTS.flatMap(({ field, what, digits, unit, isOdd }) => {
    const value = frame[field];
    const others = neighbours.flatMap((light) => light.frame[field] ?? []);
    const usual = median(others);
    if (value === null || usual === null || others.length < FEWEST_NEIGHBOURS || !isOdd(value, usual)) return [];
    return [`${what} ${value.toFixed(digits)}${unit} against ${usual.toFixed(digits)}${unit}`];
  });
}

/** Lights that count, yet are clearly worse than those around them of the same target, filter and exposure. */
export function findOutliers(lights: Light[]): Map<Light, string> {
  const outliers = new Map<Light, string>();
  const seriesOf = ({ target, frame }: Light): string =>
    JSON.stringify([target, frame.exposure.filter, frame.exposure.seconds, frame.exposure.binning]);
  for (const series of groupBy(
    lights.filter(({ rejection }) => !rejection),
    seriesOf,
  )) {
    for (const [index, light] of series.entries()) {
      const around = series.slice(Math.max(0, index - NEIGHBOURS_EACH_SIDE), index + NEIGHBOURS_EACH_SIDE + 1);
      const found = oddities(
        light,
        around.filter((other) => other !== light),
      );
      if (found.length > 0) outliers.set(light, found.join(", "));
    }
  }
  return outliers;
}
