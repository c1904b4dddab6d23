// From the lines of a wishlist, with their limits and what they still want, to the scheduler's candidates.
import { itemAt } from "../base/lists.ts";
import { SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import { findComet } from "../feeds/comets.ts";
import { fieldOf } from "../model/field.ts";
import type { Rig } from "../model/rig.ts";
import { DEFAULT_HORIZON_OFFSET_DEG, DEFAULT_MIN_ALTITUDE_DEG, type Rules } from "../model/rules.ts";
import type { Comet } from "../model/target.ts";
import type { Candidate } from "../schedule/index.ts";
import { centringLastsMs, cometPosition } from "../sky/comet-orbit.ts";
import type { Wishlist } from "../wishlist/types.ts";
import { pointingName } from "./describe.ts";
import { defaultSwitchSeconds, frameOverheadSeconds } from "./overheads.ts";
import type { PlannedWish } from "./planned-wishes.ts";
import { slotOf } from "./wheel.ts";

/** Midway, so that a line without `prio` is below the favourites and above the rest. */
const DEFAULT_PRIORITY = 3;
/** `finish first` stands this many priorities above every other line. */
const FIRST_LEAD = 3;

export interface Line extends PlannedWish {
  /** One for each pane, with no limits of time yet. */
  candidates: Candidate[];
  comet?: { orbit: Comet; centringLastsMs: number };
  /** Why the rig may never point at it. */
  outOfBounds?: string;
}

/** A rule replaces a plan's default, but never loosens a limit that the plan sets for itself. */
function combine(rule: number | null | undefined, ownDeg: number, defaultDeg: number): number {
  if (rule == null) return ownDeg;
  return ownDeg === defaultDeg ? rule : Math.max(rule, ownDeg);
}

/** Undefined for a declination that the rules allow. */
export function declinationObjection(decDeg: number, { min_declination, max_declination }: Rules): string | undefined {
  const lead = `Its declination, ${decDeg.toFixed(1)}°, is`;
  if (min_declination != null && decDeg < min_declination) return `${lead} below min_declination, ${min_declination}°.`;
  if (max_declination != null && decDeg > max_declination) return `${lead} above max_declination, ${max_declination}°.`;
  return undefined;
}

export const switchSecondsOf = (rules: Rules, { settings }: Context): number =>
  rules.switch_seconds ?? defaultSwitchSeconds(settings);

function toLine(planned: PlannedWish, context: Context, rig: Rig, list: Wishlist, atMs: number): Line {
  const { wish, target, panes } = planned;
  const { plan } = target;
  const { rules } = list;
  const { min_altitude, horizon_offset_degrees } = plan.constraints;
  const orbit = plan.comet ? findComet(context.projectDir, plan.comet) : undefined;
  const comet = orbit && { orbit, centringLastsMs: centringLastsMs(orbit, atMs, fieldOf(rig)) };
  const recentringShare = comet ? (switchSecondsOf(rules, context) * SECOND_MS) / comet.centringLastsMs : 0;
  const ceilingsDeg = [wish.maxAltitudeDeg, rules.max_altitude].flatMap((deg) => deg ?? []);

  const candidates = plan.pointings.map((pointing, index): Candidate => {
    const tallies = itemAt(panes, index);
    const remaining = tallies.map((tally) => (tally.held ? 0 : tally.remaining.frames));
    return {
      name: pointingName(target, index + 1),
      ...(orbit ? cometPosition(orbit, atMs) : { raHours: pointing.ra_hours, decDeg: pointing.dec_deg }),
      priority: wish.priority ?? DEFAULT_PRIORITY,
      filler: wish.filler,
      minAltitudeDeg: wish.minAltitudeDeg ?? combine(rules.min_altitude, min_altitude, DEFAULT_MIN_ALTITUDE_DEG),
      maxAltitudeDeg: ceilingsDeg.length > 0 ? Math.min(...ceilingsDeg) : undefined,
      horizonOffsetDeg: combine(rules.horizon_offset_degrees, horizon_offset_degrees, DEFAULT_HORIZON_OFFSET_DEG),
      batchSize: plan.batch_size,
      groups: tallies.map(({ goal: { exposure } }, group) => {
        // Without a wheel the plan names no filter, but the owner's word for the fitted one still tells the Moon rule.
        const filter = exposure.filter ?? wish.goals.find((goal) => goal.exposure.filter)?.exposure.filter;
        const slot = slotOf(filter, rig.profile, list);
        return {
          filterName: slot.is || undefined,
          moonLimit: wish.moon ?? slot.settings.moon,
          exposureSeconds: exposure.seconds,
          count: itemAt(remaining, group),
          overheadSeconds:
            frameOverheadSeconds(rig.profile, plan, remaining, group) + recentringShare * exposure.seconds,
        };
      }),
    };
  });
  const outOfBounds = candidates.map(({ decDeg }) => declinationObjection(decDeg, rules)).find(Boolean);
  return { ...planned, candidates, comet, outOfBounds };
}

/** A comet stands where it is at `atMs`. */
export function toLines(planned: PlannedWish[], context: Context, rig: Rig, list: Wishlist, atMs: number): Line[] {
  const lines = planned.map((one) => toLine(one, context, rig, list, atMs));
  const candidatesOf = (areFirst: boolean): Candidate[] =>
    lines.filter(({ wish }) => !!wish.finishFirst === areFirst).flatMap(({ candidates }) => candidates);
  const [first, others] = [candidatesOf(true), candidatesOf(false)];
  const lowestFirst = Math.max(...first.map(({ priority }) => priority));
  const steps = Math.max(0, lowestFirst + FIRST_LEAD - Math.min(...others.map(({ priority }) => priority)));
  for (const candidate of first) candidate.priority -= steps;
  return lines;
}
