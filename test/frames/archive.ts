import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";

export const ID = "plan-0123456789ab";
export const LIGHTS = `2026-11-08/M31 (${ID}-1)/LIGHT`;

const DEFAULTS = {
  ExposureNumber: 0,
  FilePath: "",
  FilterName: "L",
  ExposureStart: "",
  Duration: 60,
  Binning: "1x1",
  CameraTemp: -10,
  CameraTargetTemp: -10,
  Gain: 100,
  Offset: 50,
  ADUStDev: 257.3,
  ADUMean: 537.5,
  ADUMedian: 527,
  ADUMin: 368,
  ADUMax: 65535,
  DetectedStars: 812,
  HFR: 2.14,
  HFRStDev: 0.164,
  FWHM: "NaN",
  Eccentricity: "NaN",
  GuidingRMS: 0.23,
  GuidingRMSArcSec: 0.38,
  GuidingRMSRA: 0.17,
  GuidingRMSRAArcSec: 0.28,
  GuidingRMSDEC: 0.15,
  GuidingRMSDECArcSec: 0.25,
  FocuserPosition: 24287,
  FocuserTemp: 11.5,
  RotatorPosition: "NaN",
  PierSide: "West",
  Airmass: 1.18,
  ExposureStartUTC: "",
  MountRA: 10.68,
  MountDec: 41.27,
  ImageType: "LIGHT",
};
export type Cells = Record<keyof typeof DEFAULTS, string | number>;

const ALL = Object.keys(DEFAULTS) as (keyof Cells)[];
export const columns = (count: number) =>
  ALL.filter((name) => count > 29 || !["FWHM", "Eccentricity"].includes(name)).slice(0, count);
export const header = (count = 35) => `${columns(count).join(",")}\r\n`;
const quote = (cell: string | number) => (String(cell).includes(",") ? `"${cell}"` : cell);
export const line = (cells: Cells, count = 35) =>
  `${columns(count)
    .map((name) => quote(cells[name]))
    .join(",")}\r\n`;

export const PLAN = {
  target: "M31",
  plan_id: ID,
  pointings: [{ ra_hours: 0.712, dec_deg: 41.27 }],
  light_frames: [{ filter_name: "L", exposure_time_seconds: 60, total_count: 10 }],
};

/** An observatory on the evening after the frames that a test puts into its image folder. */
export async function startArchive(plan: object = {}, options?: ObservatoryOptions) {
  const observatory = await startObservatory(options);
  const file_path = observatory.write("plan.json", { ...PLAN, ...plan });
  let taken = 0;

  function append(name: string, text: string) {
    const path = join(observatory.imagesDir, name);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
  }

  /** An image with no row. Each is two minutes after the last, from 22:00 on 8 November, unless `at` says. */
  function image(dir = LIGHTS, { at, ...change }: Partial<Cells> & { at?: string } = {}) {
    const startMs = at ? Date.parse(at) : Date.parse("2026-11-08T22:00:07.482-06:00") + taken * 120_000;
    const local = new Date(startMs - 6 * 3_600_000).toISOString();
    const name = `${local.slice(0, 19).replace("T", "_").replaceAll(":", "-")}_${String(taken).padStart(4, "0")}.fits`;
    const path = join(observatory.imagesDir, dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "");
    const cells: Cells = {
      ...DEFAULTS,
      ExposureNumber: taken++,
      FilePath: path.replaceAll("\\", "/"),
      ExposureStart: local.slice(0, 16).replace("T", " "),
      ExposureStartUTC: new Date(startMs).toISOString().replace("Z", "1337Z"),
      ImageType: /^(DARK|FLAT|BIAS)$/.test(basename(dir)) ? basename(dir) : "LIGHT",
      ...change,
    };
    return { path, name, cells };
  }

  /** An image with its row in the CSV beside it. */
  function frame(dir = LIGHTS, change: Parameters<typeof image>[1] = {}) {
    const made = image(dir, change);
    const csv = `${dir}/ImageMetaData.csv`;
    append(csv, (existsSync(join(observatory.imagesDir, csv)) ? "" : header()) + line(made.cells));
    return made;
  }

  const progress = async (input = {}) => (await observatory.ok("get_plan_progress", { file_path, ...input })).data;
  return {
    ...observatory,
    file_path,
    append,
    image,
    frame,
    progress,
    /** Acquired counts of the first pointing's groups. */
    counts: async (type = "light", input = {}) =>
      (await progress(input)).pointings[0].frame_types[type].map((group: any) => group.acquired_count),
    table: async (input = {}) => (await observatory.ok("get_imaging_metadata", { file_path, ...input })).data,
  };
}

export type TestArchive = Awaited<ReturnType<typeof startArchive>>;
