import { sumBy } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { clockTime, nightDate, type Zone } from "../../base/time.ts";
import type { Picture } from "../../model/answer.ts";
import { DEFAULT_MIN_ALTITUDE_DEG } from "../../model/rules.ts";
import type { NightPlan } from "../../planner/types.ts";
import type { Schedule, ScheduleInput } from "../../schedule/types.ts";
import type { ChartTarget, NightChart } from "./types.ts";

export type * from "./types.ts";

/** Skipped candidates are drawn only while the chart has fewer rows than this. */
const UNCROWDED_ROWS = 8;
const MOST_ROWS = 24;

// The drawing libraries are slow to load, so nothing imports them until a chart is wanted.

/** One self-contained `<svg>` element. Labels are escaped. */
export async function chartSvg(chart: NightChart): Promise<string> {
  const { drawChart } = await import("./svg.ts");
  return drawChart(chart);
}

export async function chartPng(chart: NightChart): Promise<Picture> {
  const { rasterise } = await import("./png.ts");
  return { mimeType: "image/png", bytes: rasterise(await chartSvg(chart)) };
}

/** A schedule's chart: its targets in the order in which they are imaged, then those that were skipped. */
export function scheduleChart(input: ScheduleInput, { blocks, skipped }: Schedule, zone: Zone): NightChart {
  const { site, night, horizon, candidates } = input;
  const imaged = [...new Set(blocks.map((block) => block.candidateIndex))].map((index): ChartTarget => {
    const { name, raHours, decDeg, groups } = itemAt(candidates, index);
    const own = blocks.filter((block) => block.candidateIndex === index);
    const frames = groups.flatMap(({ filterName, exposureSeconds }, group) => {
      const count = sumBy(own, ({ counts }) => itemAt(counts, group));
      return count > 0 ? `${filterName ?? ""} ${count}×${exposureSeconds}s`.trim() : [];
    });
    const spans = own.map(({ firstExposureMs, endMs }) => ({
      startMs: firstExposureMs,
      endMs,
      label: `${clockTime(firstExposureMs, zone)}–${clockTime(endMs, zone)}`,
    }));
    return { label: `${name} · ${frames.join(", ")}`, raHours, decDeg, spans };
  });
  const passedOver = skipped.slice(0, Math.max(0, UNCROWDED_ROWS - imaged.length)).map(({ candidateIndex, code }) => {
    const { name, raHours, decDeg } = itemAt(candidates, candidateIndex);
    return { label: `${name} · skipped: ${code.replaceAll("_", " ")}`, raHours, decDeg, spans: [] };
  });
  const rest = imaged.slice(MOST_ROWS);
  const lowest = candidates.toSorted((a, b) => a.minAltitudeDeg - b.minAltitudeDeg)[0];
  return {
    site,
    zone,
    night,
    horizon,
    minAltitudeDeg: lowest?.minAltitudeDeg ?? input.rules.min_altitude ?? DEFAULT_MIN_ALTITUDE_DEG,
    horizonOffsetDeg: lowest?.horizonOffsetDeg,
    title: `Night of ${nightDate(night.startMs, zone)}, in local time`,
    targets: [...imaged.slice(0, MOST_ROWS), ...passedOver],
    rows: rest.length > 0 ? [{ label: `${rest.length} more`, spans: rest.flatMap((target) => target.spans) }] : [],
  };
}

/** Altitudes, twilight, Moon and blocks as a PNG. A night with no darkness has none. */
export async function chartNight({ scheduled, zone }: NightPlan): Promise<Picture | undefined> {
  return scheduled && chartPng(scheduleChart(scheduled.input, scheduled.schedule, zone));
}
