import { mergeSpans, type Span } from "../../base/spans.ts";
import { clockTime, MINUTE_MS } from "../../base/time.ts";
import { DEFAULT_MIN_ALTITUDE_DEG } from "../../model/rules.ts";
import type { ChartRow, ChartTarget, NightChart } from "../chart/types.ts";
import { bridge, USES } from "./dark-time.ts";
import type { Night } from "./gather.ts";
import { exposureOf, paneName } from "./lights.ts";
import { USE_COLOURS } from "./palette.ts";

const MAX_TARGET_ROWS = 10;
// Dithers, filter changes and autofocus do not break a target's bar.
const STINT_GAP_MS = 4 * MINUTE_MS;

/** Every pointing that was exposed, in that order, and then those that were only planned. */
function chartTargets({ targets, lights, record, zone }: Night): ChartTarget[] {
  const blocks = record?.schedules[0]?.blocks ?? [];
  const visits = [...lights, ...blocks].flatMap(({ planId, pointingIndex }) => {
    const target = targets.find(({ plan }) => plan.plan_id === planId);
    const pointing = pointingIndex && target?.plan.pointings[pointingIndex - 1];
    return target && pointing ? [[paneName(target, pointingIndex), pointing] as const] : [];
  });
  const labelled = (span: Span): Span & { label: string } => ({
    ...span,
    label: `${clockTime(span.startMs, zone)}–${clockTime(span.endMs, zone)}`,
  });
  return [...new Map(visits)].slice(0, MAX_TARGET_ROWS).map(([name, pointing]) => {
    const exposures = lights.filter(({ target }) => target === name).map(({ frame }) => exposureOf(frame));
    const spans = bridge(mergeSpans(exposures), STINT_GAP_MS).map(labelled);
    return { label: name, raHours: pointing.ra_hours, decDeg: pointing.dec_deg, spans };
  });
}

/** The altitude chart, with the first schedule and the use of the darkness below it. */
export function timelineOf(night: Night): NightChart | undefined {
  const { site, zone, darkness, darkTime, horizon, record } = night;
  if (!site || !darkness) return undefined;
  const planned = record?.schedules[0]?.blocks.map(({ startMs, endMs, target }) => ({
    startMs,
    // A sliver of background keeps one block from the next.
    endMs: Math.max(startMs, endMs - 2 * MINUTE_MS),
    label: target,
  }));
  // Bars overlap by a fraction of a pixel. Exposures go on top, or each download would look like minutes.
  const used =
    darkTime &&
    USES.toReversed().flatMap((use) => darkTime.spans[use].map((span) => ({ ...span, colour: USE_COLOURS[use] })));
  const rows: ChartRow[] = [
    ...(planned?.length ? [{ label: "Planned", spans: planned }] : []),
    ...(used ? [{ label: "What happened", spans: used }] : []),
  ];
  const floorsDeg = night.targets.map(({ plan }) => plan.constraints.min_altitude);
  const minAltitudeDeg = floorsDeg.length > 0 ? Math.min(...floorsDeg) : DEFAULT_MIN_ALTITUDE_DEG;
  return {
    site,
    zone,
    night: darkness,
    horizon,
    minAltitudeDeg,
    targets: chartTargets(night),
    rows,
    title: "Altitudes and timeline",
  };
}
