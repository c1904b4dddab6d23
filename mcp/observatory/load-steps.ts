// load_sequence: from a list of requests to one loaded sequence.
import { once, sumBy } from "es-toolkit";
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { userPath } from "../base/paths.ts";
import { HOUR_MS, SECOND_MS } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { findComet } from "../feeds/comets.ts";
import { type Archive, readArchive } from "../frames/archive.ts";
import { args, thresholdArgs } from "../model/args.ts";
import { countFrames } from "../model/exposure.ts";
import { type FrameType, type Plan, pointingAt } from "../model/plan.ts";
import type { Rules } from "../model/rules.ts";
import type { Rig } from "../model/rig.ts";
import { checkNeedsNoHands, checkPlan } from "../plan/checks.ts";
import { readPlanFile } from "../plan/files.ts";
import { readWrittenList, wishesNamed } from "../planner/changes.ts";
import { aimAtComet } from "../planner/comet-aim.ts";
import { wheelFilters } from "../planner/defaults.ts";
import { shotsToTake } from "../planner/groups.ts";
import { declinationObjection } from "../planner/lines.ts";
import { fileProgress } from "../planner/plan-lookup.ts";
import { readOwnersRules } from "../planner/wishes.ts";
import { capabilitiesOf, type RigCapabilities } from "../sequence/capabilities.ts";
import { DARK_FILTER } from "../sequence/darks.ts";
import { SKY_FLAT_SUN_DEG } from "../sequence/flats.ts";
import { staleAfterMs } from "../sequence/lights.ts";
import { checkExposureLengths } from "../sequence/ranges.ts";
import { type FlatStep, type LightStep, positionOf, type Step } from "../sequence/step.ts";
import { findNight, sunAltitudeDeg, targetTrack } from "../sky/ephemeris.ts";
import { targetWindows } from "../sky/windows.ts";
import { rememberRig } from "../store/evidence.ts";
import { readConnectedRig } from "./connect.ts";
import { refuseIfHeld } from "./hold.ts";
import { ALREADY_RUNNING, load, prepare } from "./load.ts";
import { readSequenceStatus } from "./sequence-status.ts";

const MAX_STEPS = 100;
const MAX_FRAMES = 50_000;

// The words are checked in `planStep`, so that a mistake is reported with its entry and its alternatives.
export const stepRequestsSchema = z
  .array(
    args({
      plan: z.string().nullish().describe("Plan file"),
      action: z.string().default("light").describe("light, dark, bias or flat"),
      variant: z
        .string()
        .nullish()
        .describe("flat: dawn, dusk or panel. dark, bias: wheel (default), cover or shutter"),
      pointing_index: z.number().default(1).describe("From 1"),
      mode: z.string().default("remaining").describe("remaining, or full to shoot everything again"),
      twilight: z.enum(["astronomical", "nautical"]).nullish(),
      ...thresholdArgs,
    }),
  )
  .max(MAX_STEPS);

type Request = z.output<typeof stepRequestsSchema>[number];

interface Setting {
  context: ToolContext;
  rig: Rig;
  can: RigCapabilities;
  archive(): Archive;
  /** The owner's limits of altitude and declination protect the rig, so they hold for plan files too. */
  rules(): Rules;
}

function oneOf<Word extends string>(field: string, typed: string | null | undefined, words: readonly Word[]): Word {
  const word = words.find((candidate) => candidate === typed?.trim().toLowerCase());
  if (word) return word;
  throw new UserError(`${field} must be one of ${words.join(", ")}, not ${JSON.stringify(typed ?? null)}.`);
}

