// Every way in which the stored state changes. Each is plain data, so the guard can keep one that the disk refused.
import { holdInForce, type Loaded, statePath, stateSchema, type StoredState, withDoubtfulHold } from "./state.ts";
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
  if (how === "person") return { loaded, hold: { by: "nina", wishlist } };
  if (how !== "unknown") return { loaded, stowOwed: true };
  const doubt = "The sequence stopped, and N.I.N.A.'s log could not be read to tell whether a person stopped it.";
  return { loaded, stowOwed: true, hold: { by: "nina", wishlist, doubt } };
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
  return { ...counted, hold: { by: "tool", wishlist: wishlist ?? state.request?.wishlist ?? "", onlyDate } };
}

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
