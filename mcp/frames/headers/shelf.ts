// One folder's frames in columns: the form in which they pass between processes and are stored.
import { isDeepStrictEqual } from "node:util";
import type { TimedExposure } from "../../model/goal.ts";
import type { FrameType } from "../../model/plan.ts";
import { Frame, type Series, sharedExposure, sharedOptics, type Statistics } from "../frame.ts";

/** All that frames can have in common. */
export interface Setting extends Pick<
  Series,
  "at" | "angleDeg" | "rotatorDeg" | "optics" | "objectName" | "importedVerdict"
> {
  type: FrameType;
  exposure: TimedExposure;
  setpointC?: number;
}

export interface Ignored {
  name: string;
  /** It completes "The file…". */
  reason: string;
  /** It may be a frame all the same. A stack or a snapshot is not. */
  isUnread: boolean;
}

export interface Shelf {
  settings: Setting[];
  names: string[];
  /** For each name, a place in `settings`. */
  setting: number[];
  startMs: number[];
  cameraTempC: (number | null)[];
  /** By a frame's place in `names`. */
  statistics?: Record<number, Statistics>;
  ignored: Ignored[];
  /** A file could not be read, and may be in the middle of being saved. */
  isUnsettled?: boolean;
}

// A mount's own position wanders from frame to frame by less than this.
const SAME_PLACE_DEG = 10 / 3600;
const SETTINGS_SEARCHED = 24;

function isSame(a: Setting, b: Setting): boolean {
  const [one, other] = [a.exposure, b.exposure];
  return (
    one.filter === other.filter &&
    one.seconds === other.seconds &&
    one.gain === other.gain &&
    one.offset === other.offset &&
    one.binning === other.binning &&
    a.type === b.type &&
    a.setpointC === b.setpointC &&
    a.objectName === b.objectName &&
    a.angleDeg === b.angleDeg &&
    a.rotatorDeg === b.rotatorDeg &&
    a.optics?.camera === b.optics?.camera &&
    a.optics?.focalLengthMm === b.optics?.focalLengthMm &&
    a.optics?.fieldDeg?.[0] === b.optics?.fieldDeg?.[0] &&
    a.optics?.fieldDeg?.[1] === b.optics?.fieldDeg?.[1] &&
    (a.importedVerdict === b.importedVerdict || isDeepStrictEqual(a.importedVerdict, b.importedVerdict)) &&
    (a.at && b.at
      ? Math.hypot((a.at.raHours - b.at.raHours) * 15, a.at.decDeg - b.at.decDeg) < SAME_PLACE_DEG
      : a.at === b.at)
  );
}

export const emptyShelf = (): Shelf => ({
  settings: [],
  names: [],
  setting: [],
  startMs: [],
  cameraTempC: [],
  ignored: [],
});

/** Returns the frame's place. */
export function shelve(
  shelf: Shelf,
  name: string,
  setting: Setting,
  startMs: number,
  cameraTempC: number | null,
): number {
  const { settings } = shelf;
  const oldest = Math.max(0, settings.length - SETTINGS_SEARCHED);
  let place = settings.length - 1;
  while (place >= oldest && !isSame(settings[place] ?? setting, setting)) place--;
  shelf.setting.push(place >= oldest ? place : settings.push(setting) - 1);
  shelf.startMs.push(startMs);
  shelf.cameraTempC.push(cameraTempC);
  return shelf.names.push(name) - 1;
}

/** `common` is what every series gets: at least the folder. */
export function framesOnShelf(shelf: Shelf, common: Series): Frame[] {
  const seriesByKey = new Map<string, Series>();
  const kinds = shelf.settings.map(({ type, exposure, setpointC = null, optics, ...rest }) => {
    const key = JSON.stringify([type, optics, rest]);
    const series = seriesByKey.get(key) ?? { ...common, ...rest, optics: optics && sharedOptics(optics) };
    seriesByKey.set(key, series);
    return { type, exposure: sharedExposure(exposure), setpointC, series };
  });
  const frames: Frame[] = [];
  for (const [place, name] of shelf.names.entries()) {
    const [kind, startMs] = [kinds[shelf.setting[place] ?? -1], shelf.startMs[place]];
    if (!kind || startMs === undefined) continue;
    const frame = new Frame(kind.type, name, startMs, kind.exposure, kind.series);
    frame.cameraTempC = shelf.cameraTempC[place] ?? null;
    frame.setpointC = kind.setpointC;
    frames.push(Object.assign(frame, shelf.statistics?.[place]));
  }
  return frames;
}
