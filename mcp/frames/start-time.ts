import { itemAt } from "../base/lists.ts";
import { DAY_MS, parseTime, type Zone } from "../base/time.ts";

const NAME_STAMP = /(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d)/;
const SPREADSHEET_TIME = /^(\d{1,4})([./-])(\d\d?)\2(\d{1,4}),? (\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?$/i;
const OLD_PLUGIN_TIME = /^(\d\d)\/(\d\d)\/(\d{4}) (\d\d:\d\d:\d\d)$/;

/** The start that `$$DATETIME$$` put into a path, or NaN. */
export function startInName(path: string, zone: Zone): number {
  const [, date, ...time] = NAME_STAMP.exec(path) ?? [];
  return date ? parseTime(`${date}T${time.join(":")}`, zone) : NaN;
}

/** When an exposure began, from the best that its row offers. NaN if that is unreadable or could be either of two days. */
export function startOf(utcCell: string | undefined, localCell: string | undefined, path: string, zone: Zone): number {
  if (utcCell) {
    const utcMs = utcCell.endsWith("Z") ? Date.parse(utcCell) : parseTime(utcCell, () => 0);
    // After an upgrade, the year 1 stands for "unknown".
    if (utcMs > 0) return utcMs;
  }
  const local = localCell?.trim() ?? "";
  const isoMs = parseTime(local, zone);
  if (!Number.isNaN(isoMs)) return isoMs;

  const namedMs = startInName(path, zone);
  // Before 2.4 the plugin wrote UTC, month first. A spreadsheet can write the same shape day first.
  const [, month, day, year, time] = OLD_PLUGIN_TIME.exec(local) ?? [];
  const oldMs = time ? Date.parse(`${year}-${month}-${day}T${time}Z`) : NaN;
  if (!Number.isNaN(oldMs) && !(Math.abs(oldMs - namedMs) > DAY_MS)) return oldMs;
  return Number.isNaN(namedMs) ? spreadsheetTime(local, path, zone) : namedMs;
}

function spreadsheetTime(text: string, path: string, zone: Zone): number {
  const [, first, separator, second, third, hour, minute, seconds = "00", half] = SPREADSHEET_TIME.exec(text) ?? [];
  if (!first || !second || !third) return NaN;
  const pad = (part: string | number): string => String(part).padStart(2, "0");
  const hour24 = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const on = (year: string, month: string, day: string): number =>
    parseTime(`${year.padStart(4, "20")}-${pad(month)}-${pad(day)}T${pad(hour24)}:${minute}:${seconds}`, zone);

  if (first.length === 4) return on(first, second, third);
  if (separator === ".") return on(third, second, first);
  const readings = [...new Set([on(third, first, second), on(third, second, first)])].filter(Number.isFinite);
  if (readings.length === 1) return itemAt(readings, 0);
  const folderDayMs = Date.parse(/\d{4}-\d\d-\d\d/.exec(path)?.[0] ?? "");
  return readings.find((atMs) => Math.abs(atMs - folderDayMs) < 3 * DAY_MS) ?? NaN;
}
