// Where sky flats point: where the settings say, or the nearest place that is well inside the rig's limits.
import { maxBy, range } from "es-toolkit";
import type { Rules } from "../model/rules.ts";
import type { RigCapabilities } from "./capabilities.ts";

const MARGIN_DEG = 5;
/** Lower down, twilight is too uneven. */
const LOWEST_DEG = 20;
const RADIANS = Math.PI / 180;

export type PointingLimits = Pick<Rules, "max_altitude" | "min_declination" | "max_declination">;

interface Aim {
  altitudeDeg: number;
  azimuthDeg: number;
}

/** The cosine of the angle between two directions. */
const nearness = (a: Aim, b: Aim): number =>
  Math.sin(a.altitudeDeg * RADIANS) * Math.sin(b.altitudeDeg * RADIANS) +
  Math.cos(a.altitudeDeg * RADIANS) *
    Math.cos(b.altitudeDeg * RADIANS) *
    Math.cos((a.azimuthDeg - b.azimuthDeg) * RADIANS);

/** Undefined if the limits leave no such place. */
export function aimFlats(
  { flats, site }: RigCapabilities,
  twilight: "dawn" | "dusk",
  { max_altitude, min_declination, max_declination }: PointingLimits = {},
): Aim | undefined {
  const wished = { altitudeDeg: flats.altitudeDeg, azimuthDeg: flats[`${twilight}AzimuthDeg`] };
  const northPole = { altitudeDeg: site.latitudeDeg, azimuthDeg: 0 };
  const isInside = (aim: Aim): boolean => {
    const decDeg = Math.asin(Math.min(1, Math.max(-1, nearness(aim, northPole)))) / RADIANS;
    return (
      aim.altitudeDeg <= (max_altitude ?? Infinity) - MARGIN_DEG &&
      decDeg >= (min_declination ?? -Infinity) + MARGIN_DEG &&
      decDeg <= (max_declination ?? Infinity) - MARGIN_DEG
    );
  };
  if (isInside(wished)) return wished;
  const places = range(LOWEST_DEG, 90).flatMap((altitudeDeg) =>
    range(0, 360, 5).map((azimuthDeg) => ({ altitudeDeg, azimuthDeg })),
  );
  return maxBy(places.filter(isInside), (aim) => nearness(aim, wished));
}
