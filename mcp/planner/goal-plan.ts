// From a target and its goals to a plan in the format of plan files.
import { createHash } from "node:crypto";
import { type Goal, goalsOf, toLightGroup } from "../model/goal.ts";
import { parsePlan, type Plan } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import { batchSizeFor, referenceFilter } from "./defaults.ts";
import { type Located, separationDeg } from "./locate.ts";
import { calibrationFor, reviseCalibration } from "./plan-calibration.ts";

const SAME_PLACE_DEG = 1 / 60;

/** A plan's id from the framing alone, so that frames accumulate however the rest of the line changes. */
export function framingId({ target: { at, angleDeg = 0 }, object }: Located): string {
  const isCentred = object && separationDeg(at, object) < SAME_PLACE_DEG;
  const where = isCentred ? object.name : `${Math.round(at.raHours * 1500)} ${Math.round(at.decDeg * 100)}`;
  const framing = `wishlist ${where} ${Math.round(angleDeg) % 180}`;
  return `plan-${createHash("sha1").update(framing).digest("hex").slice(0, 12)}`;
}

export function newPlan(located: Located, goals: Goal[], { profile, equipment }: Rig): Plan {
  const { target, object } = located;
  return parsePlan({
    target: target.name,
    intent: object && object.type !== "other" ? object.type : "wishlist",
    plan_id: framingId(located),
    pointings: [{ ra_hours: target.at.raHours, dec_deg: target.at.decDeg, position_angle_deg: target.angleDeg }],
    batch_size: batchSizeFor(goals),
    // A camera that is not connected cannot say, and the sequence leaves out a cooler that turns out not to exist.
    cooler: { on: !equipment.camera.connected || equipment.camera.hasCooler },
    autofocus: { reference_filter_name: referenceFilter(profile, goals) },
    light_frames: goals.map(toLightGroup),
    ...calibrationFor(goals),
  }).plan;
}

/** The earlier plan with other goals, and with the rest of the owner's edits. */
export function revisedPlan(earlier: Plan, goals: Goal[]): Plan {
  const calibration = reviseCalibration(earlier, calibrationFor(goalsOf(earlier)), calibrationFor(goals));
  return parsePlan({ ...earlier, light_frames: goals.map(toLightGroup), ...calibration }).plan;
}
