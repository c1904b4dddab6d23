import type { IsoDate, Nights } from "./types.ts";

export function allowsNight(nights: Nights | undefined, evening: IsoDate): boolean {
  const { from = evening, until = evening, dates, months, weekdays } = nights ?? {};
  const day = new Date(evening);
  return (
    from <= evening &&
    evening <= until &&
    (dates?.includes(evening) ?? true) &&
    (months?.includes(day.getUTCMonth() + 1) ?? true) &&
    (weekdays?.includes(day.getUTCDay()) ?? true)
  );
}

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
