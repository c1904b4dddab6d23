// Works out, once, how a sequence of ours came to an end.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { endedEvent, findEnding, isRunningUnnoticed } from "../../../mcp/observatory/ending.ts";
import type { Ending, SeenSequence } from "../../../mcp/store/state-changes.ts";
import { change, decided, type Decision, read, start } from "../actions.ts";
import { current, latest, outcomeOf, type Snapshot } from "../snapshot.ts";

/** The stow tool sends its stop first and records it a moment later. */
const RECORD_LAG_MS = 2 * SECOND_MS;
const LOG_RETRY_MS = 10 * SECOND_MS;
const LOG_PATIENCE_MS = MINUTE_MS;

export interface EndingState {
  /** An ending that has been seen and not yet explained. */
  pending?: { marker: string; sinceHostMs: number; askAtHostMs: number; wishlist: string };
}

export function decideEnding(state: EndingState, snapshot: Snapshot): Decision<EndingState> {
  const sequence = current(snapshot.sequence);
  const stored = current(snapshot.stored);
  if (!sequence || !stored || snapshot.changing) return decided(state);
  if (sequence.ours && isRunningUnnoticed(sequence, stored)) {
    return decided({}, change({ kind: "seen-running", marker: sequence.ours.marker }));
  }
  const ending = findEnding(sequence, stored);
  if (!ending) return decided({});

  const { hostMs } = snapshot.now;
  const { marker } = ending.seen;
  const wishlist = latest(snapshot.wishlist) ?? stored.request?.wishlist ?? "";
  const isKnown = state.pending?.marker === marker;
  const pending = isKnown && state.pending ? state.pending : { marker, sinceHostMs: hostMs, askAtHostMs: 0, wishlist };
  const conclude = (seen: SeenSequence, how: Ending): Decision<EndingState> =>
    decided(
      {},
      change({ kind: "ended", seen, how, wishlist: pending.wishlist }),
      how === "finished" ? { do: "log", line: endedEvent(how).text } : { do: "record", event: endedEvent(how) },
    );
  if (ending.how) return conclude(ending.seen, ending.how);

  const log = outcomeOf(snapshot, "read-ending");
  if (log?.seen.marker === marker) {
    if (log.aborted !== undefined) return conclude(ending.seen, log.aborted ? "aborted" : "person");
    if (hostMs - pending.sinceHostMs >= LOG_PATIENCE_MS) return conclude(ending.seen, "unknown");
  }
  const isSettled = current(snapshot.stored, pending.sinceHostMs + RECORD_LAG_MS) !== undefined;
  if (!isSettled || hostMs < pending.askAtHostMs || snapshot.busy.includes("ending")) {
    return decided({ pending }, !isSettled && read("folder"));
  }
  return decided(
    { pending: { ...pending, askAtHostMs: hostMs + LOG_RETRY_MS } },
    start({ job: "read-ending", seen: ending.seen }),
  );
}
