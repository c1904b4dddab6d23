// From what a wish says to whole goals.
import { sumBy, uniq } from "es-toolkit";
import { framesFor, type Goal, type TimedExposure, type Want } from "../model/goal.ts";
import type { Profile } from "../model/profile.ts";
import type { ObjectType } from "../sky/catalogue.ts";
import type { WishedGoal } from "../wishlist/types.ts";
import { defaultExposureSeconds, defaultFilters, defaultTotalSeconds, luminance, wheelFilters } from "./defaults.ts";

const MOST_DEFAULT_FRAMES = 500;

/** The filters for a goal that names none. */
function openFilters(profile: Profile, type: ObjectType | undefined, earlier: Goal[]): (string | undefined)[] {
  if (!profile.has.filter_wheel) return [undefined];
  const used = uniq(earlier.flatMap(({ exposure }) => exposure.filter ?? []));
  const filters = wheelFilters(profile);
  return used.length > 0 && used.every((name) => filters.includes(name)) ? used : defaultFilters(filters, type);
}

/**
 * Fills in what the wish leaves open: from the `earlier` plan's goals, else to suit the rig and the type of object.
 * The wished filters must have the profile's names.
 */
export function completeGoals(
  wished: WishedGoal[],
  profile: Profile,
  type: ObjectType | undefined,
  earlier: Goal[],
): Goal[] {
  const asked: WishedGoal[] = wished.length > 0 ? wished : [{ exposure: {} }];
  return asked.flatMap(({ exposure: given, want }) => {
    const filters = given.filter === undefined ? openFilters(profile, type, earlier) : [given.filter];
    // Luminance carries the detail, and gets as much time as the three colours together.
    const weight = (filter: string | undefined): number =>
      filter === luminance(wheelFilters(profile)) && filters.length === 4 ? 3 : 1;

    return filters.map((filter): Goal => {
      const before = earlier.find(({ exposure }) => exposure.filter === filter);
      const exposure: TimedExposure = {
        filter,
        seconds: given.seconds ?? before?.exposure.seconds ?? defaultExposureSeconds(profile, type, filter),
        gain: given.gain ?? before?.exposure.gain,
        offset: given.offset ?? before?.exposure.offset,
        binning: given.binning ?? before?.exposure.binning,
      };
      const shareOf = (seconds: number): Want => ({
        totalSeconds: (seconds * weight(filter)) / sumBy(filters, weight),
      });
      if (want) return { exposure, want: "frames" in want ? want : shareOf(want.totalSeconds) };
      if (before?.exposure.seconds === exposure.seconds) return { exposure, want: before.want };
      const frames = framesFor({ exposure, want: shareOf(defaultTotalSeconds(type) / asked.length) });
      return { exposure, want: { frames: Math.min(frames, MOST_DEFAULT_FRAMES) } };
    });
  });
}

/** Whether `goals` ask for at least all that was wished. */
export const coversWish = (goals: Goal[], wished: WishedGoal[]): boolean =>
  wished.every(({ exposure: { filter, seconds }, want = { frames: 1 } }) =>
    goals.some(
      (goal) =>
        goal.exposure.filter === (filter ?? goal.exposure.filter) &&
        goal.exposure.seconds === (seconds ?? goal.exposure.seconds) &&
        framesFor(goal) >= framesFor({ exposure: goal.exposure, want }),
    ),
  );
