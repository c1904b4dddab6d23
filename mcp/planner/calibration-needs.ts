// What the kept lights of a wishlist need in flats, darks and bias, and what the library has for them.
import { sumBy, uniq } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import {
  type Fit,
  type Library,
  type Lot,
  nightCounter,
  nominalC,
  type Temperature,
} from "../frames/calibration-library.ts";
import type { Frame, Optics } from "../frames/frame.ts";
import type { Light } from "../frames/lights.ts";
import { sameExposure, settingsAgree } from "../model/camera-settings.ts";
import type { Exposure } from "../model/exposure.ts";
import { type CalibrationType, type FrameGroup, groupsOf, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { DEFAULT_DARKS_DAYS, DEFAULT_FLATS_DAYS } from "../model/rules.ts";
import type { Wishlist } from "../wishlist/types.ts";
import { CALIBRATION_COUNTS } from "./plan-calibration.ts";

/** A panel gives one length, or two if it was interrupted. The sky gives each flat its own. */
const MOST_FLAT_LENGTHS = 2;

export type CalibrationKind = CalibrationType | "dark flat";

export interface Terms {
  library: Library;
  list: Pick<Wishlist, "rules" | "rig" | "filters">;
  rig: CountingRig;
}

/** Lights of one pane and one night that are calibrated alike. */
export interface LightSet {
  plan: Plan;
  pointingIndex: number;
  night: number;
  exposure: Exposure;
  optics?: Optics;
  rotatorDeg?: number;
  temperature?: Temperature;
  /** None for lights that are only planned. */
  lights: Light[];
}

export interface Need {
  kind: CalibrationKind;
  set: LightSet;
  fit: Fit;
  /** How many nights its frames may be from the lights. */
  days: number;
  wanted: number;
  /** By the rule `never`. */
  isWaived?: boolean;
  lots: Lot[];
  have: number;
}

export const lackingCount = ({ wanted, have, isWaived }: Need): number => (isWaived ? 0 : Math.max(wanted - have, 0));

export const isInReach = ({ set, days }: Need, night: number): boolean => Math.abs(night - set.night) <= days;

/** A camera that is not connected cannot say whether it has a cooler, so then its frames do. */
function isCooled(plan: Plan, { equipment }: CountingRig, frame?: Frame): boolean {
  const camera = equipment?.camera;
  return plan.cooler.on && (camera?.connected ? camera.hasCooler : frame?.setpointC !== null);
}

const steadyAt = (sensorC: number): Temperature => ({ nominalC: sensorC, lowestC: sensorC, highestC: sensorC });

/** Cameras record a 300 s frame as 299.99 s. */
export const nominalSeconds = (seconds: number): number => (seconds < 1 ? seconds : Number(seconds.toFixed(1)));

/** Kept lights only. Those that were archived took their calibration with them. */
export function lightSets(plan: Plan, lights: Light[], rig: CountingRig): LightSet[] {
  const nightOf = nightCounter(rig.zone);
  const sets = new Map<string, LightSet>();
  let last: { frame: Frame; set: LightSet } | undefined;
  for (const light of lights) {
    if (light.rejection || light.file !== "present") continue;
    const { frame, pointingIndex, filter } = light;
    const night = nightOf(frame.startMs);
    const sensorC = isCooled(plan, rig, frame) ? frame.cameraTempC : null;
    const nominal = sensorC === null ? undefined : nominalC(frame, sensorC);
    const isAsLast =
      last?.frame.series === frame.series &&
      last.frame.exposure === frame.exposure &&
      last.set.night === night &&
      last.set.pointingIndex === pointingIndex &&
      last.set.exposure.filter === filter &&
      last.set.temperature?.nominalC === nominal;
    if (!last || !isAsLast) {
      const seconds = nominalSeconds(frame.exposure.seconds);
      const { optics, rotatorDeg } = frame;
      const alike = { pointingIndex, night, exposure: { ...frame.exposure, filter, seconds }, optics, rotatorDeg };
      const key = JSON.stringify([alike, nominal]);
      const temperature = nominal === undefined ? undefined : { nominalC: nominal, lowestC: 99, highestC: -99 };
      last = { frame, set: sets.get(key) ?? { plan, ...alike, temperature, lights: [] } };
      sets.set(key, last.set);
    }
    const { temperature } = last.set;
    last.set.lights.push(light);
    if (temperature && sensorC !== null) {
      temperature.lowestC = Math.min(temperature.lowestC, sensorC);
      temperature.highestC = Math.max(temperature.highestC, sensorC);
    }
  }
  return [...sets.values()];
}

/** Lights as this rig would take them on a night. */
export function plannedSet(
  { plan, pointingIndex, night }: Pick<LightSet, "plan" | "pointingIndex" | "night">,
  { filter, seconds, gain, offset, binning = 1 }: Exposure,
  { rig, optics }: { rig: CountingRig; optics: Optics },
): LightSet {
  const { camera } = rig.profile;
  const settings = { gain: gain ?? camera.gain ?? undefined, offset: offset ?? camera.offset ?? undefined, binning };
  const temperature = isCooled(plan, rig) ? steadyAt(plan.cooler.setpoint_celsius) : undefined;
  return { plan, pointingIndex, night, exposure: { filter, seconds, ...settings }, optics, temperature, lights: [] };
}

/** Whether a group of a plan is the one that stands for the calibration of such lights. */
export const isGroupFor = (group: FrameGroup, type: CalibrationType, exposure: Exposure): boolean =>
  settingsAgree(group, exposure) &&
  (type !== "flat" || !group.filter_name || !exposure.filter || group.filter_name === exposure.filter) &&
  (type !== "dark" || sameExposure(group.exposure_time_seconds ?? NaN, exposure.seconds ?? NaN));

/** The plan's count, which its owner may have edited. */
function wantedCount({ plan, exposure }: LightSet, type: CalibrationType): number {
  const groups = groupsOf(plan, type);
  const group = groups.find((own) => isGroupFor(own, type, exposure)) ?? groups[0];
  return group?.total_count ?? CALIBRATION_COUNTS[type];
}

function needFor(kind: CalibrationKind, set: LightSet, fit: Fit, { library, list: { rules } }: Terms): Need {
  const [rule, usualDays] = kind === "flat" ? [rules.flats, DEFAULT_FLATS_DAYS] : [rules.darks, DEFAULT_DARKS_DAYS];
  const days = rule === "every night" ? 0 : typeof rule === "number" ? rule : usualDays;
  const count = wantedCount(set, kind === "dark flat" ? "flat" : kind);
  const lots = library.near(fit, set.night, days, count);
  const have = sumBy(lots, ({ frames }) => frames.length);
  return { kind, set, fit, days, wanted: count, isWaived: rule === "never", lots, have };
}

export function needOf(type: CalibrationType, set: LightSet, terms: Terms): Need {
  const { exposure, optics, rotatorDeg, temperature } = set;
  const { filter, seconds, gain, offset, binning } = exposure;
  const fit: Fit =
    type === "flat"
      ? { type, exposure: { filter, binning }, optics, rotatorDeg }
      : {
          type,
          exposure: { seconds: type === "dark" ? seconds : undefined, gain, offset, binning },
          optics,
          temperature,
        };
  return needFor(type, set, fit, terms);
}

/** Their length is known only once the flats have been taken. */
function darkFlatNeeds({ set, lots }: Need, terms: Terms): Need[] {
  const fits = lots.flatMap(({ frames, optics, exposure: { gain, offset, binning } }): Fit[] => {
    const lengths = uniq(frames.map(({ exposure }) => exposure.seconds));
    const last = itemAt(frames, -1);
    const sensorC = set.temperature && last.cameraTempC;
    const temperature = sensorC == null ? undefined : steadyAt(nominalC(last, sensorC));
    return (lengths.length > MOST_FLAT_LENGTHS ? [] : lengths).map((seconds) => ({
      type: "dark",
      exposure: { seconds, gain, offset, binning },
      optics,
      temperature,
    }));
  });
  return fits.map((fit) => needFor("dark flat", set, fit, terms));
}

export function needsOf(set: LightSet, terms: Terms): Need[] {
  const flat = needOf("flat", set, terms);
  const darkFlats = terms.list.rig.darkFlats ? darkFlatNeeds(flat, terms) : [];
  return [flat, ...darkFlats, needOf("dark", set, terms), needOf("bias", set, terms)];
}
