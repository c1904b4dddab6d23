// The Night machine: starts the night when it is due, replans between observations, and closes it with a report.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { STEP_FINISHED } from "../../../mcp/model/container-names.ts";
import { describeMount, mountIsStowed } from "../../../mcp/model/equipment.ts";
import { findEnding } from "../../../mcp/observatory/ending.ts";
import { describeNightHold, isAskedFor, whenToRunNight } from "../../../mcp/observatory/night-hold.ts";
import { isObserving, mayBeOurs, type SequenceStatus } from "../../../mcp/observatory/sequence-status.ts";
import { holdInForce, type StoredState, wantSame } from "../../../mcp/store/state.ts";
import { alert, backoffMs, change, decided, type Decision, type Outcome, read, remedy, start } from "../actions.ts";
import { current, holdOf, isRunning, isUnsafe, latest, outcomeOf, type Snapshot } from "../snapshot.ts";
import { storedState, wishesKey } from "../snapshot.ts";

const RETRY_MS = [MINUTE_MS, 2 * MINUTE_MS, 3 * MINUTE_MS, 5 * MINUTE_MS];
const FORECAST_RETRY_MS = 5 * MINUTE_MS;
const REPORT_RETRY_MS = 5 * MINUTE_MS;
/** A spell that lasts this long is worth a new sequence that begins with darks. */
const DARKS_AFTER_MS = 5 * MINUTE_MS;

export interface NightState {
  phase: "idle" | "due" | "starting" | "running" | "held" | "closing";
  /** Whether it has ever known enough to decide. A supervisor that is started in the afternoon starts the night. */
  hasDecided: boolean;
  tries: number;
  tryAfterMs: number;
  /** PLAN.md and the decisions as last seen. A change is acted on at once, whatever the backoff. */
  wishes?: string;
  /** They changed on this date, which starts its night even in the afternoon. */
  changedOn?: string;
  /** The weather and the roof at the last try. A change is worth another at once. */
  conditions: string;
  /** What the owner has been told already. */
  complaint?: string;
  doubt?: string;
  stepEnded: boolean;
  /** When this unsafe spell goes to darks. Infinity once that has been asked for. */
  darksAtMs?: number;
  stepSeen?: { marker: string; index?: number };
  report: { afterMs: number; failedFor?: string };
}

export const NIGHT_AT_START: NightState = {
  phase: "idle",
  hasDecided: false,
  tries: 0,
  tryAfterMs: 0,
  conditions: "",
  stepEnded: false,
  report: { afterMs: 0 },
};

/** What the rest of the guard is doing. */
export interface NightInputs {
  /** A stow, or what follows it, is under way. It outranks everything here. */
  stowing: boolean;
  /** Why our running sequence has to be loaded afresh. */
  fault?: string;
}

export function decideNight(before: NightState, snapshot: Snapshot, inputs: NightInputs): Decision<NightState> {
  const state = { ...before, stepEnded: before.stepEnded || snapshot.events.includes(STEP_FINISHED) };
  const [run, report] = [outcomeOf(snapshot, "run-night"), outcomeOf(snapshot, "report")];
  if (run) return afterRun(state, run, snapshot);
  if (report) return afterReport(state, report, snapshot);

  const sequence = current(snapshot.sequence);
  const stored = current(snapshot.stored);
  const isBusy = snapshot.busy.includes("night") || snapshot.changing || inputs.stowing;
  if (!sequence || !stored || !snapshot.day || isBusy || findEnding(sequence, stored)) {
    return decided(state, snapshot.changing && read("folder"));
  }
  if (sequence.state === "running" && !stored.night && mayBeOurs(sequence, ["night"])) {
    // The stored state was lost under it, and its report is still owed.
    return decided(state, change({ kind: "open-night", date: snapshot.date }));
  }
  const informed = withWishes(state, snapshot);
  if (sequence.state === "running") return whileRunning(informed, snapshot, sequence, inputs.fault);
  return whileNothingRuns({ ...informed, stepEnded: false }, snapshot, stored);
}

