import { countBy } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { type FrameType, type Plan, pointingAt } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Archive } from "./archive.ts";
import { lightsByPointing } from "./attribution.ts";
import { calibrationWindow, inWindow, matchCalibration } from "./calibration.ts";
import type { Frame } from "./frame.ts";
import { type Cells, cellsOfFrames } from "./cells.ts";
import { numberIn } from "./layout.ts";
import { checkCalibration, checkLights } from "./unrecorded.ts";
import { weatherOf } from "./weather.ts";

type Value = string | number | null;

export interface MetadataTable {
  summary: {
    count: number;
    by_filter?: Record<string, number>;
    constants?: Record<string, Value>;
    unpopulated?: string[];
  };
  rows: Record<string, Value>[];
  warnings: string[];
}

const GROUPS: [string, RegExp][] = [
  ["quality", /^(detected_stars|hfr|hfr_st_dev|fwhm|eccentricity)$/],
  ["guiding", /^guiding_rms(ra|dec)?(_arc_sec)?$/],
  ["ccd", /^camera(_target)?_temp$/],
  ["background", /^adu_(st_dev|mean|median|min|max)$/],
  ["focus", /^(focuser_position|focuser_temp|rotator_position)$/],
  ["pointing", /^(airmass|mount_ra|mount_dec|pier_side)$/],
  ["config", /^(binning|gain|offset)$/],
];
const ZERO_IS_UNMEASURED = ["quality", "guiding", "ccd"];
const MINUS_ONE_IS_UNMEASURED = ["detected_stars", "gain", "offset"];
const IN_EVERY_ROW = ["ExposureNumber", "FilePath", "FilterName", "ExposureStart", "ExposureStartUTC", "Duration"];

/** The frames of one type that belong to a pointing, oldest first, with the metrics that vary between them. */
export function metadataTable(
  plan: Plan,
  pointingIndex: number,
  type: FrameType,
  archive: Archive,
  rig: CountingRig,
  /** For a line of the wishlist, whose lights need not carry its token. */
  credited?: Frame[],
): MetadataTable {
  pointingAt(plan, pointingIndex);
  if (archive.failure) throw new UserError(archive.failure);
  const byPointing = lightsByPointing(plan, archive.frames);
  const lights = itemAt(byPointing, pointingIndex - 1);
  const matches = type === "light" ? undefined : matchCalibration(plan, type, archive.frames, rig);
  const frames = matches
    ? inWindow(matches, calibrationWindow(plan, lights, rig)).map(({ frame }) => frame)
    : (credited ?? lights);
  frames.sort((a, b) => a.startMs - b.startMs || a.path.localeCompare(b.path));

  const check =
    type === "light" ? checkLights(plan, archive, byPointing.flat(), rig) : checkCalibration(plan, type, archive, rig);
  if (check.error && frames.length === 0) throw new UserError(check.error);
  const warnings = [check.error ?? check.warning ?? []].flat();
  if (frames.length === 0) return { summary: { count: 0 }, rows: [], warnings };
  const cells = cellsOfFrames(frames, archive.root, rig.zone);
  return { ...tabulate(frames, cells, weatherOf(frames, cells, archive, rig.zone)), warnings };
}

function tabulate(frames: Frame[], cells: Cells[], weather: (Cells | undefined)[]): Omit<MetadataTable, "warnings"> {
  const rows = frames.map((frame, index): Record<string, Value> => ({
    file_path: frame.path,
    exposure_number: numberIn(itemAt(cells, index).ExposureNumber),
    exposure_start: new Date(frame.startMs).toISOString(),
    duration: frame.exposure.seconds,
    filter_name: frame.exposure.filter ?? "",
  }));
  const constants: Record<string, Value> = {};
  const unpopulated: string[] = [];

  for (const [source, isWeather] of [[cells, false] as const, [weather, true] as const]) {
    for (const column of new Set(source.flatMap((row) => Object.keys(row ?? {})))) {
      const name = snakeCase(column);
      if (!name || IN_EVERY_ROW.includes(column)) continue;
      const group = isWeather ? "weather" : (GROUPS.find(([, names]) => names.test(name))?.[0] ?? "meta");
      const values = source.map((row) => valueOf(row?.[column], group, name));
      const summaryName = isWeather ? `weather.${name}` : name;
      if (values.every((value) => value === null)) unpopulated.push(summaryName);
      else if (values.every((value) => value === values[0])) constants[summaryName] = itemAt(values, 0);
      else for (const [index, row] of rows.entries()) row[`${group}.${name}`] = itemAt(values, index);
    }
  }

  const summary = {
    count: frames.length,
    by_filter: countBy(frames, ({ exposure }) => exposure.filter ?? ""),
    ...(Object.keys(constants).length > 0 && { constants }),
    ...(unpopulated.length > 0 && { unpopulated: unpopulated.sort() }),
  };
  return { summary, rows };
}

function valueOf(cell: string | undefined, group: string, name: string): Value {
  const number = numberIn(cell);
  if (number === null) return !cell || /^(nan|n\/a)$/i.test(cell) ? null : cell;
  if (number === 0 && ZERO_IS_UNMEASURED.includes(group)) return null;
  return number === -1 && MINUS_ONE_IS_UNMEASURED.includes(name) ? null : number;
}

/** `GuidingRMSRAArcSec` is `guiding_rmsra_arc_sec`. */
function snakeCase(column: string): string {
  return column
    .replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_");
}
