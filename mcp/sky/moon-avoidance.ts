import { mergeSpans, type Span, spansWhere } from "../base/spans.ts";
import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import { filterRole } from "../model/filter-names.ts";
import type { Rules } from "../model/rules.ts";
import type { Site } from "../model/target.ts";
import { daysFromFullMoon, moonPath, moonUpSpans, type Track } from "./ephemeris.ts";
import { airGlow, moonlight, scattering } from "./moonlight.ts";

export type Band = "broadband" | "narrowband";

export interface MoonLimit {
  /** Required at full Moon. */
  separationDeg: number;
  /** This many days from full, half of it is required. */
  widthDays: number;
}

/** As a line or a filter gives it. */
export type OwnMoonLimit = Pick<MoonLimit, "separationDeg"> & Partial<MoonLimit>;

export const DEFAULT_MOON_LIMITS: Record<Band | "oxygen", MoonLimit> = {
  broadband: { separationDeg: 120, widthDays: 14 },
  oxygen: { separationDeg: 90, widthDays: 10 },
  narrowband: { separationDeg: 60, widthDays: 7 },
};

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

const OXYGEN_NAMES = /(?<![a-z])(?:o ?(?:iii|3)|oxygen|h ?(?:b|beta))(?![a-z])|^o(?: ?\d.*)?$/;
const RED_LINE_NAMES =
  /(?<![a-z])(?:h ?(?:a|alpha|alfa)|[sn] ?(?:ii|2)|hydrogen|sul(?:ph|f)ur)(?![a-z])|^[hs](?: ?\d.*)?$/;

const spelling = (filterName: string | null | undefined): string =>
  (filterName ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace("α", "a")
    .replace("β", "b")
    .replace(/(?<=\d),(?=\d)/g, ".")
    .replace(/[^a-z\d.]+/g, " ")
    .trim();

/** By name, as people spell it. No filter, or a name that says nothing, is broadband. */
export function bandOf(filterName: string | null | undefined): Band {
  const name = spelling(filterName);
  if (BROADBAND_NAMES.test(name)) return "broadband";
  if (["Ha", "OIII", "SII"].includes(filterRole(filterName ?? "") ?? "")) return "narrowband";
  const bandwidthNm = Number(/(\d+(?:\.\d+)?) ?nm/.exec(name)?.[1]);
  const narrow = bandwidthNm <= WIDEST_NARROWBAND_NM || NARROWBAND_NAMES.some((pattern) => pattern.test(name));
  return narrow ? "narrowband" : "broadband";
}

/** How the Moon bears on one filter. Filters with the same `key` can be taken at the same times, for the same worth. */
export interface MoonResponse {
  key: string;
  band: Band;
  /** Null when the Moon is to be ignored. */
  limit: MoonLimit | null;
  /** The limit comes from the line, or from `Filters:`. */
  isOwn: boolean;
  /** The share of the sky's brightening that shows in a frame's noise; 0 when moonlight costs nothing. */
  sensitivity: number;
}

// Estimates. A narrow filter's noise is mostly the camera's, and air scatters blue-green light more than red.
const SENSITIVITY = { broadband: 1, blueGreen: 0.25, red: 0.06 };

export function moonResponse(filterName: string | null | undefined, rules: Rules, own?: OwnMoonLimit): MoonResponse {
  const band = bandOf(filterName);
  if (rules.moon_avoidance === false) return { key: "any", band, limit: null, isOwn: false, sensitivity: 0 };
  const given = rules.moon_avoidance === true ? undefined : rules.moon_avoidance;
  const [separationDeg, widthDays] = [given?.[`${band}_separation_deg`], given?.[`${band}_width_days`]];
  const name = spelling(filterName);
  const role = filterRole(filterName ?? "");
  const passesOxygen = role === "OIII" || OXYGEN_NAMES.test(name);
  const passesRed = role === "Ha" || role === "SII" || RED_LINE_NAMES.test(name);
  const isStrict = band === "narrowband" && passesOxygen && !passesRed && separationDeg == null && widthDays == null;
  const usual = DEFAULT_MOON_LIMITS[isStrict ? "oxygen" : band];
  const limit = {
    separationDeg: own?.separationDeg ?? separationDeg ?? usual.separationDeg,
    widthDays: own?.widthDays ?? widthDays ?? usual.widthDays,
  };
  const colour = band === "broadband" ? band : passesRed && !passesOxygen ? "red" : "blueGreen";
  const sensitivity = rules.moon_cost === false || own?.separationDeg === 0 ? 0 : SENSITIVITY[colour];
  const key = [band, limit.separationDeg, limit.widthDays, sensitivity].join();
  return { key, band, limit, isOwn: own !== undefined, sensitivity };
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

  private daysFromFull(atMs: number): number {
    return this.daysAtStart + (this.daysPerDay * (atMs - this.span.startMs)) / DAY_MS;
  }

  requiredDeg(limit: MoonLimit, atMs: number): number {
    return requiredSeparationDeg(limit, this.daysFromFull(atMs));
  }

  /** The moonlight in the sky at the target, as a multiple of the moonless sky there. */
  brightening(target: Track, atMs: number): number {
    const moon = this.path(atMs);
    const light = moonlight(this.daysFromFull(atMs), moon.altitudeDeg(atMs));
    return light && light * scattering(moon.separationDeg(target)) * airGlow(target.altitudeDeg(atMs));
  }

  /** The parts of the night in which the Moon is down, or far enough from the target. */
  clearSpans(target: Track, limit: MoonLimit): Span[] {
    const settingsMs = [this.span.startMs, ...this.up.map(({ endMs }) => endMs)];
    const down = settingsMs.map((startMs, index) => ({ startMs, endMs: this.up[index]?.startMs ?? this.span.endMs }));
    const isFar = (atMs: number): boolean => this.separationDeg(target, atMs) >= this.requiredDeg(limit, atMs);
    return mergeSpans([...down, ...this.up.flatMap((up) => spansWhere(up, 20 * MINUTE_MS, isFar))]);
  }
}
