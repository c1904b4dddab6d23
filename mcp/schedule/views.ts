import { intersectSpans, mergeSpans, type Span } from "../base/spans.ts";
import { SECOND_MS } from "../base/time.ts";
import { targetTrack, type Track } from "../sky/ephemeris.ts";
import { MoonNight, type MoonResponse, moonResponse } from "../sky/moon-avoidance.ts";
import { outsideGaps, type TrackingGap, trackingGaps } from "../sky/tracking-gaps.ts";
import { trackWindows } from "../sky/windows.ts";
import type { Candidate, ScheduleInput } from "./types.ts";

/** A candidate's groups that the Moon treats alike, and the open time that it leaves them. */
export interface Band {
  moon: MoonResponse;
  groups: number[];
  clear: Span[];
}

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
  /** Those that still want frames. */
  bands: Band[];
}

export interface NightView {
  night: Span;
  /** Null when the Moon is ignored. */
  moon: MoonNight | null;
  views: View[];
}

const wholeSeconds = ({ startMs, endMs }: Span): Span => ({
  startMs: Math.ceil(startMs / SECOND_MS) * SECOND_MS,
  endMs: Math.floor(endMs / SECOND_MS) * SECOND_MS,
});

export function viewNight(input: ScheduleInput): NightView {
  const night = wholeSeconds(input.night);
  night.endMs = Math.max(night.endMs, night.startMs);
  const moon = input.rules.moon_avoidance === false ? null : new MoonNight(input.site, night);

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
    const bands: Band[] = [];
    for (const [index, { filterName, moonLimit, count }] of candidate.groups.entries()) {
      if (count <= 0) continue;
      const response = moonResponse(filterName, input.rules, moonLimit);
      const alike = bands.find((band) => band.moon.key === response.key);
      alike?.groups.push(index);
      if (alike) continue;
      const { limit } = response;
      const clear = moon && limit && open.length > 0 ? intersectSpans(open, moon.clearSpans(track, limit)) : open;
      bands.push({ moon: response, groups: [index], clear });
    }
    return { candidate, track, gaps, underCeiling, visible, allowed, open, bands };
  });
  return { night, moon, views };
}
