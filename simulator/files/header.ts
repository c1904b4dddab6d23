import type { Scenario } from "../scenario.ts";
import { airmass } from "../world/optics.ts";
import { hoursText } from "../world/units.ts";
import type { Zone } from "../world/zone.ts";
import type { Frame } from "./frame.ts";
import { CAMERA_NAME, modifiedJulianDate, TELESCOPE_NAME } from "./naming.ts";
import type { Pixels } from "./pixels.ts";

export type Keyword = [name: string, value: string | number | boolean];

const INTEGER_KEYS = /^(BITPIX|NAXIS\d?|BZERO|[XY]BINNING|GAIN|OFFSET|FOCPOS)$/;

/** A double always shows a decimal. */
export const numberText = (name: string, value: number): string =>
  INTEGER_KEYS.test(name) ? String(value) : value.toFixed(8).replace(/(\.\d+?)0+$/, "$1");

/** What N.I.N.A. writes about a frame, in either format. A keyword with no value is left out. */
export function keywordsOf(frame: Frame, pixels: Pixels, { site, profile, rig }: Scenario, zone: Zone): Keyword[] {
  const target = frame.target?.place;
  const spaced = (value: number): string => hoursText(value).replaceAll(":", " ");
  const { pixelMicrons = NaN, widthPixels = NaN, heightPixels = NaN } = rig.camera ?? {};
  const values = {
    IMAGETYP: frame.type === "SNAPSHOT" ? "LIGHT" : frame.type,
    EXPOSURE: frame.exposureSeconds,
    EXPTIME: frame.exposureSeconds,
    "DATE-LOC": `${zone.local(frame.startMs)}0000`,
    "DATE-OBS": new Date(frame.startMs).toISOString().replace("Z", "0000"),
    "MJD-OBS": modifiedJulianDate(frame.startMs),
    XBINNING: frame.binning,
    YBINNING: frame.binning,
    GAIN: frame.gain,
    OFFSET: frame.offset,
    // The saved picture is a shrunken one of the whole sensor, so its pixels are larger and its field is the same.
    XPIXSZ: (pixelMicrons * widthPixels) / pixels.width,
    YPIXSZ: (pixelMicrons * heightPixels) / pixels.height,
    INSTRUME: CAMERA_NAME,
    "SET-TEMP": frame.setPointC,
    "CCD-TEMP": frame.sensorC,
    BAYERPAT: rig.camera?.colour ? "RGGB" : null,
    TELESCOP: TELESCOPE_NAME,
    FOCALLEN: profile.focalLengthMm,
    FOCRATIO: profile.focalRatio,
    RA: frame.pierSide && frame.placeJ2000.raHours * 15,
    DEC: frame.pierSide && frame.placeJ2000.decDeg,
    CENTALT: frame.pierSide && frame.altitudeDeg,
    CENTAZ: frame.pierSide && frame.azimuthDeg,
    AIRMASS: frame.pierSide && airmass(frame.altitudeDeg),
    PIERSIDE: frame.pierSide?.slice(4),
    SITEELEV: site.elevationM,
    SITELAT: site.latitudeDeg,
    SITELONG: site.longitudeDeg,
    FILTER: frame.filter,
    OBJECT: frame.targetName,
    OBJCTRA: target && spaced(target.raHours),
    OBJCTDEC: target && (target.decDeg < 0 ? "-" : "+") + spaced(target.decDeg),
    OBJCTROT: frame.target?.positionAngleDeg,
    FOCPOS: frame.focuserPosition,
    FOCTEMP: frame.focuserC,
    ROTATOR: frame.rotatorDeg,
    ROTATANG: frame.rotatorDeg,
    ROWORDER: "TOP-DOWN",
    EQUINOX: 2000,
    SWCREATE: "N.I.N.A. 3.2.0.9001 (x64)",
  };
  return Object.entries(values).flatMap(([name, value]): Keyword[] =>
    value == null || value === "" || Number.isNaN(value) ? [] : [[name, value]],
  );
}
