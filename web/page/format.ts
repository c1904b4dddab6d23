// Times are shown as the observatory wrote them, never in the phone's zone.
import { filterColour } from "../../mcp/views/report/palette.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const hourOf = (iso: string): string => iso.slice(11, 16);

/** The observatory's wall clock, read as if it were UTC. */
export const wallMs = (iso: string): number => Date.parse(`${iso.slice(0, 19)}Z`);

/** A night goes by the date of its evening. */
export const nightOf = (iso: string): string => new Date(wallMs(iso) - DAY_MS / 2).toISOString().slice(0, 10);

/** A format is slow to make, and a list can have hundreds of dates. */
function dating(parts: Intl.DateTimeFormatOptions): (date: string | number) => string {
  const format = new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
  return (date) => format.format(new Date(date));
}
const [shortWeekday, shortMonth] = [dating({ weekday: "short" }), dating({ month: "short" })];

export const dayOf = dating({ day: "numeric", month: "short", year: "numeric" });
export const weekdayOf = (date: string): string => `${shortWeekday(date)} ${dayOf(date)}`;
export const monthOf = (atMs: number): string => shortMonth(atMs).slice(0, 3);

export const tenths = (value: number): number => Number(value.toFixed(1));
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share: number): string => `${(100 * Math.min(1, Math.max(0, share))).toFixed(2)}%`;
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function ago(iso: string, now: string): string {
  const minutes = Math.round((Date.parse(now) - Date.parse(iso)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h ago` : `${Math.round(minutes / 1440)} days ago`;
}

export const exposureOf = (filter: string | null, seconds: number | undefined): string =>
  [filter, seconds && `${seconds} s`].filter(Boolean).join(" ");

/** In the red mode `--only` is set, and every filter has that colour. */
export const inkOf = (filter: string | null): string => `var(--only, ${filterColour(filter ?? "")})`;
