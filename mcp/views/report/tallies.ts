// Counts: planned against taken tonight, and what each plan still lacks.
import { partition } from "es-toolkit";
import { UserError } from "../../base/errors.ts";
import { itemAt } from "../../base/lists.ts";
import type { Frame } from "../../frames/frame.ts";
import type { PlanProgress } from "../../frames/progress.ts";
import { addTallies, type Tally } from "../../frames/tally.ts";
import type { CalibrationType, FrameGroup } from "../../model/plan.ts";
import type { Due } from "../../planner/calibration-due.ts";
import { countLights } from "../../planner/groups.ts";
import type { NightRecord } from "../../store/night-record.ts";
import { type Light, paneName, type Target } from "./lights.ts";
import { groupBy, median } from "./outliers.ts";

export interface TargetRow {
  target: string;
  /** Null without a filter wheel. */
  filter_name: string | null;
  /** Null on a night that run_night did not schedule. */
  planned: number | null;
  taken: number;
  rejected: number;
  /** Of the lights that were kept. */
  hours: number;
  median_hfr: number | null;
}

export interface Remaining {
  target: string;
  taken: number;
  wanted: number;
  hours_left: number;
  /** Over all nights, as the season has them. Only a line of PLAN.md has these. */
  hours_kept?: number;
  hours_wanted?: number;
  /** Why a filter that still lacks lights is not being shot. */
  held?: string;
  groups: { filter_name: string | null; exposure_time_seconds: number; count: number }[];
}

export interface CalibrationRow {
  type: CalibrationType;
  /** What sets these frames apart: the filter of flats, the exposure of darks. */
  kind: string;
  taken: number;
  owed: number;
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const toHours = (seconds: number): number => Number((seconds / 3600).toFixed(3));

export function tallyTargets(lights: Light[], targets: Target[], record: NightRecord | undefined): TargetRow[] {
  // Each schedule takes the place of what was left of the one before.
  const last = record?.schedules.at(-1);
  const promised = (last?.blocks ?? []).flatMap(({ target: name, planId, pointingIndex, frames }) => {
    const known = targets.find(({ plan }) => plan.plan_id === planId);
    const target = known ? paneName(known, pointingIndex) : name;
    return frames.map(({ filterName, count }) => ({ target, filter: filterName ?? "", count, light: undefined }));
  });
  const shot = lights.map((light) => ({
    target: light.target,
    filter: light.frame.exposure.filter ?? "",
    count: light.frame.startMs < (last?.loadedAtMs ?? 0) ? 1 : 0,
    light,
  }));
  const [before, after] = partition(shot, ({ count }) => count > 0);
  const byTarget = groupBy([...before, ...promised, ...after], ({ target }) => target);
  return byTarget
    .flatMap((entries) => groupBy(entries, ({ filter }) => filter))
    .map((entries) => {
      const taken = entries.flatMap(({ light }) => light ?? []);
      const kept = taken.filter(({ rejection }) => !rejection).map(({ frame }) => frame);
      const hfr = median(kept.flatMap((frame) => frame.hfr ?? []));
      return {
        target: itemAt(entries, 0).target,
        filter_name: itemAt(entries, 0).filter || null,
        planned: last ? sum(entries.map(({ count }) => count)) : null,
        taken: taken.length,
        rejected: taken.length - kept.length,
        hours: toHours(sum(kept.map((frame) => frame.exposure.seconds))),
        median_hfr: hfr && Number(hfr.toFixed(2)),
      };
    });
}

export interface Counted extends Target {
  progress: PlanProgress;
  /** For a line of PLAN.md. */
  tallies?: Tally[];
}

/** A plan that cannot be counted truthfully is left out, and `caveats` gets the reason. */
export function countPlans(
  targets: Target[],
  progressOf: (target: Target) => PlanProgress,
  caveats: string[],
): Counted[] {
  return targets.flatMap((target) => {
    try {
      const progress = progressOf(target);
      caveats.push(...Object.values(progress.uncountable ?? {}), ...(progress.warnings ?? []));
      return [{ ...target, progress }];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      caveats.push(error.message);
      return [];
    }
  });
}

export function tallyRemaining({ name, progress, tallies }: Counted): Remaining {
  const lacking = progress.pointings
    .flatMap(({ frame_types }) => frame_types.light)
    .filter((group) => group.remaining_count > 0);
  const groups = groupBy(lacking, (group) => `${group.filter_name} ${group.exposure_time_seconds}`).map((same) => ({
    filter_name: itemAt(same, 0).filter_name ?? null,
    exposure_time_seconds: itemAt(same, 0).exposure_time_seconds,
    count: sum(same.map((group) => group.remaining_count)),
  }));
  const secondsLeft = sum(groups.map((group) => group.count * group.exposure_time_seconds));
  const total = tallies && addTallies(tallies);
  const held = lacking.find((group) => group.held)?.held;
  return {
    target: name,
    ...countLights(progress),
    hours_left: toHours(secondsLeft),
    ...(total && { hours_kept: toHours(total.kept.seconds), hours_wanted: toHours(total.wanted.seconds) }),
    ...(held && { held }),
    groups,
  };
}

const kindOf = (type: CalibrationType, filter: string | undefined, exposureSeconds: number | undefined): string =>
  type === "flat" ? (filter ?? "") : type === "dark" ? `${exposureSeconds} s` : "";

const hasLights = ({ pointings }: PlanProgress): boolean =>
  pointings.some(({ frame_types }) =>
    frame_types.light.some((group) => group.acquired_count > 0 || group.rejected_count),
  );

/** `due` is for the lines of PLAN.md. Of `plans` that are used by themselves, the one that lacks the most is owed. */
export function tallyCalibration(frames: Frame[], plans: Counted[], due: Due[]): CalibrationRow[] {
  const pointings = plans
    .filter(({ progress }) => hasLights(progress))
    .flatMap(({ plan, progress }) => progress.pointings.map((pointing) => ({ plan, pointing })));
  return (["flat", "dark", "bias"] as const).flatMap((type) => {
    const taken = frames
      .filter((frame) => frame.type === type)
      .map((frame) => kindOf(type, frame.exposure.filter ?? "", frame.exposure.seconds));
    const groups = pointings.flatMap(({ plan, pointing }) =>
      pointing.frame_types[type].map((group: FrameGroup & { remaining_count: number }) => {
        const kind = kindOf(type, group.filter_name, group.exposure_time_seconds);
        const settings = [group.gain, group.offset, group.binning ?? 1, type === "dark" && plan.cooler];
        return { kind, key: JSON.stringify([kind, settings]), count: group.remaining_count };
      }),
    );
    const owed = groupBy(groups, ({ key }) => key)
      .map((same) => ({ kind: itemAt(same, 0).kind, count: Math.max(...same.map(({ count }) => count)) }))
      .filter(({ count }) => count > 0);
    for (const { exposure, count } of due.filter((set) => set.type === type)) {
      owed.push({ kind: kindOf(type, exposure.filter, exposure.seconds), count });
    }
    return [...new Set([...taken, ...owed.map(({ kind }) => kind)])].map((kind) => ({
      type,
      kind,
      taken: taken.filter((other) => other === kind).length,
      owed: sum(owed.filter((other) => other.kind === kind).map(({ count }) => count)),
    }));
  });
}
