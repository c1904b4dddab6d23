// The calibration of a whole wishlist, which is part of the one count.
import { maxBy, minBy } from "es-toolkit";
import type { CalibrationCount, CalibrationProgress } from "../frames/calibration.ts";
import { dateOfNight, Library, nightCounter } from "../frames/calibration-library.ts";
import type { Counting, Unused } from "../frames/count.ts";
import type { Frame, Optics } from "../frames/frame.ts";
import type { Light } from "../frames/lights.ts";
import { rigDifference } from "../frames/optics.ts";
import type { Pane } from "../frames/serving.ts";
import { type CalibrationType, groupsOf, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import {
  isGroupFor,
  isInReach,
  lackingCount,
  lightSets,
  type Need,
  needOf,
  needsOf,
  plannedSet,
  type Terms,
} from "./calibration-needs.ts";
import { exposureOf } from "./groups.ts";

export interface LineCalibration {
  name: string;
  plan: Plan;
  needs: Need[];
  /** Of its lights from another camera or telescope, which no longer count. */
  bygone: { need: Need; difference: string }[];
}

export interface WishCalibration extends Terms {
  /** The present ones. */
  optics: Optics;
  /** A plan file that the wishlist does not use has none. */
  lines: LineCalibration[];
}

/** Without a wheel a flat names no filter, so it has the one that was fitted for the lights of its time. */
function flatFilter(
  { history, nameFilter }: Counting,
  { rig, list }: Omit<Terms, "library">,
): (flat: Frame) => string | undefined {
  const fitted = rig.profile.has.filter_wheel ? undefined : list.rig.fitted;
  const fittings = (fitted ? [...history.placements.values()].flat() : []).sort((a, b) => a.sinceMs - b.sinceMs);
  return ({ exposure, startMs }) => {
    const then = fittings.findLast(({ sinceMs }) => sinceMs <= startMs) ?? fittings[0];
    return nameFilter(exposure.filter ?? (then ? then.fitted : fitted));
  };
}

export function openCalibration(frames: Frame[], counting: Counting, terms: Omit<Terms, "library">): WishCalibration {
  const library = new Library(frames, terms.rig.zone, flatFilter(counting, terms));
  return { ...terms, library, optics: counting.optics, lines: [] };
}

/** `unused` are the lights that were meant for the line, and do not count. */
export function calibrateLine(
  {
    name,
    resolved: { plan },
    panes,
    lights,
  }: { name: string; resolved: { plan: Plan }; panes: Pane[]; lights: Light[] },
  unused: Unused[],
  calibration: WishCalibration,
): LineCalibration {
  const needs = (own: Light[]): Need[] =>
    lightSets(plan, own, calibration.rig).flatMap((set) => needsOf(set, calibration));
  const bygone = unused.flatMap(({ origin, lights: own }) => {
    const difference = rigDifference(origin.optics, calibration.optics);
    const fresh = own.filter(({ frame }) => panes.some(({ freshMs }) => frame.startMs >= freshMs));
    return difference ? needs(fresh).map((need) => ({ need, difference })) : [];
  });
  return { name, plan, needs: needs(lights), bygone };
}

export const presentNight = ({ nowMs, zone }: CountingRig): number => nightCounter(zone)(nowMs);

/** A plan's groups by the night of its lights that lacks the most, or by tonight while they have no lights. */
export function groupCounter(
  { plan, needs }: LineCalibration,
  calibration: WishCalibration,
): CalibrationCount["groups"] {
  const night = presentNight(calibration.rig);
  const lacking = (some: Need[]): number => Math.max(0, ...some.map(lackingCount));
  return <Type extends CalibrationType>(type: Type, pointingIndex: number) =>
    groupsOf(plan, type).map((group) => {
      const own = needs.filter(
        ({ kind, set }) =>
          kind === type && set.pointingIndex === pointingIndex && isGroupFor(group, type, set.exposure),
      );
      if (own.length === 0) {
        const set = plannedSet({ plan, pointingIndex, night }, exposureOf(plan, type, group), calibration);
        own.push(needOf(type, set, calibration));
      }
      const open = own.filter((need) => isInReach(need, night));
      const deficit = lacking(own.filter((need) => !isInReach(need, night)));
      const last = maxBy(own, ({ set }) => set.night);
      return {
        ...group,
        acquired_count: minBy(open.length > 0 ? open : own, ({ have }) => have)?.have ?? 0,
        remaining_count: lacking(open),
        window_open: open.length > 0,
        window_end: `${dateOfNight((last?.set.night ?? night) + (last?.days ?? 0) + 1)}T12:00:00`,
        ...(deficit > 0 && { deficit_count: deficit }),
      } as CalibrationProgress<Type>;
    });
}
