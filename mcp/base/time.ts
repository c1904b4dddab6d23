export const SECOND_MS = 1000;
export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

/** Resolves after `ms`, or at once when `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener("abort", done);
  });
}

export interface Polling {
  timeoutMs: number;
  everyMs: number;
  signal?: AbortSignal;
}

/** Whether `check` came true in time. It is always tried at least once. */
export async function pollUntil(check: () => Promise<boolean> | boolean, polling: Polling): Promise<boolean> {
  const deadlineMs = performance.now() + polling.timeoutMs;
  for (;;) {
    if (await check()) return true;
    if (performance.now() >= deadlineMs || polling.signal?.aborted) return false;
    await sleep(polling.everyMs, polling.signal);
  }
}

/** The observatory's local time: minutes east of UTC at an instant. */
export type Zone = (atMs: number) => number;

export const hostZone: Zone = (atMs) => -new Date(atMs).getTimezoneOffset();

/**
 * A host that has N.I.N.A.'s offset is taken to share its clock changes. Otherwise the offset is all that is known,
 * until the site is (see `withSiteZone`).
 */
export function zoneFromOffset(offsetMinutes: number, atMs: number): Zone {
  return hostZone(atMs) === offsetMinutes ? hostZone : () => offsetMinutes;
}

/** `2026-11-15T02:10:07Z` */
export function isoUtc(atMs: number): string {
  return `${new Date(atMs).toISOString().slice(0, 19)}Z`;
}

/** `2026-11-14T20:10:07` */
export function isoZoneless(atMs: number, zone: Zone): string {
  return new Date(atMs + zone(atMs) * MINUTE_MS).toISOString().slice(0, 19);
}

/** `2026-11-14T20:10:07-06:00` */
export function isoLocal(atMs: number, zone: Zone): string {
  const offsetMinutes = zone(atMs);
  const hoursAndMinutes = new Date(Math.abs(offsetMinutes) * MINUTE_MS).toISOString().slice(11, 16);
  return `${isoZoneless(atMs, zone)}${offsetMinutes < 0 ? "-" : "+"}${hoursAndMinutes}`;
}

/** `20:10` */
export function clockTime(atMs: number, zone: Zone): string {
  return isoZoneless(atMs, zone).slice(11, 16);
}

/** The date of the evening on which this instant's night began; it changes at local noon. */
export function nightDate(atMs: number, zone: Zone): string {
  return new Date(atMs + zone(atMs) * MINUTE_MS - 12 * HOUR_MS).toISOString().slice(0, 10);
}

/** An ISO time as an instant, read in `zone` when it names none. NaN if it is not a time. */
export function parseTime(text: string, zone: Zone): number {
  const iso = text.trim().replace(" ", "T");
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(iso)) return NaN;
  // Date.parse would take 30 February for a day in March.
  const day = Number(iso.slice(8, 10));
  if (day > 28 && new Date(iso.slice(0, 10)).getUTCDate() !== day) return NaN;
  if (/(Z|[+-]\d\d:?\d\d)$/i.test(iso)) return Date.parse(iso);
  const asUtcMs = Date.parse(`${iso}Z`);
  return asUtcMs - zone(asUtcMs - zone(asUtcMs) * MINUTE_MS) * MINUTE_MS;
}

export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
