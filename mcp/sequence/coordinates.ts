import type { Position } from "../model/target.ts";

const astrometryType = (name: string): string => `NINA.Astrometry.${name}, NINA.Astrometry`;

/** Rounds once and then splits, so that the seconds never reach 60. */
function sexagesimal(magnitude: number): [whole: number, minutes: number, seconds: number] {
  const thousandths = Math.round(magnitude * 3_600_000);
  return [Math.floor(thousandths / 3_600_000), Math.floor(thousandths / 60_000) % 60, (thousandths % 60_000) / 1000];
}

/** J2000. The declination's setters depend on one another: the flag comes first, and only the degrees take a sign. */
export function equatorial({ raHours, decDeg }: Position): object {
  const [hours, RAMinutes, RASeconds] = sexagesimal(raHours);
  const [degrees, DecMinutes, DecSeconds] = sexagesimal(Math.abs(decDeg));
  return {
    $type: astrometryType("InputCoordinates"),
    RAHours: hours % 24,
    RAMinutes,
    RASeconds,
    NegativeDec: decDeg < 0,
    DecDegrees: decDeg < 0 ? -degrees : degrees,
    DecMinutes,
    DecSeconds,
  };
}

export function horizontal(altitudeDeg: number, azimuthDeg: number): object {
  const [AzDegrees, AzMinutes, AzSeconds] = sexagesimal(azimuthDeg);
  const [AltDegrees, AltMinutes, AltSeconds] = sexagesimal(altitudeDeg);
  const $type = astrometryType("InputTopocentricCoordinates");
  return { $type, AzDegrees: AzDegrees % 360, AzMinutes, AzSeconds, AltDegrees, AltMinutes, AltSeconds };
}

export function inputTarget(name: string, position: Position, positionAngleDeg: number): object {
  return {
    $type: astrometryType("InputTarget"),
    Expanded: true,
    TargetName: name,
    PositionAngle: positionAngleDeg,
    InputCoordinates: equatorial(position),
  };
}
