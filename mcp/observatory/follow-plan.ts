// Loads and starts a night's plan, or rests when it holds nothing.
import { messageOf, UserError } from "../base/errors.ts";
import { noonToNoon } from "../base/spans.ts";
import { clockTime, nightDate } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { mountIsStowed } from "../model/equipment.ts";
import { countFrames } from "../model/exposure.ts";
import type { Rig } from "../model/rig.ts";
import { interlockObjection, shutterObjection } from "../model/roof.ts";
import { checkNeedsNoHands } from "../plan/checks.ts";
import { nightSteps } from "../planner/calibration-steps.ts";
import type { CloudWait } from "../planner/cloud.ts";
import type { NightPlan } from "../planner/index.ts";
import { saveTarget } from "../planner/saving.ts";
import type { SteeredPlan } from "../planner/steered.ts";
import { capabilitiesOf } from "../sequence/capabilities.ts";
import { stepKind } from "../sequence/compile.ts";
import { needsSky, type Step } from "../sequence/step.ts";
import { findNight } from "../sky/ephemeris.ts";
import { readNightEvents, recordEvent } from "../store/events.ts";
import { rememberRig } from "../store/evidence.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { tryToNote } from "./bookkeeping.ts";
import { stowOurNight } from "./halt.ts";
import { type PlanningInputs, termsOf } from "./keep-running.ts";
import { load, prepare } from "./load.ts";
import { recordNight } from "./record-night.ts";
import { readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { noFrameError, refuseIfStoppedMeanwhile, start } from "./start.ts";
import { noteOwnStop, stop } from "./stop.ts";
import { stow } from "./stow.ts";
import { wishlistDigest } from "./wishlist-digest.ts";

// Calibration that keeps failing must not keep the rig busy all night.
const MAX_CALIBRATION_LOADS = 2;

export interface NightRun {
  outcome: "started" | "unchanged" | "held" | "nothing";
  summary: string;
  /** Why nothing runs although something could be imaged. */
  waiting?: "cloud";
  /** The running sequence was left as it is: for good, or until its running target ends. */
  kept?: "stands" | "until target ends";
  /** Absent when nothing was planned. */
  plan?: NightPlan;
}

export async function follow(
  { plan, list }: SteeredPlan,
  basis: PlanningInputs,
  status: SequenceStatus,
  rig: Rig,
  context: ToolContext,
  stopCount: number,
): Promise<NightRun> {
  const { nina, projectDir, settings, log } = context;
  const can = capabilitiesOf(rig, settings);
  checkIsTonight(plan, rig);
  const { night } = readStoredState(projectDir);
  const calibrationOnly = plan.blocks.length === 0;
  const { lights, calibration, notes } = nightSteps(plan, rig, can, basis.pausedUntilMs !== undefined);
  const triedEnough = night?.date === basis.date && night.calibrationLoads >= MAX_CALIBRATION_LOADS;
  const steps: Step[] = calibrationOnly && triedEnough ? [] : [...lights, ...calibration];
  if (steps.length === 0) return rest(plan, basis.date, status, rig, context, notes);

  const objection =
    steps.some(needsSky) &&
    (interlockObjection(settings.roof, rig.profile) ??
      shutterObjection(settings.roof, rig.equipment, { opensRoof: true, obeysMonitor: true }));
  if (objection) throw new UserError(objection);
  checkNeedsNoHands(
    plan.blocks.map(({ target }) => target.plan),
    rig.profile,
  );
  if (!calibrationOnly) refuseIfStillDisconnected(status, basis, rig);
  const replaces = status.state === "running";
  const beginning = basis.pausedUntilMs ? "closed" : replaces ? "between targets" : "stowed";
  const prepared = prepare(steps, can, { kind: "night", byPerson: false, basis }, beginning);
  prepared.record.steps = prepared.record.steps.map((step, index) => {
    const target = plan.blocks[index]?.target;
    return target ? { ...step, target: target.name, terms: termsOf(target, list) } : step;
  });
  for (const { target } of plan.blocks) saveTarget(context, target);

  refuseIfStoppedMeanwhile(context, stopCount);
  if (replaces) noteOwnStop(context);
  let issues: string[];
  try {
    if (replaces) await stop(nina);
    await load(context, prepared, status.ours);
    // Before the start, so that a night that runs is never without its record.
    changeState(
      projectDir,
      { kind: "settled" },
      { kind: "open-night", date: basis.date, calibrationLoads: calibrationOnly ? 1 : 0 },
    );
    recordNight(projectDir, basis.date, plan, rig.nowMs);
    rememberRig(projectDir, rig);
    issues = await start(context, await readSequenceStatus(context), { stopCount });
  } catch (error) {
    // The sequence that we stopped was the mount's protection.
    if (replaces) await stow(context).catch((failure: unknown) => log(`stow: ${messageOf(failure)}`));
    throw error;
  }

  const span = (block: NightPlan["blocks"][number]): string =>
    `${block.target.name} ${clockTime(block.startMs, rig.zone)}-${clockTime(block.endMs, rig.zone)} (${countFrames(block.shots)})`;
  const headline = `${replaces ? "Replanned and restarted" : "Started"} the night`;
  const kinds = [...new Set(calibration.map((step) => stepKind(step).toLowerCase()))];
  const afterLights = kinds.length > 0 ? ` Calibration: ${kinds.join(", ")}.` : "";
  const text = `${headline}: ${plan.blocks.map(span).join(", ") || "no lights"}.${afterLights}`;
  const { marker } = prepared.record;
  const event = { kind: replaces ? "replanned" : "started", marker, atMs: rig.nowMs, author: "auto", text } as const;
  const unrecorded = tryToNote(context, () => recordEvent(projectDir, event, rig.zone));
  const validation = issues.length > 0 ? [`Validation issues: ${issues.slice(0, 5).join("; ")}`] : [];
  const summary = [
    `${headline}; the sequence is running.${afterLights}`,
    ...notes,
    ...validation,
    ...(unrecorded ? [`The journal could not be written: ${unrecorded}`] : []),
  ];
  return { outcome: "started", summary: summary.join("\n") };
}

/** A refused start is tried every few minutes. While its device stays away, the sequence that waits for it will do. */
function refuseIfStillDisconnected({ state, ours }: SequenceStatus, basis: PlanningInputs, rig: Rig): void {
  const isWaiting = state === "loaded" && ours?.basis?.date === basis.date && ours.basis.inputs === basis.inputs;
  const away = (["mount", "camera"] as const).find((device) => !rig.equipment[device].connected);
  if (isWaiting && away) throw noFrameError(`the ${away} is not connected`);
}

/** A sequence holds times of day without dates. */
function checkIsTonight({ blocks, twilight }: NightPlan, { profile, nowMs, zone }: Rig): void {
  const tonight = findNight(profile.site, nowMs, twilight);
  const date = nightDate(tonight?.startMs ?? nowMs, zone);
  if (blocks.some((block) => nightDate(block.startMs, zone) !== date)) {
    throw new UserError("run_night runs only the current or coming night. Leave out start and end, or use plan_night.");
  }
}

/** The night is not settled, so that the guard tries again in case the forecast improves. */
export async function waitForClearSky(
  { reason, isBlind }: CloudWait,
  status: SequenceStatus,
  { nowMs, zone }: Rig,
  context: ToolContext,
): Promise<NightRun> {
  const { projectDir, log } = context;
  const summary = `${reason} ${await stowOurNight(context, status)}`.trim();
  if (isBlind) throw new UserError(summary);
  tryToNote(context, () => {
    const events = readNightEvents(projectDir, noonToNoon(nightDate(nowMs, zone), zone), zone, log);
    if (events.some(({ kind }) => kind === "cloud-wait")) return;
    recordEvent(projectDir, { kind: "cloud-wait", atMs: nowMs, author: "auto", text: summary }, zone);
  });
  return { outcome: "nothing", summary, waiting: "cloud" };
}

/** With nothing viable. Unattended code stows only a night of its own: otherwise a person may be using the mount. */
async function rest(
  plan: NightPlan,
  date: string,
  status: SequenceStatus,
  rig: Rig,
  context: ToolContext,
  notes: string[],
): Promise<NightRun> {
  const { projectDir, caller } = context;
  const { night, loaded, settled } = readStoredState(projectDir);
  const wishlist = wishlistDigest(projectDir);
  const firstTime = settled?.date !== date || settled.wishlist !== wishlist;
  const ourNight = status.state === "running" || (firstTime && loaded?.basis?.date === date);
  const { mount, camera } = rig.equipment;
  const atRest = status.state !== "running" && mountIsStowed(mount) && !camera.coolerOn;
  if (status.state === "running") noteOwnStop(context);
  const state = atRest
    ? "The mount is stowed."
    : caller !== "unattended" || ourNight
      ? (await stow(context)).summary
      : "The mount was left as it is.";

  const summary = `Nothing ${loaded?.basis?.date === date ? "more " : ""}can be imaged tonight. ${state}`;
  changeState(projectDir, { kind: "settled", settled: { date, wishlist } });
  if (firstTime && plan.skipped.length > 0) {
    if (night?.date !== date) changeState(projectDir, { kind: "open-night", date });
    recordNight(projectDir, date, plan);
    recordEvent(projectDir, { kind: "note", atMs: rig.nowMs, author: "auto", text: summary }, rig.zone);
  }
  return { outcome: "nothing", summary: [summary, ...notes].join("\n") };
}
