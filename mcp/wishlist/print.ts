// From a wish back to words that mean the same.
import { isDeepStrictEqual } from "node:util";
import type { Exposure } from "../model/exposure.ts";
import type { Want } from "../model/goal.ts";
import type { Position } from "../model/target.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { MONTHS, WEEKDAYS } from "./nights.ts";
import type { CameraKey } from "./tokens.ts";
import type { FilterSettings, MoonLimit, Nights, TimeLimit, Wish, WishedGoal, WishTime } from "./types.ts";

type Part = string | false | undefined;

const join = (parts: Part[], between = " "): string => parts.filter(Boolean).join(between);
const short = (value: number, digits = 4): number => Number(value.toFixed(digits));
const two = (value: number): string => `${value < 10 ? "0" : ""}${value}`;
const given = <T>(value: T | undefined, print: (value: T) => string): Part => value !== undefined && print(value);
/** Users' text, which must stay one piece of one line. */
const quoted = (text: string): string => `"${text.replaceAll('"', "'").replace(/\s+|<!--|-->/g, " ")}"`;

function printDuration(seconds: number): string {
  const minutes = short(seconds / 60);
  if (!Number.isInteger(minutes) || minutes % 60 === 0) return `${short(seconds / 3600)}h`;
  return minutes < 60 ? `${minutes}min` : `${Math.floor(minutes / 60)}h${two(minutes % 60)}m`;
}

function sexagesimal(value: number, unit: string, perSecond: number): string {
  const ticks = Math.round(Math.abs(value) * 3600 * perSecond);
  const minutes = Math.floor(ticks / (60 * perSecond));
  const whole = Math.floor(minutes / 60) % (unit === "h" ? 24 : 360);
  return `${whole}${unit}${two(minutes % 60)}m${two((ticks % (60 * perSecond)) / perSecond)}s`;
}

const printPosition = ({ raHours, decDeg }: Position): string =>
  `RA ${sexagesimal(raHours, "h", 100)} Dec ${decDeg < 0 ? "-" : "+"}${sexagesimal(decDeg, "d", 10)}`;

const printFilter = (name: string): string =>
  /^(?:[LRGB]|Ha|OIII|SII|O3|S2|Lum|Red|Green|Blue)$/.test(name) ? name : `filter=${quoted(name)}`;

const CAMERA_WORDS: Record<CameraKey, string> = { gain: "gain", offset: "offset", binning: "bin" };

const printCamera = (exposure: Exposure): string =>
  join(Object.entries(CAMERA_WORDS).map(([key, word]) => given(exposure[key as CameraKey], (n) => `${word} ${n}`)));

function printWant(want: Want, isShared: boolean): string {
  if ("frames" in want) return `x ${want.frames}`;
  // Minutes alone could be the length of one frame.
  const isTotal = want.totalSeconds < 3600 && "total";
  return join([printDuration(want.totalSeconds), isShared ? "each" : isTotal]);
}

/** Neighbours that differ only in their filter are written together. */
function printGoals(goals: WishedGoal[], perPane: boolean): string {
  const runs: { filters: string[]; goal: WishedGoal }[] = [];
  for (const { exposure, want } of goals) {
    const { filter, ...settings } = exposure;
    const goal = { exposure: settings, want };
    const last = runs.at(-1);
    const joins = filter && last?.filters.length && !last.filters.includes(filter);
    if (joins && isDeepStrictEqual(last.goal, goal)) last.filters.push(filter);
    else runs.push({ filters: filter ? [filter] : [], goal });
  }
  // A setting that only the last group gives would be read as holding for all of them.
  const ownToLast = Object.entries(CAMERA_WORDS).flatMap(([key, word]) =>
    runs.findIndex(({ goal }) => goal.exposure[key as CameraKey] !== undefined) === runs.length - 1 ? [word] : [],
  );
  const printed = runs.map(({ filters, goal: { exposure, want } }, index) =>
    join([
      filters.map(printFilter).join(" "),
      given(exposure.seconds, (seconds) => `${seconds}s`),
      want && printWant(want, filters.length > 1),
      perPane && want && "totalSeconds" in want && "per pane",
      printCamera(exposure),
      ...(index < runs.length - 1 ? ownToLast.map((word) => `${word} default`) : []),
    ]),
  );
  return printed.join("; ");
}

function printTime(time: WishTime): string {
  if (typeof time === "string") return time === "middle" ? "the middle of the night" : time;
  if ("base" in time) {
    const side = time.offsetMinutes < 0 ? "before" : "after";
    return `${printDuration(Math.abs(time.offsetMinutes) * 60)} ${side} ${printTime(time.base)}`;
  }
  const [hours, minutes] = [Math.floor(time.minutesOfDay / 60), time.minutesOfDay % 60];
  if (time.utc) return `${two(hours)}:${two(minutes)} UTC`;
  return `${two(hours)}:${two(minutes)}${hours >= 10 && hours <= 12 ? (hours === 12 ? "pm" : "am") : ""}`;
}

