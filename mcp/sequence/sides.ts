// The stop at the meridian and under a ceiling. The clock keeps it, because a trigger needs a connected mount and
// never runs inside an instruction.
import * as flow from "./flow.ts";
import type { Span } from "../base/spans.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import { targetTrack } from "../sky/ephemeris.ts";
import { type TrackingGap, trackingGaps } from "../sky/tracking-gaps.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { repeatedHour, sinceMidnightMs } from "./clock.ts";
import { block, leaveLoop, onceWhile, type Parts, untilLeft, whateverFits } from "./flow.ts";
import { stowMount, waitProtected } from "./protection.ts";
import { type LightStep, positionOf } from "./step.ts";

const RESTOW_SECONDS = 20;
/** The loop that waits looks one pause ahead, and must not see its end from before midnight or a clock change. */
const LOOK_AHEAD_MS = (RESTOW_SECONDS + 10) * SECOND_MS;
/** Beyond dawn, but short of sunrise, after which a typed time counts as past all night. */
const BEYOND_DAWN_MS = 20 * MINUTE_MS;
const FLOOR_MARGIN_DEG = 1;

/** Both times of a gap must mean one instant each, so one that touches the hour that comes twice is widened. */
function typable(gap: TrackingGap, can: RigCapabilities): TrackingGap {
  const twice = repeatedHour(can);
  const changeMs = twice && twice.startMs + HOUR_MS;
  if (twice && changeMs && gap.endMs >= changeMs && gap.startMs < twice.endMs) {
    // A stop in the second round strikes in the first already, and one in the first would lapse in the second.
    const startMs = gap.startMs < changeMs ? Math.min(gap.startMs, twice.startMs - SECOND_MS) : gap.startMs;
    return { ...gap, startMs, endMs: Math.max(gap.endMs, twice.endMs + LOOK_AHEAD_MS) };
  }
  const shortMs = LOOK_AHEAD_MS - sinceMidnightMs(gap.endMs, can.zone);
  return gap.startMs < gap.endMs && shortMs > 0 ? { ...gap, endMs: gap.endMs + shortMs } : gap;
}

/** The gaps that the step could meet in `hours`, even where a clock change puts its start or its end out by an hour. */
function gapsOf(step: LightStep, can: RigCapabilities, night: Span, hours: Span): TrackingGap[] {
  const track = targetTrack(can.site, positionOf(step), (night.startMs + night.endMs) / 2);
  const twice = repeatedHour(can);
  const mayStartEarly = twice !== undefined && hours.startMs >= twice.startMs + HOUR_MS;
  const reach = {
    startMs: Math.max(can.nowMs, night.startMs, hours.startMs - (mayStartEarly ? HOUR_MS : 0)),
    endMs: Math.min(hours.endMs + HOUR_MS, night.endMs + BEYOND_DAWN_MS),
  };
  const isLow = (atMs: number): boolean => track.altitudeDeg(atMs) < step.minAltitudeDeg - FLOOR_MARGIN_DEG;
  return trackingGaps(track, reach, { flip: can.flip, maxAltitudeDeg: step.maxAltitudeDeg })
    .filter((gap) => !(gap.belowPole && isLow(gap.startMs) && isLow(gap.endMs)))
    .map((gap) => typable(gap, can));
}

/** It stows again and again, for a park that failed or a mount that was out of reach. */
function waitOut(gap: TrackingGap, step: LightStep, can: RigCapabilities): Parts {
  const end = { atMs: gap.endMs, zone: can.zone };
  const ceilingDeg = gap.ceiling ? step.maxAltitudeDeg : undefined;
  const waits = [
    block("Stay stowed", [stowMount(can), flow.pause(RESTOW_SECONDS)], [flow.before(end)]),
    flow.waitUntil(end),
    ceilingDeg !== undefined && flow.waitForAltitudeBelow(positionOf(step), ceilingDeg),
  ];
  return [block(CONTAINER.waitOutLimit, waitProtected(can, waits))];
}

const sideName = (east: boolean): string => `${east ? "East" : "West"} of the meridian`;

/**
 * Runs `side` until each gap, stows, and goes on with another copy after it. A copy that finishes leaves the rest out.
 * Only a copy with no gap ahead gets N.I.N.A.'s flip trigger, as a last resort: it would fire before the stop.
 */
export function acrossGaps(
  step: LightStep,
  can: RigCapabilities,
  night: Span,
  side: (options: { flipTrigger: boolean }) => Parts,
): Parts {
  const hours = {
    startMs: Math.max(can.nowMs, night.startMs, step.notBeforeMs ?? 0),
    endMs: Math.min(night.endMs, step.deadlineMs ?? Infinity),
  };
  const gaps = gapsOf(step, can, night, hours);
  const last = gaps.at(-1);
  const open = (): Parts => side({ flipTrigger: can.flip !== null });
  if (!last) return open();

  const parts: Parts = [];
  for (const gap of gaps) {
    const runsBefore = gap.startMs > hours.startMs;
    if (runsBefore) {
      const stop = flow.before({ atMs: gap.startMs, zone: can.zone });
      const fitting = whateverFits("Whatever fits", [side({ flipTrigger: false }), leaveLoop]);
      parts.push(onceWhile(sideName(!gap.belowPole), [stop], [fitting]));
    }
    if (gap.endMs >= hours.endMs) break;
    parts.push(stowMount(can), (!runsBefore || gap.startMs < gap.endMs) && waitOut(gap, step, can));
    if (gap === last) parts.push(block(sideName(gap.belowPole), open()));
  }
  return [untilLeft("Across the meridian", parts, 1)];
}