function planStep(request: Request, setting: Setting): { step: Step; notes: string[] } {
  const { context, rig, can } = setting;
  const typed = oneOf("action", request.action, ["light", "dark", "bias", "flat", "dawn_flat", "dusk_flat"]);
  const action: FrameType = typed === "dawn_flat" || typed === "dusk_flat" ? "flat" : typed;
  const mode = oneOf("mode", request.mode, ["remaining", "full"]);
  if (!request.plan) throw new UserError("plan is required: the path of a plan file. To stow, send an empty list.");
  const { plan, path, warnings } = readPlanFile(context.projectDir, request.plan);
  const pointingIndex = request.pointing_index;
  pointingAt(plan, pointingIndex);
  checkPlan(plan, rig.profile, context.settings);
  if (context.caller === "unattended") checkNeedsNoHands([plan], rig.profile);
  if (can.apiMajor >= 3) checkExposureLengths(plan);
  if (!can.camera) throw new UserError("The profile names no camera. Choose one in N.I.N.A.'s Equipment tab.");

  const step = shapeStep(action, typed === action ? request.variant : typed.slice(0, 4), request, plan, setting);
  const notes = [...warnings];
  if (mode === "full") {
    step.shots = shotsToTake(plan, action, pointingIndex);
  } else {
    const { max_hfr, min_detected_stars, max_guiding_rms_arcsec } = request;
    const thresholds = { max_hfr, min_detected_stars, max_guiding_rms_arcsec };
    const progress = fileProgress(context, rig, { plan, path }, { archive: setting.archive(), thresholds });
    notes.push(...(progress.warnings ?? []));
    const uncountable = action === "light" ? undefined : progress.uncountable?.[action];
    if (uncountable) throw new UserError(uncountable);
    step.shots = shotsToTake(plan, action, pointingIndex, progress);
    const counted = itemAt(progress.pointings, pointingIndex - 1).frame_types[action];
    if (
      counted.some((group) => "window_open" in group && !group.window_open && group.acquired_count < group.total_count)
    ) {
      notes.push(
        'Frames are missing, but the calibration window has closed. Raise calibration_window_days or use mode "full".',
      );
    }
  }
  if (plan[`${action}_frames`].length === 0) notes.push(`The plan lists no ${action} frames.`);
  if (step.action === "light" && step.shots.length > 0) {
    const comet = plan.comet ? findComet(context.projectDir, plan.comet) : undefined;
    notes.push(...(comet ? aimAtComet(step, comet, rig) : []));
    const outOfBounds = declinationObjection(positionOf(step).decDeg, setting.rules());
    if (outOfBounds) throw new UserError(outOfBounds);
    step.maxAltitudeDeg = ceilingFor(plan, path, setting);
    notes.push(...fitToSky(step, rig));
  }
  if (step.action === "flat" && step.shots.length > 0) notes.push(...missedDusk(step, rig));
  return { step, notes };
}

/** The lowest of the rule's ceiling and those of the lines that name this file or its target. */
function ceilingFor({ target }: Plan, path: string, { context, rig, rules }: Setting): number | undefined {
  const { wishes } = readWrittenList(context.projectDir, wheelFilters(rig.profile), rig);
  const ofFile = wishes.filter(({ planPath }) => planPath && userPath(context.projectDir, planPath) === path);
  const lines = [...ofFile, ...(target ? wishesNamed(wishes, target) : [])];
  const ceilingsDeg = [rules().max_altitude, ...lines.map((wish) => wish.maxAltitudeDeg)].flatMap((deg) => deg ?? []);
  return ceilingsDeg.length > 0 ? Math.min(...ceilingsDeg) : undefined;
}

function shapeStep(
  action: FrameType,
  variant: Request["variant"],
  request: Request,
  plan: Plan,
  { rig, can, rules }: Setting,
): Step {
  const common = { plan, pointingIndex: request.pointing_index, shots: [] };
  const noMount = "The profile names no mount. Choose one in N.I.N.A.'s Equipment tab.";
  if (action === "light") {
    if (variant) throw new UserError("A light step takes no variant.");
    if (!can.mount) throw new UserError(noMount);
    if (!rig.profile.filePatterns.light.includes("$$TARGETNAME$$")) {
      throw new UserError(
        "The profile's file pattern lacks $$TARGETNAME$$, so lights could not be credited to the plan. " +
          "Add it under Options > Imaging > Image file pattern.",
      );
    }
    const { min_altitude: minAltitudeDeg, horizon_offset_degrees: horizonOffsetDeg } = plan.constraints;
    return { ...common, action, twilight: request.twilight ?? "astronomical", minAltitudeDeg, horizonOffsetDeg };
  }
  if (action === "flat") {
    const kind = oneOf("variant", variant, ["dawn", "dusk", "panel"]);
    if (kind === "panel" && can.panel === "no")
      throw new UserError('The rig has no flat panel. Use the variant "dawn" or "dusk".');
    if (kind !== "panel" && !can.mount) throw new UserError(noMount);
    return { ...common, action, variant: kind, limits: kind === "panel" ? undefined : rules() };
  }
  const kind = oneOf("variant", variant ?? "wheel", ["wheel", "cover", "shutter"]);
  if (kind === "wheel" && !(can.wheel && rig.profile.filters.some(({ name }) => name === DARK_FILTER))) {
    throw new UserError(
      `The variant "wheel" needs a filter named ${DARK_FILTER}. Use "cover" for a motorised cover, or "shutter" ` +
        "for a camera with a shutter or a capped telescope.",
    );
  }
  if (kind === "cover" && can.cover === "no")
    throw new UserError('The rig has no motorised cover. Use "wheel" or "shutter".');
  return { ...common, action, variant: kind };
}

