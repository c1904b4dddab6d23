// What an image's header means, whichever program wrote it.
import type { Exposure } from "../../model/exposure.ts";
import type { Series } from "../frame.ts";
import { type ImageType, typeByPlace } from "../image-type.ts";
import { keywordReader } from "./keywords.ts";
import type { Keywords } from "./opening.ts";
import { numberOf, POSITION_KEYWORDS, positionFinder } from "./position.ts";

/** Only a raw frame is an exposure of its own. */
export type Stage = "raw" | "calibrated" | "registered" | "stack" | "master";

export interface Header extends Pick<Series, "at" | "angleDeg" | "rotatorDeg" | "optics" | "objectName"> {
  stage: Stage;
  type?: ImageType;
  startMs?: number;
  exposure: Exposure;
  cameraTempC?: number;
  setpointC?: number;
  stackedFrames?: number;
  isCut: boolean;
}

const STEADY_KEYWORDS =
  "IMAGETYP FRAME FRAMETYP CALFRAME EXPTIME EXPOSURE EXP OBJECT FILTER ORIGIN GAIN ISOSPEED OFFSET BLKLEVEL XBINNING " +
  "BINNING SET-TEMP INSTRUME FOCALLEN XPIXSZ YPIXSZ OBJCTROT STACKCNT NCOMBINE NUMFRAME FLAT_CNT INTEGRAT SUBEXP " +
  "CALSTAT PROGRAM POSANGLE ROTATOR ROTATANG";
const VARYING_KEYWORDS = "DATE-OBS TIME-OBS MJD-OBS CCD-TEMP DET-TEMP";

const readKeywords = keywordReader({
  steady: [...STEADY_KEYWORDS.split(" "), ...POSITION_KEYWORDS.steady],
  varying: [...VARYING_KEYWORDS.split(" "), ...POSITION_KEYWORDS.varying],
});

const DAY_MS = 86_400_000;
const MJD_OF_1970 = 40_587;
// Anything smaller is a crop around one star, and says nothing about the rig.
const SMALLEST_FIELD_DEG = 1 / 60;

const STACKED_NAME =
  /^(?:(?:DSO_)?Stacked[_-]|stacked-|[Mm]aster[ _-]?(?:[Ll]ight|[Dd]ark|[Ff]lat|[Bb]ias))|_stacked\.|_stack_\d+\./;
const REGISTERED_NAME = /^r_(?:pp_|bkg_|light_)|_c(?:_[a-z]{1,3})*_r\.xisf$/;
const CALIBRATED_NAME = /^(?:bkg_)?pp_|_c(?:_[a-z]{1,3})*\.xisf$/;
const PRODUCTS_FOLDER = /[\\/](?:process|masters?|registered|calibrated)[\\/](?:[^\\/]+[\\/])?$/;

function typeOf(text: string | undefined): ImageType | undefined {
  if (!text) return undefined;
  if (/dark/i.test(text)) return "dark";
  if (/flat|twilight/i.test(text)) return "flat";
  if (/light|object|science/i.test(text)) return "light";
  if (/bias|offset|zero/i.test(text)) return "bias";
  return /snap|focus|preview/i.test(text) ? "snapshot" : undefined;
}

/** Dates have no zone, and are UTC. */
function startOf(values: Keywords["values"], seconds = 0): number | undefined {
  const date = values.get("DATE-OBS") ?? "";
  const stamp = date.length === 10 ? `${date}T${values.get("TIME-OBS")}` : date.replace(" ", "T");
  const stampMs = /^\d{4}-/.test(stamp) ? Date.parse(/(?:Z|[+-]\d\d:\d\d)$/.test(stamp) ? stamp : `${stamp}Z`) : NaN;
  const atMs = stampMs || Math.round(((numberOf(values.get("MJD-OBS")) ?? NaN) - MJD_OF_1970) * DAY_MS);
  if (!(atMs > 0)) return undefined;
  // A DWARF 3 gives the end.
  return values.get("ORIGIN") === "DWARFLAB" && values.has("EXPTIME") ? atMs - Math.round(seconds * 1000) : atMs;
}

function stackedFramesOf({ values, history }: Keywords): number | undefined {
  const count = values.get("STACKCNT") ?? values.get("NCOMBINE") ?? values.get("NUMFRAME") ?? values.get("FLAT_CNT");
  return numberOf(count ?? /numberOfImages\D+(\d+)/.exec(history)?.[1]);
}

/** `IMAGETYP` does not tell: a stack often says `LIGHT`, and keeps one sub's length and start. */
function stageByKeywords({ values, history }: Keywords, stackedFrames = 1, seconds = 0): Stage {
  const isStack =
    stackedFrames > 1 ||
    values.has("INTEGRAT") ||
    values.has("CALFRAME") ||
    /^master/i.test(values.get("IMAGETYP") ?? "") ||
    (numberOf(values.get("SUBEXP")) ?? Infinity) < seconds;
  if (isStack) return "stack";
  if (/^(?:Registration with|StarAlignment)/m.test(history)) return "registered";
  const isProcessed =
    values.get("CALSTAT") ||
    values.get("BITPIX")?.startsWith("-") ||
    Number(values.get("NAXIS3")) > 1 ||
    values.get("PROGRAM")?.startsWith("Siril") ||
    /^Calibration with/m.test(history);
  return isProcessed ? "calibrated" : "raw";
}