function withWishes(state: NightState, snapshot: Snapshot): NightState {
  const wishes = current(snapshot.wishlist) === undefined ? state.wishes : wishesKey(snapshot);
  if (state.wishes === undefined || wishes === state.wishes) return { ...state, wishes };
  return { ...state, wishes, changedOn: snapshot.date, tryAfterMs: 0 };
}

function whileRunning(
  before: NightState,
  snapshot: Snapshot,
  sequence: SequenceStatus,
  fault?: string,
): Decision<NightState> {
  const { ours, stepIndex } = sequence;
  const { ninaMs } = snapshot.now;
  const darksAtMs = isUnsafe(snapshot) ? (before.darksAtMs ?? ninaMs + DARKS_AFTER_MS) : undefined;
  const state: NightState = { ...before, hasDecided: true, tries: 0, darksAtMs, phase: ours ? "running" : "idle" };
  // A sequence that a person put together is theirs to load again.
  if (ours?.kind !== "night" || snapshot.storage.unsaved) return decided(state);
  const starting = { ...state, phase: "starting", tryAfterMs: ninaMs + MINUTE_MS } as const;
  if (fault) {
    return decided(
      starting,
      remedy(`${fault} Loading the rest of the night afresh.`),
      change({ kind: "stopping", marker: ours.marker }),
      start({ job: "run-night", stopFirst: true }),
    );
  }

  if (ours.owesDarks && ninaMs >= (darksAtMs ?? Infinity)) {
    return decided({ ...starting, darksAtMs: Infinity }, start({ job: "run-night", stopFirst: false }));
  }

  const changeWaits = whenToRunNight(storedState(snapshot), current(snapshot.wishlist));
  const movedOn = state.stepSeen?.marker === ours.marker && state.stepSeen.index !== stepIndex;
  const looksAgain = changeWaits !== undefined && ninaMs >= state.tryAfterMs;
  // The end of an observation must not be missed, even if its event is.
  if (looksAgain && !current(snapshot.sequence, snapshot.now.hostMs - 5 * SECOND_MS))
    return decided(state, read("sequence"));
  const seen = { stepEnded: false, stepSeen: { marker: ours.marker, index: stepIndex } };
  if (!(state.stepEnded || movedOn || looksAgain)) return decided({ ...state, ...seen });
  // run_night itself decides whether the running target has to end after its frame.
  const cannotWait = changeWaits === "at once" || (changeWaits !== undefined && movedOn);
  if (isObserving(sequence) && !cannotWait) return decided({ ...starting, ...seen, phase: "running" });
  return decided({ ...starting, ...seen }, start({ job: "run-night", stopFirst: false }));
}

function isWanted(stored: StoredState, date: string, wishlist: string): boolean {
  const { request, settled, pausedOn } = stored;
  const isSettled = settled?.date === date && settled.wishlist === wishlist;
  const isPaused = pausedOn === date && request !== undefined && wantSame(request.wishlist, wishlist);
  return (wishlist !== "" || isAskedFor(stored, date)) && !isSettled && !isPaused;
}

function whileNothingRuns(before: NightState, snapshot: Snapshot, stored: StoredState): Decision<NightState> {
  const { day, now, date } = snapshot;
  const wishlist = current(snapshot.wishlist);
  const hold = holdOf(snapshot);
  const state = { ...before, hasDecided: true, doubt: hold?.kind === "stop" ? hold.doubt : undefined };
  if (stored.hold && !holdInForce(stored, date, wishlist) && wishlist !== undefined) {
    return decided({ ...before, phase: "idle" }, change({ kind: "drop-lapsed-hold", date, wishlist }));
  }
  const doubted =
    hold &&
    state.doubt !== undefined &&
    state.doubt !== before.doubt &&
    alert("cannot-start", describeNightHold(hold, snapshot.zone), "doubt");

  const { night, settled } = stored;
  const begun = night?.date === date || before.tries > 0 || before.changedOn === date || !before.hasDecided;
  const isNightTime = !!day && now.ninaMs < day.dawnMs && (now.ninaMs >= day.eveningMs || begun);
  // Under a pause, run_night loads a sequence that waits, and so resumes even if the guard dies.
  const mayLoad = !hold || (hold.kind === "pause" && whenToRunNight(stored, wishlist) !== undefined);
  if (isNightTime && mayLoad && wishlist !== undefined && isWanted(stored, date, wishlist)) {
    return snapshot.storage.unsaved ? decided({ ...state, phase: "due" }) : tryToStart(state, snapshot);
  }

  const isOver = night && (night.date < date || (night.date === date && (!isNightTime || settled?.date === date)));
  if (isOver && !night.reported && now.ninaMs >= state.report.afterMs) {
    return decided({ ...state, phase: "closing", tries: 0 }, doubted, start({ job: "report", date: night.date }));
  }
  return decided({ ...state, phase: hold ? "held" : "idle", tries: isNightTime ? state.tries : 0 }, doubted);
}

