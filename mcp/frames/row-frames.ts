// From the cells of Session Metadata's rows to frames.
import { HOUR_MS, MINUTE_MS, parseTime, type Zone } from "../base/time.ts";
import type { TimedExposure } from "../model/goal.ts";
import { Frame, type Series, sharedExposure } from "./frame.ts";
import { typeInPath, typeNamed } from "./image-type.ts";
import { type Layout, numberIn, ungrouped } from "./layout.ts";
import { startOf } from "./start-time.ts";

export const CUT_SHORT = "is cut short or garbled";
export const COUNTED_COLUMN =
  /^(FilePath|FilterName|ExposureStart(UTC)?|Duration|Binning|Camera\w+|Gain|Offset|ADUMedian|DetectedStars|HFR\w*|GuidingRMSArcSec|RotatorPosition|Mount\w+|ImageType)$/;

/** A frame, what is wrong with its row, or nothing for a snapshot. */
export type RowResult = Frame | string | undefined;

// Dithers and drift stay within these. One header speaks for a whole series, so a long pause ends it too: the camera
// may have been changed meanwhile.
const SAME_FIELD_DEG = 0.1;
const SAME_ANGLE_DEG = 0.5;
const LONGEST_PAUSE_MS = 4 * HOUR_MS;

/** A copy that is no slice of the file's text, which it would keep in memory. */
const detached = (text: string): string => ` ${text}`.slice(1);

interface Run {
  series: Series;
  type: Frame["type"];
  raDeg: number | null;
  decDeg: number | null;
  lastMs: number;
}

const isNear = (a: number | null | undefined, b: number | null, limit: number): boolean =>
  a == null || b === null ? (a ?? null) === b : Math.abs(a - b) <= limit;

/** Makes one file's frames, in order. */
export class FrameMaker {
  readonly #csvPath: string;
  readonly #zone: Zone;
  readonly #exposures = new Map<string, TimedExposure>();
  #run: Run | undefined;

  constructor(csvPath: string, zone: Zone) {
    this.#csvPath = csvPath;
    this.#zone = zone;
  }

  make(cells: string[], at: Layout["at"], mayBeUnfinished: boolean): RowResult {
    const cell = (position: number | undefined): string | undefined =>
      position === undefined ? undefined : cells[position];
    const pathCell = cell(at.FilePath)?.trim() ?? "";
    const typeCell = cell(at.ImageType)?.trim();
    const type = typeCell ? typeNamed(typeCell) : typeInPath(pathCell);
    if (type === "snapshot") return undefined;
    if (!pathCell || (mayBeUnfinished && (typeCell === "" || (typeCell && !type)))) return CUT_SHORT;
    if (typeCell && !type) return `has an unknown ImageType, ${JSON.stringify(typeCell.slice(0, 20))}`;

    const seconds = numberIn(cell(at.Duration)) ?? (type === "bias" ? 0 : null);
    if (seconds === null) return "has no readable Duration";
    const startMs = startOf(cell(at.ExposureStartUTC)?.trim(), cell(at.ExposureStart), pathCell, this.#zone);
    if (Number.isNaN(startMs)) {
      const text = JSON.stringify(cell(at.ExposureStart)?.slice(0, 40) ?? "");
      return `has an ExposureStart that is unreadable or ambiguous, ${text} (write it as 2026-11-14 21:59)`;
    }

    const path = pathCell.includes("\\") ? pathCell.replaceAll("\\", "/") : pathCell;
    const cut = path.lastIndexOf("/") + 1;
    const [raDeg, decDeg] = [numberIn(cell(at.MountRA)), numberIn(cell(at.MountDec))];
    const angleDeg = numberIn(cell(at.RotatorPosition));
    let run = this.#run;
    if (
      !run ||
      !type ||
      run.series.isUntyped ||
      run.type !== type ||
      Math.abs(startMs - run.lastMs) > LONGEST_PAUSE_MS ||
      !isNear(run.series.angleDeg, angleDeg, SAME_ANGLE_DEG) ||
      (type === "light" && !(isNear(run.raDeg, raDeg, SAME_FIELD_DEG) && isNear(run.decDeg, decDeg, SAME_FIELD_DEG))) ||
      run.series.recordedDir !== path.slice(0, cut)
    ) {
      const recordedDir = detached(path.slice(0, cut));
      const wallMs = parseTime(cell(at.ExposureStart)?.trim() ?? "", () => 0);
      const series: Series = {
        dir: recordedDir,
        recordedDir,
        csvPath: this.#csvPath,
        isUntyped: !type,
        utcOffsetMinutes: Number.isNaN(wallMs) ? undefined : Math.ceil((wallMs - startMs) / MINUTE_MS) + 0,
        // Without a mount both cells are 0.
        at: type === "light" && (raDeg || decDeg) ? { raHours: (raDeg ?? 0) / 15, decDeg: decDeg ?? 0 } : undefined,
        angleDeg: angleDeg ?? undefined,
      };
      run = this.#run = { series, type: type ?? "light", raDeg, decDeg, lastMs: startMs };
    }
    run.lastMs = startMs;

    const exposure = this.#exposure(seconds, cell(at.FilterName), cell(at.Gain), cell(at.Offset), cell(at.Binning));
    const frame = new Frame(run.type, detached(path.slice(cut)), startMs, exposure, run.series);
    frame.cameraTempC = numberIn(cell(at.CameraTemp));
    frame.setpointC = numberIn(cell(at.CameraTargetTemp));
    frame.stars = unsigned(ungrouped(cell(at.DetectedStars)));
    frame.hfr = measured(cell(at.HFR));
    frame.hfrStDev = measured(cell(at.HFRStDev));
    frame.guidingRmsArcsec = measured(cell(at.GuidingRMSArcSec));
    frame.background = measured(ungrouped(cell(at.ADUMedian)));
    return frame;
  }

  #exposure(seconds: number, filter = "", gain = "", offset = "", binning = ""): TimedExposure {
    const key = `${seconds}\n${filter}\n${gain}\n${offset}\n${binning}`;
    let exposure = this.#exposures.get(key);
    if (!exposure) {
      exposure = sharedExposure({
        filter: filter.trim() || undefined,
        seconds,
        gain: unsigned(gain) ?? undefined,
        offset: unsigned(offset) ?? undefined,
        binning: parseInt(binning) || undefined,
      });
      this.#exposures.set(key, exposure);
    }
    return exposure;
  }
}

function unsigned(cell: string | undefined): number | null {
  const value = numberIn(cell);
  return value !== null && value >= 0 ? value : null;
}

// V8 keeps each fraction as an object of its own. Rows have four decimals, so frames can share them.
const measurements = new Map<string, number | null>();
const MOST_MEASUREMENTS = 50_000;

/** In these columns 0 means that nothing was measured. */
function measured(cell = ""): number | null {
  const known = measurements.get(cell);
  if (known !== undefined) return known;
  const value = unsigned(cell) || null;
  if (measurements.size < MOST_MEASUREMENTS) measurements.set(detached(cell), value);
  return value;
}
