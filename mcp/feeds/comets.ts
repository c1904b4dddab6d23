// The Minor Planet Center's orbits of comets, from `CometEls.txt` in the observatory folder.
import { statSync } from "node:fs";
import { join } from "node:path";
import { uniqBy } from "es-toolkit";
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { DAY_MS } from "../base/time.ts";
import { readUserFile } from "../base/user-file.ts";
import type { Comet } from "../model/target.ts";

export const COMET_FILE = "CometEls.txt";
export const FETCH_COMETS = 'Run "nina-planner comets" to download the orbits';

const number = (min: number, max: number): z.ZodType<number, string> =>
  z
    .string()
    .regex(/^-?\d+(\.\d*)?$/)
    .transform(Number)
    .pipe(z.number().min(min).max(max));
const blankOr = <T>(schema: z.ZodType<T, string>): z.ZodType<T | undefined, string> =>
  z.union([z.literal("").transform(() => undefined), schema]);

/** Each field's first and last column, from 1. Fields can be blank, so a line cannot be split at its spaces. */
const COLUMNS = {
  year: [15, 18],
  month: [20, 21],
  day: [23, 29],
  perihelionAu: [31, 39],
  eccentricity: [42, 49],
  perihelionArgumentDeg: [52, 59],
  nodeDeg: [62, 69],
  inclinationDeg: [72, 79],
  epochMs: [82, 89],
  absoluteMagnitude: [92, 95],
  magnitudeSlope: [97, 100],
  name: [103, 158],
} as const;
const DECIMAL_POINT_COLUMNS = [25, 33, 43, 55, 65, 75];

const lineSchema = z.object({
  year: number(0, 9999),
  month: number(1, 12),
  day: number(0, 32),
  perihelionAu: number(1e-4, 100),
  eccentricity: number(0, 100),
  perihelionArgumentDeg: number(0, 360),
  nodeDeg: number(0, 360),
  inclinationDeg: number(0, 180),
  epochMs: blankOr(
    z
      .string()
      .regex(/^\d{8}$/)
      .transform((day) => Date.UTC(Number(day.slice(0, 4)), Number(day.slice(4, 6)) - 1, Number(day.slice(6)))),
  ),
  absoluteMagnitude: blankOr(number(-30, 99)),
  magnitudeSlope: blankOr(number(-30, 99)),
  name: z.string(),
});

// It must come first, since `Ced 55d` and `Panel 2D` are no comets.
const NUMBERED = /^\s*(?:comet\s+)?0*(\d{1,4})([PDI])(?:-([A-Z]{1,2}))?(?![\w-])/i;
const PROVISIONAL = /(?<![\w/])([CPDAXI])[/ ]? ?(\d{4}) ?([A-Z]{1,2}) ?(\d{1,3})(?:-([A-Z]{1,2}))?(?!\w)/i;

/** `10P` for `Comet 10p/Tempel`, and `C/2023 A3` for `c2023a3`. Undefined if the text holds no designation. */
export function cometDesignation(text: string): string | undefined {
  const provisional = PROVISIONAL.exec(text);
  if (provisional) {
    const [, type, year, half, order, fragment] = provisional;
    return `${type}/${year} ${half}${order}${fragment ? `-${fragment}` : ""}`.toUpperCase();
  }
  const [, order, type, fragment] = NUMBERED.exec(text) ?? [];
  return order && `${order}${type}${fragment ? `-${fragment}` : ""}`.toUpperCase();
}

function parseLine(line: string): Comet | undefined {
  // An editor that trims or indents a line shifts its columns, and the digits that slide along still look right.
  if (!DECIMAL_POINT_COLUMNS.every((column) => line[column - 1] === ".")) return undefined;
  const cells = Object.entries(COLUMNS).map(([key, [first, last]]) => [key, line.slice(first - 1, last).trim()]);
  const { data } = lineSchema.safeParse(Object.fromEntries(cells));
  const designation = data && cometDesignation(data.name);
  if (!data || !designation) return undefined;
  const { year, month, day, ...orbit } = data;
  return { ...orbit, designation, perihelionMs: Date.UTC(year, month - 1, 1) + (day - 1) * DAY_MS };
}

export interface CometList {
  comets: Comet[];
  /** The numbers of the lines that hold no orbit, from 1. */
  unreadLines: number[];
}

export function parseComets(text: string): CometList {
  const list: CometList = { comets: [], unreadLines: [] };
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const comet = parseLine(line);
    if (comet) list.comets.push(comet);
    else if (line.trim()) list.unreadLines.push(index + 1);
  }
  // A line that was pasted in for fresher elements outranks the one that it repeats.
  const freshFirst = list.comets.toSorted((a, b) => (b.epochMs ?? 0) - (a.epochMs ?? 0));
  return { ...list, comets: uniqBy(freshFirst, ({ designation }) => designation) };
}

let cached: { stamp: string; list: CometList } | undefined;

/** Undefined while the folder has no such file. */
export function readComets(projectDir: string): CometList | undefined {
  const path = join(projectDir, COMET_FILE);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const stamp = `${path} ${stats.mtimeMs} ${stats.size}`;
  if (cached?.stamp !== stamp) {
    cached = { stamp, list: parseComets(readUserFile(projectDir, COMET_FILE, "file of comets").text) };
  }
  return cached.list;
}

const plain = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\bcomet\b|[^a-z]/g, "");

/** `Pons-Brooks` */
const discoverers = ({ name, designation }: Comet): string => name.slice(designation.length);

/** The comets that a designation, or else the name of their discoverers, can mean. */
export function matchComets(comets: readonly Comet[], text: string): Comet[] {
  const designation = cometDesignation(text);
  if (designation) return comets.filter((comet) => comet.designation === designation);
  const name = plain(text);
  return name ? comets.filter((comet) => plain(discoverers(comet)) === name) : [];
}

/** Whether a name asks for a comet, by its designation or by the word itself. */
export const namesComet = (text: string): boolean => Boolean(cometDesignation(text)) || /^\s*comet\b/i.test(text);

/** Why `text` is not one comet of the folder's file, and what to do. */
export function cometProblem(projectDir: string, text: string): string {
  const list = readComets(projectDir);
  if (!list) return `A comet needs ${COMET_FILE} in the observatory folder. ${FETCH_COMETS}.`;
  const names = matchComets(list.comets, text).map(({ name }) => name);
  if (names.length > 1)
    return `${quote(text)} could be ${names.length} comets. Name one, such as ${names.slice(-6).join(", ")}.`;
  const [first, ...more] = list.unreadLines;
  const lines = `Line ${first}${more.length > 0 ? ` and ${more.length} more` : ""}`;
  const unread = first ? ` ${lines} could not be read: an orbit must keep the Minor Planet Center's columns.` : "";
  return `${quote(text)} is not in ${COMET_FILE}.${unread} ${FETCH_COMETS} afresh, or check its name.`;
}

/** Never guesses: throws a UserError that says what to do. */
export function findComet(projectDir: string, text: string): Comet {
  const [comet, rival] = matchComets(readComets(projectDir)?.comets ?? [], text);
  if (!comet || rival) throw new UserError(cometProblem(projectDir, text));
  const [typed, known] = [
    plain(/(?<=\d[a-z]?[\s/(]+)[a-z][a-z' -]{3,}/i.exec(text)?.[0] ?? ""),
    plain(discoverers(comet)),
  ];
  if (!typed.includes(known) && !known.includes(typed) && cometDesignation(text)) {
    throw new UserError(`${quote(text)} is not the name of ${comet.name}. Write its designation alone, or correct it.`);
  }
  return comet;
}
