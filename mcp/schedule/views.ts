import { intersectSpans, mergeSpans, type Span } from "../base/spans.ts";
import { SECOND_MS } from "../base/time.ts";
import { targetTrack, type Track } from "../sky/ephemeris.ts";
import { type Band, bandOf, type MoonLimits, moonLimits, MoonNight } from "../sky/moon-avoidance.ts";
import { outsideGaps, type TrackingGap, trackingGaps } from "../sky/tracking-gaps.ts";
import { trackWindows } from "../sky/windows.ts";
import type { Candidate, ScheduleInput } from "./types.ts";

/** What is left of the night for one candidate as each limit is applied in turn. */
export interface View {
  candidate: Candidate;
  track: Track;
  /** When the mount stops, for the meridian or the ceiling. */
  gaps: TrackingGap[];
  /** The night without the stops for the ceiling, which no block spans. */
  underCeiling: Span[];
  /** That, and above the floor and the horizon. */
  visible: Span[];
  /** The owner's time windows within the night. */
  allowed: Span[];
  /** Both of those. */
  open: Span[];
  /** And clear of the Moon, for each band that still wants frames. */
  clear: Map<Band, Span[]>;
}

export interface NightView {
  night: Span;
  moon: { sky: MoonNight; limits: MoonLimits } | null;
  views: View[];
}

const wholeSeconds = ({ startMs, endMs }: Span): Span => ({
  startMs: Math.ceil(startMs / SECOND_MS) * SECOND_MS,
  endMs: Math.floor(endMs / SECOND_MS) * SECOND_MS,
});

export function viewNight(input: ScheduleInput): NightView {
  const night = wholeSeconds(input.night);
  night.endMs = Math.max(night.endMs, night.startMs);
  const limits = moonLimits(input.rules);
  const moon = limits && { sky: new MoonNight(input.site, night), limits };

  const views = input.candidates.map((candidate): View => {
    const track = targetTrack(input.site, candidate, (night.startMs + night.endMs) / 2);
    const { minAltitudeDeg, maxAltitudeDeg, horizonOffsetDeg } = candidate;
    const gaps = trackingGaps(track, night, { flip: input.flip, maxAltitudeDeg });
    const underCeiling = outsideGaps(
      night,
      gaps.filter((gap) => gap.ceiling),
    );
    const highEnough = trackWindows(track, night, { minAltitudeDeg, horizonOffsetDeg, horizon: input.horizon });
    const visible = intersectSpans(highEnough, underCeiling);
    const allowed = intersectSpans([night], mergeSpans(candidate.allowed ?? [night]).map(wholeSeconds));
    const open = intersectSpans(visible, allowed);
    const clear = new Map<Band, Span[]>();
    for (const group of candidate.groups) {
      const band = bandOf(group.filterName);
      if (group.count <= 0 || clear.has(band)) continue;
      clear.set(
        band,
        moon && open.length > 0 ? intersectSpans(open, moon.sky.clearSpans(track, moon.limits[band])) : open,
      );
    }
    return { candidate, track, gaps, underCeiling, visible, allowed, open, clear };
  });
  return { night, moon, views };
}
