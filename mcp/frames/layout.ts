import { memoize } from "es-toolkit";
import { itemAt } from "../base/lists.ts";

const NEWEST_COLUMNS = (
  "ExposureNumber,FilePath,FilterName,ExposureStart,Duration,Binning,CameraTemp,CameraTargetTemp,Gain,Offset," +
  "ADUStDev,ADUMean,ADUMedian,ADUMin,ADUMax,DetectedStars,HFR,HFRStDev,FWHM,Eccentricity,GuidingRMS," +
  "GuidingRMSArcSec,GuidingRMSRA,GuidingRMSRAArcSec,GuidingRMSDEC,GuidingRMSDECArcSec,FocuserPosition,FocuserTemp," +
  "RotatorPosition,PierSide,Airmass,ExposureStartUTC,MountRA,MountDec,ImageType"
).split(",");

const WEATHER_COLUMNS =
  "Temperature,DewPoint,Humidity,Pressure,WindSpeed,WindDirection,WindGust,CloudCover,SkyTemperature,SkyBrightness,SkyQuality".split(
    ",",
  );

const withoutStarShape = NEWEST_COLUMNS.filter((name) => name !== "FWHM" && name !== "Eccentricity");

/** What each release of Session Metadata writes, by the number of cells. An upgrade leaves the old header in place. */
const RELEASED_COLUMNS = new Map(
  [
    withoutStarShape.slice(0, 28),
    withoutStarShape.slice(0, 29),
    NEWEST_COLUMNS.slice(0, 31),
    NEWEST_COLUMNS.slice(0, 34),
    NEWEST_COLUMNS,
  ].map((columns) => [columns.length, columns]),
);

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
const KNOWN_NAMES = new Map([...NEWEST_COLUMNS, ...WEATHER_COLUMNS].map((name) => [bare(name), name]));
KNOWN_NAMES.set("cameratemperature", "CameraTemp");

const DELIMITERS = [",", ";", "\t", "|"];

/** The columns of a row, and what separates them. */
export interface Layout {
  columns: string[];
  delimiter: string;
  /** Each column's position. */
  at: Record<string, number | undefined>;
}

/** Shared between files, so that an archive has only a handful. */
const layouts = new Map<string, Layout>();

function sharedLayout(columns: string[], delimiter: string): Layout {
  const key = columns.join(delimiter);
  const layout = layouts.get(key) ?? {
    columns,
    delimiter,
    at: Object.fromEntries(columns.map((name, at) => [name, at])),
  };
  layouts.set(key, layout);
  return layout;
}

export const releasedLayouts = memoize(
  (delimiter: string): Map<number, Layout> =>
    new Map([...RELEASED_COLUMNS].map(([count, columns]) => [count, sharedLayout(columns, delimiter)])),
);

/** The files' names are the owner's choice, so their headers say what they are. */
export function readHeader(line: string): { kind: "images" | "weather"; layout: Layout } | undefined {
  if (!/exposure[ _]?(number|start)/i.test(line)) return undefined;
  for (const delimiter of DELIMITERS) {
    const columns = splitRow(line, delimiter).map((cell) => KNOWN_NAMES.get(bare(cell)) ?? cell.trim());
    while (columns.at(-1) === "") columns.pop();
    if (columns.includes("FilePath")) return { kind: "images", layout: sharedLayout(columns, delimiter) };
    if (columns.includes("ExposureNumber") && WEATHER_COLUMNS.some((name) => columns.includes(name))) {
      return { kind: "weather", layout: sharedLayout(columns, delimiter) };
    }
  }
  return undefined;
}

/**
 * One line's cells. A CSV library would let a row that was cut off inside its quotes swallow the rows after it, and
 * takes several times as long over a large archive. No cell of these files can hold a line break.
 */
export function splitRow(line: string, delimiter: string): string[] {
  const pieces = line.split(delimiter);
  if (!line.includes('"')) return pieces;
  const cells: string[] = [];
  for (let index = 0; index < pieces.length; index++) {
    let cell = itemAt(pieces, index);
    if (cell.trimStart().startsWith('"')) {
      while (cell.split('"').length % 2 === 0 && index + 1 < pieces.length) cell += delimiter + pieces[++index];
      cell = cell.trim().replace(/^"|"$/g, "").replaceAll('""', '"');
    }
    cells.push(cell);
  }
  return cells;
}

/** A row's trimmed cells by column name. */
export function cellsOf({ row, layout }: { row: string; layout: Layout }): Record<string, string | undefined> {
  const cells = splitRow(row, layout.delimiter);
  return Object.fromEntries(layout.columns.map((name, index) => [name, cells[index]?.trim()]));
}

/** Null for `NaN`, `n/a` and nothing. A spreadsheet may have put in a decimal comma or another kind of minus. */
export function numberIn(cell: string | undefined): number | null {
  if (!cell || cell === "NaN") return null;
  const value = Number(cell);
  if (Number.isFinite(value)) return value === 0 && cell.trim() === "" ? null : value + 0;
  const plain = cell
    .replace(",", ".")
    .replace("−", "-")
    .replace(/^\(([\d.]+)\)$|^([\d.]+)-$/, "-$1$2");
  return plain === cell ? null : numberIn(plain);
}

/** In a count, `1,412` and `1.412` can only be a spreadsheet's thousands. */
export const ungrouped = (cell: string | undefined): string | undefined =>
  cell && cell.length > 4 ? cell.replace(/(?<=\d)[,.'\s](?=\d{3}$)/, "") : cell;
