// The flats, darks and bias that all targets share, and which of them fit a light.
import { wrap } from "../base/angles.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, type Zone } from "../base/time.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import type { Exposure } from "../model/exposure.ts";
import type { CalibrationType } from "../model/plan.ts";
import { TEMPERATURE_TOLERANCE_C } from "./calibration.ts";
import { UNKNOWN_FILTER } from "./credit.ts";
import type { Frame, Optics } from "./frame.ts";
import { rigDifference } from "./optics.ts";

/** N.I.N.A. leaves the rotator alone within this of the angle that was asked for. */
const ROTATOR_TOLERANCE_DEG = 1;

/** Of a cooled camera's sensor during some frames. `nominalC` is what to cool to again. */
export interface Temperature {
  nominalC: number;
  lowestC: number;
  highestC: number;
}

/** What calibration frames must have in common with their lights. What is left out does not matter, or is not known. */
export interface Fit {
  type: CalibrationType;
  exposure: Exposure;
  optics?: Optics;
  temperature?: Temperature;
  /** NaN for an angle that lights are yet to get, which nothing on disk fits. */
  rotatorDeg?: number;
}

/** Alike frames of one night. Flats may differ in length. */
export interface Lot extends Omit<Fit, "temperature"> {
  night: number;
  temperatureC: number | null;
  frames: Frame[];
}

/** Numbers the nights by the days from 1970 to their evening. It is quick for instants that come in order. */
export function nightCounter(zone: Zone): (atMs: number) => number {
  let known = { atMs: NaN, offsetMs: 0 };
  return (atMs) => {
    if (!(Math.abs(atMs - known.atMs) < HOUR_MS)) known = { atMs, offsetMs: zone(atMs) * MINUTE_MS };
    return Math.floor((atMs + known.offsetMs - 12 * HOUR_MS) / DAY_MS);
  };
}

export const dateOfNight = (night: number): string => new Date(night * DAY_MS).toISOString().slice(0, 10);

/** A cooler that could not hold its set point leaves a temperature of its own. */
export function nominalC({ setpointC }: Frame, sensorC: number): number {
  return setpointC !== null && Math.abs(sensorC - setpointC) <= 1 ? setpointC : Math.round(sensorC) + 0;
}

function isSameAngle(a: number | undefined, b: number | undefined): boolean {
  if (a === undefined || b === undefined || Object.is(a, b)) return true;
  return Math.abs(wrap(a - b + 180, 360) - 180) <= ROTATOR_TOLERANCE_DEG + 1e-9;
}

export function serves(lot: Lot, { type, exposure, optics = {}, temperature, rotatorDeg }: Fit): boolean {
  if (lot.type !== type || !settingsAgree(lot.exposure, exposure)) return false;
  if (type === "flat") {
    const filters = [lot.exposure.filter, exposure.filter];
    const isSameFilter = filters[0] === filters[1] || filters.includes(UNKNOWN_FILTER);
    return isSameFilter && isSameAngle(lot.rotatorDeg, rotatorDeg) && !rigDifference(lot.optics ?? {}, optics);
  }
  const isNear = (sensorC: number): boolean =>
    Math.abs((lot.temperatureC ?? NaN) - sensorC) <= TEMPERATURE_TOLERANCE_C + 1e-9;
  return (
    (type === "bias" || sameExposure(lot.exposure.seconds ?? NaN, exposure.seconds ?? NaN)) &&
    (!temperature || (isNear(temperature.lowestC) && isNear(temperature.highestC))) &&
    !rigDifference({ camera: lot.optics?.camera }, { camera: optics.camera })
  );
}

export class Library {
  readonly #lots: Lot[];
  readonly #fitting = new Map<string, Lot[]>();

  /** `filterOf` gives a flat's filter the name that lights have for it. */
  constructor(frames: Frame[], zone: Zone, filterOf: (flat: Frame) => string | undefined) {
    const nightOf = nightCounter(zone);
    const lots = new Map<string, Lot>();
    let last: { frame: Frame; lot: Lot } | undefined;
    for (const frame of frames) {
      const { type, series, cameraTempC } = frame;
      if (type === "light") continue;
      const night = nightOf(frame.startMs);
      const isAsLast = last?.frame.series === series && last.frame.exposure === frame.exposure;
      if (!last || !isAsLast || last.lot.night !== night || last.frame.cameraTempC !== cameraTempC) {
        const { seconds, gain, offset, binning } = frame.exposure;
        const own =
          type === "flat"
            ? { exposure: { filter: filterOf(frame), gain, offset, binning }, rotatorDeg: series.rotatorDeg }
            : { exposure: { seconds, gain, offset, binning }, temperatureC: cameraTempC };
        const fresh: Lot = { type, night, optics: series.optics, temperatureC: null, ...own, frames: [] };
        const key = JSON.stringify(fresh);
        last = { frame, lot: lots.get(key) ?? fresh };
        lots.set(key, last.lot);
      }
      last.lot.frames.push(frame);
    }
    this.#lots = [...lots.values()];
  }

  /** Whole nights of frames that fit, the nearest first, until there are `enough`. */
  near(fit: Fit, night: number, days: number, enough: number): Lot[] {
    const key = JSON.stringify(fit);
    const fitting = this.#fitting.get(key) ?? this.#lots.filter((lot) => serves(lot, fit));
    this.#fitting.set(key, fitting);
    const apart = (lot: Lot): number => Math.abs(lot.night - night);
    const inReach = fitting
      .filter((lot) => apart(lot) <= days)
      .sort((a, b) => apart(a) - apart(b) || b.night - a.night);
    const chosen: Lot[] = [];
    let count = 0;
    for (const lot of inReach) {
      if (count >= enough && lot.night !== chosen.at(-1)?.night) break;
      chosen.push(lot);
      count += lot.frames.length;
    }
    return chosen;
  }
}
