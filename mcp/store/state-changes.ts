// Every way in which the stored state changes. Each is plain data, so the guard can keep one that the disk refused.
import { isDeepStrictEqual } from "node:util";
import type { Lock, Pause, TargetChange } from "./decisions.ts";
import {
  holdInForce,
  type Loaded,
  splitDigests,
  statePath,
  stateSchema,
  type StoredState,
  wantSame,
  withDoubtfulHold,
} from "./state.ts";
import { updateStored } from "./stored-file.ts";

export type Ending = "finished" | "person" | "aborted" | "lost" | "unknown";

/** A loaded sequence as it was seen. A change that names one does nothing if another process has moved on since. */
export type SeenSequence = Pick<Loaded, "marker" | "phase">;

export type StateChange =
  | { kind: "loading"; loaded: Loaded; previous?: Loaded }
  | { kind: "load-refused"; previous?: Loaded }
  | { kind: "started"; seen?: SeenSequence }
  | { kind: "seen-running"; marker: string }
  /** We stop it ourselves. Unless a start follows, the guard stows. */
  | { kind: "stopping"; marker?: string }
  | { kind: "ended"; seen: SeenSequence; how: Ending; wishlist: string }
  | { kind: "stop-asked"; by: "person" | "worker"; interrupted: boolean; date: string; wishlist?: string }
  /** Without effect if a stop was asked for after `stopCount` was read. */
  | { kind: "lift-hold"; stopCount: number }
  | { kind: "drop-lapsed-hold"; date: string; wishlist: string }
  /** change_target is about to edit PLAN.md. A hold outlasts that, whether or not the edit succeeds. */
  | { kind: "editing"; date: string; from: string; to: string }
  | { kind: "edited"; from: string; to: string }
  | { kind: "targets-changed"; drop: TargetChange[]; add?: TargetChange[] }
  | { kind: "paused"; pause?: Pause }
  | { kind: "locked"; lock?: Lock }
  /** Some of its steps were ended from outside, so no plan matches it any more. */
  | { kind: "cut-short"; marker: string }
  | { kind: "owe-stow"; owed: boolean }
  | { kind: "requested"; request: StoredState["request"] }
  | { kind: "settled"; settled?: StoredState["settled"] }
  /** Marks a night as begun, so that it gets a report. */
  | { kind: "open-night"; date: string; calibrationLoads?: number }
  | { kind: "reported"; date: string }
  | { kind: "unreached"; unreached?: StoredState["unreached"] }
  /** A damaged file is copied aside, and what it has lost is taken from `earlier`. */
  | { kind: "repair"; earlier: StoredState };

type ChangeOf<Kind> = Extract<StateChange, { kind: Kind }>;

const inPhase = (loaded: Loaded | undefined, phase: Loaded["phase"]): Loaded | undefined =>
  loaded && { ...loaded, phase };

const isStill = ({ loaded }: StoredState, seen: SeenSequence | undefined): boolean =>
  loaded?.marker === seen?.marker && loaded?.phase === seen?.phase;

function ended(state: StoredState, { seen, how, wishlist }: ChangeOf<"ended">): StoredState {
  if (!isStill(state, seen)) return {};
  const loaded = inPhase(state.loaded, "closed");
  if (how === "person") return { loaded, hold: { by: "nina", ...splitDigests(wishlist) } };
  if (how !== "unknown") return { loaded, stowOwed: true };
  const doubt = "The sequence stopped, and N.I.N.A.'s log could not be read to tell whether a person stopped it.";
  return { loaded, stowOwed: true, hold: { by: "nina", ...splitDigests(wishlist), doubt } };
}

/** A person's stop that interrupted nothing holds for that night only. */
function stopAsked(state: StoredState, { by, interrupted, date, wishlist }: ChangeOf<"stop-asked">): StoredState {
  const counted = {
    stopCount: (state.stopCount ?? 0) + 1,
    ...(interrupted && { loaded: inPhase(state.loaded, "closed") }),
  };
  if (by === "worker") return interrupted ? { ...counted, pausedOn: date, stowOwed: true } : counted;
  const earlier = holdInForce(state, date, wishlist);
  const onlyDate = interrupted || (earlier && !earlier.onlyDate) ? undefined : date;
  return { ...counted, hold: { by: "tool", ...splitDigests(wishlist ?? state.request?.wishlist ?? ""), onlyDate } };
}

