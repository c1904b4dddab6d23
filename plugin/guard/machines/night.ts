// The Night machine: starts the night when it is due, replans between observations, and closes it with a report.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { STEP_FINISHED } from "../../../mcp/model/container-names.ts";
import { describeMount, mountIsStowed } from "../../../mcp/model/equipment.ts";
import { findEnding } from "../../../mcp/observatory/ending.ts";
import { describeHold } from "../../../mcp/observatory/hold.ts";
import { isObserving, mayBeOurs, type SequenceStatus } from "../../../mcp/observatory/sequence-status.ts";
import { holdInForce, type StoredState } from "../../../mcp/store/state.ts";
import { alert, backoffMs, change, decided, type Decision, type Outcome, read, remedy, start } from "../actions.ts";
import { type ClockPair, current, isUnsafe, latest, outcomeOf, type Snapshot, storedState } from "../snapshot.ts";

const RETRY_MS = [MINUTE_MS, 2 * MINUTE_MS, 3 * MINUTE_MS, 5 * MINUTE_MS];
/** The worker gets this long to start a night before the guard does. */
const WORKER_FIRST_MS = 45 * SECOND_MS;
const REPORT_RETRY_MS = 5 * MINUTE_MS;

export interface NightState {
  phase: "idle" | "due" | "starting" | "running" | "held" | "closing";
  /** Whether it has ever known enough to decide. A supervisor that is started in the afternoon starts the night. */
  hasDecided: boolean;
  tries: number;
  tryAfter: ClockPair;
  /** The weather and the roof at the last try. A change is worth another at once. */
  conditions: string;
  /** What the owner has been told already. */
  complaint?: string;
  doubt?: string;
  stepEnded: boolean;
  stepSeen?: { marker: string; index?: number };
  report: { afterMs: number; failedFor?: string };
}

export const NIGHT_AT_START: NightState = {
  phase: "idle",
  hasDecided: false,
  tries: 0,
  tryAfter: { ninaMs: 0, hostMs: 0 },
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
  if (sequence.state === "running") return whileRunning(state, snapshot, sequence, inputs.fault);
  return whileNothingRuns({ ...state, stepEnded: false }, snapshot, stored);
}

function whileRunning(
  before: NightState,
  snapshot: Snapshot,
  sequence: SequenceStatus,
  fault?: string,
): Decision<NightState> {
  const { ours, stepIndex } = sequence;
  const state: NightState = { ...before, hasDecided: true, tries: 0, phase: ours ? "running" : "idle" };
  // A sequence that a person put together is theirs to load again.
  if (ours?.kind !== "night" || snapshot.storage.unsaved) return decided(state);
  const { ninaMs } = snapshot.now;
  const starting = { ...state, phase: "starting", tryAfter: { ninaMs: ninaMs + MINUTE_MS, hostMs: 0 } } as const;
  if (fault) {
    return decided(
      starting,
      remedy(`${fault} Loading the rest of the night afresh.`),
      change({ kind: "stopping", marker: ours.marker }),
      start({ job: "run-night", stopFirst: true }),
    );
  }

  const { request } = storedState(snapshot);
  const wishlist = current(snapshot.wishlist);
  const changeWaits = request !== undefined && (request.deferred || (!!wishlist && wishlist !== request.wishlist));
  const movedOn = state.stepSeen?.marker === ours.marker && state.stepSeen.index !== stepIndex;
  const looksAgain = changeWaits && ninaMs >= state.tryAfter.ninaMs;
  // The end of an observation must not be missed, even if its event is.
  if (looksAgain && !current(snapshot.sequence, snapshot.now.hostMs - 5 * SECOND_MS))
    return decided(state, read("sequence"));
  const seen = { stepEnded: false, stepSeen: { marker: ours.marker, index: stepIndex } };
  if (!(state.stepEnded || movedOn || looksAgain)) return decided({ ...state, ...seen });
  if (isObserving(sequence)) return decided({ ...starting, ...seen, phase: "running" });
  return decided({ ...starting, ...seen }, start({ job: "run-night", stopFirst: false }));
}

function isWanted({ request, settled, pausedOn }: StoredState, date: string, wishlist: string): boolean {
  const asked = request?.date === date && (request.input.candidates ?? request.input.wishlist);
  const isSettled = settled?.date === date && settled.wishlist === wishlist;
  const isPaused = pausedOn === date && request?.wishlist === wishlist;
  return Boolean(wishlist || asked) && !isSettled && !isPaused;
}

function whileNothingRuns(before: NightState, snapshot: Snapshot, stored: StoredState): Decision<NightState> {
  const { day, now, date } = snapshot;
  const wishlist = current(snapshot.wishlist);
  const hold = holdInForce(stored, date, wishlist);
  const state = { ...before, hasDecided: true, doubt: hold?.doubt };
  if (stored.hold && !hold && wishlist !== undefined) {
    return decided({ ...before, phase: "idle" }, change({ kind: "drop-lapsed-hold", date, wishlist }));
  }
  const doubted = hold?.doubt !== undefined && hold.doubt !== before.doubt && alert("cannot-start", describeHold(hold));

  const { night, settled } = stored;
  const begun = night?.date === date || before.tries > 0 || !before.hasDecided;
  const isNightTime = !!day && now.ninaMs < day.dawnMs && (now.ninaMs >= day.eveningMs || begun);
  if (isNightTime && !hold && wishlist !== undefined && isWanted(stored, date, wishlist)) {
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
  if (now.hostMs < state.tryAfter.hostMs || (now.ninaMs < state.tryAfter.ninaMs && !changed)) {
    return decided({ ...state, phase: "due" });
  }
  const isFirst = state.tries === 0;
  const tryAfter = {
    ninaMs: now.ninaMs + backoffMs(RETRY_MS, state.tries),
    hostMs: isFirst ? now.hostMs + WORKER_FIRST_MS : 0,
  };
  const tried = { ...state, conditions, tryAfter, tries: state.tries + 1 };
  if (!isFirst) return decided({ ...tried, phase: "starting" }, start({ job: "run-night", stopFirst: false }));
  const resuming = storedState(snapshot).night?.date === date;
  const reason = resuming ? "Nothing is running, and the night is not over." : "The night is due to start.";
  return decided({ ...tried, phase: "due" }, { do: "wake", reason });
}

function afterRun(
  state: NightState,
  run: Extract<Outcome, { job: "run-night" }>,
  snapshot: Snapshot,
): Decision<NightState> {
  const { hold, night } = storedState(snapshot);
  const { date } = snapshot;
  const isBlocked = run.outcome === "failed" || (run.outcome === "held" && !hold);
  if (!isBlocked) {
    const phase = run.outcome === "held" ? "held" : run.outcome === "nothing" ? "idle" : "running";
    return decided({ ...state, phase, complaint: undefined });
  }
  const complaint = `${date} ${run.text.slice(0, 40)}`;
  const isNew = complaint !== state.complaint;
  return decided(
    { ...state, phase: "due", complaint },
    isNew && run.outcome === "failed" && night?.date !== date && change({ kind: "open-night", date }),
    isNew && alert("cannot-start", run.text),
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
      alert("night-ended", `${mountState} ${written ? "" : "No report could be written yet: "}${text}`),
  );
}
