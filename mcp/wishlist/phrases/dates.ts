// Dates, months and weekdays.
import { range, uniq } from "es-toolkit";
import { quote } from "../../base/quote.ts";
import { addDays } from "../../base/time.ts";
import { MONTHS, WEEKDAYS } from "../nights.ts";
import { Doubt, fields, type Meaning, phrase, type Phrase, type Surroundings } from "../tokens.ts";
import type { IsoDate, Nights } from "../types.ts";

const MONTH = String.raw`(?:${MONTHS.join("|")}|sept|${MONTHS.map((name) => name.slice(0, 3)).join("|")})\b`;
const WEEKDAY = String.raw`(?:(?:${WEEKDAYS.join("|")})s?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?\b(?![:.]\d|\s?(?:[x*°%]|h\b|hours?|s\b|min|[ap]m))`;
const YEAR = String.raw`(?:,?\s20\d\d\b)`;
const FULL_DATE = String.raw`20\d\d[\-/]\d\d?[\-/]\d\d?`;
const NO_MONTH = String.raw`(?:1[3-9]|[23]\d)`;
/** As a spreadsheet saves a date. Points put the day first; with slashes only its size can tell. */
const YEAR_LAST = String.raw`(?:\d\d?\.\d\d?\.|${NO_MONTH}/\d\d?/|\d\d?/${NO_MONTH}/)20\d\d`;
const ONE_DAY = `(?:${FULL_DATE}|${YEAR_LAST}|(?:(?:the )?${DAY} (?:of )?${MONTH}|${MONTH}\\.?\\s${DAY})${YEAR}?)`;
const DATE = `(?:${ONE_DAY}|${MONTH}${YEAR}?)`;
const TO = "(?: ?- ?| (?:to|until|till|through|thru) )";
const list = (item: string): string => `${item}(?:(?:, ?| ?[/&] ?|,? (?:and|or) |${TO})${item}){0,30}`;

const indexIn = (names: string[], word: string): number =>
  names.findIndex((name) => name.slice(0, 3).toLowerCase() === word.slice(0, 3).toLowerCase());

/** The year, month and day, if all are numbers. */
function numbersOf(text: string): number[] {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  if (!new RegExp(YEAR_LAST).test(text)) return numbers;
  const [first = 0, second = 0, year = 0] = numbers;
  return second > 12 ? [year, first, second] : [year, second, first];
}

/** The first and last day that the words cover. Without a year, the month is the next, or for `since` the last. */
function readDate(text: string, { firstRead }: Surroundings, isPast = false): { first: IsoDate; last: IsoDate } {
  const numbers = numbersOf(text);
  const monthName = new RegExp(MONTH, "i").exec(text)?.[0];
  const month = monthName ? indexIn(MONTHS, monthName) + 1 : (numbers[1] ?? 0);
  const day = monthName ? numbers.find((number) => number < 100) : numbers[2];
  let year = numbers.find((number) => number >= 2000);
  if (year === undefined) {
    const [thisYear = 0, thisMonth = 0] = firstRead(text).split("-").map(Number);
    year = thisYear + (isPast ? -Number(month > thisMonth) : Number(month < thisMonth));
  }
  const first = new Date(Date.UTC(year, month - 1, day ?? 1));
  if (first.getUTCMonth() !== month - 1)
    throw new Doubt("time", `${quote(text)} is not a date. Write it like 2027-02-28.`);
  const last = day === undefined ? new Date(Date.UTC(year, month, 0)) : first;
  return { first: first.toISOString().slice(0, 10), last: last.toISOString().slice(0, 10) };
}

/** The places in `names` of a list such as `Mon-Wed, Fri`. A range may wrap round. */
function readCycle(text: string, item: string, names: string[]): number[] {
  const places: number[] = [];
  for (const [, to, word = ""] of text.matchAll(new RegExp(`(-|to|till?|through|thru)?\\s*\\b(${item})`, "gi"))) {
    const place = indexIn(names, word);
    const from = to ? (places.at(-1) ?? place) : place;
    const steps = (place - from + names.length) % names.length;
    places.push(...range(steps + 1).map((step) => (from + step) % names.length));
  }
  return uniq(places);
}

const nights = (limits: Nights): Meaning => ({ kind: "nights", nights: limits });
const months = (text: string): number[] => readCycle(text, MONTH, MONTHS).map((index) => index + 1);
const weekdays = (text: string): number[] => readCycle(text, WEEKDAY, WEEKDAYS);
const except = (all: number[], some: number[]): number[] => all.filter((value) => !some.includes(value));
const NOT = "(?:not|never|except)(?: on| in| during)?";
const NIGHT = "(?: nights?| evenings?)?";
const CLAUSE_END = String.raw` ?(?:$|only\b|[:,;)|]|\s\s)`;

