import { intersectSpans, type Span, totalMs } from "../base/spans.ts";
import { HOUR_MS } from "../base/time.ts";
import type { Site } from "../model/target.ts";
import { type CatalogueObject, catalogueObjects, commonName, emitsLines } from "./catalogue.ts";
import { targetTrack } from "./ephemeris.ts";
import { DEFAULT_MOON_LIMITS, MoonNight } from "./moon-avoidance.ts";
import { type AltitudeLimits, trackWindows } from "./windows.ts";

export interface SuggestionInput extends AltitudeLimits {
  site: Site;
  night: Span;
  /** Null while the profile does not give it; size then plays no part. */
  fieldOfViewDeg: [number, number] | null;
  hasNarrowband: boolean;
  isFinished(object: CatalogueObject): boolean;
}

export interface Suggestion {
  object: CatalogueObject;
  /** Dark, above the floor and the horizon and, if `clearOfMoon`, clear of it. */
  usableHours: number;
  peakAltitudeDeg: number;
  /** False when the Moon rules it out, and it is offered only because the Moon rules out nearly everything. */
  clearOfMoon: boolean;
}

const LEAST_HOURS = 0.5;
/** More time than this does not make a target any better for one night. */
const AMPLE_HOURS = 5;
/** Of the field's shorter side. */
const BEST_FILL = 0.6;
const MOONLIT_WORTH = 1e-3;

/** 0 for the thousands of faint objects that nobody would call a suggestion. */
function renown(object: CatalogueObject): number {
  if (object.type === "star" || object.type === "other") return 0;
  const isListed = [object.name, ...object.aliases].some((name) => /^[MC] \d/.test(name));
  const isNamed = commonName(object) !== undefined || !/\d/.test(object.name);
  const worth = isListed && isNamed ? 1 : isListed || isNamed ? 0.6 : object.name.startsWith("Sh2") ? 0.25 : 0;
  const isFaint = object.name.startsWith("PGC") && (object.magnitude ?? 99) > 9;
  return worth * (object.type === "open cluster" || isFaint ? 0.5 : 1);
}

/** 1 for an object that fills the frame well, falling off for specks and, faster, for what needs a mosaic. */
function framing({ sizeArcmin }: CatalogueObject, fieldOfViewDeg: [number, number] | null): number {
  if (!fieldOfViewDeg) return 1;
  if (!sizeArcmin) return 0.3;
  const [shortArcmin, longArcmin] = [Math.min(...fieldOfViewDeg) * 60, Math.max(...fieldOfViewDeg) * 60];
  if (sizeArcmin > longArcmin) return (longArcmin / sizeArcmin) ** 3;
  return Math.min(1, sizeArcmin / shortArcmin / BEST_FILL) ** 0.7;
}

/** Well-known objects that are high for long, clear of the Moon and of a size for the field. Best first. */
export function suggestTargets(input: SuggestionInput, limit: number): Suggestion[] {
  const { site, night } = input;
  const moon = new MoonNight(site, night);
  const leastHours = Math.min(LEAST_HOURS, totalMs([night]) / HOUR_MS / 2);
  const scored = catalogueObjects().flatMap((object) => {
    const worth = renown(object) * framing(object, input.fieldOfViewDeg);
    if (worth === 0 || input.isFinished(object)) return [];
    const track = targetTrack(site, object, (night.startMs + night.endMs) / 2);
    if (track.peakAltitudeDeg(night) < input.minAltitudeDeg) return [];
    const visible = trackWindows(track, night, input);
    const band = input.hasNarrowband && emitsLines(object.type) ? "narrowband" : "broadband";
    const clear = intersectSpans(visible, moon.clearSpans(track, DEFAULT_MOON_LIMITS[band]));
    const clearOfMoon = totalMs(clear) / HOUR_MS > leastHours;
    const usable = clearOfMoon ? clear : visible;
    const usableHours = totalMs(usable) / HOUR_MS;
    if (usableHours <= leastHours) return [];
    const peakAltitudeDeg = Math.max(...usable.map((span) => track.peakAltitudeDeg(span)));
    const sky = Math.min(usableHours, AMPLE_HOURS) * Math.sin((peakAltitudeDeg * Math.PI) / 180);
    const score = worth * sky * (clearOfMoon ? 1 : MOONLIT_WORTH);
    return [{ score, suggestion: { object, usableHours, peakAltitudeDeg, clearOfMoon } }];
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ suggestion }) => suggestion);
}
