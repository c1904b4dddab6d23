import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { itemAt } from "../../base/lists.ts";
import { clockTime, HOUR_MS, MINUTE_MS, type Zone } from "../../base/time.ts";
import type { Night } from "./gather.ts";
import type { Light } from "./lights.ts";
import { filterColour, INK } from "./palette.ts";

const MAX_DOTS = 500;
const MAX_TICKS = 6;
const TICK_STEPS_MS = [2, 5, 10, 15, 30, 60, 120, 180, 240].map((minutes) => minutes * MINUTE_MS);

const TRENDS = [
  { field: "hfr", title: "HFR, pixels" },
  { field: "stars", title: "Stars" },
  { field: "guidingRmsArcsec", title: "Guiding RMS, arcseconds" },
] as const;

/** Round times on the observatory's clock, which need not be this machine's. */
function timeAxis(lights: Light[], zone: Zone): Plot.ScaleOptions {
  const startMs = itemAt(lights, 0).frame.startMs - 5 * MINUTE_MS;
  const endMs = itemAt(lights, -1).frame.startMs + 5 * MINUTE_MS;
  const stepMs = TICK_STEPS_MS.find((ms) => ms * MAX_TICKS >= endMs - startMs) ?? 6 * HOUR_MS;
  const firstMs = endMs - ((endMs + zone(endMs) * MINUTE_MS) % stepMs);
  const ticks = Array.from({ length: MAX_TICKS + 1 }, (_, back) => firstMs - back * stepMs).filter(
    (ms) => ms >= startMs,
  );
  const tickFormat = (atMs: number): string => clockTime(atMs, zone);
  return { type: "linear", domain: [startMs, endMs], ticks, tickFormat, tickSize: 0, tickPadding: 6, label: null };
}

const thinned = (lights: Light[]): Light[] =>
  lights.filter((_, index) => index % Math.ceil(lights.length / MAX_DOTS) === 0);

/** One inline SVG for each measure that the night's lights have. Rejected and odd lights are ringed. */
export function trendCharts({ lights, outliers, zone }: Night): { title: string; svg: string }[] {
  const isOdd = (light: Light): boolean => Boolean(light.rejection) || outliers.has(light);
  return TRENDS.flatMap(({ field, title }) => {
    const measured = lights.filter(({ frame }) => frame[field] !== null);
    if (measured.length === 0) return [];
    const place = { x: ({ frame }: Light) => frame.startMs, y: ({ frame }: Light) => frame[field] };
    const odd = thinned(measured.filter(isOdd));
    const dots = [...thinned(measured.filter((light) => !isOdd(light))), ...odd];
    const svg = Plot.plot({
      document: parseHTML("<html></html>").document,
      ariaLabel: `${title}, for each light`,
      style: { fontSize: "11px" },
      width: 320,
      height: 150,
      marginLeft: 38,
      marginRight: 16,
      marginTop: 10,
      marginBottom: 22,
      x: timeAxis(lights, zone),
      y: { grid: true, zero: true, nice: true, ticks: 4, tickSize: 0, label: null },
      color: { type: "identity" },
      marks: [
        Plot.dot(dots, { ...place, r: 2, fill: ({ frame }: Light) => filterColour(frame.exposure.filter ?? "") }),
        Plot.dot(odd, { ...place, r: 5, stroke: INK.odd, strokeWidth: 1.2 }),
      ],
    });
    svg.setAttribute("role", "img");
    return [{ title, svg: svg.outerHTML }];
  });
}
