// From what a wish says to whole goals.
import { once, sumBy, uniq } from "es-toolkit";
import { framesFor, type Goal, type TimedExposure, type Want } from "../model/goal.ts";
import type { Profile } from "../model/profile.ts";
import { emitsLines, type ObjectType } from "../sky/catalogue.ts";
import type { WishedGoal } from "../wishlist/types.ts";
import { defaultExposureSeconds, defaultFilters, defaultTotalSeconds, luminance, passesLinesOnly } from "./defaults.ts";
import { through } from "./filters.ts";
import { type FilterSetup, NO_SETUP, type Slot, slotOf, wheelSlots } from "./wheel.ts";

const MOST_DEFAULT_FRAMES = 500;

/** The filters for a goal that names none. */
function openFilters(
  profile: Profile,
  type: ObjectType | undefined,
  earlier: Goal[],
  remarks: string[],
  setup: FilterSetup,
): Slot[] {
  if (!profile.has.filter_wheel) {
    const fitted = slotOf(undefined, profile, setup);
    if (type && !emitsLines(type) && passesLinesOnly(fitted.is)) {
      remarks.push(
        `The fitted ${fitted.is} passes little of its light. Name a broadband filter on its line, and it waits for that.`,
      );
    }
    return [fitted];
  }
  const slots = wheelSlots(profile, setup);
  const used = uniq(earlier.flatMap(({ exposure }) => exposure.filter ?? []));
  const kept = used.flatMap((filter) => slots.find(({ name }) => name === filter) ?? []);
  return used.length > 0 && kept.length === used.length ? kept : defaultFilters(slots, type, remarks);
}

/**
 * Fills in what the wish leaves open: from `Filters:`, then from the `earlier` plan's goals, else to suit the rig and
 * the type of object. The wished filters must have the profile's names.
 */
export function completeGoals(
  wished: WishedGoal[],
  profile: Profile,
  type: ObjectType | undefined,
  earlier: Goal[],
  remarks: string[] = [],
  setup: FilterSetup = NO_SETUP,
): Goal[] {
  const asked: WishedGoal[] = wished.length > 0 ? wished : [{ exposure: {} }];
  const open = once(() => openFilters(profile, type, earlier, remarks, setup));
  return asked.flatMap(({ exposure: typed, want }) => {
    const filters = typed.filter === undefined ? open() : [slotOf(typed.filter, profile, setup)];
    // Luminance carries the detail, and gets as much time as the three colours together.
    const weight = (slot: Slot): number => (filters.length === 4 && slot === luminance(filters) ? 3 : 1);

    return filters.map((slot): Goal => {
      const given = through(slot, typed);
      const filter = typed.filter ?? slot.name;
      const before = earlier.find(({ exposure }) => exposure.filter === filter);
      const exposure: TimedExposure = {
        filter,
        seconds: given.seconds ?? before?.exposure.seconds ?? defaultExposureSeconds(profile, type, slot.is),
        gain: given.gain ?? before?.exposure.gain,
        offset: given.offset ?? before?.exposure.offset,
        binning: given.binning ?? before?.exposure.binning,
      };
      const shareOf = (seconds: number): Want => ({
        totalSeconds: (seconds * weight(slot)) / sumBy(filters, weight),
      });
      if (want) return { exposure, want: "frames" in want ? want : shareOf(want.totalSeconds) };
      if (before?.exposure.seconds === exposure.seconds) return { exposure, want: before.want };
      const frames = framesFor({ exposure, want: shareOf(defaultTotalSeconds(type) / asked.length) });
      if (frames > MOST_DEFAULT_FRAMES)
        remarks.push(
          `It gets ${MOST_DEFAULT_FRAMES} frames of ${exposure.seconds} s. Give a count or a time for more.`,
        );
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
