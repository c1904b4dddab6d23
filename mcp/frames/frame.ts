import type { TimedExposure } from "../model/goal.ts";
import type { FrameType } from "../model/plan.ts";
import type { Position } from "../model/target.ts";

/** What took a frame. Frames of one rig share one object. */
export interface Optics {
  camera?: string;
  focalLengthMm?: number;
  /** `[width, height]` */
  fieldDeg?: [number, number];
}

/** What a run of frames in one folder has in common. Whatever is not known is left out. */
export interface Series {
  /** Where this machine finds the images, ending in a separator. */
  dir: string;
  /** The folder of the `FilePath` cell, ending in a slash. Without rows it is `dir`. */
  recordedDir?: string;
  /** Session Metadata's file. */
  csvPath?: string;
  /** Old layouts do not record the type. Such a row has a series to itself, until its image tells. */
  isUntyped?: boolean;
  /** Of the clock that the rows were written by. */
  utcOffsetMinutes?: number;
  /** The target's position, or else the mount's. */
  at?: Position;
  /** East of north. */
  angleDeg?: number;
  /** The rotator's mechanical angle. */
  rotatorDeg?: number;
  optics?: Optics;
  /** The header's `OBJECT`, or Target Scheduler's name for the target. */
  objectName?: string;
  imported?: true;
  /** Why Target Scheduler rejected these frames, or that it accepted them. */
  importedVerdict?: { keep: true } | { keep: false; reason: string };
}

/** What was not measured is null. */
export interface Statistics {
  hfr: number | null;
  hfrStDev: number | null;
  /** 0 where N.I.N.A. looked and found none. */
  stars: number | null;
  guidingRmsArcsec: number | null;
  /** The median, in ADU. */
  background: number | null;
}

/**
 * One exposure. Half a million must fit in memory, so what repeats is shared, and is read through getters that
 * spreading and JSON leave out.
 */
export class Frame implements Statistics {
  type: FrameType;
  /** The file's name. */
  name: string;
  startMs: number;
  /** It has no filter without a wheel, and no setting that the camera does not record. See `sharedExposure`. */
  exposure: TimedExposure;
  series: Series;
  cameraTempC: number | null = null;
  setpointC: number | null = null;
  hfr: number | null = null;
  hfrStDev: number | null = null;
  stars: number | null = null;
  guidingRmsArcsec: number | null = null;
  background: number | null = null;
  /** Its place among the rows of its CSV, or -1 without a row. */
  rowIndex = -1;
  /** The name in the `FilePath` cell, where that is not the file's. Few have one, so it takes no room until set. */
  declare recordedName?: string;

  constructor(type: FrameType, name: string, startMs: number, exposure: TimedExposure, series: Series) {
    this.type = type;
    this.name = name;
    this.startMs = startMs;
    this.exposure = exposure;
    this.series = series;
  }

  /** Where this machine finds the image, or would if it had not been deleted. */
  get path(): string {
    return this.series.dir + this.name;
  }

  /** The `FilePath` cell, with forward slashes. Without a row it is `path`. */
  get recordedPath(): string {
    return (this.series.recordedDir ?? this.series.dir) + (this.recordedName ?? this.name);
  }

  get at(): Position | undefined {
    return this.series.at;
  }

  get angleDeg(): number | undefined {
    return this.series.angleDeg;
  }

  get rotatorDeg(): number | undefined {
    return this.series.rotatorDeg;
  }

  get optics(): Optics | undefined {
    return this.series.optics;
  }

  get objectName(): string | undefined {
    return this.series.objectName;
  }

  get imported(): boolean {
    return this.series.imported === true;
  }

  get importedVerdict(): Series["importedVerdict"] {
    return this.series.importedVerdict;
  }
}

// A rig's settings are few, but sky flats give every frame a length of its own.
const MOST_SHARED = 20_000;

function sharing<T extends object>(): (value: T) => T {
  const known = new Map<string, T>();
  return (value) => {
    const key = JSON.stringify(value);
    if (known.size >= MOST_SHARED) known.clear();
    // The copy holds no slice of a file's text, which would keep the whole text alive.
    const shared = known.get(key) ?? (JSON.parse(key) as T);
    known.set(key, shared);
    return shared;
  };
}

/** One object for all equal exposures. */
export const sharedExposure = sharing<TimedExposure>();
export const sharedOptics = sharing<Optics>();

export function copyStatistics(from: Statistics, to: Frame): void {
  to.hfr = from.hfr;
  to.hfrStDev = from.hfrStDev;
  to.stars = from.stars;
  to.guidingRmsArcsec = from.guidingRmsArcsec;
  to.background = from.background;
}
