import type { NightPlan } from "../planner/types.ts";
import { type NightRecord, readNightRecord, writeNightRecord } from "../store/night-record.ts";

/** `loadedAtMs` is absent when the plan had nothing to load. */
export function recordNight(projectDir: string, date: string, plan: NightPlan, loadedAtMs?: number): void {
  const earlier = readNightRecord(projectDir, date);
  const targets = plan.targets.flatMap(({ name, plan: { plan_id }, path }) =>
    path ? [{ name, planId: plan_id, path }] : [],
  );
  const blocks = plan.blocks.map(({ target, pointingIndex, startMs, endMs, shots, spare }) => ({
    target: target.name,
    planId: target.plan.plan_id,
    pointingIndex,
    startMs,
    endMs,
    frames: shots.map(({ exposure, count }) => ({
      filterName: exposure.filter ?? null,
      exposureSeconds: exposure.seconds ?? 0,
      count,
    })),
    spareFrames: spare?.count,
  }));
  const dropped = earlier?.targets.filter(({ planId }) => !targets.some((target) => target.planId === planId)) ?? [];
  const record: NightRecord = {
    twilight: plan.twilight,
    targets: [...dropped, ...targets],
    schedules: [...(earlier?.schedules ?? []), ...(loadedAtMs === undefined ? [] : [{ loadedAtMs, blocks }])],
    skipped: plan.skipped.map(({ target, reason }) => ({ target, reason })),
  };
  writeNightRecord(projectDir, date, record);
}