function tryToStart(state: NightState, snapshot: Snapshot): Decision<NightState> {
  const { now, date } = snapshot;
  const conditions = `${isUnsafe(snapshot)} ${latest(snapshot.dome)?.shutter}`;
  const changed = state.tries > 0 && conditions !== state.conditions;
  if (now.ninaMs < state.tryAfterMs && !changed) return decided({ ...state, phase: "due" });
  const tryAfterMs = now.ninaMs + backoffMs(RETRY_MS, state.tries);
  const resuming = storedState(snapshot).night?.date === date;
  const reason = resuming ? "Nothing is running, and the night is not over." : "The night is due to start.";
  return decided(
    { ...state, phase: "starting", conditions, tryAfterMs, tries: state.tries + 1 },
    start({ job: "run-night", stopFirst: false }),
    state.tries === 0 && { do: "announce", reason },
  );
}

function afterRun(
  state: NightState,
  run: Extract<Outcome, { job: "run-night" }>,
  snapshot: Snapshot,
): Decision<NightState> {
  const { hold, night } = storedState(snapshot);
  const { date, now } = snapshot;
  if (run.outcome === "waiting") {
    return decided({ ...state, phase: "due", tryAfterMs: now.ninaMs + FORECAST_RETRY_MS }, alert("waiting", run.text));
  }
  const held = holdOf(snapshot);
  // A start that a person's stop has overtaken is no fault.
  if (run.outcome === "failed" && held && held.kind !== "pause" && !isRunning(snapshot)) {
    return decided({ ...state, phase: "held" });
  }
  const isBlocked = run.outcome === "failed" || (run.outcome === "held" && !hold && !held);
  if (!isBlocked) {
    const phase = run.outcome === "held" ? "held" : run.outcome === "nothing" ? "idle" : "running";
    return decided({ ...state, phase, complaint: undefined });
  }
  const complaint = `${date} ${run.text.slice(0, 40)}`;
  const isNew = complaint !== state.complaint;
  return decided(
    { ...state, phase: "due", complaint },
    isNew && run.outcome === "failed" && night?.date !== date && change({ kind: "open-night", date }),
    isNew && alert("cannot-start", run.text, complaint),
  );
}

function afterReport(
  state: NightState,
  report: Extract<Outcome, { job: "report" }>,
  snapshot: Snapshot,
): Decision<NightState> {
  const { date, written, text } = report;
  const mount = latest(snapshot.mount);
  const where = mount ? `is ${describeMount(mount)}` : "cannot be read";
  const mountState = `The mount ${where}${mount && mountIsStowed(mount) ? "" : ", NOT stowed"}.`;
  const retry = { afterMs: snapshot.now.ninaMs + REPORT_RETRY_MS, failedFor: date };
  return decided(
    { ...state, phase: "idle", report: written ? { afterMs: 0 } : retry },
    written && change({ kind: "reported", date }),
    (written || state.report.failedFor !== date) &&
      alert(
        "night-ended",
        `${mountState} ${written ? "" : "No report could be written yet: "}${text}`,
        `${date} ${written}`,
      ),
  );
}
