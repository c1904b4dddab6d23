// What one line's lights leave of its goals.
import { itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import type { Counting } from "../frames/count.ts";
import { creditGoals, isSameFilter, lotsOf, UNKNOWN_FILTER } from "../frames/credit.ts";
import type { Light } from "../frames/lights.ts";
import type { Pane } from "../frames/serving.ts";
import { findBadNights } from "../frames/set-aside.ts";
import { amountOf, type GoalTally } from "../frames/tally.ts";
import type { CountingRig, NinaTime } from "../model/rig.ts";
import type { Notice } from "../store/ledger-history.ts";
import { type FilterSetup, slotsNamed, wheelSlots } from "./wheel.ts";
import type { WishLine } from "./wish-lines.ts";

/** More than any night can take. */
const ENDLESS_SECONDS = 24 * 3600;

/** Gives a filter the name that the goals use for it. Other programs, and earlier profiles, spell it their own way. */
export function filterNamer(
  { profile }: CountingRig,
  setup: FilterSetup,
  panes: Pane[],
): (name: string | undefined) => string | undefined {
  const hasWheel = profile.has.filter_wheel;
  const asked = [...new Set(panes.flatMap(({ goals }) => goals.flatMap(({ exposure }) => exposure.filter ?? [])))];
  const slots = wheelSlots(profile, setup);
  const known = new Map<string, string>();
  const nameOf = (name: string): string => {
    if (!hasWheel) return asked.find((other) => isSameFilter(other, name)) ?? name;
    const matches = slotsNamed(name, slots);
    return matches.length === 1 && !asked.includes(name) ? (itemAt(matches, 0).name ?? name) : name;
  };
  return (name) => {
    if (!name) return hasWheel ? undefined : UNKNOWN_FILTER;
    if (!known.has(name)) known.set(name, nameOf(name));
    return known.get(name);
  };
}

export function tallyPanes(
  { wish, remarks }: WishLine,
  panes: Pane[],
  nameFilter: Counting["nameFilter"],
): GoalTally[][] {
  const had = (wish.have ?? []).map(({ exposure, amount }) => ({
    exposure: { ...exposure, filter: exposure.filter && nameFilter(exposure.filter) },
    amount,
  }));
  return panes.map((pane, index) => {
    const { tallies, unusedHad } = creditGoals(pane.goals, [...lotsOf(pane.lights), ...pane.counters], had);
    for (const { exposure } of index === 0 ? unusedHad : []) {
      remarks.push(
        `"have${exposure.filter ? ` ${exposure.filter}` : ""}" fits none of the line's goals, and is not counted.`,
      );
    }
    if (!wish.endless) return tallies;
    return tallies.map((tally) => {
      const { seconds } = tally.goal.exposure;
      return { ...tally, wanted: amountOf(0, 0), remaining: amountOf(Math.ceil(ENDLESS_SECONDS / seconds), seconds) };
    });
  });
}

/** On a rig with no wheel, only the fitted filter can be shot, and a goal that names none is shot through it. */
export function holdUnfitted(tallies: GoalTally[], fitted: string): void {
  for (const tally of tallies) {
    const { exposure } = tally.goal;
    if (exposure.filter === undefined) tally.goal = { ...tally.goal, exposure: { ...exposure, filter: fitted } };
    else if (tally.remaining.frames > 0 && !isSameFilter(exposure.filter, fitted)) {
      tally.held = `It needs ${quote(exposure.filter)}, and ${quote(fitted)} is fitted. Change "fitted" under Rig: when you swap them.`;
    }
  }
}

/** Holds each filter that had two bad nights, and says so. `lights` are oldest first. */
export function holdFailing(name: string, tallies: GoalTally[], lights: Light[], time: NinaTime): Notice[] {
  const open = tallies.filter(({ remaining, held }) => remaining.frames > 0 && !held);
  const failing = new Set(open.filter(({ rejected }) => rejected.frames > 0).map(({ goal }) => goal.exposure.filter));
  return [...failing].flatMap((filter) => {
    const own = lights.filter((light) => !filter || light.filter === filter || light.filter === UNKNOWN_FILTER);
    const bad = findBadNights(own, time);
    if (!bad) return [];
    const text =
      `${filter ? `${filter} of ` : ""}${quote(name)} is set aside: ${bad.rejected} of ${bad.taken} lights were rejected on ` +
      `${bad.dates.join(" and ")}, the last for ${bad.reason}. Mend the cause. Then any verdict on one of them takes it up ` +
      `again, such as: nina-planner reject ${name} --night ${itemAt(bad.dates, -1)}`;
    for (const tally of open) if (tally.goal.exposure.filter === filter) tally.held = text;
    return [{ id: `aside-${filter ?? ""}-${name}-${bad.dates[0]}`, text }];
  });
}