function stageOf(stated: Stage, dir: string, name: string, type: ImageType = "light"): Stage {
  if (stated === "stack" || STACKED_NAME.test(name)) return type === "light" ? "stack" : "master";
  if (stated === "registered" || REGISTERED_NAME.test(name)) return "registered";
  return CALIBRATED_NAME.test(name) || PRODUCTS_FOLDER.test(dir) ? "calibrated" : stated;
}

function opticsOf(values: Keywords["values"]): Header["optics"] {
  const camera = values.get("INSTRUME") || undefined;
  const focalLengthMm = numberOf(values.get("FOCALLEN")) || undefined;
  if (!focalLengthMm) return camera ? { camera } : undefined;
  // The pixel's size includes the binning.
  const sideDeg = (axis: string, microns: string | undefined): number => {
    const sideMm = (Number(values.get(axis)) * (numberOf(microns) ?? NaN)) / 1000;
    return Math.round((360 / Math.PI) * Math.atan(sideMm / 2 / focalLengthMm) * 1e4) / 1e4;
  };
  const width = sideDeg("NAXIS1", values.get("XPIXSZ"));
  const height = sideDeg("NAXIS2", values.get("YPIXSZ") ?? values.get("XPIXSZ"));
  return {
    camera,
    focalLengthMm,
    fieldDeg: Math.min(width, height) >= SMALLEST_FIELD_DEG ? [width, height] : undefined,
  };
}

/** What the steady keywords say, which holds for every frame of a series. */
interface Steady extends Omit<Header, "startMs" | "at" | "cameraTempC" | "isCut"> {
  positionAt: ReturnType<typeof positionFinder>;
}

function steadyOf(keywords: Keywords): Steady {
  const { values } = keywords;
  const number = (keyword: string): number | undefined => numberOf(values.get(keyword));
  const setting = (value: number | undefined): number | undefined =>
    value !== undefined && value >= 0 ? value : undefined;
  const seconds = setting(number("EXPTIME") ?? number("EXPOSURE") ?? number("EXP"));
  const filter = values.get("FILTER");
  const rotatorDeg = number("ROTATOR") ?? number("ROTATANG");
  // This is the planned angle. Where there is no rotator, 0 means only that none was planned.
  const plannedDeg = rotatorDeg === undefined ? number("OBJCTROT") || undefined : number("OBJCTROT");
  const stackedFrames = stackedFramesOf(keywords);
  return {
    stage: stageByKeywords(keywords, stackedFrames, seconds),
    type: typeOf(values.get("IMAGETYP") || values.get("FRAME") || values.get("FRAMETYP") || values.get("CALFRAME")),
    exposure: {
      filter: filter && !/^(?:none|no ?filter)$/i.test(filter) ? filter : undefined,
      seconds,
      gain: setting(number("GAIN") ?? number("ISOSPEED")),
      offset: setting(number("OFFSET") ?? number("BLKLEVEL")),
      binning: parseInt(values.get("XBINNING") ?? values.get("BINNING") ?? "") || undefined,
    },
    setpointC: number("SET-TEMP"),
    objectName: values.get("OBJECT") || undefined,
    angleDeg: number("POSANGLE") ?? plannedDeg,
    rotatorDeg,
    optics: opticsOf(values),
    stackedFrames,
    positionAt: positionFinder(values),
  };
}

const steadies = new WeakMap<Keywords, Steady>();

/** `dir` ends in a separator. Throws `UnreadableHeader`, or the system's error. */
export function readImageHeader(dir: string, name: string): Header {
  const keywords = readKeywords(dir + name);
  const { values, isCut } = keywords;
  let steady = steadies.get(keywords);
  if (!steady) steadies.set(keywords, (steady = steadyOf(keywords)));
  const { type: stated, exposure, setpointC, objectName, rotatorDeg, optics, stackedFrames } = steady;

  const startMs = startOf(values, exposure.seconds);
  const at = steady.positionAt(startMs);
  // N.I.N.A. writes `LIGHT` into a snapshot.
  const isSnapshot = dir.includes("SNAPSHOT") || name.includes("SNAPSHOT");
  const type =
    stated && !isSnapshot ? stated : (typeByPlace(dir + name) ?? stated ?? (at || objectName ? "light" : undefined));
  const isLight = type === "light";
  return {
    stage: stageOf(steady.stage, dir, name, type),
    type,
    startMs,
    exposure,
    cameraTempC: numberOf(values.get("CCD-TEMP")) ?? numberOf(values.get("DET-TEMP")),
    setpointC,
    // Calibration frames carry the name and the position of whichever target came last.
    at: isLight ? at : undefined,
    objectName: isLight ? objectName : undefined,
    angleDeg: isLight ? steady.angleDeg : undefined,
    rotatorDeg,
    optics,
    stackedFrames,
    isCut,
  };
}
