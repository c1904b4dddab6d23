import type { Scenario } from "../scenario.ts";
import { airmass } from "../world/optics.ts";
import { hoursText, round } from "../world/units.ts";
import type { Zone } from "../world/zone.ts";
import type { Frame } from "./frame.ts";
import { CAMERA_NAME, modifiedJulianDate, TELESCOPE_NAME } from "./naming.ts";

const BLOCK_BYTES = 2880;
const SIDE_PIXELS = 16;
const INTEGER_KEYS = /^(BITPIX|NAXIS\d?|BZERO|[XY]BINNING|GAIN|OFFSET|FOCPOS)$/;

type Value = string | number | boolean | null | undefined;

function card(key: string, value: string | number | boolean): string {
  let text: string;
  if (typeof value === "string") text = `'${value.replaceAll("'", "''").slice(0, 68).padEnd(8)}'`;
  else if (typeof value === "boolean") text = (value ? "T" : "F").padStart(20);
  else if (INTEGER_KEYS.test(key)) text = String(value).padStart(20);
  else
    text = value
      .toFixed(8)
      .replace(/(\.\d+?)0+$/, "$1")
      .padStart(20);
  return `${key.padEnd(8)}= ${text}`.padEnd(80);
}

function headerValues(frame: Frame, { site, profile, rig }: Scenario, zone: Zone): Record<string, Value> {
  const target = frame.target?.place;
  const spaced = (value: number): string => hoursText(value).replaceAll(":", " ");
  const pixelMicrons = (rig.camera?.pixelMicrons ?? NaN) * frame.binning;
  return {
    SIMPLE: true,
    BITPIX: 16,
    NAXIS: 2,
    NAXIS1: SIDE_PIXELS,
    NAXIS2: SIDE_PIXELS,
    BZERO: 32_768,
    EXTEND: true,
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
    XPIXSZ: pixelMicrons,
    YPIXSZ: pixelMicrons,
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
    ROWORDER: "TOP-DOWN",
    EQUINOX: 2000,
    SWCREATE: "N.I.N.A. 3.2.0.9001 (x64)",
  };
}

/** A valid FITS file with N.I.N.A.'s header, and a tiny even image at the frame's mean level. */
export function fitsFile(frame: Frame, scenario: Scenario, zone: Zone): Buffer {
  const cards = Object.entries(headerValues(frame, scenario, zone)).flatMap(([key, value]) =>
    value == null || value === "" || Number.isNaN(value) ? [] : [card(key, value)],
  );
  const header = `${cards.join("")}END`;
  const headerBytes = Math.ceil(header.length / BLOCK_BYTES) * BLOCK_BYTES;
  const file = Buffer.alloc(headerBytes + BLOCK_BYTES);
  file.write(header.padEnd(headerBytes), "latin1");
  for (let pixel = 0; pixel < SIDE_PIXELS ** 2; pixel++) {
    file.writeInt16BE(round(frame.meanAdu, 0) - 32_768, headerBytes + 2 * pixel);
  }
  return file;
}
