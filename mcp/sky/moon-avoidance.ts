import { mergeSpans, type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import type { Rules } from "../model/rules.ts";
import type { Site } from "../model/target.ts";
import { daysFromFullMoon, moonPath, moonUpSpans, type Track } from "./ephemeris.ts";

export type Band = "broadband" | "narrowband";

export interface MoonLimit {
  /** Required at full Moon. */
  separationDeg: number;
  /** This many days from full, half of it is required. */
  widthDays: number;
}

export type MoonLimits = Record<Band, MoonLimit>;

export const DEFAULT_MOON_LIMITS: MoonLimits = {
  broadband: { separationDeg: 120, widthDays: 14 },
  narrowband: { separationDeg: 60, widthDays: 7 },
};

/** Null when the Moon is to be ignored. */
export function moonLimits({ moon_avoidance: rule }: Rules): MoonLimits | null {
  if (rule === false) return null;
  const given = rule === true ? undefined : rule;
  const limit = (band: Band): MoonLimit => ({
    separationDeg: given?.[`${band}_separation_deg`] ?? DEFAULT_MOON_LIMITS[band].separationDeg,
    widthDays: given?.[`${band}_width_days`] ?? DEFAULT_MOON_LIMITS[band].widthDays,
  });
  return { broadband: limit("broadband"), narrowband: limit("narrowband") };
}

const EMISSION_LINE = "h ?(?:a|b|alpha|alfa|beta|ii|2)|[osn] ?(?:iii|ii|[23])|he ?ii|hydrogen|oxygen|sul(?:ph|f)ur";
const NARROWBAND_NAMES = [
  new RegExp(`(?<![a-z])(?:${EMISSION_LINE})+(?![a-z])`),
  /^(?:[hos]|sho|hoo|ho|so)(?: ?\d.*)?$/,
  /narrow|(?:dual|duo|tri|quad|multi) ?(?:band|nb)|(?<![a-z])(?:nb|dnb|duo|dual)(?![a-z])/,
  /e?xtreme|enhance|ultimate|synergy|l ?para|alp ?t|nbz|nbx|triad|colou?r ?magic|sv ?220/,
];
// Sold against light pollution, but they pass most of the Moon's light.
const BROADBAND_NAMES = /quad ?enhance|l ?qef/;
const WIDEST_NARROWBAND_NM = 15;

/** By name, as people spell it. No filter, or a name that says nothing, is broadband. */
export function bandOf(filterName: string | null | undefined): Band {
  const name = (filterName ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace("α", "a")
    .replace("β", "b")
    .replace(/[^a-z\d.]+/g, " ")
    .trim();
  if (BROADBAND_NAMES.test(name)) return "broadband";
  const bandwidthNm = Number(/(\d+(?:\.\d+)?) ?nm/.exec(name)?.[1]);
  const narrow = bandwidthNm <= WIDEST_NARROWBAND_NM || NARROWBAND_NAMES.some((pattern) => pattern.test(name));
  return narrow ? "narrowband" : "broadband";
}

export function requiredSeparationDeg({ separationDeg, widthDays }: MoonLimit, daysFromFull: number): number {
  return separationDeg / (1 + (daysFromFull / widthDays) ** 2);
}

/** The Moon over one night, computed once for all targets. */
export class MoonNight {
  readonly up: Span[];
  private readonly path: (atMs: number) => Track;
  private readonly daysAtStart: number;
  private readonly daysPerDay: number;

  constructor(
    site: Site,
    private readonly span: Span,
  ) {
    this.path = moonPath(site);
    this.up = moonUpSpans(site, span, this.path);
    this.daysAtStart = daysFromFullMoon(span.startMs);
    // The phase runs up to a fifth faster or slower than its mean, and starts again at new Moon.
    const quarterDay = daysFromFullMoon(span.startMs + DAY_MS / 4) - this.daysAtStart;
    this.daysPerDay = quarterDay > 0 ? quarterDay * 4 : 0;
  }

  separationDeg(target: Track, atMs: number): number {
    return this.path(atMs).separationDeg(target);
  }

  requiredDeg(limit: MoonLimit, atMs: number): number {
    return requiredSeparationDeg(limit, this.daysAtStart + (this.daysPerDay * (atMs - this.span.startMs)) / DAY_MS);
  }

  /** The parts of the night in which the Moon is down, or far enough from the target. */
  clearSpans(target: Track, limit: MoonLimit): Span[] {
    const settingsMs = [this.span.startMs, ...this.up.map(({ endMs }) => endMs)];
    const down = settingsMs.map((startMs, index) => ({ startMs, endMs: this.up[index]?.startMs ?? this.span.endMs }));
    const isFar = (atMs: number): boolean => this.separationDeg(target, atMs) >= this.requiredDeg(limit, atMs);
    return mergeSpans([...down, ...this.up.flatMap((up) => spansWhere(up, 20 * MINUTE_MS, isFar))]);
  }
}