function editing(state: StoredState, { date, from, to }: ChangeOf<"editing">): StoredState {
  const hold = holdInForce(state, date, from);
  const { wishlist, wanted = [] } = splitDigests(to);
  const digests = new Set([...wanted, ...from.split(" ").filter((part) => part !== wishlist)]);
  return hold ? { hold: { ...hold, wishlist, wanted: [...digests] } } : {};
}

/** A request's own targets give way to the edited list. Its rules and times have nothing to do with one line. */
function edited({ request }: StoredState, { from, to }: ChangeOf<"edited">): StoredState {
  if (!request || !wantSame(request.wishlist, from)) return {};
  const { candidates: _candidates, wishlist: _wishlist, ...input } = request.input;
  return { request: { ...request, wishlist: to, input } };
}

/** A night that had nothing more to do may have again. */
const decided = ({ decisionCount = 0 }: StoredState, decision: StoredState): StoredState => ({
  ...decision,
  decisionCount: decisionCount + 1,
  settled: undefined,
});

function changedKeys(state: StoredState, change: StateChange): StoredState {
  const { loaded, hold, night } = state;
  switch (change.kind) {
    case "loading":
      return { loaded: change.loaded, replaced: inPhase(change.previous, "closed") };
    case "load-refused":
      return { loaded: change.previous };
    case "started":
      return {
        ...(isStill(state, change.seen) && { loaded: inPhase(loaded, "started") }),
        stowOwed: undefined,
        pausedOn: undefined,
      };
    case "seen-running":
      // Whoever pressed Start again has taken their stop back.
      if (loaded?.marker !== change.marker) return {};
      if (hold?.by === "nina") return { hold: undefined, loaded: inPhase(loaded, "started") };
      return loaded.phase === "loaded" ? { loaded: inPhase(loaded, "started") } : {};
    case "stopping":
      return { stowOwed: true, ...(loaded?.marker === change.marker && { loaded: inPhase(loaded, "closed") }) };
    case "ended":
      return ended(state, change);
    case "stop-asked":
      return stopAsked(state, change);
    case "lift-hold":
      return (state.stopCount ?? 0) === change.stopCount ? { hold: undefined } : {};
    case "drop-lapsed-hold":
      return { hold: holdInForce(state, change.date, change.wishlist) };
    case "editing":
      return editing(state, change);
    case "edited":
      return edited(state, change);
    case "targets-changed": {
      const kept = (state.changes ?? []).filter((old) => !change.drop.some((gone) => isDeepStrictEqual(old, gone)));
      return decided(state, { changes: [...kept, ...(change.add ?? [])] });
    }
    case "paused":
      return decided(state, { pause: change.pause });
    case "locked":
      return decided(state, { lock: change.lock });
    case "cut-short":
      return loaded?.marker === change.marker && loaded.basis
        ? { loaded: { ...loaded, basis: { ...loaded.basis, inputs: "", pausedUntilMs: undefined } } }
        : {};
    case "owe-stow":
      return { stowOwed: change.owed || undefined };
    case "requested":
      return { request: change.request };
    case "settled":
      return { settled: change.settled };
    case "open-night": {
      const calibrationLoads =
        (night?.date === change.date ? night.calibrationLoads : 0) + (change.calibrationLoads ?? 0);
      return { night: { date: change.date, reported: false, calibrationLoads } };
    }
    case "reported":
      return night?.date === change.date ? { night: { ...night, reported: true } } : {};
    case "unreached":
      return { unreached: change.unreached };
    case "repair":
      return { ...change.earlier, ...state };
  }
}

export const applyChanges = (state: StoredState, changes: StateChange[]): StoredState =>
  changes.reduce((before, change) => ({ ...before, ...changedKeys(before, change) }), state);

export function changeState(projectDir: string, ...changes: StateChange[]): void {
  updateStored(statePath(projectDir), stateSchema, (stored) =>
    applyChanges(withDoubtfulHold(projectDir, stored), changes),
  );
}
