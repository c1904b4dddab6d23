import type { Scenario } from "../scenario.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, modulo, pad } from "./units.ts";

const QUARTER_HOUR_MS = 15 * MINUTE_MS;

/** The clock of N.I.N.A.'s computer. A "wall" time is its reading, in milliseconds as if it were UTC. */
export class Zone {
  private readonly format: Intl.DateTimeFormat;
  private readonly offsets = new Map<number, number>();

  constructor(name: string) {
    this.format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  }

  offsetMs(atMs: number): number {
    // Clocks change on a quarter hour, and asking Intl is slow.
    const quarter = Math.floor(atMs / QUARTER_HOUR_MS);
    let offsetMs = this.offsets.get(quarter);
    if (offsetMs === undefined) {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(this.format.format(atMs)) ?? [];
      offsetMs = (sign === "-" ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
      this.offsets.set(quarter, offsetMs);
    }
    return offsetMs;
  }

  wallMs(atMs: number): number {
    return atMs + this.offsetMs(atMs);
  }

  fromWall(wallMs: number): number {
    return wallMs - this.offsetMs(wallMs - this.offsetMs(wallMs));
  }

  timeOfDayMs(atMs: number): number {
    return modulo(this.wallMs(atMs), DAY_MS);
  }

  /** The latest local noon. */
  noonBefore(atMs: number): number {
    const wallMs = this.wallMs(atMs);
    return this.fromWall(wallMs - modulo(wallMs - 12 * HOUR_MS, DAY_MS));
  }

  /** 2026-10-08T22:15:07.482 */
  local(atMs: number): string {
    return new Date(this.wallMs(atMs)).toISOString().slice(0, 23);
  }

  /** 2026-10-08T22:15:07.482-05:00, without the fraction's trailing zeros. */
  iso(atMs: number): string {
    const minutes = this.offsetMs(atMs) / MINUTE_MS;
    const offset = `${minutes < 0 ? "-" : "+"}${pad(Math.floor(Math.abs(minutes) / 60))}:${pad(Math.abs(minutes) % 60)}`;
    return this.local(atMs).replace(/\.?0*$/, "") + offset;
  }
}

export function zoneFor({ timeZone, site }: Scenario): Zone {
  if (timeZone) return new Zone(timeZone);
  const inCentralUs = Math.abs(site.longitudeDeg + 95) < 8 && Math.abs(site.latitudeDeg - 39) < 10;
  if (inCentralUs) return new Zone("America/Chicago");
  // The Etc zones count hours westwards.
  const hoursWest = Math.round(-site.longitudeDeg / 15);
  return new Zone(`Etc/GMT${hoursWest < 0 ? "-" : "+"}${Math.abs(hoursWest)}`);
}
