// When a mount may not follow a target. The scheduler and the sequence both go by this.
import { type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { FlipSettings } from "../model/profile.ts";
import type { Track } from "./ephemeris.ts";

/** Tracking stops at the start, and the mount slews afresh at the end. At the meridian, the two can be one instant. */
export interface TrackingGap extends Span {
  /** The passage of the meridian that it belongs to. */
  crossingMs: number;
  belowPole: boolean;
  /** The target is above its ceiling, and not only on the meridian. */
  ceiling: boolean;
}

export interface TrackingLimits {
  /** Null for a mount that never flips. */
  flip: Pick<FlipSettings, "minutesAfterMeridian" | "maxMinutesAfterMeridian" | "pauseMinutesBeforeMeridian"> | null;
  maxAltitudeDeg?: number;
}

/** Time for an instruction that is slow to give way, such as an autofocus. */
const STOP_MARGIN_MS = 90 * SECOND_MS;
/** The mount's idea of the meridian may differ a little from ours. */
const RESUME_MARGIN_MS = 30 * SECOND_MS;

/** From when a slew is sure to choose the other side of the pier, or earlier if the profile's limit comes first. */
export function meridianGap(crossingMs: number, flip: NonNullable<TrackingLimits["flip"]>): Span {
  const { minutesAfterMeridian, maxMinutesAfterMeridian, pauseMinutesBeforeMeridian: pause } = flip;
  const limitMs = crossingMs + (pause > 0 ? -pause : maxMinutesAfterMeridian) * MINUTE_MS;
  const endMs = crossingMs + minutesAfterMeridian * MINUTE_MS + RESUME_MARGIN_MS;
  return { startMs: Math.min(endMs, limitMs - STOP_MARGIN_MS), endMs };
}

function ceilingGap(track: Track, transitMs: number, maxAltitudeDeg: number): Span | undefined {
  // The search steps onto the transit itself, so it finds the briefest spell too.
  const day = { startMs: transitMs - DAY_MS / 2, endMs: transitMs + DAY_MS / 2 };
  const [above] = spansWhere(day, DAY_MS / 2, (atMs) => track.altitudeDeg(atMs) > maxAltitudeDeg);
  return above && { startMs: above.startMs - STOP_MARGIN_MS, endMs: above.endMs + SECOND_MS };
}

/** Those that reach into `span`, in order and to the second. */
export function trackingGaps(track: Track, span: Span, { flip, maxAltitudeDeg }: TrackingLimits): TrackingGap[] {
  const around = { startMs: span.startMs - DAY_MS / 2, endMs: span.endMs + DAY_MS / 2 };
  return track
    .meridianCrossingsMs(around)
    .flatMap((exactMs): TrackingGap[] => {
      const crossingMs = Math.round(exactMs / SECOND_MS) * SECOND_MS;
      const belowPole = Math.cos(track.hourAngleRad(crossingMs)) < 0;
      const above =
        belowPole || maxAltitudeDeg === undefined ? undefined : ceilingGap(track, crossingMs, maxAltitudeDeg);
      const parts = [above, flip && meridianGap(crossingMs, flip)].flatMap((part) => part ?? []);
      if (parts.length === 0) return [];
      const startMs = Math.floor(Math.min(...parts.map((part) => part.startMs)) / SECOND_MS) * SECOND_MS;
      const endMs = Math.ceil(Math.max(...parts.map((part) => part.endMs)) / SECOND_MS) * SECOND_MS;
      return [{ startMs, endMs, crossingMs, belowPole, ceiling: above !== undefined }];
    })
    .filter((gap) => gap.endMs > span.startMs && gap.startMs < span.endMs);
}

/** What is left of `span` around gaps that are in order. */
export function outsideGaps(span: Span, gaps: readonly Span[]): Span[] {
  return [span.startMs, ...gaps.map((gap) => gap.endMs)]
    .map((startMs, index) => ({ startMs, endMs: gaps[index]?.startMs ?? span.endMs }))
    .filter(({ startMs, endMs }) => endMs > startMs);
}
