import { minBy } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { intersectSpans, mergeSpans, type Span } from "../base/spans.ts";
import { clockTime, DAY_MS, isoZoneless, MINUTE_MS, parseTime, SECOND_MS, type Zone } from "../base/time.ts";
import type { Rig } from "../model/rig.ts";
import type { TwilightRule } from "../model/rules.ts";
import type { Position, Twilight } from "../model/target.ts";
import { chooseTwilight, findNight, moonUpSpans, sunAltitudeDeg, targetTrack } from "../sky/ephemeris.ts";
import { outsideGaps } from "../sky/tracking-gaps.ts";
import type { TimeLimit, TimeWindow, WishTime } from "../wishlist/types.ts";
import type { NightRequest } from "./request.ts";

export interface Hours {
  /** From dusk to dawn. */
  night: Span;
  /** The part to fill. */
  span: Span;
  remarks: string[];
}

const DAYLIGHT_SUN_DEG = -6;
const middleOf = ({ startMs, endMs }: Span): number => Math.round((startMs + endMs) / 2);

/** The instant nearest to `nearMs` at which the clock shows this time. */
function atClock(minutesOfDay: number, zone: Zone, nearMs: number): number {
  const time = new Date(minutesOfDay * MINUTE_MS).toISOString().slice(11, 16);
  const instants = [-1, 0, 1].map((days) =>
    parseTime(`${isoZoneless(nearMs + days * DAY_MS, zone).slice(0, 10)}T${time}`, zone),
  );
  return minBy(instants, (atMs) => Math.abs(atMs - nearMs)) ?? NaN;
}

/** An ISO time, a time of day in the night around `nearMs`, or a date, which means its noon. */
export function readInstant(name: string, text: string, zone: Zone, nearMs: number): number {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  const atMs = hours
    ? atClock(Number(hours) * 60 + Number(minutes), zone, nearMs)
    : parseTime(text.replace(/^\d{4}-\d\d-\d\d$/, "$&T12:00"), zone);
  if (Number.isFinite(atMs)) return atMs;
  throw new UserError(`${name} ${quote(text)} is not a time. Write it like 2026-11-14T22:00:00-06:00 or 22:00.`);
}

/** For the night that the request is about. */
export function findTwilight(
  { profile, zone, nowMs }: Rig,
  { start }: NightRequest,
  rule?: TwilightRule | null,
): Twilight {
  const isDated = rule === "auto" && start && /^\d{4}/.test(start);
  return chooseTwilight(profile.site, isDated ? readInstant("start", start, zone, nowMs) : nowMs, rule);
}

/** Null when there is no darkness and the request does not fix both ends itself. */
export function findHours(rig: Rig, request: NightRequest, twilight: Twilight): Hours | null {
  const { zone, nowMs, profile } = rig;
  const tonight = findNight(profile.site, nowMs, twilight);
  const earliestMs = request.timesStand ? nowMs : -Infinity;
  const givenStartMs = request.start
    ? Math.max(earliestMs, readInstant("start", request.start, zone, tonight ? middleOf(tonight) : nowMs))
    : undefined;
  const dark = givenStartMs === undefined ? tonight : findNight(profile.site, givenStartMs, twilight);
  const nearMs = dark ? middleOf(dark) : (givenStartMs ?? nowMs);
  const givenEndMs = request.end ? readInstant("end", request.end, zone, nearMs) : undefined;

  const fromMs = givenStartMs ?? nowMs;
  if (givenEndMs !== undefined && givenEndMs <= fromMs && !request.timesStand) {
    throw new UserError(`end must be later than ${request.start ? "start" : `now, ${isoZoneless(nowMs, zone)}`}.`);
  }
  if (givenEndMs !== undefined && givenEndMs > (givenStartMs ?? dark?.startMs ?? nowMs) + DAY_MS) {
    throw new UserError("start and end are over the limit of 24 hours apart. Plan one night at a time.");
  }
  // Times in twilight are used as given. Times in daylight can only mean the night between them.
  const unlessDaylight = (atMs: number | undefined): number | undefined =>
    atMs !== undefined && sunAltitudeDeg(profile.site, atMs) < DAYLIGHT_SUN_DEG ? atMs : undefined;
  const startMs = unlessDaylight(givenStartMs) ?? (dark ? Math.max(dark.startMs, fromMs) : undefined);
  const endMs = unlessDaylight(givenEndMs) ?? (dark ? Math.min(dark.endMs, givenEndMs ?? Infinity) : undefined);
  if (startMs === undefined || endMs === undefined) return null;

  const wholeStartMs = Math.ceil(startMs / SECOND_MS) * SECOND_MS;
  const span = { startMs: wholeStartMs, endMs: Math.max(endMs, wholeStartMs) };
  const isDark = dark && span.startMs > dark.startMs - 2 * MINUTE_MS && span.endMs < dark.endMs + 2 * MINUTE_MS;
  const darkness = dark ? `${clockTime(dark.startMs, zone)} to ${clockTime(dark.endMs, zone)}` : "none tonight";
  const remark = `start and end reach outside ${twilight} darkness (${darkness}), where a sequence takes no lights.`;
  return { night: dark ?? span, span, remarks: isDark ? [] : [remark] };
}

/** Puts the owners' time windows onto one night. */
export class WindowClock {
  constructor(
    private readonly rig: Pick<Rig, "profile" | "zone">,
    private readonly hours: Pick<Hours, "night" | "span">,
    private moonUp?: Span[],
  ) {}

  allowed(window: TimeWindow, target: Position): Span[] {
    return mergeSpans(
      window.flatMap((limits) =>
        limits.reduce((spans, limit) => intersectSpans(spans, this.spansOf(limit, target)), [this.hours.span]),
      ),
    );
  }

  private spansOf(limit: TimeLimit, target: Position): Span[] {
    const { span } = this.hours;
    if ("moon" in limit) {
      const up = (this.moonUp ??= moonUpSpans(this.rig.profile.site, span));
      return limit.moon === "up" ? up : outsideGaps(span, up);
    }
    const startMs = limit.from ? this.instant(limit.from, target) : span.startMs;
    const endMs = limit.until ? this.instant(limit.until, target) : span.endMs;
    // "04:00-22:00" runs through the day, and so holds both ends of the night.
    const wraps =
      endMs < startMs && [limit.from, limit.until].every((moment) => typeof moment === "object" && "utc" in moment);
    return wraps
      ? [
          { ...span, endMs },
          { ...span, startMs },
        ]
      : [{ startMs, endMs }];
  }

  private instant(moment: WishTime, target: Position): number {
    const { night } = this.hours;
    const middleMs = Math.round(middleOf(night) / SECOND_MS) * SECOND_MS;
    if (typeof moment === "object" && "base" in moment) {
      return this.instant(moment.base, target) + moment.offsetMinutes * MINUTE_MS;
    }
    if (typeof moment === "object") return atClock(moment.minutesOfDay, moment.utc ? () => 0 : this.rig.zone, middleMs);
    if (moment !== "transit") return { dusk: night.startMs, middle: middleMs, dawn: night.endMs }[moment];
    return Math.round(targetTrack(this.rig.profile.site, target, middleMs).transitMs / SECOND_MS) * SECOND_MS;
  }
}
