// run_night: plan, and make N.I.N.A. follow the plan, unless something that runs or someone who decided comes first.
import { existsSync } from "node:fs";
import { sumBy } from "es-toolkit";
import { messageOf, UserError } from "../base/errors.ts";
import { clockTime, MINUTE_MS, nightDate, sleep } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import { mountIsStowed } from "../model/equipment.ts";
import { countFrames } from "../model/exposure.ts";
import type { Rig } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { checkNeedsNoHands } from "../plan/checks.ts";
import { writePlanFile } from "../plan/files.ts";
import { countLights } from "../planner/groups.ts";
import { type NightPlan, type NightRequest, planNight } from "../planner/index.ts";
import { calibrationSteps, lightSteps } from "../planner/steps.ts";
import { capabilitiesOf } from "../sequence/capabilities.ts";
import { stepTitle } from "../sequence/compile.ts";
import { needsSky, type Step } from "../sequence/step.ts";
import { findNight } from "../sky/ephemeris.ts";
import { rememberRig } from "../store/evidence.ts";
import { recordEvent } from "../store/events.ts";
import { readNightRecord } from "../store/night-record.ts";
import { changeState } from "../store/state-changes.ts";
import { digest } from "../base/files.ts";
import { interlockObjection, shutterObjection } from "../model/roof.ts";
import { noteOwnStop, stop } from "./stop.ts";
import { type Loaded, readStoredState, wishlistDigest } from "../store/state.ts";
import { readConnectedRig } from "./connect.ts";
import { noticeEnding, reasonToKeepOff } from "./hold.ts";
import { load, prepare } from "./load.ts";
import { summarise } from "./outline.ts";
import { recordNight } from "./record-night.ts";
import { isObserving, readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { refuseIfStoppedMeanwhile, start } from "./start.ts";
import { stow } from "./stow.ts";
import { userPath } from "../base/paths.ts";
import { tryToNote } from "./bookkeeping.ts";

// Calibration that keeps failing must not keep the rig busy all night.
const MAX_CALIBRATION_LOADS = 2;
// N.I.N.A. may drop a block that the planner thinks viable. Planning again at once would only load the same block.
const REPLAN_REST_MS = 5 * MINUTE_MS;
// A night that runs ahead is planned again when that gains this much exposure.
const LEAST_GAIN_SECONDS = 15 * 60;
const LAST_ROW_MS = 2000;

export interface NightRun {
  outcome: "started" | "unchanged" | "held" | "nothing";
  summary: string;
  /** Absent when nothing was planned. */
  plan?: NightPlan;
}

export interface RunOptions {
  /** The owner asks to go on after a stop. */
  resume: boolean;
  /** From `readStopCount`, as of the moment of the call. */
  stopCount: number;
}

export async function runNight(asked: NightRequest, options: RunOptions, context: ToolContext): Promise<NightRun> {
  const { nina, projectDir, caller } = context;
  const [time, status] = await Promise.all([readTime(nina), readSequenceStatus(context)]);
  const today = nightDate(time.nowMs, time.zone);
  const wishlist = wishlistDigest(projectDir);

  const personAsks = caller === "chat" || (caller === "client" && options.resume);
  if (personAsks) await noticeEnding(context, status, time);
  const reason = personAsks ? undefined : await reasonToKeepOff(context, status, time, caller === "unattended");
  if (reason) {
    const override = caller === "client" ? " If the owner asks for it, call again with resume: true." : "";
    return { outcome: "held", summary: `Nothing was changed. ${reason}${override}` };
  }
  if (status.state === "running" && status.ours?.kind !== "night") {
    const summary = `Nothing was changed: run_night did not load what runs. ${summarise(status)} Wait for its end.`;
    return { outcome: "held", summary: caller === "unattended" ? summary : `${summary} Or call stop_sequence first.` };
  }
  // Unattended code comes this far only when the hold has lapsed.
  changeState(projectDir, { kind: "lift-hold", stopCount: options.stopCount });

  const request = chooseRequest(asked, context, today, wishlist);
  const rig = await readConnectedRig(nina);
  const plan = planNight(context, rig, request);
  const date = plan.night ? nightDate(plan.night.startMs, rig.zone) : today;
  const basis = planningInputsOf(plan, request, context, rig, date);
  const note = (deferred: boolean): void =>
    changeState(projectDir, { kind: "requested", request: { date, wishlist, input: request, deferred } });

  // Planning takes a moment, in which a block may have begun.
  const mayReplace = status.state === "running" && !reasonToKeepRunning(status, plan, basis, projectDir);
  const now = mayReplace ? await readSequenceStatus(context) : status;
  if (now.state === "running") {
    const kept = reasonToKeepRunning(now, plan, basis, projectDir);
    note(kept?.deferred ?? false);
    if (kept) return { outcome: "unchanged", summary: `Nothing was changed. ${kept.why} ${summarise(now)}` };
    // Calibration frames come every few seconds, so they are counted again once it has stopped.
    if (now.path.includes(CONTAINER.calibration)) {
      noteOwnStop(context);
      await stop(nina);
      await sleep(LAST_ROW_MS);
      return runNight(asked, options, context);
    }
  } else {
    // Stopped just now: the next call finds out by whom.
    if (now !== status) return runNight(asked, options, context);
    note(false);
  }
  if (date !== today && caller === "unattended" && now.state !== "running") {
    return { outcome: "nothing", summary: "The night is over. The next one is planned this afternoon." };
  }
  return { ...(await follow(plan, basis, now, rig, context, options.stopCount)), plan };
}

/** Code replans without arguments. That must not lose what the agent or the owner last asked for. */
function chooseRequest(
  asked: NightRequest,
  { projectDir, caller }: ToolContext,
  today: string,
  wishlist: string,
): NightRequest {
  const { request } = readStoredState(projectDir);
  const bare = Object.values(asked).every((value) => value == null || value === false);
  const stillStands = request && request.date >= today && request.wishlist === wishlist;
  return bare && caller === "unattended" && stillStands ? (request.input as NightRequest) : asked;
}

type PlanningInputs = NonNullable<Loaded["basis"]>;

function planningInputsOf(
  plan: NightPlan,
  request: NightRequest,
  { projectDir, settings }: ToolContext,
  rig: Rig,
  date: string,
): PlanningInputs {
  const { chart: _chart, wishlist: named, ...rest } = request;
  const isLiteral = named && !existsSync(userPath(projectDir, named));
  const wishlist = request.candidates ? "" : isLiteral ? named : wishlistDigest(projectDir, named ?? undefined);
  const given = Object.entries(rest).filter(([, value]) => value != null);
  // The sequence holds local times, which a clock change puts out by an hour.
  const inputs = [wishlist, given, plan.targets.map((target) => target.plan), settings.roof, rig.zone(rig.nowMs)];
  const counts = plan.targets.map((target) => countLights(target.progress));
  const missingLights = counts.reduce((sum, { wanted, taken }) => sum + wanted - taken, 0);
  return { date, inputs: digest(JSON.stringify(inputs)), missingLights, plannedAtMs: rig.nowMs };
}

function reasonToKeepRunning(
  status: SequenceStatus,
  plan: NightPlan,
  basis: PlanningInputs,
  projectDir: string,
): { why: string; deferred: boolean } | undefined {
  const { steps, basis: loaded } = status.ours!;
  const sameInputs = loaded?.inputs === basis.inputs;
  if (isObserving(status)) {
    const why = `An observation is under way${sameInputs ? "" : "; the change takes effect at the next target"}.`;
    return { why, deferred: !sameInputs };
  }
  if (loaded?.date !== basis.date) return { why: "The night is over, and its sequence is finishing.", deferred: false };

  const position = status.stepIndex ?? (status.tree.areas[1]?.status === "FINISHED" ? steps.length : 0);
  const blocks = readNightRecord(projectDir, basis.date)?.schedules.at(-1)?.blocks ?? [];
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
    return { why: "The night is going to plan.", deferred: false };
  }
  const isFresh = Math.abs(basis.plannedAtMs - loaded.plannedAtMs) < REPLAN_REST_MS;
  if (sameInputs && isFresh && loaded.missingLights === basis.missingLights) {
    return { why: "The night was planned moments ago, from the same frames and wishes.", deferred: false };
  }
  const lightsAhead = steps.slice(position).some((step) => step.lights);
  return lightsAhead || plan.blocks.length > 0 ? undefined : { why: "No more lights can be taken.", deferred: false };
}

