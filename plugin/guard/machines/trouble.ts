// Answers trouble that the running sequence would retry, or expose through, all night.
import { MINUTE_MS } from "../../../mcp/base/time.ts";
import type { AlertKind } from "../../../mcp/model/alerts.ts";
import type { Trouble } from "../../../mcp/model/trouble.ts";
import { alert, decided, type Decision, remedy, start } from "../actions.ts";
import { current, holdOf, isUnsafe, latest, ourSequenceRuns, outcomeOf, type Snapshot } from "../snapshot.ts";

export const SET_ASIDE_MINUTES = 60;
export const PROBE_AFTER_MINUTES = 15;
/** An older sign says nothing about the sequence that runs now. */
const FRESH_MS = 5 * MINUTE_MS;
/** Time for a remedy to take effect, or before one that failed is tried again. */
const REST_MS = 5 * MINUTE_MS;

const ALARMS = {
  centring: "centring-failed",
  stars: "stars-lost",
  guiding: "guiding-lost",
  focus: "focus-lost",
} as const satisfies Record<Trouble["kind"], AlertKind>;

const PROBING = `The night is paused, and tries again every ${PROBE_AFTER_MINUTES} minutes or so.`;

export interface TroubleState {
  /** Signs up to this moment have been answered. */
  answeredMs: number;
}

export const TROUBLE_AT_START: TroubleState = { answeredMs: 0 };

function afterRemedy(snapshot: Snapshot): Decision<TroubleState> | undefined {
  const outcome = outcomeOf(snapshot, "answer-trouble");
  if (!outcome) return undefined;
  const { trouble, did, text } = outcome;
  const words = {
    "set aside": `${text} is set aside for an hour, and the next target is taken.`,
    paused: PROBING,
    nothing: `The guard could do nothing about it: ${text}`,
  }[did];
  return decided(
    { answeredMs: snapshot.now.ninaMs + REST_MS },
    alert(ALARMS[trouble.kind], `${trouble.text} ${words}`),
    did === "nothing" && remedy(`${trouble.text} ${words}`),
  );
}

/** `mayAct` is false while a stow or a replan is under way. */
export function decideTrouble(state: TroubleState, snapshot: Snapshot, mayAct: boolean): Decision<TroubleState> {
  const answered = afterRemedy(snapshot);
  if (answered) return answered;
  const { ninaMs } = snapshot.now;
  // The frame that was running when a pause came is no probe.
  if (holdOf(snapshot)) return decided({ answeredMs: Math.max(state.answeredMs, ninaMs) });
  if (!ourSequenceRuns(snapshot) || isUnsafe(snapshot)) return decided(state);

  const fresh = snapshot.troubles.filter(({ lastMs }) => ninaMs - lastMs <= FRESH_MS);
  // A sequence that a person put together is theirs to change.
  const isOurNight = latest(snapshot.sequence)?.ours?.kind === "night" && !snapshot.storage.unsaved;
  const hasRemedy = ({ kind }: Trouble): boolean => isOurNight && (kind === "centring" || kind === "stars");
  const alarms = fresh.filter((trouble) => !hasRemedy(trouble)).map(({ kind, text }) => alert(ALARMS[kind], text));
  const trouble = fresh.find((one) => hasRemedy(one) && one.lastMs > state.answeredMs);
  // A mount that has dropped out is no fault of the target's.
  const acts = trouble && mayAct && current(snapshot.mount)?.connected === true && current(snapshot.stored);
  return decided(state, ...alarms, acts ? start({ job: "answer-trouble", trouble }) : undefined);
}
