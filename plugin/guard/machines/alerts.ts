// Which of the alerts that the machines raise are sent, and when the all-clear follows. A machine may raise one at
// every tick: it is sent once.
import { isEqual, uniq } from "es-toolkit";
import { HOUR_MS } from "../../../mcp/base/time.ts";
import { type AlertKind, natureOf } from "../../../mcp/model/alerts.ts";
import type { Told } from "../../../mcp/store/told.ts";
import { type Action, decided, type Decision, type Raised } from "../actions.ts";
import type { Snapshot } from "../snapshot.ts";

export interface AlertsState {
  told: Told[];
  /** Whether what an earlier supervisor told has been taken in. */
  hasRecalled: boolean;
}

export const ALERTS_AT_START: AlertsState = { told: [], hasRecalled: false };

/** The sentence for a fault that is over, or undefined while it lasts. A kind without one is over once it is sent. */
export type AllClears = Partial<Record<AlertKind, () => string | false | undefined>>;

/** These are the same fault on any night. The rest are told afresh on a later night, if they still hold. */
const LASTING: AlertKind[] = [
  "stow-failed",
  "limit-passed",
  "mount-lost",
  "unreachable",
  "supervisor-stopped",
  "storage",
];
/** The telescope is in harm's way, so the owner's last word on it may never be "recovered". */
const NEVER_WAITS: AlertKind[] = ["stow-failed", "limit-passed"];

const isSame = (a: Pick<Told, "kind" | "subject">, b: typeof a): boolean =>
  a.kind === b.kind && a.subject === b.subject;

const standsOn = (date: string, told: Told): boolean => told.date === date || LASTING.includes(told.kind);

function withRaised(told: Told[], { kind, subject, message }: Raised, date: string): Told[] {
  const earlier = told.find((one) => isSame(one, { kind, subject }));
  if (earlier?.phase === "open" && standsOn(date, earlier)) return told;
  // A fault's figures change from tick to tick. Messages that have no fault behind them are each worth having.
  const isAddition = earlier?.phase === "waiting" && natureOf(kind) === "notice";
  const text = isAddition ? `${earlier.message}\n${message}` : earlier?.phase === "waiting" ? earlier.message : message;
  const raised: Told = { ...earlier, kind, subject, message: text, date, phase: "waiting" };
  return earlier ? told.map((one) => (one === earlier ? raised : one)) : [...told, raised];
}

export function decideAlerts(
  before: AlertsState,
  snapshot: Snapshot,
  raised: Raised[],
  allClears: AllClears,
): Decision<AlertsState> {
  const { date, now } = snapshot;
  const recalled = before.hasRecalled ? [] : (snapshot.told ?? []);
  const known = [...before.told, ...recalled.filter((old) => !before.told.some((one) => isSame(one, old)))];
  // A clock that was set back must not silence a fault.
  const isRecent = ({ sentAtMs }: Told): boolean => sentAtMs !== undefined && Math.abs(now.ninaMs - sentAtMs) < HOUR_MS;
  // An alarm is owed its all-clear, however many nights that takes.
  const stillMatters = (one: Told): boolean =>
    one.phase === "over"
      ? isRecent(one)
      : standsOn(date, one) || natureOf(one.kind) === (one.phase === "open" ? "alarm" : "notice");

  const actions: Action[] = [];
  const ended: AlertKind[] = [];
  const told = raised
    .reduce((all, one) => withRaised(all, one, date), known.filter(stillMatters))
    .map((one): Told => {
      const { kind, message, phase } = one;
      if (phase === "over") return one;
      if (!raised.some((fresh) => isSame(fresh, one)) && allClears[kind]?.()) {
        if (phase === "open") ended.push(kind);
        return { ...one, phase: "over" };
      }
      if (phase === "open" || (isRecent(one) && !NEVER_WAITS.includes(kind))) return one;
      actions.push({ do: "alert", alert: kind, message });
      return { ...one, phase: kind in allClears ? "open" : "over", sentAtMs: now.ninaMs };
    });

  for (const about of uniq(ended)) {
    const message = allClears[about]?.() || "";
    if (about === "sheltering") actions.push({ do: "alert", alert: "resuming", message });
    else if (natureOf(about) === "alarm") actions.push({ do: "alert", alert: "recovered", message, about });
  }
  const hasRecalled = before.hasRecalled || snapshot.told !== undefined;
  const isChanged = hasRecalled && !isEqual(told, before.hasRecalled ? before.told : recalled);
  return decided({ told, hasRecalled }, ...actions, isChanged && { do: "keep-told", told });
}

/** The faults that stand, whether or not the owner has heard of them yet. */
export const standingFaults = ({ told }: AlertsState, date: string): Told[] =>
  told.filter((one) => one.phase !== "over" && natureOf(one.kind) === "alarm" && standsOn(date, one));
