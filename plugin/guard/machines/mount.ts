// The Mount machine: when to stow, what to do when that fails, and whom to tell.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { mountIsStowed } from "../../../mcp/model/equipment.ts";
import type { StowResult } from "../../../mcp/observatory/stow.ts";
import { type Action, alert, backoffMs, change, decided, type Decision, read, start } from "../actions.ts";
import { current, isRunning, isUnsafe, latest, outcomeOf, type Snapshot, storedState } from "../snapshot.ts";
import { type Danger, findDanger, isAtRest, isOut, nearestLimit, updateWatch, type Watch } from "./dangers.ts";

const RETRY_MS = [30 * SECOND_MS, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
const CLOSE_WATCH_MS = 15 * SECOND_MS;
const NEAR_LIMIT_MINUTES = 1;

export interface MountState {
  phase: "clear" | "exposed" | "stowing" | "halted" | "failed";
  watch: Watch;
  /** The latest stow. It is `routine` if it only checks a mount that is stowed already. */
  stow?: { reason: string; routine: boolean; endsOurNight: boolean };
  failures: number;
  retryAtMs: number;
  /** The latest stow failed for want of the mount's link. */
  lackedLink?: boolean;
  /** The owner has been told that it is not stowed, or that it is past a limit. */
  told: { failure?: boolean; limit?: boolean };
  dawnSeenOn?: string;
}

export const MOUNT_AT_START: MountState = { phase: "clear", watch: {}, failures: 0, retryAtMs: 0, told: {} };

export function decideMount(before: MountState, snapshot: Snapshot): Decision<MountState> {
  if (before.phase === "stowing") {
    const outcome = outcomeOf(snapshot, "stow");
    return outcome ? afterStow(before, outcome.result, snapshot) : decided(before);
  }
  const state = settle({ ...before, watch: updateWatch(before.watch, snapshot) }, snapshot);
  const danger = findDanger(state.watch, snapshot, state.dawnSeenOn);
  const decision = danger ? meet(danger, state, snapshot) : whileHalted(state, snapshot);
  return { ...decision, actions: [...decision.actions, ...closerLook(state.watch, snapshot)] };
}

/** The phase that the readings alone imply. */
function settle(state: MountState, snapshot: Snapshot): MountState {
  const { watch } = state;
  const mount = current(snapshot.mount);
  const told = { ...state.told, limit: state.told.limit && watch.beyondLimitSince !== undefined };
  const isBackAtWork = isRunning(snapshot) && !watch.exposedSince && !storedState(snapshot).stowOwed;
  const isStowed = mount && mountIsStowed(mount) && !watch.exposedSince && !storedState(snapshot).stowOwed;
  if (isStowed || isBackAtWork)
    return { ...state, phase: "clear", failures: 0, retryAtMs: 0, told: { limit: told.limit } };
  if (state.phase === "failed" || state.phase === "halted") return { ...state, told };
  return { ...state, told, phase: watch.exposedSince ? "exposed" : "clear" };
}

/** A mount may wait out a night's bad weather unparked, but the owner must know of one that the Sun finds so. */
function whileHalted(state: MountState, snapshot: Snapshot): Decision<MountState> {
  const isLeftOut = isOut(state.watch, snapshot) && isAtRest(state.watch, snapshot) && !isRunning(snapshot);
  if (!isLeftOut || state.told.failure || snapshot.now.ninaMs < (snapshot.day?.dawnMs ?? Infinity))
    return decided(state);
  const message =
    "Dawn has passed, and the mount is stopped but not parked. It may not move until conditions are safe.";
  return decided({ ...state, told: { ...state.told, failure: true } }, alert("stow-failed", message));
}

function meet(danger: Danger, state: MountState, snapshot: Snapshot): Decision<MountState> {
  const { kind, reason } = danger;
  const subject = kind === "limit" ? "limit" : "failure";
  const tells = (kind === "limit" || danger.onlyAlert === true) && !state.told[subject];
  const told = tells ? { ...state.told, [subject]: true } : state.told;
  const remedy = danger.onlyAlert ? "It was left as it is: check it now." : "It is being stowed.";
  const alarm =
    tells && (kind === "limit" ? alert("limit-passed", `${reason} ${remedy}`) : alert("stow-failed", reason));
  if (danger.onlyAlert) return decided({ ...state, told }, alarm);

  const mount = latest(snapshot.mount);
  // After a failure there is a pause, but not for a mount that is seen tracking into harm, or has just come back.
  const isInHarm = isUnsafe(snapshot) || state.watch.beyondLimitSince !== undefined;
  const cannotWait = current(snapshot.mount)?.tracking === true && (isInHarm || state.lackedLink === true);
  const predatesLastStow = snapshot.mount.known && snapshot.mount.stale && state.stow !== undefined;
  if ((snapshot.now.ninaMs < state.retryAtMs && !cannotWait) || predatesLastStow)
    return decided({ ...state, told }, alarm);

  const stored = storedState(snapshot);
  const dawnSeenOn = kind === "dawn" ? snapshot.date : state.dawnSeenOn;
  // At dawn a night of ours that was stopped may also have left the cooler on.
  if (kind === "dawn" && isAtRest(state.watch, snapshot) && stored.night?.reported !== false) {
    return decided({ ...state, dawnSeenOn });
  }
  const endsOurNight = stored.night?.reported === false || (stored.stowOwed === true && state.failures === 0);
  const routine = kind !== "weather" && !isRunning(snapshot) && mount !== undefined && mountIsStowed(mount);
  return decided(
    { ...state, phase: "stowing", stow: { reason, routine, endsOurNight }, told, dawnSeenOn },
    start({ job: "stow" }),
    change({ kind: "stopping", marker: latest(snapshot.running) === false ? undefined : stored.loaded?.marker }),
    !routine && { do: "log", line: `stowing. ${reason}` },
    alarm,
  );
}

function afterStow(state: MountState, result: StowResult, snapshot: Snapshot): Decision<MountState> {
  const { reason = "", routine = false } = state.stow ?? {};
  const { stowed, problems } = result;
  const text = `${reason} ${result.summary}`;
  const done = stowed && problems.length === 0;
  const isNews = state.failures === 0 ? !routine || !done : done;
  const record: Action | false = isNews && { do: "record", event: { kind: "stow", stowed, problems, text } };
  const watch = {
    ...state.watch,
    wasOut: !stowed,
    exposedSince: undefined,
    lapseSince: undefined,
    owedSince: undefined,
  };
  if (done) {
    const cleared = { ...state, phase: "clear", watch, failures: 0, retryAtMs: 0, told: {} } as const;
    return decided(cleared, change({ kind: "owe-stow", owed: false }), record);
  }
  if (result.waiting_for_safe) return decided({ ...state, phase: "halted", watch }, record);
  const retryAtMs = snapshot.now.ninaMs + backoffMs(RETRY_MS, state.failures);
  return decided(
    {
      ...state,
      phase: "failed",
      watch,
      failures: state.failures + 1,
      retryAtMs,
      lackedLink: latest(snapshot.mount)?.connected === false,
      told: { ...state.told, failure: true },
    },
    record,
    !state.told.failure && alert("stow-failed", text),
  );
}

/** What has to be read at every tick for as long as the mount may be in danger. */
function closerLook(watch: Watch, snapshot: Snapshot): Action[] {
  const { exposedSince, lapseSince, beyondLimitSince, owedSince } = watch;
  const mount = latest(snapshot.mount);
  const isFresh = exposedSince !== undefined && snapshot.now.hostMs - exposedSince.hostMs < CLOSE_WATCH_MS;
  const inDoubt = isFresh || lapseSince !== undefined || (exposedSince !== undefined && mount?.tracking === true);
  const nearLimit = (nearestLimit(watch, snapshot)?.minutesLeft ?? Infinity) < NEAR_LIMIT_MINUTES;
  // With nothing running in unsafe conditions, a person may unpark at any moment.
  const unguarded = isUnsafe(snapshot) && !isRunning(snapshot) && mount?.connected === true;
  const treeMatters = isRunning(snapshot) && (inDoubt || beyondLimitSince?.hostMs === snapshot.now.hostMs);
  return [
    ...(inDoubt || nearLimit || unguarded || (isOut(watch, snapshot) && !snapshot.mount.known) ? [read("mount")] : []),
    ...(inDoubt ? [read("time"), read("running")] : []),
    ...(treeMatters ? [read("sequence")] : []),
    ...(owedSince && snapshot.changing ? [read("folder")] : []),
  ];
}
