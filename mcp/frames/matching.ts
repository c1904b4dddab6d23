// Which of several wanted exposures a frame counts towards.
import { itemAt } from "../base/lists.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import type { Exposure } from "../model/exposure.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Frame } from "./frame.ts";

/** A frame, and the places in the list of the exposures that it fits, the most particular first. */
export interface Match {
  frame: Frame;
  indexes: number[];
}

const particularsOf = ({ filter, gain, offset, binning }: Exposure): number =>
  [filter, gain, offset, binning].filter((value) => value !== undefined).length;

/** The frames that fit any of `wanted`. What an exposure leaves out, any frame has. */
export function matchExposures(wanted: Exposure[], frames: Frame[], { profile }: CountingRig): Match[] {
  const fits = ({ exposure: taken }: Frame, asked: Exposure): boolean =>
    (asked.filter === undefined || asked.filter === taken.filter || (!profile.has.filter_wheel && !taken.filter)) &&
    (asked.seconds === undefined || sameExposure(asked.seconds, taken.seconds)) &&
    // A camera that has no such setting records none, and shooting again would not change that.
    settingsAgree(asked, taken);
  const ranked = wanted
    .map((exposure, index) => ({ exposure, index }))
    .sort((a, b) => particularsOf(b.exposure) - particularsOf(a.exposure));
  const matches: Match[] = [];
  for (const frame of frames) {
    const indexes = ranked.filter(({ exposure }) => fits(frame, exposure)).map(({ index }) => index);
    if (indexes.length > 0) matches.push({ frame, indexes });
  }
  return matches;
}

/** One frame counts towards one exposure: the first that still lacks any, and a surplus towards the last. */
export function countMatches(wantedCounts: number[], matches: Match[]): number[] {
  const counts = wantedCounts.map(() => 0);
  const lacks = (index: number): boolean => itemAt(counts, index) < itemAt(wantedCounts, index);
  const add = ({ indexes }: Match): void => {
    const index = indexes.find(lacks) ?? itemAt(indexes, -1);
    counts[index] = itemAt(counts, index) + 1;
  };
  // Frames that fit only one go first, so that the others fill what is left.
  for (const match of matches) if (match.indexes.length === 1) add(match);
  for (const match of matches) if (match.indexes.length > 1) add(match);
  return counts;
}
