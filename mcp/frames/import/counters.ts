// Target Scheduler counts its accepted frames, and its counters cannot be rebuilt from its list of images.
import { differenceBy } from "es-toolkit";
import type { TimedExposure } from "../../model/goal.ts";
import type { Position } from "../../model/target.ts";
import type { Frame, Series } from "../frame.ts";

/** Frames that were accepted. In an archive, only those that are not among its frames. */
export interface Counter {
  name: string;
  at: Position;
  angleDeg?: number;
  exposure: TimedExposure;
  frames: number;
}

export interface DatedCounter extends Counter {
  /** No later frame can be among those that it counts. */
  untilMs: number;
}

const RAD = Math.PI / 180;
// A target is nudged now and then, and a header may hold only the mount's position.
const SAME_TARGET_DEG = 0.5;

export function separationDeg(a: Position, b: Position): number {
  const along = Math.sin(((a.decDeg - b.decDeg) * RAD) / 2);
  const across = Math.sin(((a.raHours - b.raHours) * 15 * RAD) / 2);
  return (
    (2 * Math.asin(Math.sqrt(along ** 2 + Math.cos(a.decDeg * RAD) * Math.cos(b.decDeg * RAD) * across ** 2))) / RAD
  );
}

/** Where two sources count the same target and exposure, such as a database and a list made from it, the later stands. */
export function newestCounters(sources: DatedCounter[][]): DatedCounter[] {
  const keyOf = ({ at, exposure }: Counter): string =>
    `${(at.raHours * 15).toFixed(1)} ${at.decDeg.toFixed(1)} ${exposure.filter} ${exposure.seconds}`;
  return sources
    .toSorted((a, b) => (b[0]?.untilMs ?? 0) - (a[0]?.untilMs ?? 0))
    .reduce((kept, older) => [...kept, ...differenceBy(older, kept, keyOf)], []);
}

/** The counters of a series' target: the one of its name, or else the nearest, which tells a mosaic's panes apart. */
function countersFor({ at, objectName }: Series, counters: DatedCounter[]): DatedCounter[] {
  const apart = (counter: Counter): number => (at ? separationDeg(at, counter.at) : Infinity);
  const near = counters.filter((counter) => apart(counter) <= SAME_TARGET_DEG);
  const named = (at ? near : counters).filter(({ name }) => name === objectName);
  const nearestDeg = Math.min(...near.map(apart));
  return named.length > 0 ? named : near.filter((counter) => apart(counter) === nearestDeg);
}

// Lights that this program took carry a token, and were never Target Scheduler's.
const isOurs = ({ objectName = "", dir }: Series): boolean => /[(_]plan-[0-9a-f]{12}-\d+[)_]/.test(objectName + dir);

/** Each counter less the imported frames that it stands for. One that the owner has since deleted is not made up. */
export function unseenCounts(counters: DatedCounter[], lists: Frame[][]): Counter[] {
  const left = counters.map((counter) => ({ ...counter }));
  const bySeries = new Map<Series, DatedCounter[]>();
  for (const frames of counters.length > 0 ? lists : []) {
    for (const { type, series, exposure, startMs } of frames) {
      if (type !== "light" || !series.imported || series.importedVerdict?.keep === false) continue;
      if (!bySeries.has(series)) bySeries.set(series, isOurs(series) ? [] : countersFor(series, left));
      const counter = bySeries
        .get(series)
        ?.find(
          ({ frames: count, untilMs, exposure: { filter, seconds } }) =>
            count > 0 &&
            startMs <= untilMs &&
            Math.abs(seconds - exposure.seconds) < 0.01 &&
            (!exposure.filter || !filter || filter.toLowerCase() === exposure.filter.toLowerCase()),
        );
      if (counter) counter.frames--;
    }
  }
  return left.filter(({ frames }) => frames > 0);
}