export const DATE_PHRASES: Phrase[] = [
  phrase(`(?:in|during|from) ${MONTH}${TO}${MONTH}|(?:in|during) ${list(MONTH)}|${MONTH}${TO}${MONTH}`, ([text]) =>
    nights({ months: months(text) }),
  ),
  phrase(`(?:${MONTHS.filter((name) => name !== "May").join("|")})(?= targets|${CLAUSE_END})`, ([text]) =>
    nights({ months: months(text) }),
  ),
  phrase(`${MONTH}(?=${CLAUSE_END})`, ([text], { previous }) =>
    previous || /^(?:dec|Dec|DEC|may)$/.test(text) ? undefined : nights({ months: months(text) }),
  ),
  phrase(`${NOT} ${list(MONTH)}`, ([text]) => nights({ months: except(range(1, 13), months(text)) })),
  phrase(`(?:on |every |this )?${list(WEEKDAY)}${NIGHT}`, ([text]) =>
    // Among other words, these are ordinary ones.
    /^(?:sun|sat|wed|mon)$/i.test(text) ? undefined : nights({ weekdays: weekdays(text) }),
  ),
  phrase(`${WEEKDAY}(?=${CLAUSE_END})`, ([text], { previous }) =>
    previous?.kind === "word" ? undefined : nights({ weekdays: weekdays(text) }),
  ),
  phrase(`${NOT} ${list(WEEKDAY)}${NIGHT}`, ([text]) => nights({ weekdays: except(range(7), weekdays(text)) })),
  phrase("(?:only|just)(?: for)? tonight|(?:for )?tonight only", ([text], { firstRead }) =>
    nights({ dates: [firstRead(text)] }),
  ),
  phrase(`(?:on |at )?weekends|${NOT} week(?:day|night)s`, () => nights({ weekdays: [5, 6] })),
  phrase(`(?:on )?week(?:day|night)s|${NOT}(?: at)? weekends`, () => nights({ weekdays: [0, 1, 2, 3, 4] })),
  phrase(
    `(?:from |between )?(${DATE})(?:${TO}|(?<=between.{4,30}) and )(${DATE})`,
    ([, from = "", until = ""], around) => {
      const { first } = readDate(from, around);
      const { last } = readDate(until, { firstRead: () => first });
      return nights({ from: first, until: last });
    },
  ),
  phrase(
    `(?:from|starting(?: in| on| from)?|start(?: in| on)?|not (?:before|until)|wait (?:until|till|for)) (${DATE})(?: on(?:wards?)?(?= ?(?:$|[,;)])))?|(${DATE}) onwards?`,
    ([, date, onwards = ""], around) => nights({ from: readDate(date ?? onwards, around).first }),
  ),
  phrase(`after (${DATE})`, ([, date = ""], around) => nights({ from: addDays(readDate(date, around).last, 1) })),
  phrase(`(?:until|till|through|not after) (?:(?:the )?end of )?(${DATE})`, ([, date = ""], around) =>
    nights({ until: readDate(date, around).last }),
  ),
  phrase(`before (${DATE})`, ([, date = ""], around) => nights({ until: addDays(readDate(date, around).first, -1) })),
  phrase(`(?:in|during) (${MONTH}${YEAR})`, ([, date = ""], around) => {
    const { first, last } = readDate(date, around);
    return nights({ from: first, until: last });
  }),
  phrase(`(?:on )?(?:${WEEKDAY},? )?${ONE_DAY}(?:(?:, ?| (?:and|or) )${ONE_DAY}){0,30}`, ([text], around) => {
    // "Dec 15" is more likely half of a position.
    if (/^dec\s\d+$/i.test(text)) return undefined;
    const days = text.match(new RegExp(ONE_DAY.replaceAll(" ", "\\s+"), "gi")) ?? [];
    const dates = days.map((day) => readDate(day, around).first);
    return nights(weekdays(text).length > 0 ? { dates, weekdays: weekdays(text) } : { dates });
  }),
  phrase(
    `(?:(?:finish(?:ed)?|done|complete|ready) )?(?:by|due(?: by)?|deadline:?) (?:(?:the )?end of )?(${DATE})`,
    ([, date = ""], around) => fields({ by: readDate(date, around).last }),
  ),
  phrase(`(?:start )?fresh(?: start)?,? (?:since|from) (${DATE})`, ([, date = ""], around) =>
    fields({ freshSince: readDate(date, around, true).first }),
  ),
];
