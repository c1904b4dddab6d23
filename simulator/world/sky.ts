import * as Astronomy from "astronomy-engine";
import type { Scenario } from "../scenario.ts";
import { findCrossings, type Crossings } from "./twilight.ts";
import { clamp, HOUR_MS, modulo } from "./units.ts";
import type { Zone } from "./zone.ts";

export interface Equatorial {
  raHours: number;
  decDeg: number;
}
export interface Horizontal {
  altitudeDeg: number;
  azimuthDeg: number;
}

export const SUNSET_DEG = -0.833;
export const MOONSET_DEG = -0.583;
const SIDEREAL_RATE = 1.00273790935;
const RADIANS = Math.PI / 180;
const BODY_STEP_MS = HOUR_MS / 2;

function remember<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/** Positions without refraction. Watchdogs ask every second, so the slow parts are computed rarely and kept. */
export class Sky {
  readonly site: Scenario["site"];
  readonly zone: Zone;
  /** Azimuth and altitude pairs from 0 to 360, or none. */
  readonly horizon: [number, number][];
  private readonly observer: Astronomy.Observer;
  private readonly epochMs: number;
  private readonly epochSiderealHours: number;
  private readonly precession: Astronomy.RotationMatrix;
  private readonly earth: Astronomy.StateVector;
  private readonly precessed = new WeakMap<Equatorial, Equatorial>();
  private readonly places = { Sun: new Map<number, Equatorial>(), Moon: new Map<number, Equatorial>() };
  private readonly crossings = new Map<number, Map<number, Crossings>>();

  constructor(scenario: Pick<Scenario, "site" | "horizon">, zone: Zone, epochMs: number) {
    this.site = scenario.site;
    this.zone = zone;
    this.horizon = closeCircle(scenario.horizon);
    this.observer = new Astronomy.Observer(this.site.latitudeDeg, this.site.longitudeDeg, this.site.elevationM);
    this.epochMs = epochMs;
    this.epochSiderealHours = Astronomy.SiderealTime(new Date(epochMs)) + this.site.longitudeDeg / 15;
    this.earth = Astronomy.HelioState(Astronomy.Body.Earth, new Date(epochMs));
    this.precession = Astronomy.Rotation_EQJ_EQD(new Date(epochMs));
  }

  siderealHours(atMs: number): number {
    return modulo(this.epochSiderealHours + ((atMs - this.epochMs) / HOUR_MS) * SIDEREAL_RATE, 24);
  }

  /** J2000 to the apparent place in the equinox of date. */
  ofDate(j2000: Equatorial): Equatorial {
    let place = this.precessed.get(j2000);
    if (!place) {
      place = this.toPlace(Astronomy.RotateVector(this.precession, this.aberrated(this.toVector(j2000), 1)));
      this.precessed.set(j2000, place);
    }
    return place;
  }

  toJ2000(ofDate: Equatorial): Equatorial {
    const back = Astronomy.InverseRotation(this.precession);
    return this.toPlace(this.aberrated(Astronomy.RotateVector(back, this.toVector(ofDate)), -1));
  }

  /** From -12 to 12; negative east of the meridian. */
  hourAngle(ofDate: Equatorial, atMs: number): number {
    return modulo(this.siderealHours(atMs) - ofDate.raHours + 12, 24) - 12;
  }

  horizontal(ofDate: Equatorial, atMs: number): Horizontal {
    const [altitudeDeg, azimuthDeg] = this.turn(ofDate.decDeg, this.hourAngle(ofDate, atMs) * 15);
    return { altitudeDeg, azimuthDeg };
  }

  equatorial({ altitudeDeg, azimuthDeg }: Horizontal, atMs: number): Equatorial {
    const [decDeg, hourAngleDeg] = this.turn(altitudeDeg, azimuthDeg);
    return { raHours: modulo(this.siderealHours(atMs) - hourAngleDeg / 15, 24), decDeg };
  }

  altitudeOf(body: "Sun" | "Moon", atMs: number): number {
    const step = Math.floor(atMs / BODY_STEP_MS);
    const from = this.place(body, step);
    const to = this.place(body, step + 1);
    const share = atMs / BODY_STEP_MS - step;
    const raHours = from.raHours + (modulo(to.raHours - from.raHours + 12, 24) - 12) * share;
    return this.horizontal({ raHours, decDeg: from.decDeg + (to.decDeg - from.decDeg) * share }, atMs).altitudeDeg;
  }

