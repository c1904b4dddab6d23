import { itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { clockTime } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { Rig } from "../model/rig.ts";
import { DEFAULT_HORIZON_OFFSET_DEG, DEFAULT_MIN_ALTITUDE_DEG, type Rules } from "../model/rules.ts";
import type { Twilight } from "../model/target.ts";
import { type Candidate, type ScheduleInput, scheduleNight } from "../schedule/index.ts";
import { findNight } from "../sky/ephemeris.ts";
import { wheelFilters } from "./defaults.ts";
import { pointingName } from "./describe.ts";
import { exposureOf } from "./groups.ts";
import { findHours, type Hours, readInstant, WindowClock } from "./hours.ts";
import { defaultSwitchSeconds, frameOverheadSeconds } from "./overheads.ts";
import { type PlannedWish, planWishes } from "./planned-wishes.ts";
import type { NightRequest } from "./request.ts";
import type { NightPlan } from "./types.ts";
import { gatherWishes } from "./wishes.ts";

export { describeNight } from "./describe.ts";
export { type NightRequest, nightRequestShape } from "./request.ts";
export type { NightPlan, Note, PlannedBlock, PlannedTarget, Skipped } from "./types.ts";

/** Midway, so that a line without `prio` is below the favourites and above the fillers. */
const DEFAULT_PRIORITY = 3;

/** A rule replaces a plan's default, but never loosens a limit that the plan sets for itself. */
function combine(rule: number | null | undefined, ownDeg: number, defaultDeg: number): number {
  if (rule == null) return ownDeg;
  return ownDeg === defaultDeg ? rule : Math.max(rule, ownDeg);
}

function toCandidates({ wish, target }: PlannedWish, rig: Rig, rules: Rules, clock: WindowClock): Candidate[] {
  const { plan, progress } = target;
  const { min_altitude, horizon_offset_degrees } = plan.constraints;
  return plan.pointings.map((pointing, index) => {
    const coordinates = { raHours: pointing.ra_hours, decDeg: pointing.dec_deg };
    const remaining = itemAt(progress.pointings, index).frame_types.light.map((group) => group.remaining_count);
    return {
      name: pointingName(target, index + 1),
      ...coordinates,
      priority: wish.priority ?? DEFAULT_PRIORITY,
      minAltitudeDeg: wish.minAltitudeDeg ?? combine(rules.min_altitude, min_altitude, DEFAULT_MIN_ALTITUDE_DEG),
      maxAltitudeDeg: rules.max_altitude ?? undefined,
      horizonOffsetDeg: combine(rules.horizon_offset_degrees, horizon_offset_degrees, DEFAULT_HORIZON_OFFSET_DEG),
      allowed: wish.window && clock.allowed(wish.window, coordinates),
      batchSize: plan.batch_size,
      groups: plan.light_frames.map((group, groupIndex) => ({
        // Without a wheel the plan names no filter, but the owner's word for the fitted one still tells the Moon rule.
        filterName: group.filter_name ?? wish.goals.find(({ exposure }) => exposure.filter)?.exposure.filter,
        exposureSeconds: group.exposure_time_seconds,
        count: itemAt(remaining, groupIndex),
        overheadSeconds: frameOverheadSeconds(rig.profile, plan, remaining, groupIndex),
      })),
    };
  });
}

function fillNight(
  context: Context,
  rig: Rig,
  hours: Hours,
  rules: Rules,
  entries: PlannedWish[],
  result: NightPlan,
): void {
  const clock = new WindowClock(rig, hours);
  const panes = entries.flatMap((entry) =>
    toCandidates(entry, rig, rules, clock).map((candidate, index) => ({
      ...entry,
      candidate,
      pointingIndex: index + 1,
    })),
  );
  const { mount } = rig.equipment;
  const input: ScheduleInput = {
    site: rig.profile.site,
    night: hours.span,
    horizon: rig.horizon,
    rules: { ...rules, switch_seconds: rules.switch_seconds ?? defaultSwitchSeconds(context.settings) },
    flip: mount.connected && mount.isAltAz ? null : rig.profile.flip,
    candidates: panes.map(({ candidate }) => candidate),
  };
  const schedule = scheduleNight(input);
  result.scheduled = { input, schedule };

  for (const { candidateIndex, counts, startMs, firstExposureMs, endMs, window, resumeMs } of schedule.blocks) {
    const { target, pointingIndex, candidate } = itemAt(panes, candidateIndex);
    const { minAltitudeDeg, maxAltitudeDeg, horizonOffsetDeg } = candidate;
    const shots = target.plan.light_frames
      .map((group, index) => ({ exposure: exposureOf(target.plan, "light", group), count: itemAt(counts, index) }))
      .filter(({ count }) => count > 0);
    const times = { startMs, firstExposureMs, endMs, window, resumeMs };
    result.blocks.push({
      target,
      pointingIndex,
      ...times,
      minAltitudeDeg,
      maxAltitudeDeg,
      horizonOffsetDeg,
      shots,
    });
  }
  for (const { candidateIndex, reason } of schedule.skipped) {
    const { wish, candidate, pointingIndex } = itemAt(panes, candidateIndex);
    result.skipped.push({ target: candidate.name, reason, line: wish.line, pointing_index: pointingIndex });
  }
  for (const { candidateIndex, text } of schedule.notes) {
    const { wish, candidate } = itemAt(panes, candidateIndex);
    result.notes.push({ line: wish.line, text: `${quote(candidate.name)}: ${text}` });
  }
}

function whyNoNight({ profile, zone }: Rig, atMs: number, twilight: Twilight): string {
  const nautical = twilight === "astronomical" && findNight(profile.site, atMs, "nautical");
  if (!nautical)
    return `There is no ${twilight} darkness tonight: the Sun stays above -12°, too high even for twilight: nautical.`;
  const times = `${clockTime(nautical.startMs, zone)} to ${clockTime(nautical.endMs, zone)}`;
  return `There is no astronomical darkness tonight. Set the rule twilight: nautical to image from ${times}.`;
}

/** The best night for a wishlist or candidates, given the frames on disk. It changes nothing. */
export function planNight(context: Context, rig: Rig, request: NightRequest): NightPlan {
  const { wishes, rules, notes } = gatherWishes(context.projectDir, request, wheelFilters(rig.profile));
  const twilight = rules.twilight ?? "astronomical";
  const hours = findHours(rig, request, twilight);
  const result: NightPlan = {
    night: hours?.night ?? null,
    span: hours?.span ?? null,
    twilight,
    zone: rig.zone,
    targets: [],
    blocks: [],
    skipped: [],
    notes,
  };
  const entries = planWishes(context, rig, wishes, result);
  result.targets = entries.map(({ target }) => target);

  if (hours) {
    result.notes.push(...hours.remarks.map((text) => ({ text })));
    fillNight(context, rig, hours, rules, entries, result);
  } else {
    const reason = whyNoNight(
      rig,
      request.start ? readInstant("start", request.start, rig.zone, rig.nowMs) : rig.nowMs,
      twilight,
    );
    result.notes.push({ text: reason });
    result.skipped.push(...entries.map(({ wish, target }) => ({ target: target.name, reason, line: wish.line })));
  }
  const byLine = (a: { line?: number }, b: { line?: number }): number => (a.line ?? 0) - (b.line ?? 0);
  result.skipped.sort(byLine);
  result.notes.sort(byLine);
  return result;
}
