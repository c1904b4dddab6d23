import { wrap } from "../base/angles.ts";
import { nearestName, UserError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import type { Plan } from "../model/plan.ts";
import type { Profile } from "../model/profile.ts";

const CAMERA_ANGLE_TOLERANCE_DEG = 2;
const MOST_NAMED = 12;

/** Refuses a plan that this rig cannot shoot, with every reason at once. */
export function checkPlan(plan: Plan, profile: Profile, settings: Pick<Settings, "cameraAngleDeg">): void {
  const problems = [...filterProblems(plan, profile), ...angleProblems(plan, profile, settings.cameraAngleDeg)];
  if (problems.length > 0) throw new UserError(problems.join(" "));
}

/** N.I.N.A.'s ids for the devices that a person turns. Each move opens a dialog, which has no timeout. */
export const MANUAL_WHEEL = "Manual Filter Wheel";
export const MANUAL_ROTATOR = "Manual Rotator";

/** Refuses plans that would leave the mount tracking while N.I.N.A. waits for a person. */
export function checkNeedsNoHands(plans: Plan[], { filterWheelId, rotatorId }: Profile): void {
  if (filterWheelId === MANUAL_WHEEL) {
    throw new UserError(
      "The night was not started: the manual filter wheel would wait for a person at each change of filter, with the " +
        'mount tracking. In N.I.N.A., choose no filter wheel, and put "- fitted: NAME" under Rig: in PLAN.md.',
    );
  }
  const turned = plans.find(({ pointings }) => pointings.some(({ position_angle_deg }) => position_angle_deg !== null));
  if (rotatorId === MANUAL_ROTATOR && turned) {
    throw new UserError(
      `The night was not started: the manual rotator would wait for a person at ${turned.target || "a target"}, with ` +
        "the mount tracking. In N.I.N.A., choose no rotator, and set NINA_CAMERA_ANGLE to the camera's angle.",
    );
  }
}

function filterProblems(plan: Plan, profile: Profile): string[] {
  const hasWheel = profile.has.filter_wheel;
  const available = profile.filters.map(({ name }) => name);
  const groups = [...plan.light_frames, ...plan.flat_frames];
  const shot = [...new Set(groups.flatMap(({ filter_name }) => filter_name ?? []))];
  const reference = plan.autofocus.reference_filter_name;
  const unknown = [...new Set(hasWheel ? [...shot, reference] : shot)].filter((name) => !available.includes(name));
  const availableText = `Available filters: ${available.join(", ") || "none"}.`;
  const problems: string[] = [];

  if (unknown.length > 0) {
    const named = unknown.map((name) => {
      if (!shot.includes(name)) return `"${name}" (set autofocus.reference_filter_name)`;
      const near = name.length > 1 || available.includes(name.toUpperCase()) ? nearestName(name, available) : undefined;
      return near ? `"${name}" (did you mean "${near}"?)` : `"${name}"`;
    });
    const remedy = hasWheel ? "Names are case-sensitive." : "This rig has no filter wheel: leave filter_name out.";
    problems.push(`Unknown filter(s) for the active profile: ${some(named)}. ${availableText} ${remedy}`);
  } else if (!hasWheel && shot.length > 1) {
    problems.push(`This rig has no filter wheel to change between ${some(shot)}. Use one plan per filter.`);
  }
  if (hasWheel && groups.some(({ filter_name }) => filter_name === undefined)) {
    problems.push(`This rig has a filter wheel, so give every light and flat group a filter_name. ${availableText}`);
  }
  return problems;
}

function angleProblems(plan: Plan, profile: Profile, cameraAngleDeg: number | undefined): string[] {
  const pointings = plan.pointings.map(({ label, position_angle_deg }, index) => ({
    name: `pointing ${index + 1}${label ? ` (${label.slice(0, 40)})` : ""}`,
    angleDeg: position_angle_deg,
  }));
  const problems: string[] = [];

  const unset = pointings.filter(({ angleDeg }) => angleDeg === null).map(({ name }) => name);
  if (unset.length > 0 && unset.length < pointings.length) {
    problems.push(`Set position_angle_deg on all pointings or on none: it is missing from ${some(unset)}.`);
  }

  // A frame turned half round covers the same sky.
  const fitsCamera = (angleDeg: number): boolean =>
    cameraAngleDeg !== undefined &&
    Math.abs(wrap(angleDeg - cameraAngleDeg + 90, 180) - 90) <= CAMERA_ANGLE_TOLERANCE_DEG + 1e-9;
  const turned = pointings.filter(({ angleDeg }) => angleDeg && !fitsCamera(angleDeg));
  if (!profile.has.rotator && turned.length > 0) {
    const camera = cameraAngleDeg === undefined ? "" : ` and its camera sits at ${cameraAngleDeg}°`;
    problems.push(
      `This rig has no rotator${camera}, so it cannot reach the position angle of ` +
        `${some(turned.map(({ name, angleDeg }) => `${name} at ${angleDeg}°`))}. Use position_angle_deg 0, or turn ` +
        `the camera by hand and set NINA_CAMERA_ANGLE to within ${CAMERA_ANGLE_TOLERANCE_DEG}° of it (modulo 180°).`,
    );
  }
  return problems;
}

function some(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
