import type { Span } from "../base/spans.ts";
import { isoLocal } from "../base/time.ts";
import type { Rig } from "../model/rig.ts";
import { DEFAULT_HORIZON_OFFSET_DEG, DEFAULT_MIN_ALTITUDE_DEG, type Rules } from "../model/rules.ts";
import type { Position } from "../model/target.ts";
import {
  chooseTwilight,
  findNight,
  moonIllumination,
  moonTrack,
  moonUpSpans,
  sunAltitudeDeg,
  targetTrack,
  TWILIGHT_SUN_ALTITUDE_DEG,
} from "./ephemeris.ts";
import { trackWindows } from "./windows.ts";

export interface Sighted extends Position {
  name: string;
  /** What the name was taken for. */
  object?: string;
  notes?: string[];
}

const rounded = (value: number): number => Number(value.toFixed(3));

/** The sky at `atMs`, and one row for each target. Windows and transits belong to the night in progress, or the next. */
export function describeVisibility(
  { profile: { site }, horizon, zone }: Rig,
  targets: readonly Sighted[],
  atMs: number,
  rules: Rules,
): { sky: object; rows: object[] } {
  const limits = {
    minAltitudeDeg: rules.min_altitude ?? DEFAULT_MIN_ALTITUDE_DEG,
    horizonOffsetDeg: rules.horizon_offset_degrees ?? DEFAULT_HORIZON_OFFSET_DEG,
    horizon,
  };
  const twilight = chooseTwilight(site, atMs, rules.twilight);
  const night = findNight(site, atMs, twilight);
  const nautical = night ? null : findNight(site, atMs, "nautical");
  const darkness = (span: Span): object => ({ dusk: isoLocal(span.startMs, zone), dawn: isoLocal(span.endMs, zone) });
  const window = (span: Span): object => ({ start: isoLocal(span.startMs, zone), end: isoLocal(span.endMs, zone) });
  const moon = moonTrack(site, atMs);
  const note = nautical
    ? 'There is no astronomical darkness tonight, but there is nautical: ask again with twilight "nautical", and set that rule to image in it.'
    : `There is no darkness tonight, not even nautical: the Sun stays above ${TWILIGHT_SUN_ALTITUDE_DEG.nautical}°.`;

  const sky = {
    at: isoLocal(atMs, zone),
    sun_altitude_deg: rounded(sunAltitudeDeg(site, atMs)),
    moon: {
      altitude_deg: rounded(moon.altitudeDeg(atMs)),
      illumination: rounded(moonIllumination(atMs)),
      up: night ? moonUpSpans(site, night).map(window) : [],
    },
    night: night && darkness(night),
    ...(nautical && { nautical_night: darkness(nautical) }),
    ...(!night && { note }),
    twilight,
    min_altitude: limits.minAltitudeDeg,
  };

  const dark = night ?? nautical;
  const rows = targets.map((target) => {
    const track = targetTrack(site, target, atMs);
    return {
      name: target.name,
      object: target.object,
      ra_hours: target.raHours,
      dec_deg: target.decDeg,
      altitude_deg: rounded(track.altitudeDeg(atMs)),
      azimuth_deg: rounded(track.azimuthDeg(atMs)),
      moon_separation_deg: rounded(track.separationDeg(moon)),
      transit: isoLocal(track.nearestTransitMs(dark ? (dark.startMs + dark.endMs) / 2 : atMs), zone),
      transit_altitude_deg: rounded(track.transitAltitudeDeg),
      windows: night ? trackWindows(track, night, limits).map(window) : [],
      notes: target.notes,
    };
  });
  return { sky, rows };
}
