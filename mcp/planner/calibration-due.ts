// The calibration frames to take on one night: what the kept lights lack, and what that night's lights will.
import { maxBy, sumBy } from "es-toolkit";
import { type Fit, type Lot, nightCounter, serves } from "../frames/calibration-library.ts";
import type { Shots } from "../model/exposure.ts";
import { CALIBRATION_TYPES, type CalibrationType, type Plan, pointingAt } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { presentNight, type WishCalibration } from "./calibration-count.ts";
import { describeNeed, whyNotNow } from "./calibration-lacks.ts";
import { isInReach, lackingCount, type LightSet, type Need, needsOf, plannedSet } from "./calibration-needs.ts";
import { countLights, shotsToTake } from "./groups.ts";
import type { NightPlan, PlannedBlock, PlannedTarget } from "./types.ts";

export interface Due extends Shots {
  type: CalibrationType;
  /** With the temperature that they are to be taken at. */
  plan: Plan;
  /** Without it, the rotator stays where the night's last lights left it. */
  rotatorDeg?: number;
  /** For people. */
  frames: string;
}

const skyAngleOf = ({ plan, pointingIndex }: Pick<LightSet, "plan" | "pointingIndex">): number | undefined => {
  const angleDeg = pointingAt(plan, pointingIndex).position_angle_deg;
  return angleDeg === null ? undefined : angleDeg % 180;
};

/**
 * N.I.N.A. chooses the rotator's mechanical angle, so it is read from earlier lights and never computed. A new angle is
 * NaN if the rotator will still stand there when the lights end, and null if its flats must wait until it can be read.
 */
function expectedAngles(blocks: PlannedBlock[], { lines }: WishCalibration, rig: Rig): (number | null | undefined)[] {
  if (!rig.profile.has.rotator) return blocks.map(() => undefined);
  const taken = lines.flatMap(({ needs }) => needs.map(({ set }) => set)).filter((set) => set.rotatorDeg !== undefined);
  let skyDeg: number | undefined;
  const turns = blocks.map(
    ({ target: { plan }, pointingIndex }) => (skyDeg = skyAngleOf({ plan, pointingIndex }) ?? skyDeg),
  );
  return turns.map((turn) => {
    const alike = taken.filter((set) => skyAngleOf(set) === turn);
    const { connected, mechanicalDeg } = rig.equipment.rotator;
    const presentDeg = connected ? mechanicalDeg : null;
    const knownDeg = turn === undefined ? presentDeg : maxBy(alike, ({ night }) => night)?.rotatorDeg;
    return knownDeg ?? (turn === turns.at(-1) ? NaN : null);
  });
}

function plannedNeeds({ blocks, calibration }: NightPlan, rig: Rig, night: number): Need[] {
  const angles = expectedAngles(blocks, calibration, rig);
  return blocks.flatMap(({ target: { plan }, pointingIndex, shots }, index) => {
    if (!calibration.lines.some((line) => line.plan === plan)) return [];
    const angleDeg = angles[index];
    return shots
      .map(({ exposure }) => plannedSet({ plan, pointingIndex, night }, exposure, calibration))
      .flatMap((set) => needsOf({ ...set, rotatorDeg: angleDeg === null ? NaN : angleDeg }, calibration))
      .filter(({ kind }) => kind !== "flat" || angleDeg !== null);
  });
}

/** A plan file that the wishlist does not use is owed its own groups, within its own window. */
function plainNeeds({ plan, progress }: PlannedTarget, { calibration }: NightPlan, night: number): Need[] {
  return CALIBRATION_TYPES.flatMap((type) =>
    plan.pointings
      .flatMap((_, index) => shotsToTake(plan, type, index + 1, progress))
      .map(({ exposure, count }): Need => {
        const set = plannedSet({ plan, pointingIndex: 1, night }, exposure, calibration);
        const own = { ...set.exposure, seconds: type === "dark" ? exposure.seconds : undefined };
        const fit: Fit = { type, exposure: own, temperature: type === "flat" ? undefined : set.temperature };
        return { kind: type, set, fit, days: 0, wanted: count, lots: [], have: 0 };
      }),
  );
}

function toDue(need: Need, count: number): Due {
  const { fit, set } = need;
  const { gain, offset } = set.exposure;
  const setpointC = (fit.temperature ?? set.temperature)?.nominalC;
  const cooler =
    setpointC === undefined ? { ...set.plan.cooler, on: false } : { on: true, setpoint_celsius: setpointC };
  return {
    type: fit.type,
    // Flats match at any gain, and at the lights' own they share the lights' bias.
    exposure: fit.type === "flat" ? { gain, offset, ...fit.exposure } : fit.exposure,
    count,
    plan: { ...set.plan, cooler },
    rotatorDeg: Number.isNaN(fit.rotatorDeg) ? undefined : fit.rotatorDeg,
    frames: describeNeed(need),
  };
}

const keptNeeds = ({ lines }: WishCalibration): Need[] =>
  lines.flatMap(({ needs }) => needs).sort((a, b) => a.set.night - b.set.night);

/** Each set once, however many lights it serves. */
function setsFor(needs: Need[], night: number, calibration: WishCalibration): Due[] {
  const sets: { lot: Lot; due: Due }[] = [];
  for (const need of needs) {
    if (lackingCount(need) === 0 || !isInReach(need, night) || whyNotNow(need, calibration)) continue;
    const { fit } = need;
    const serving = sets.filter(({ lot }) => serves(lot, fit)).map(({ due }) => due);
    const count = lackingCount(need) - sumBy(serving, (due) => due.count);
    if (count <= 0) continue;
    if (serving[0]) serving[0].count += count;
    else {
      const lot = { ...fit, night, temperatureC: fit.temperature?.nominalC ?? null, frames: [] };
      sets.push({ lot, due: toDue(need, count) });
    }
  }
  return sets.map(({ due }) => due);
}

/** For the lights that are on disk. */
export const calibrationOwed = (calibration: WishCalibration): Due[] =>
  setsFor(keptNeeds(calibration), presentNight(calibration.rig), calibration);

/** The oldest lights come first, since their days run out first. */
export function calibrationDue(plan: NightPlan, rig: Rig): Due[] {
  const { blocks, targets, calibration } = plan;
  const night = nightCounter(rig.zone)(blocks[0]?.startMs ?? rig.nowMs);
  const isBegun = (target: PlannedTarget): boolean =>
    countLights(target.progress).taken > 0 || blocks.some((block) => block.target.plan === target.plan);
  const plain = targets.filter(
    (target) => !calibration.lines.some((line) => line.plan === target.plan) && isBegun(target),
  );
  const needs = [
    ...keptNeeds(calibration),
    ...plannedNeeds(plan, rig, night),
    ...plain.flatMap((target) => plainNeeds(target, plan, night)),
  ];

  return setsFor(needs, night, calibration);
}