function printLimit(limit: TimeLimit): string {
  if ("moon" in limit) return `when the moon is ${limit.moon}`;
  const { from, until } = limit;
  const minutes = typeof until === "object" && "base" in until ? until.offsetMinutes : 0;
  const aroundTransit = [-minutes, minutes].map((offsetMinutes) => ({ base: "transit", offsetMinutes }));
  if (minutes > 0 && isDeepStrictEqual([from, until], aroundTransit)) {
    return `within ${printDuration(minutes * 60)} of the meridian`;
  }
  const isUtc = (time?: WishTime): boolean | undefined =>
    typeof time === "object" && "utc" in time ? time.utc : undefined;
  return join([
    from && `${until ? "from" : "after"} ${printTime(from)}`,
    isUtc(from) === false && isUtc(until) && "local",
    until && `${from ? "to" : "before"} ${printTime(until)}`,
  ]);
}

/** `from 2026-12-01, on Saturday` */
export function printNights({ from, until, dates, months, weekdays }: Nights): string {
  return join(
    [
      from && `from ${from}`,
      until && `until ${until}`,
      dates && `on ${dates.join(" or ")}`,
      months && `in ${months.map((month) => MONTHS[month - 1]).join(" or ")}`,
      weekdays && `on ${weekdays.map((day) => WEEKDAYS[day]).join(" or ")}`,
    ],
    ", ",
  );
}

const printMoon = ({ separationDeg, widthDays }: MoonLimit): string =>
  join([`moon ${separationDeg}°`, given(widthDays, (days) => `${days}d`)]);

function printName({ target: { name, members, comet, synonyms } }: Wish): Part {
  const isPlain = /^[\p{L}\d][\p{L}\d '&()/+,.-]*$/u.test(name) && !name.includes("  ");
  return name && (isPlain && (members ?? comet ?? synonyms ?? exactMatches(name)[0]) ? name : quoted(name));
}

/** All that follows the name. */
export function printDetails(wish: Wish): string {
  const { target, mosaic, have, window } = wish;
  const had = have?.map(({ exposure, amount }) => ({ exposure, want: amount }));
  return join(
    [
      target.at && printPosition(target.at),
      given(wish.planPath, (path) => `plan=${quoted(path)}`),
      mosaic &&
        join([
          given(mosaic.columns, (columns) => `${columns}x${mosaic.rows}`),
          "mosaic",
          given(mosaic.overlapPercent, (percent) => `${percent}%`),
        ]),
      given(target.angleDeg, (angle) => `PA ${short(angle)}`),
      printGoals(wish.goals, Boolean(mosaic)),
      wish.filler ? "filler" : wish.endless && "all night",
      had && `(have ${printGoals(had, Boolean(mosaic))})`,
      given(wish.coolerCelsius, (celsius) => `cooler ${celsius}°C`),
      given(wish.freshSince, (date) => `fresh since ${date}`),
      given(wish.priority, (priority) => `prio ${priority}`),
      wish.finishFirst && "finish first",
      given(wish.by, (date) => `by ${date}`),
      given(wish.minAltitudeDeg, (deg) => `above ${deg}°`),
      given(wish.maxAltitudeDeg, (deg) => `below ${deg}°`),
      wish.moon && printMoon(wish.moon),
      window?.map((limits) => limits.map(printLimit).join(" and ")).join(" or "),
      wish.nights && printNights(wish.nights),
      given(wish.nightlyCapSeconds, (seconds) => `at most ${printDuration(seconds)} a night`),
      given(wish.id, (id) => `id=${/^\w[\w-]*$/.test(id) ? id : quoted(id)}`),
      wish.skip && (wish.skipCause === "done" ? "(done)" : "(on hold)"),
    ],
    "   ",
  );
}

/** A line of `PLAN.md`, without its bullet, that is read as this wish. */
export const printWish = (wish: Wish): string => join([printName(wish), printDetails(wish)], "   ");

/** A line for `Filters:`, without its bullet. */
export function printFilterSettings(settings: FilterSettings): string {
  return join(
    [
      /^[\p{L}\d_-]+$/u.test(settings.name) ? settings.name : quoted(settings.name),
      given(settings.is, (name) => `is ${name}`),
      given(settings.seconds, (seconds) => `${seconds}s`),
      printCamera(settings),
      settings.moon && printMoon(settings.moon),
      given(settings.astrobinId, (id) => `astrobin ${id}`),
    ],
    "   ",
  );
}
