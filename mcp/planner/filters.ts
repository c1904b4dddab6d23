// From the filters that the owner typed to those of the rig.
import { isEqual, uniq } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import type { Exposure } from "../model/exposure.ts";
import type { Plan } from "../model/plan.ts";
import type { Profile } from "../model/profile.ts";
import type { WishedGoal } from "../wishlist/types.ts";
import { type FilterSetup, NO_SETUP, type Slot, slotOf, slotsNamed, wheelSlots } from "./wheel.ts";

function slotFor(typed: string, slots: Slot[]): Slot {
  const matches = slotsNamed(typed, slots);
  if (matches[0] && matches.length === 1) return matches[0];
  const names = (some: Slot[]): string[] => some.map(({ name, is }) => (name === is ? is : `${name} (${is})`));
  throw new UserError(
    matches.length > 1
      ? `The filter ${quote(typed)} could be ${names(matches).join(" or ")}. Name one.`
      : `The profile has no filter ${quote(typed)}. Available filters: ${names(slots).join(", ") || "none"}. ` +
          `If one of them is that filter, say so under Filters:, as in "- ${slots.at(-1)?.name ?? "Slot 5"} is ${typed.slice(0, 40)}".`,
  );
}

/** The exposure through that slot, with the slot's settings wherever it gives none itself. */
export function through({ name, settings }: Slot, exposure: Exposure): Exposure {
  const {
    seconds = settings.seconds,
    gain = settings.gain,
    offset = settings.offset,
    binning = settings.binning,
  } = exposure;
  return { filter: name, seconds, gain, offset, binning };
}

/**
 * The goals in the profile's filter names, with those filters' settings. Without a wheel, frames record no filter, so
 * none is kept.
 */
export function fitFilters(
  wished: WishedGoal[],
  profile: Profile,
  remarks: string[],
  setup: FilterSetup = NO_SETUP,
): WishedGoal[] {
  const fitted = (slotOfTyped: (typed: string) => Slot): WishedGoal[] =>
    wished.map(({ exposure, ...goal }) => ({
      ...goal,
      exposure: exposure.filter ? through(slotOfTyped(exposure.filter), exposure) : exposure,
    }));
  if (profile.has.filter_wheel) {
    const slots = wheelSlots(profile, setup);
    return fitted((typed) => slotFor(typed, slots));
  }

  const typed = uniq(wished.flatMap(({ exposure }) => exposure.filter ?? []));
  if (typed.length > 1) {
    throw new UserError(
      `This rig has no filter wheel to change between ${quote(typed.join(", "))}. Leave the filters out, or say under Rig: which is in, as in "- fitted: ${typed[0]}".`,
    );
  }
  if (typed[0] && !setup.rig.fitted) {
    remarks.push(
      `This rig has no filter wheel: ${quote(typed[0])} is shot with whatever filter is fitted. ` +
        `With "- fitted: NAME" under Rig:, a line waits for its own filter.`,
    );
  }
  return fitted((name) => slotOf(name, profile, setup));
}

/** The plan in the names that the wheel has now, after a filter was renamed in N.I.N.A. The same object if none was. */
export function withWheelNames(plan: Plan, profile: Profile, setup: FilterSetup): Plan {
  const slots = profile.has.filter_wheel ? wheelSlots(profile, setup) : [];
  const nameNow = (name: string): string => {
    const [slot, rival] = slots.some((each) => each.name === name) ? [] : slotsNamed(name, slots);
    return (!rival && slot?.name) || name;
  };
  const rename = <Group extends { filter_name?: string | null }>(group: Group): Group =>
    group.filter_name ? { ...group, filter_name: nameNow(group.filter_name) } : group;
  const reference = plan.autofocus.reference_filter_name;
  const renamed: Plan = {
    ...plan,
    light_frames: plan.light_frames.map(rename),
    flat_frames: plan.flat_frames.map(rename),
    autofocus: { ...plan.autofocus, reference_filter_name: reference && nameNow(reference) },
  };
  return isEqual(renamed, plan) ? plan : renamed;
}

/** Text that changes when `Filters:` would change the goals that name no filter. It is empty if it says nothing of them. */
export function openSettingsKey(wished: WishedGoal[], profile: Profile, setup: FilterSetup): string {
  if (wished.length > 0 && wished.every(({ exposure }) => exposure.filter)) return "";
  const slots = profile.has.filter_wheel ? wheelSlots(profile, setup) : [slotOf(undefined, profile, setup)];
  const described = slots.flatMap((slot) => {
    const { filter: _filter, ...settings } = through(slot, {});
    const given = Object.entries({ ...settings, is: slot.name && slot.name !== slot.is ? slot.is : undefined }).filter(
      ([, value]) => value !== undefined,
    );
    return given.length > 0 ? [[slot.name ?? slot.is, ...given.flat()].join(" ")] : [];
  });
  return described.join(", ");
}