/** What the owner should know about tonight's sky. Also makes a target that rises late wait instead of being dropped. */
function fitToSky(step: LightStep, { profile: { site }, horizon, nowMs }: Rig): string[] {
  const night = findNight(site, nowMs, step.twilight);
  if (!night) {
    const offer = step.twilight === "astronomical" && findNight(site, nowMs, "nautical");
    const remedy = offer ? 'Pass twilight "nautical" to image in twilight.' : "Wait for darker nights.";
    throw new UserError(`There is no ${step.twilight} darkness here in the next 24 hours. ${remedy}`);
  }
  const sunDeg = sunAltitudeDeg(site, nowMs);
  if (night.startMs > nowMs && sunDeg < -1 && sunAltitudeDeg(site, nowMs + HOUR_MS / 6) > sunDeg) {
    return ["Dawn has passed, so this step will be skipped. Load it again after sunrise for the coming night."];
  }
  const span = { startMs: Math.max(night.startMs, nowMs), endMs: night.endMs };
  const [first] = targetWindows(site, positionOf(step), span, { ...step, horizon });
  if (!first) return [`The target stays below ${step.minAltitudeDeg} degrees or the horizon until dawn.`];
  if (first.startMs > span.startMs + HOUR_MS) step.notBeforeMs = first.startMs - HOUR_MS / 12;
  const { maxAltitudeDeg = 90 } = step;
  const tooHigh = targetTrack(site, positionOf(step), span.startMs).peakAltitudeDeg(span) > maxAltitudeDeg;
  return tooHigh
    ? [`The mount stays stowed while the target is above ${maxAltitudeDeg} degrees, its ceiling in PLAN.md.`]
    : [];
}

/** Dusk flats end themselves once their twilight is over, and N.I.N.A. says nothing of it. */
function missedDusk({ variant }: FlatStep, { profile: { site }, nowMs }: Rig): string[] {
  const sunDeg = sunAltitudeDeg(site, nowMs);
  const isRising = sunAltitudeDeg(site, nowMs + HOUR_MS / 6) > sunDeg;
  // To N.I.N.A., a time at dusk stays past until sunrise.
  const isOver = sunDeg < SKY_FLAT_SUN_DEG || (isRising && sunDeg < -1);
  const remedy = 'Use the variant "dawn", or load it again before sunset.';
  return variant === "dusk" && isOver ? [`Dusk has passed, so this step will be skipped. ${remedy}`] : [];
}

/** Darks have no deadline, so enough of them would carry lights over into a night that they were not written for. */
function checkComesInTime(step: Step, earlier: Step[], can: RigCapabilities): void {
  const darks = earlier.flatMap(({ action, shots }) => (action === "dark" ? shots : []));
  const darksEndMs = can.nowMs + sumBy(darks, ({ exposure, count }) => count * (exposure.seconds ?? 0)) * SECOND_MS;
  if (darksEndMs > (staleAfterMs([step], can) ?? Infinity)) {
    throw new UserError("The darks before these lights would last into another night. Put the lights first.");
  }
}

export async function loadSteps(requests: Request[], context: ToolContext): Promise<{ text: string; loaded: boolean }> {
  const standing = await readSequenceStatus(context);
  if (standing.state === "running") throw new UserError(ALREADY_RUNNING);
  const rig = await readConnectedRig(context.nina);
  if (context.caller === "unattended") await refuseIfHeld(context, standing, rig);
  const can = capabilitiesOf(rig, context.settings);
  if (requests.length === 0 && (!can.mount || can.stowsBy === "stopping")) {
    throw new UserError(
      "The mount can neither park nor find home, so it cannot be stowed. Call stow to stop its tracking.",
    );
  }

  const archive = once(() => readArchive(context, rig));
  const rules = once(() => readOwnersRules(context.projectDir));
  const setting = { context, rig, can, archive, rules };
  const steps: Step[] = [];
  const lines = requests.map((request, index) => {
    try {
      const { step, notes } = planStep(request, setting);
      const frames = countFrames(step.shots);
      if (frames > 0) checkComesInTime(step, steps, can);
      if (frames > 0) steps.push(step);
      const outcome = frames > 0 ? `${frames} frame(s) to acquire` : "complete, skipped";
      return [`request[${index}]: \`${step.action}\` pointing ${step.pointingIndex} — ${outcome}`, ...notes].join(". ");
    } catch (error) {
      throw error instanceof UserError ? new UserError(`request[${index}]: ${error.message}`) : error;
    }
  });
  if (requests.length > 0 && steps.length === 0)
    return { text: [...lines, "Nothing to load."].join("\n"), loaded: false };
  if (countFrames(steps.flatMap((step) => step.shots)) > MAX_FRAMES) {
    throw new UserError(`A sequence holds at most ${MAX_FRAMES} frames. Load fewer steps.`);
  }

  await load(context, prepare(steps, can, { kind: "steps", byPerson: context.caller !== "unattended" }), standing.ours);
  rememberRig(context.projectDir, rig);
  const purpose = steps.length === 0 ? "It only stows the mount and warms the camera. " : "";
  const loaded = `Sequence loaded (${steps.length} of ${requests.length} step(s)). ${purpose}Call start_sequence() to run it.`;
  return { text: [...lines, loaded].join("\n"), loaded: true };
}