async function follow(
  plan: NightPlan,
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
  const calibration = calibrationSteps(plan, rig, can);
  const triedEnough = night?.date === basis.date && night.calibrationLoads >= MAX_CALIBRATION_LOADS;
  const steps: Step[] = calibrationOnly && triedEnough ? [] : [...lightSteps(plan, rig.nowMs), ...calibration.steps];
  if (steps.length === 0) return rest(plan, basis.date, status, rig, context, calibration.notes);

  const objection =
    steps.some(needsSky) &&
    (interlockObjection(settings.roof, rig.profile) ??
      shutterObjection(settings.roof, rig.equipment, { opensRoof: true, obeysMonitor: true }));
  if (objection) throw new UserError(objection);
  checkNeedsNoHands(
    plan.blocks.map(({ target }) => target.plan),
    rig.profile,
  );
  const prepared = prepare(steps, can, { kind: "night", byPerson: false, basis });
  for (const { target } of plan.blocks) target.path ??= writePlanFile(projectDir, target.plan).path;

  refuseIfStoppedMeanwhile(context, stopCount);
  const replaces = status.state === "running";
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
  const kinds = [...new Set(calibration.steps.map((step) => stepTitle(step).split(":")[0]!.toLowerCase()))];
  const afterLights = kinds.length > 0 ? ` Calibration: ${kinds.join(", ")}.` : "";
  const text = `${headline}: ${plan.blocks.map(span).join(", ") || "no lights"}.${afterLights}`;
  const { marker } = prepared.record;
  const event = { kind: replaces ? "replanned" : "started", marker, atMs: rig.nowMs, author: "auto", text } as const;
  const unrecorded = tryToNote(context, () => recordEvent(projectDir, event, rig.zone));
  const validation = issues.length > 0 ? [`Validation issues: ${issues.slice(0, 5).join("; ")}`] : [];
  const summary = [
    `${headline}; the sequence is running.${afterLights}`,
    ...calibration.notes,
    ...validation,
    ...(unrecorded ? [`The journal could not be written: ${unrecorded}`] : []),
  ];
  return { outcome: "started", summary: summary.join("\n") };
}

/** A sequence holds times of day without dates. */
function checkIsTonight({ blocks, twilight }: NightPlan, { profile, nowMs, zone }: Rig): void {
  const tonight = findNight(profile.site, nowMs, twilight);
  const date = nightDate(tonight?.startMs ?? nowMs, zone);
  if (blocks.some((block) => nightDate(block.startMs, zone) !== date)) {
    throw new UserError("run_night runs only the current or coming night. Leave out start and end, or use plan_night.");
  }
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
