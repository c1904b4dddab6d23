import * as Astronomy from "astronomy-engine";
import { type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { TwilightRule } from "../model/rules.ts";
import type { Position, Site, Twilight } from "../model/target.ts";

// Every altitude here is geometric: there is no refraction.

export const TWILIGHT_SUN_ALTITUDE_DEG: Record<Twilight, number> = { astronomical: -18, nautical: -12 };
export const SIDEREAL_DAY_MS = 86_164_090.5;

const { DEG2RAD, RAD2DEG, HOUR2RAD, Body } = Astronomy;
const SYNODIC_MONTH_DAYS = 29.530588;
const STAR_DISTANCE_LIGHT_YEARS = 1e6;

const asinDeg = (sine: number): number => Math.asin(Math.max(-1, Math.min(1, sine))) * RAD2DEG;

/** The daily circle of a point that is fixed among the stars. It costs little to ask, and is good for days. */
export class Track {
  /** sin(altitude) = `sineMean` + `sineSwing` × cos(hour angle) */
  readonly sineMean: number;
  readonly sineSwing: number;
  private readonly latitudeRad: number;

  constructor(
    site: Site,
    private readonly decRad: number,
    /** The upper transit nearest to the time for which the track was made. */
    readonly transitMs: number,
  ) {
    this.latitudeRad = site.latitudeDeg * DEG2RAD;
    this.sineMean = Math.sin(this.latitudeRad) * Math.sin(decRad);
    this.sineSwing = Math.cos(this.latitudeRad) * Math.cos(decRad);
  }

  hourAngleRad(atMs: number): number {
    return ((atMs - this.transitMs) / SIDEREAL_DAY_MS) * 2 * Math.PI;
  }

  altitudeDeg(atMs: number): number {
    return asinDeg(this.sineMean + this.sineSwing * Math.cos(this.hourAngleRad(atMs)));
  }

  /** North 0, east 90. */
  azimuthDeg(atMs: number): number {
    const hourAngleRad = this.hourAngleRad(atMs);
    const south =
      Math.cos(hourAngleRad) * Math.sin(this.latitudeRad) - Math.tan(this.decRad) * Math.cos(this.latitudeRad);
    return (Math.atan2(Math.sin(hourAngleRad), south) * RAD2DEG + 180) % 360;
  }

  /** The highest that it ever stands at this site. */
  get transitAltitudeDeg(): number {
    return asinDeg(this.sineMean + this.sineSwing);
  }

  /** The highest that it stands within `span`. */
  peakAltitudeDeg(span: Span): number {
    const transitMs = this.nearestTransitMs((span.startMs + span.endMs) / 2);
    if (transitMs >= span.startMs && transitMs <= span.endMs) return this.transitAltitudeDeg;
    return Math.max(this.altitudeDeg(span.startMs), this.altitudeDeg(span.endMs));
  }

  nearestTransitMs(atMs: number): number {
    return this.transitMs + Math.round((atMs - this.transitMs) / SIDEREAL_DAY_MS) * SIDEREAL_DAY_MS;
  }

  /** Every passage of the meridian within `span`, above the pole or below it. */
  meridianCrossingsMs(span: Span): number[] {
    const halfDayMs = SIDEREAL_DAY_MS / 2;
    const crossings: number[] = [];
    const firstMs = this.transitMs + Math.ceil((span.startMs - this.transitMs) / halfDayMs) * halfDayMs;
    for (let atMs = firstMs; atMs < span.endMs; atMs += halfDayMs) crossings.push(atMs);
    return crossings;
  }

  separationDeg(other: Track): number {
    const along = Math.cos(this.decRad) * Math.cos(other.decRad) * Math.cos(this.hourAngleRad(other.transitMs));
    return 90 - asinDeg(Math.sin(this.decRad) * Math.sin(other.decRad) + along);
  }

  /** The track a `share` of the way from this one to a nearby one. */
  towards(site: Site, other: Track, share: number): Track {
    const shiftMs = other.nearestTransitMs(this.transitMs) - this.transitMs;
    return new Track(site, this.decRad + (other.decRad - this.decRad) * share, this.transitMs + shiftMs * share);
  }
}

/** Where a body appears from the site at one instant, with precession, aberration and parallax. */
function bodyTrack(site: Site, body: Astronomy.Body, atMs: number): Track {
  const time = Astronomy.MakeTime(new Date(atMs));
  const observer = new Astronomy.Observer(site.latitudeDeg, site.longitudeDeg, site.elevationM);
  const { ra, dec } = Astronomy.Equator(body, time, observer, true, true);
  const turns = ((Astronomy.SiderealTime(time) - ra) * HOUR2RAD + site.longitudeDeg * DEG2RAD) / (2 * Math.PI);
  return new Track(site, dec * DEG2RAD, atMs - (turns - Math.round(turns)) * SIDEREAL_DAY_MS);
}

export function targetTrack(site: Site, { raHours, decDeg }: Position, nearMs: number): Track {
  Astronomy.DefineStar(Body.Star1, ((raHours % 24) + 24) % 24, decDeg, STAR_DISTANCE_LIGHT_YEARS);
  return bodyTrack(site, Body.Star1, nearMs);
}

export function targetAltitudeDeg(site: Site, target: Position, atMs: number): number {
  return targetTrack(site, target, atMs).altitudeDeg(atMs);
}

/** A moving body's place at any time, interpolated between exact places that are computed when first needed. */
function bodyPath(site: Site, body: Astronomy.Body, everyMs: number): (atMs: number) => Track {
  const places = new Map<number, Track>();
  const place = (index: number): Track => {
    let track = places.get(index);
    if (!track) places.set(index, (track = bodyTrack(site, body, index * everyMs)));
    return track;
  };
  return (atMs) => {
    const index = Math.floor(atMs / everyMs);
    return place(index).towards(site, place(index + 1), atMs / everyMs - index);
  };
}

export const sunTrack = (site: Site, atMs: number): Track => bodyTrack(site, Body.Sun, atMs);

export function sunAltitudeDeg(site: Site, atMs: number): number {
  return sunTrack(site, atMs).altitudeDeg(atMs);
}

/** The parts of `span` in which the Sun's centre is below `altitudeDeg`. */
export function sunBelowSpans(site: Site, span: Span, altitudeDeg: number): Span[] {
  const sun = bodyPath(site, Body.Sun, 12 * HOUR_MS);
  return spansWhere(span, 4 * MINUTE_MS, (atMs) => sun(atMs).altitudeDeg(atMs) < altitudeDeg);
}

/** The next time that the Sun's centre passes `altitudeDeg` in that direction. */
export function findSunCrossingMs(
  site: Site,
  fromMs: number,
  altitudeDeg: number,
  direction: "rising" | "setting",
  withinMs: number,
): number | null {
  const span = { startMs: fromMs, endMs: fromMs + withinMs };
  const edges = sunBelowSpans(site, span, altitudeDeg).map((below) =>
    direction === "rising" ? below.endMs : below.startMs,
  );
  return edges.find((atMs) => atMs > span.startMs && atMs < span.endMs) ?? null;
}

/**
 * The darkness in progress, else the next that begins within 24 hours. Near a pole, where the Sun may stay down for
 * weeks, a night runs from one solar noon to the next.
 */
export function findNight(site: Site, atMs: number, twilight: Twilight): Span | null {
  // Searching from a whole day gives the same dusk and dawn, to the second, whenever in the night it is asked.
  const dayMs = Math.floor(atMs / DAY_MS) * DAY_MS;
  const searched = { startMs: dayMs - DAY_MS, endMs: dayMs + 3 * DAY_MS };
  const dark = sunBelowSpans(site, searched, TWILIGHT_SUN_ALTITUDE_DEG[twilight]).find((span) => span.endMs > atMs);
  if (!dark || dark.startMs > atMs + DAY_MS) return null;
  if (dark.endMs - dark.startMs <= DAY_MS) return dark;

  const noonOffsetMs = Math.round(((180 - site.longitudeDeg) / 360) * (DAY_MS / SECOND_MS)) * SECOND_MS;
  const noonMs = Math.floor((Math.max(atMs, dark.startMs) - noonOffsetMs) / DAY_MS) * DAY_MS + noonOffsetMs;
  return { startMs: Math.max(dark.startMs, noonMs), endMs: Math.min(dark.endMs, noonMs + DAY_MS) };
}

/** What a `twilight` rule means for the night that `findNight` gives. */
export function chooseTwilight(site: Site, atMs: number, rule: TwilightRule | null | undefined): Twilight {
  if (rule !== "auto") return rule ?? "astronomical";
  const nautical = findNight(site, atMs, "nautical");
  const isDark = nautical && sunBelowSpans(site, nautical, TWILIGHT_SUN_ALTITUDE_DEG.astronomical).length > 0;
  return isDark ? "astronomical" : "nautical";
}

/** The Moon's place at one instant; ask it for its altitude or its separation from a target's track. */
export function moonTrack(site: Site, atMs: number): Track {
  return bodyTrack(site, Body.Moon, atMs);
}

/** `moonTrack` for many instants of one night, within 0.01°. */
export function moonPath(site: Site): (atMs: number) => Track {
  return bodyPath(site, Body.Moon, HOUR_MS);
}

/** The parts of `span` in which the Moon's centre is above the horizon. */
export function moonUpSpans(site: Site, span: Span, moon = moonPath(site)): Span[] {
  return spansWhere(span, 5 * MINUTE_MS, (atMs) => moon(atMs).altitudeDeg(atMs) > 0);
}

/** The lit share of the disc, from 0 to 1. */
export function moonIllumination(atMs: number): number {
  return Astronomy.Illumination(Body.Moon, new Date(atMs)).phase_fraction;
}

/** By phase angle; negative while the Moon waxes. */
export function daysFromFullMoon(atMs: number): number {
  return ((Astronomy.MoonPhase(new Date(atMs)) - 180) / 360) * SYNODIC_MONTH_DAYS;
}
