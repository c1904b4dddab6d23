// From the instructions that are not about frames to one value each.
import { isDeepStrictEqual } from "node:util";
import { uniq } from "es-toolkit";
import { quote } from "../base/quote.ts";
import { allowsNight } from "./nights.ts";
import { Doubt, type Fields, isFrames, isSaid, type Token } from "./tokens.ts";
import type { Nights, TimeLimit, TimeWindow } from "./types.ts";

const MOST_TIME_LIMITS = 100;
const OWN_LINE = "Filters with other limits need a line of their own.";
const FIELD_NAMES: Partial<Record<keyof Fields, string>> = {
  at: "position",
  planPath: "plan",
  angleDeg: "position angle",
  minAltitudeDeg: "altitude",
  maxAltitudeDeg: "highest altitude",
  nightlyCapSeconds: "nightly limit",
  coolerCelsius: "set point",
  overlapPercent: "overlap",
  grid: "mosaic",
  moon: "distance from the Moon",
  freshSince: "fresh start",
  by: "date to finish by",
  astrobinId: "AstroBin id",
};

/** The first value of each field, and a doubt for each that is contradicted. */
export function readFields(instructions: Token[], doubts: Doubt[]): Fields {
  const all: Record<string, unknown> = {};
  for (const token of instructions) {
    if (token.kind === "fault") doubts.push(new Doubt(token.cause, token.reason));
    for (const [key, value] of Object.entries(token.kind === "fields" ? token.fields : {})) {
      if (isDeepStrictEqual((all[key] ??= value), value)) continue;
      const name = FIELD_NAMES[key as keyof Fields] ?? key;
      doubts.push(new Doubt(key === "at" ? "position" : "limit", `It gives more than one ${name}. Keep one.`));
    }
  }
  const read: Fields = all;
  if ((read.minAltitudeDeg ?? 0) >= (read.maxAltitudeDeg ?? Infinity)) {
    doubts.push(new Doubt("limit", "No altitude is within its limits. Write them like above 30° below 75°."));
  }
  if (read.overlapPercent !== undefined && !read.isMosaic) {
    doubts.push(new Doubt("position", "An overlap needs a mosaic. Write it like 2x2 mosaic 15%."));
  }
  return read;
}

const isSkyLimit = (token: Token): boolean =>
  /window|nights/.test(token.kind) ||
  (token.kind === "fields" && ["minAltitudeDeg", "maxAltitudeDeg", "moon"].some((key) => key in token.fields));

/**
 * A limit holds for a whole line, which `RGB 3h no moon, Ha 3h` may not mean. Returns a word for the owner about such
 * a limit, and throws if the later filters have one of their own.
 */
export function remarkOnSharedLimit(instructions: Token[]): string | undefined {
  const had = instructions.findIndex(({ kind }) => kind === "have");
  const said = instructions.slice(0, had < 0 ? undefined : had).filter(isSaid);
  const lastFilter = said.findLastIndex(({ kind }) => kind === "filter");
  const firstFilter = said.findIndex(({ kind }) => kind === "filter");
  const [limit, another] = said.filter(
    (token, index) => index > firstFilter && isSkyLimit(token) && said.slice(index - 1, index).some(isFrames),
  );
  if (!limit || said.indexOf(limit) > lastFilter) return undefined;
  if (!another) return `${quote(limit.text)} holds for every filter of the line. ${OWN_LINE}`;
  throw new Doubt(
    "limit",
    `${quote(limit.text)} and ${quote(another.text)} would both hold for every filter. ${OWN_LINE}`,
  );
}

const isRange = (limit: TimeLimit): boolean => !("moon" in limit) && Boolean(limit.from && limit.until);
const isAroundMeridian = (limit: TimeLimit): boolean => JSON.stringify(limit).includes("transit");
const isStretch = (limit: TimeLimit): boolean => isRange(limit) && !isAroundMeridian(limit);

/** Limits must all hold, except that "or", or a second range of hours, begins an alternative. */
export function readWindow(instructions: Token[]): TimeWindow | undefined {
  const window: TimeWindow = [];
  let isAlternative = false;
  let count = 0;
  for (const token of instructions) {
    if (token.kind === "glue" && /^or$/i.test(token.text)) isAlternative = true;
    if (token.kind === "nights" && isAlternative && window.length > 0) {
      throw new Doubt("time", 'An "or" cannot join a time of night to a date. Give one of them.');
    }
    if (token.kind !== "window") continue;
    if (++count > MOST_TIME_LIMITS) throw new Doubt("time", "It has too many time windows.");
    const current = window.at(-1);
    if (!current || isAlternative || (isStretch(token.limit) && current.some(isStretch))) window.push([token.limit]);
    else current.push(token.limit);
    isAlternative = false;
  }
  return window.length > 0 ? window : undefined;
}

export function readNights(instructions: Token[]): Nights | undefined {
  const parts = instructions.flatMap((token) => (token.kind === "nights" ? [token.nights] : []));
  if (parts.length === 0) return undefined;
  const nights: Nights = {};
  for (const part of parts) {
    const repeated = (Object.keys(part) as (keyof Nights)[]).find((key) => key in nights && key !== "dates");
    if (repeated && !isDeepStrictEqual(part[repeated], nights[repeated])) {
      throw new Doubt("time", "It gives its nights twice. Write them once, like on Friday or Saturday.");
    }
    Object.assign(nights, part, part.dates && { dates: uniq([...(nights.dates ?? []), ...part.dates]) });
  }
  const { from = "", until = "9", dates, months, weekdays } = nights;
  if (
    from > until ||
    months?.length === 0 ||
    weekdays?.length === 0 ||
    dates?.some((date) => !allowsNight(nights, date))
  ) {
    throw new Doubt("time", "Its dates contradict each other. Write them like from 2026-12-01 until 2027-02-28.");
  }
  return nights;
}
