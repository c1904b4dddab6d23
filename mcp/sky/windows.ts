import { itemAt } from "../base/lists.ts";
import { type Span, spansWhere } from "../base/spans.ts";
import { MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { Horizon } from "../model/profile.ts";
import type { Position, Site } from "../model/target.ts";
import { targetTrack, type Track } from "./ephemeris.ts";

export interface AltitudeLimits {
  minAltitudeDeg: number;
  horizon: Horizon;
  horizonOffsetDeg: number;
}

/** As N.I.N.A. reads it: linear between neighbouring points, and 0 with no horizon. */
export function horizonAltitudeDeg(horizon: Horizon, azimuthDeg: number): number {
  if (horizon.length < 2) return 0;
  const reducedDeg = ((azimuthDeg % 360) + 360) % 360;
  let low = 0;
  let high = horizon.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (itemAt(horizon, middle).azimuthDeg <= reducedDeg) low = middle;
    else high = middle;
  }
  const before = itemAt(horizon, low);
  const after = itemAt(horizon, high);
  const share = (reducedDeg - before.azimuthDeg) / (after.azimuthDeg - before.azimuthDeg);
  return before.altitudeDeg + (after.altitudeDeg - before.altitudeDeg) * share;
}

/** The lowest altitude at which a light may be taken in that direction. */
export function floorAltitudeDeg(limits: AltitudeLimits, azimuthDeg: number): number {
  return Math.max(limits.minAltitudeDeg, horizonAltitudeDeg(limits.horizon, azimuthDeg) + limits.horizonOffsetDeg);
}

/** `targetWindows` for a track that is already at hand. */
export function trackWindows(track: Track, span: Span, limits: AltitudeLimits): Span[] {
  const highestDeg = limits.horizon.reduce((most, point) => Math.max(most, point.altitudeDeg), 0);
  const clearDeg = highestDeg + limits.horizonOffsetDeg;
  const aboveFloor = spansWhere(span, 2 * MINUTE_MS, (atMs) => track.altitudeDeg(atMs) >= limits.minAltitudeDeg);
  if (clearDeg <= limits.minAltitudeDeg) return aboveFloor;

  // A mast or a chimney hides a target for well under a minute, and that is enough for N.I.N.A. to end its block.
  return aboveFloor.flatMap((above) =>
    spansWhere(above, 10 * SECOND_MS, (atMs) => {
      const altitudeDeg = track.altitudeDeg(atMs);
      return altitudeDeg >= clearDeg || altitudeDeg >= floorAltitudeDeg(limits, track.azimuthDeg(atMs));
    }),
  );
}

/** The parts of `span` in which the target is above both the altitude floor and the horizon plus its offset. */
export function targetWindows(site: Site, target: Position, span: Span, limits: AltitudeLimits): Span[] {
  return trackWindows(targetTrack(site, target, (span.startMs + span.endMs) / 2), span, limits);
}