  moonPercent(atMs: number): number {
    return Astronomy.Illumination(Astronomy.Body.Moon, new Date(atMs)).phase_fraction * 100;
  }

  /** When N.I.N.A. has the Sun rise (1) or set (-1) through an altitude, in the night from the latest local noon. */
  sunCrossing(direction: 1 | -1, altitudeDeg: number, atMs: number): number | null {
    const { zone } = this;
    const noonMs = zone.noonBefore(atMs);
    const night = remember(this.crossings, noonMs, () => new Map<number, Crossings>());
    // N.I.N.A. counts its hours on the local clock.
    const { riseMs, setMs } = remember(night, altitudeDeg, () =>
      findCrossings(zone.wallMs(noonMs), (wallMs) => this.altitudeOf("Sun", zone.fromWall(wallMs)) - altitudeDeg),
    );
    const wallMs = direction === 1 ? riseMs : setMs;
    return wallMs === null ? null : zone.fromWall(wallMs);
  }

  horizonAt(azimuthDeg: number): number {
    const index = this.horizon.findIndex(([azimuth]) => azimuth > azimuthDeg);
    const from = this.horizon[index - 1];
    const to = this.horizon[index];
    if (!from || !to) return 0;
    return from[1] + ((to[1] - from[1]) * (azimuthDeg - from[0])) / (to[0] - from[0]);
  }

  private toVector({ raHours, decDeg }: Equatorial): Astronomy.Vector {
    return Astronomy.VectorFromSphere(new Astronomy.Spherical(decDeg, raHours * 15, 1), this.earth.t);
  }

  private toPlace(vector: Astronomy.Vector): Equatorial {
    const { ra, dec } = Astronomy.EquatorFromVector(vector);
    return { raHours: ra, decDeg: dec };
  }

  /** Adds (1) or removes (-1) the tilt from the Earth's motion. It moves a transit by a second or so. */
  private aberrated({ x, y, z, t }: Astronomy.Vector, sign: 1 | -1): Astronomy.Vector {
    const { vx, vy, vz } = this.earth;
    const scale = sign / Astronomy.C_AUDAY;
    return new Astronomy.Vector(x + vx * scale, y + vy * scale, z + vz * scale, t);
  }

  private place(body: "Sun" | "Moon", step: number): Equatorial {
    return remember(this.places[body], step, () => {
      const { ra, dec } = Astronomy.Equator(
        Astronomy.Body[body],
        new Date(step * BODY_STEP_MS),
        this.observer,
        true,
        true,
      );
      return { raHours: ra, decDeg: dec };
    });
  }

  /** The same turn takes declination and hour angle to altitude and azimuth, and back. */
  private turn(heightDeg: number, aroundDeg: number): [number, number] {
    const latitude = this.site.latitudeDeg * RADIANS;
    const height = heightDeg * RADIANS;
    const around = aroundDeg * RADIANS;
    const along = Math.cos(height) * Math.cos(around);
    const up = Math.sin(height) * Math.sin(latitude) + along * Math.cos(latitude);
    const north = Math.sin(height) * Math.cos(latitude) - along * Math.sin(latitude);
    const east = -Math.cos(height) * Math.sin(around);
    return [Math.asin(clamp(up, -1, 1)) / RADIANS, modulo(Math.atan2(east, north) / RADIANS, 360)];
  }
}

export function separationArcmin(a: Equatorial, b: Equatorial): number {
  const [decA, decB] = [a.decDeg * RADIANS, b.decDeg * RADIANS];
  const cosine =
    Math.sin(decA) * Math.sin(decB) +
    Math.cos(decA) * Math.cos(decB) * Math.cos((a.raHours - b.raHours) * 15 * RADIANS);
  return (Math.acos(clamp(cosine, -1, 1)) / RADIANS) * 60;
}

/** N.I.N.A. gives both 0 and 360 the altitude of the point nearest north. */
function closeCircle(points: [number, number][]): [number, number][] {
  const byAzimuth = new Map(points);
  if (byAzimuth.size < 2) return [];
  const lowest = Math.min(...byAzimuth.keys());
  const highest = Math.max(...byAzimuth.keys());
  const northDeg = byAzimuth.get(lowest <= 360 - highest ? lowest : highest) ?? 0;
  for (const azimuth of [0, 360]) if (!byAzimuth.has(azimuth)) byAzimuth.set(azimuth, northDeg);
  return [...byAzimuth].sort((a, b) => a[0] - b[0]);
}
