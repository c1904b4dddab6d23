// Whether the running sequence still is what a fresh plan asks for.
import { sumBy } from "es-toolkit";
import { digest } from "../base/files.ts";
import { isWithin, type Span } from "../base/spans.ts";
import { MINUTE_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Rig } from "../model/rig.ts";
import { wishesNamed } from "../planner/changes.ts";
import { clearEnough } from "../planner/cloud.ts";
import { countLights } from "../planner/groups.ts";
import type { NightRequest, PlannedTarget } from "../planner/index.ts";
import type { Decisions, SteeredPlan } from "../planner/steered.ts";
import { readNightRecord } from "../store/night-record.ts";
import type { Loaded } from "../store/state.ts";
import type { Wish } from "../wishlist/types.ts";
import { wantedBy } from "../wishlist/wanted.ts";
import { isObserving, type SequenceStatus, stepsDone } from "./sequence-status.ts";

// N.I.N.A. may drop a block that the planner thinks viable. Planning again at once would only load the same block.
const REPLAN_REST_MS = 5 * MINUTE_MS;
// A night that runs ahead is planned again when that gains this much exposure.
const LEAST_GAIN_SECONDS = 15 * 60;

export type PlanningInputs = NonNullable<Loaded["basis"]>;

const essenceOf = (wish: Wish): unknown[] => [wantedBy(wish), wish.skipCause];

export function planningInputsOf(
  { plan, list }: SteeredPlan,
  { start, end }: NightRequest,
  { pause, changes = [] }: Decisions,
  { settings }: Context,
  rig: Rig,
  date: string,
): PlanningInputs {
  const first = changes.findLast((change) => change.action === "now" && change.date === date)?.name;
  const wanted = [list.wishes.map(essenceOf), list.rules, list.filters.map(({ moon }) => moon), first, pause?.untilMs];
  // The sequence holds local times, which a clock change puts out by an hour.
  const inputs = [wanted, start, end, plan.targets.map((target) => target.plan), settings.roof, rig.zone(rig.nowMs)];
  const counts = plan.targets.map((target) => countLights(target.progress));
  const missingLights = sumBy(counts, ({ wanted: frames, taken }) => frames - taken);
  return { date, inputs: digest(JSON.stringify(inputs)), missingLights, plannedAtMs: rig.nowMs };
}

/** A digest of all that says what is shot of one target, and within which limits. */
export function termsOf({ name, plan }: PlannedTarget, { wishes, rules }: SteeredPlan["list"]): string {
  const { min_altitude, max_altitude, min_declination, max_declination, horizon_offset_degrees } = rules;
  const limits = [min_altitude, max_altitude, min_declination, max_declination, horizon_offset_degrees];
  const lines = wishesNamed(wishes, name).map((wish) => essenceOf({ ...wish, priority: undefined }));
  const frames = plan.light_frames.map(({ total_count: _count, ...exposure }) => exposure);
  return digest(JSON.stringify([lines, plan.plan_id, frames, limits]));
}

/** The running and later light steps that must take no more frames. */
export function outdatedSteps({ ours, stepIndex = 0 }: SequenceStatus, { plan, list, first }: SteeredPlan): number[] {
  const current = new Set(plan.targets.map((target) => termsOf(target, list)));
  return (ours?.steps ?? []).flatMap(({ terms, target }, index) => {
    const isChanged = terms !== undefined && !current.has(terms);
    const givesWay = index === stepIndex && first !== undefined && first !== target;
    return index >= stepIndex && (isChanged || givesWay) ? [index] : [];
  });
}

export const hasLightsAhead = (status: SequenceStatus): boolean =>
  (status.ours?.steps ?? []).slice(stepsDone(status)).some((step) => step.lights);

export function reasonToKeepRunning(
  status: SequenceStatus,
  { plan, list }: SteeredPlan,
  basis: PlanningInputs,
  projectDir: string,
): { why: string; deferred: boolean } | undefined {
  const { steps = [], basis: loaded } = status.ours ?? {};
  const position = stepsDone(status);
  const blocks = readNightRecord(projectDir, basis.date)?.schedules.at(-1)?.blocks ?? [];
  const clear = clearEnough(list.rules, plan.forecast);
  const isCloudedOut = (block: Span): boolean =>
    !clear?.some((span) => isWithin(span, (block.startMs + block.endMs) / 2));
  const sameInputs = loaded?.inputs === basis.inputs && !(clear && blocks.slice(position).some(isCloudedOut));
  if (isObserving(status)) {
    const why = `An observation is under way${sameInputs ? "" : "; the change takes effect at the next target"}.`;
    return { why, deferred: !sameInputs };
  }
  if (loaded?.date !== basis.date) return { why: "The night is over, and its sequence is finishing.", deferred: false };

  const allowed = sumBy(steps.slice(0, position), (step) => (step.lights ? step.frames : 0));
  const promised = allowed - sumBy(blocks.slice(0, position), (block) => block.spareFrames ?? 0);
  const taken = loaded.missingLights - basis.missingLights;
  const secondsAhead = sumBy(
    blocks.slice(position).flatMap((block) => block.frames),
    (frames) => frames.count * frames.exposureSeconds,
  );
  const secondsPossible = sumBy(
    plan.blocks.flatMap((block) => block.shots),
    ({ exposure, count }) => count * (exposure.seconds ?? 0),
  );
  const hasTimeToGain = position > 0 && secondsPossible > secondsAhead + LEAST_GAIN_SECONDS;
  if (sameInputs && taken >= promised && taken <= allowed && !hasTimeToGain) {
    const mayBeRetrying = status.path.includes(CONTAINER.getReady);
    const why = mayBeRetrying ? "The plan stands, and it is not on target yet." : "The night is going to plan.";
    return { why, deferred: false };
  }
  const isFresh = Math.abs(basis.plannedAtMs - loaded.plannedAtMs) < REPLAN_REST_MS;
  if (sameInputs && isFresh && loaded.missingLights === basis.missingLights) {
    return { why: "The night was planned moments ago, from the same frames and wishes.", deferred: false };
  }
  return hasLightsAhead(status) || plan.blocks.length > 0
    ? undefined
    : { why: "No more lights can be taken.", deferred: false };
}
