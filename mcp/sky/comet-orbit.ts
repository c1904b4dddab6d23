// A comet's place from its orbit: two-body motion about the Sun, seen from the Earth's centre.
import * as Astronomy from "astronomy-engine";
import { wrap } from "../base/angles.ts";
import { DAY_MS, HOUR_MS } from "../base/time.ts";
import type { Comet, Position } from "../model/target.ts";
import { offsetOf } from "./panes.ts";

const { DEG2RAD, RAD2DEG, RAD2HOUR, C_AUDAY, Body } = Astronomy;
const GAUSS_CONSTANT = 0.01720209895;
const OBLIQUITY_DEG = 23.4392911;
const J2000_MS = Date.UTC(2000, 0, 1, 12);

type Vector = [number, number, number];

export interface CometPlace {
  /** Astrometric, as N.I.N.A. wants it: with light time, and without aberration or precession. */
  at: Position;
  distanceAu: number;
  /** By the formula. Real comets stray far from it. */
  magnitude?: number;
}

export interface CometMotion {
  eastArcsecPerHour: number;
  northArcsecPerHour: number;
  arcsecPerHour: number;
}

/** Stumpff's C and S, which let one equation serve ellipses, parabolas and hyperbolas. */
function stumpff(z: number): [number, number] {
  if (Math.abs(z) < 1e-3) return [1 / 2 - z / 24 + (z * z) / 720, 1 / 6 - z / 120 + (z * z) / 5040];
  const root = Math.sqrt(Math.abs(z));
  const [cos, sin] = z > 0 ? [Math.cos(root), Math.sin(root)] : [Math.cosh(root), Math.sinh(root)];
  return [(1 - cos) / z, (root - sin) / (z * root)];
}

/** In the orbit's plane, with x towards the perihelion. */
function inPlane({ perihelionAu: q, eccentricity: e }: Comet, daysSincePerihelion: number): [number, number] {
  const inverseAxis = (1 - e) / q;
  const time = GAUSS_CONSTANT * Math.abs(daysSincePerihelion);
  // Time grows with the universal anomaly, so halving cannot fail where Newton's method can.
  let [low, high] = [0, time / q];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (q * middle + e * middle ** 3 * stumpff(inverseAxis * middle ** 2)[1] < time) low = middle;
    else high = middle;
  }
  const anomaly = low * Math.sign(daysSincePerihelion);
  const z = inverseAxis * anomaly ** 2;
  const [c, s] = stumpff(z);
  return [q - anomaly ** 2 * c, Math.sqrt(q * (1 + e)) * anomaly * (1 - z * s)];
}

function rotated(a: number, b: number, angleDeg: number): [number, number] {
  const [cos, sin] = [Math.cos(angleDeg * DEG2RAD), Math.sin(angleDeg * DEG2RAD)];
  return [a * cos - b * sin, a * sin + b * cos];
}

/** Equatorial, from the Sun, in astronomical units. */
function fromSun(comet: Comet, daysSincePerihelion: number): Vector {
  const [alongNode, across] = rotated(...inPlane(comet, daysSincePerihelion), comet.perihelionArgumentDeg);
  const [level, up] = rotated(across, 0, comet.inclinationDeg);
  const [x, y] = rotated(alongNode, level, comet.nodeDeg);
  return [x, ...rotated(y, up, OBLIQUITY_DEG)];
}

export function cometPlace(comet: Comet, atMs: number): CometPlace {
  const time = Astronomy.MakeTime(new Date(atMs));
  const earth = Astronomy.HelioVector(Body.Earth, time);
  const days = time.tt - (comet.perihelionMs - J2000_MS) / DAY_MS;
  const fromEarth = ([x, y, z]: Vector): Vector => [x - earth.x, y - earth.y, z - earth.z];
  const whenLightLeft = fromSun(comet, days - Math.hypot(...fromEarth(fromSun(comet, days))) / C_AUDAY);
  const [x, y, z] = fromEarth(whenLightLeft);
  const distanceAu = Math.hypot(x, y, z);
  const { absoluteMagnitude, magnitudeSlope = 4 } = comet;
  const dimming = 5 * Math.log10(distanceAu) + 2.5 * magnitudeSlope * Math.log10(Math.hypot(...whenLightLeft));
  return {
    at: { raHours: wrap(Math.atan2(y, x) * RAD2HOUR, 24), decDeg: Math.asin(z / distanceAu) * RAD2DEG },
    distanceAu,
    magnitude: absoluteMagnitude === undefined ? undefined : absoluteMagnitude + dimming,
  };
}

export const cometPosition = (comet: Comet, atMs: number): Position => cometPlace(comet, atMs).at;

/** Against the stars. */
export function cometMotion(comet: Comet, atMs: number): CometMotion {
  const [before, after] = [cometPosition(comet, atMs - HOUR_MS / 2), cometPosition(comet, atMs + HOUR_MS / 2)];
  const [eastDeg, northDeg] = offsetOf(before, after);
  return {
    eastArcsecPerHour: eastDeg * 3600,
    northArcsecPerHour: northDeg * 3600,
    arcsecPerHour: Math.hypot(eastDeg, northDeg) * 3600,
  };
}

/** A comet may stray this share of the field's shorter side from the middle. */
const STRAY_SHARE = 0.05;
/** Half a degree, for a rig whose field is unknown. */
const ASSUMED_SIDE_DEG = 0.5;

/** How long one centring lasts, when it aims at where the comet is halfway through that time. */
export function centringLastsMs(comet: Comet, atMs: number, fieldDeg: readonly number[] | null): number {
  const strayArcsec = STRAY_SHARE * Math.min(...(fieldDeg ?? [ASSUMED_SIDE_DEG])) * 3600;
  return Math.min(DAY_MS, ((2 * strayArcsec) / cometMotion(comet, atMs).arcsecPerHour) * HOUR_MS);
}

export function brightestFirst(comets: readonly Comet[], atMs: number): { comet: Comet; magnitude?: number }[] {
  const rated = comets.map((comet) => ({ comet, magnitude: cometPlace(comet, atMs).magnitude }));
  return rated.sort((a, b) => (a.magnitude ?? 99) - (b.magnitude ?? 99));
}
