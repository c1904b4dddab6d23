// run_night: plan, and make N.I.N.A. follow the plan, unless something that runs or someone who decided comes first.
import { nightDate, sleep } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import { mountIsStowed } from "../model/equipment.ts";
import type { NinaTime } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { cloudWait } from "../planner/cloud.ts";
import type { NightRequest } from "../planner/index.ts";
import { planSteered, type SteeredPlan, withoutWait } from "../planner/steered.ts";
import { EARLY_START_MS } from "../planner/steps.ts";
import { rememberDates } from "../planner/wishes.ts";
import { recordEvent } from "../store/events.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { tryToNote } from "./bookkeeping.ts";
import { afterDawn, type Reload, reloadForCalibration } from "./calibration-reload.ts";
import { readConnectedRig } from "./connect.ts";
import { endLights, standByAfterStep } from "./end-after-frame.ts";
import { follow, type NightRun, waitForClearSky } from "./follow-plan.ts";
import { halt, stowOurNight } from "./halt.ts";
import { noticeEnding, readNightHold, reasonToKeepOff } from "./hold.ts";
import { outdatedSteps, planningInputsOf, reasonToKeepRunning } from "./keep-running.ts";
import { describeNightHold, HOW_TO_UNLOCK } from "./night-hold.ts";
import { describeLeftOut, isBare, noteCandidates, standingRequest } from "./night-request.ts";
import { summarise } from "./outline.ts";
import { isObserving, readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { noteOwnStop, stop } from "./stop.ts";
import { wishlistDigest } from "./wishlist-digest.ts";

const LAST_ROW_MS = 2000;

export interface RunOptions {
  /** `resume` asks to go on after any stop, pause or lock. `now` asks for a target, which lifts no lock. */
  asks?: "resume" | "now";
  /** From `readStopCount`, as of the moment of the call. */
  stopCount: number;
  /** The date of a night whose calibration was just stopped after dawn, to be counted and loaded again. */
  endedNight?: string;
}

/** The worker may take back only its own pause. */
function liftDecisions(context: ToolContext, { asks, stopCount }: RunOptions, { nowMs, zone }: NinaTime): void {
  const { projectDir, caller } = context;
  const { lock, pause, stopCount: stopsSince = 0 } = readStoredState(projectDir);
  if (!asks || stopsSince !== stopCount) return;
  const isPerson = caller !== "unattended";
  const unlocks = lock && isPerson && asks === "resume";
  const unpauses = pause && pause.untilMs > nowMs && (isPerson || (asks === "resume" && pause.by === "worker"));
  if (unlocks) changeState(projectDir, { kind: "locked" });
  if (unpauses) changeState(projectDir, { kind: "paused" });
  if (!unlocks && !unpauses) return;
  const text = `The ${unlocks ? "lock" : "pause"} was lifted by ${isPerson ? "a person" : "the worker"}.`;
  tryToNote(context, () => recordEvent(projectDir, { kind: "note", atMs: nowMs, author: "auto", text }, zone));
}

/** Why neither the sequence in N.I.N.A. nor a person's stop may be overruled by this call. */
async function reasonToLeave(
  context: ToolContext,
  { asks }: RunOptions,
  status: SequenceStatus,
  time: NinaTime,
): Promise<string | undefined> {
  const { caller } = context;
  const personAsks = caller === "chat" || (caller === "client" && asks !== undefined);
  if (personAsks) await noticeEnding(context, status, time);
  const reason = personAsks ? undefined : await reasonToKeepOff(context, status, time, caller === "unattended");
  const override = caller === "client" ? " If the owner asks for it, call again with resume: true." : "";
  if (reason) return `Nothing was changed. ${reason}${override}`;
  if (status.state !== "running" || status.ours?.kind === "night") return undefined;
  const summary = `Nothing was changed: run_night did not load what runs. ${summarise(status)} Wait for its end.`;
  return caller === "unattended" ? summary : `${summary} Or call stop_sequence first.`;
}

/** Ends the targets whose lines have changed, and says so if the running one is among them. */
async function endOutdated(
  context: ToolContext,
  status: SequenceStatus,
  steered: SteeredPlan,
): Promise<string | undefined> {
  const { ours, stepIndex = 0 } = status;
  const outdated = outdatedSteps(status, steered);
  if (!ours || outdated.length === 0) return undefined;
  changeState(context.projectDir, { kind: "cut-short", marker: ours.marker });
  const endsRunning = outdated.includes(stepIndex);
  if (endsRunning) await standByAfterStep(context.nina, status);
  await endLights(context.nina, status, outdated);
  const name = JSON.stringify(ours.steps[stepIndex]?.target ?? "The target");
  return endsRunning ? `${name} ends when its frame does, and the night is planned again then.` : undefined;
}

export async function runNight(asked: NightRequest, options: RunOptions, context: ToolContext): Promise<NightRun> {
  const { nina, projectDir, caller } = context;
  const [time, status] = await Promise.all([readTime(nina), readSequenceStatus(context)]);
  liftDecisions(context, options, time);
  const today = nightDate(time.nowMs, time.zone);
  const wishlist = wishlistDigest(projectDir);
  const stored = readStoredState(projectDir);
  // Code replans without arguments. That must not lose what the agent or the owner last asked for.
  const keepsRequest = isBare(asked) && (caller === "unattended" || options.asks !== undefined);
  const standing = standingRequest(stored, today, wishlist);
  const note = (input: NightRequest, date: string, deferred: boolean, decisionCount?: number): void =>
    changeState(projectDir, { kind: "requested", request: { date, wishlist, input, deferred, decisionCount } });

  const halted = await halt(context, status, time);
  if (halted) {
    const date = stored.request && stored.request.date > today ? stored.request.date : today;
    note(standing, date, halted.awaitsFrame, stored.decisionCount);
    return { outcome: "held", summary: halted.summary };
  }
  const reason = await reasonToLeave(context, options, status, time);
  if (reason) return { outcome: "held", summary: reason };
  // Unattended code comes this far only when the hold has lapsed.
  changeState(projectDir, { kind: "lift-hold", stopCount: options.stopCount });

  const request = keepsRequest ? standing : asked;
  const rig = await readConnectedRig(nina);
  if (!keepsRequest) noteCandidates(context, rig, request);
  const decisions = readStoredState(projectDir);
  const steered = await planSteered(context, rig, request, decisions);
  const { plan } = steered;
  tryToNote(context, () => rememberDates(projectDir, request, rig));
  const date = plan.night ? nightDate(plan.night.startMs, rig.zone) : today;
  const hold = readNightHold(projectDir, rig);
  const pause = hold?.kind === "pause" ? hold : undefined;
  const basis = { ...planningInputsOf(steered, request, decisions, context, rig, date), pausedUntilMs: pause?.untilMs };
  const paused = pause && `${describeNightHold(pause, rig.zone)}${caller === "unattended" ? "" : ` ${HOW_TO_UNLOCK}`}`;
  const leftOut = !keepsRequest && describeLeftOut(context, rig, request);
  const answer = ({ outcome, summary, ...rest }: NightRun): NightRun => ({
    outcome: pause ? "held" : outcome,
    summary: [paused, summary, leftOut].filter(Boolean).join("\n"),
    ...rest,
  });

  if (pause && (plan.blocks.length === 0 || date !== today)) {
    note(request, date, false, decisions.decisionCount);
    return answer({
      outcome: "held",
      summary: `No lights follow it tonight. ${await stowOurNight(context, status)}`.trim(),
    });
  }

  // Planning takes a moment, in which a block may have begun.
  const reloadOf = (seen: SequenceStatus): Reload | undefined =>
    reloadForCalibration(seen, { plan, date }, rig, context);
  const mayReplace =
    status.state === "running" && (reloadOf(status) || !reasonToKeepRunning(status, steered, basis, projectDir));
  const now = mayReplace ? await readSequenceStatus(context) : status;
  const reload = options.endedNight ? afterDawn(plan, options.endedNight, context) : reloadOf(now);
  if (now.state === "running") {
    const kept = reload ? undefined : reasonToKeepRunning(now, steered, basis, projectDir);
    const ending = kept?.deferred && isObserving(now) ? await endOutdated(context, now, steered) : undefined;
    note(request, date, kept?.deferred ?? false, decisions.decisionCount);
    if (ending) return answer({ outcome: "unchanged", summary: ending });
    if (kept) {
      const summary = `Nothing was changed. ${kept.why} ${summarise(now)}`;
      return answer({ outcome: "unchanged", summary, kept: kept.deferred ? "until target ends" : "stands" });
    }
    // Calibration frames come every few seconds, so they are counted again once it has stopped.
    if (now.path.includes(CONTAINER.calibration) || now.path.includes(CONTAINER.spareTime)) {
      noteOwnStop(context);
      await stop(nina);
      await sleep(LAST_ROW_MS);
      const endedNight = reload?.date === date ? undefined : reload?.date;
      return runNight(asked, { ...options, endedNight }, context);
    }
  } else {
    // Stopped just now: the next call finds out by whom.
    if (now !== status) return runNight(asked, options, context);
    note(request, date, false, decisions.decisionCount);
  }
  if (reload && reload.date !== date) {
    const rest = { ...steered, plan: reload.plan };
    return answer(await follow(rest, { ...basis, date: reload.date }, now, rig, context, options.stopCount));
  }
  if (date !== today && caller === "unattended" && now.state !== "running") {
    return { outcome: "nothing", summary: "The night is over. The next one is planned this afternoon." };
  }
  const wait = plan.span && cloudWait(steered.list.rules, plan.forecast, plan.span);
  if (wait) return answer(await waitForClearSky(wait, now, rig, context));
  // A mount that is out gains less from a short wait than the park and the new centring cost.
  const isOut = now.state === "running" && !mountIsStowed(rig.equipment.mount);
  const isSoon = (plan.blocks[0]?.startMs ?? Infinity) < rig.nowMs + EARLY_START_MS;
  const next = { ...steered, plan: isOut && isSoon ? withoutWait(plan, rig.nowMs) : plan };
  return answer({ ...(await follow(next, basis, now, rig, context, options.stopCount)), plan: next.plan });
}
