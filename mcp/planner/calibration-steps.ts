// Where in a night the calibration that is due goes, as far as this rig can take it with nobody there.
import { groupsInOrder, itemAt } from "../base/lists.ts";
import { DAY_MS } from "../base/time.ts";
import type { Rig } from "../model/rig.ts";
import { MANUAL_ROTATOR, MANUAL_WHEEL } from "../plan/checks.ts";
import type { RigCapabilities } from "../sequence/capabilities.ts";
import { DARK_FILTER } from "../sequence/darks.ts";
import { aimFlats } from "../sequence/flat-aim.ts";
import { flatTwilight, SKY_FLAT_SUN_DEG } from "../sequence/flats.ts";
import { SUNSET_DEG } from "../sequence/lights.ts";
import { RANGES } from "../sequence/ranges.ts";
import type { DarkStep, FlatStep, LightStep, Step } from "../sequence/step.ts";
import { findSunCrossingMs, sunAltitudeDeg } from "../sky/ephemeris.ts";
import { calibrationDue, type Due } from "./calibration-due.ts";
import { lightSteps } from "./steps.ts";
import type { NightPlan } from "./types.ts";
import { wheelSlots } from "./wheel.ts";

/** A wheel or a shutter leaks in anything brighter. */
const UNCOVERED_SUN_DEG = -6;
/** More would not fit a night, and would only swell the sequence. The rest stay owed. */
const MOST_SETS = { flat: 24, dark: 12 };
const MOST_SETS_NAMED = 5;

export interface NightSteps {
  /** One for each block. */
  lights: LightStep[];
  /** What follows them. */
  calibration: Step[];
  /** What is owed but cannot be taken unattended, and why. */
  notes: string[];
}

interface Setting {
  night: NightPlan;
  rig: Rig;
  can: RigCapabilities;
  notes: string[];
}

function cannotTake(due: Due[], why: string, { notes }: Setting): [] {
  const named = due.slice(0, MOST_SETS_NAMED).map(({ count, frames }) => `${count} × ${frames}`);
  const more = due.length > named.length ? ` and ${due.length - named.length} more sets` : "";
  if (due.length > 0) notes.push(`Owed: ${named.join(", ")}${more}. ${why}`);
  return [];
}

const stepOf = (same: Due[]): Pick<Step, "plan" | "pointingIndex" | "shots"> & { isShared: true } => ({
  plan: itemAt(same, 0).plan,
  pointingIndex: 1,
  shots: same.map(({ exposure, count }) => ({ exposure, count })),
  isShared: true,
});

function flatSteps(due: Due[], setting: Setting): FlatStep[] {
  const { night, rig, can } = setting;
  const variant = can.cover === "yes" && can.panel === "yes" ? "panel" : flatTwilight(can) && "dawn";
  const limits = night.calibration.list.rules;
  if (!variant) return cannotTake(due, "The rig has no motorised panel, and there is no twilight.", setting);
  if (variant === "dawn" && !aimFlats(can, variant, limits)) {
    return cannotTake(due, "The rig's limits leave no part of the sky for flats.", setting);
  }
  const isByHand = rig.profile.rotatorId === MANUAL_ROTATOR;
  // Those at the angle of the last lights go first, before the rotator turns.
  const inOrder = due.slice(0, MOST_SETS.flat).sort((a, b) => (a.rotatorDeg ?? -1) - (b.rotatorDeg ?? -1));
  return groupsInOrder(inOrder, ({ rotatorDeg }) => String(rotatorDeg)).map((same) => {
    const rotatorMechanicalDeg = isByHand ? undefined : itemAt(same, 0).rotatorDeg;
    return { ...stepOf(same), action: "flat", variant, rotatorMechanicalDeg, limits };
  });
}

function darkSteps(due: Due[], beforeSkyFlats: boolean, setting: Setting): DarkStep[] {
  const { night, rig, can } = setting;
  const slots = wheelSlots(rig.profile, night.calibration.list);
  const darkFilter = slots.find(({ is }) => /^(?:darks?|blank)$/i.test(is.trim()))?.name;
  const isCovered = can.cover === "yes";
  const variant = darkFilter ? "wheel" : isCovered ? "cover" : rig.equipment.camera.hasShutter && "shutter";
  if (!variant) {
    const remedy = 'Cap it and use load_sequence with the variant "shutter", or import a library.';
    return cannotTake(due, `The rig has no cover, ${DARK_FILTER} filter or shutter. ${remedy}`, setting);
  }
  const sunBelowDeg = beforeSkyFlats ? SKY_FLAT_SUN_DEG : isCovered ? SUNSET_DEG : UNCOVERED_SUN_DEG;
  // After lights, a wait that was reached late would last until the next evening.
  const awaitsDusk = night.blocks.length === 0 && sunAltitudeDeg(can.site, can.nowMs) > sunBelowDeg;
  if (awaitsDusk && findSunCrossingMs(can.site, can.nowMs, sunBelowDeg - 1, "setting", DAY_MS) === null) {
    return cannotTake(due, "It does not get dark enough tonight.", setting);
  }
  const isTakable = ({ exposure }: Due): boolean => (exposure.seconds ?? 0) <= RANGES.longestExposureSeconds;
  const quickFirst = due
    .filter((set) => can.apiMajor < 3 || isTakable(set))
    .slice(0, MOST_SETS.dark)
    .sort((a, b) => (a.exposure.seconds ?? 0) - (b.exposure.seconds ?? 0));
  const byCooler = groupsInOrder(quickFirst, ({ plan }) => coolerKey(plan));
  return byCooler
    .flatMap((same) => groupsInOrder(same, ({ type }) => type))
    .map((same) => {
      const action = itemAt(same, 0).type === "bias" ? "bias" : "dark";
      return { ...stepOf(same), action, variant, darkFilter, sun: { belowDeg: sunBelowDeg, awaitsDusk } };
    });
}

const coolerKey = ({ cooler }: Step["plan"]): string => (cooler.on ? String(cooler.setpoint_celsius) : "off");

/** `isPaused` keeps the rig still until the first lights. */
export function nightSteps(night: NightPlan, rig: Rig, can: RigCapabilities, isPaused = false): NightSteps {
  const uncountable = night.targets.flatMap(({ progress }) => Object.entries(progress.uncountable ?? {}));
  const setting = { night, rig, can, notes: [...new Set(uncountable.map(([, text]) => text))] };
  const countable = calibrationDue(night, rig).filter(({ type }) => !uncountable.some(([other]) => other === type));
  const needsHands = can.wheel && rig.profile.filterWheelId === MANUAL_WHEEL;
  const due = needsHands ? cannotTake(countable, "The filter wheel is turned by hand.", setting) : countable;

  const flats = flatSteps(
    due.filter(({ type }) => type === "flat"),
    setting,
  );
  // Twilight does not wait, so darks have only the time before it.
  const bySky = flats[0]?.variant === "dawn";
  const darks = darkSteps(
    due.filter(({ type }) => type !== "flat"),
    bySky,
    setting,
  );
  const lights = lightSteps(night, rig.nowMs).map((step, index) => {
    // Another temperature would cost the lights the time to cool again.
    const spareDarks = darks.filter(({ plan }) => !can.cooler || coolerKey(plan) === coolerKey(step.plan));
    // A target that only waits to stand higher is not idle time.
    const idleUntilMs = Math.min(...night.blocks.slice(index).map(({ window }) => window.startMs));
    return spareDarks.length > 0 && !(isPaused && index === 0) ? { ...step, spareDarks, idleUntilMs } : step;
  });
  return { lights, calibration: bySky ? [...darks, ...flats] : [...flats, ...darks], notes: setting.notes };
}
