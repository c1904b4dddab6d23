// Timed chores for what is kept on disk.
import { MINUTE_MS } from "../../../mcp/base/time.ts";
import { alert, decided, type Decision, start } from "../actions.ts";
import { ourSequenceRuns, type Snapshot } from "../snapshot.ts";

const EVIDENCE_EVERY_MS = 20 * MINUTE_MS;
/** An editor holds a file while it saves. */
const PROBLEM_PATIENCE_MS = 10_000;

const DAMAGED =
  "Part of .nina-planner/state.json could not be understood. A copy of the file is kept beside it, and the rest is used.";

export interface RecordsState {
  evidenceDueMs: number;
  problemSinceHostMs?: number;
  toldOn?: string;
  toldOfDamage?: boolean;
}

export const RECORDS_AT_START: RecordsState = { evidenceDueMs: 0 };

export function decideRecords(state: RecordsState, snapshot: Snapshot): Decision<RecordsState> {
  const { now, date, storage } = snapshot;
  // A crash would take N.I.N.A.'s events with it, and the report needs them.
  const weatherChanged = snapshot.events.some((name) => name.startsWith("SAFETY-"));
  const dueMs = weatherChanged ? Math.min(state.evidenceDueMs, now.ninaMs + MINUTE_MS) : state.evidenceDueMs;
  const keeps = now.ninaMs >= dueMs && ourSequenceRuns(snapshot) && !snapshot.busy.includes("evidence");

  const problemSinceHostMs = storage.problems.length > 0 ? (state.problemSinceHostMs ?? now.hostMs) : undefined;
  const tells = now.hostMs - (problemSinceHostMs ?? Infinity) >= PROBLEM_PATIENCE_MS && state.toldOn !== date;
  const newlyDamaged = storage.damaged && !state.toldOfDamage;
  return decided(
    {
      evidenceDueMs: keeps ? now.ninaMs + EVIDENCE_EVERY_MS : dueMs,
      problemSinceHostMs,
      toldOn: tells ? date : state.toldOn,
      toldOfDamage: storage.damaged || (state.toldOfDamage && storage.unsaved),
    },
    keeps && start({ job: "keep-evidence" }),
    tells && alert("storage", `${storage.problems[0]} The mount is still guarded, but a night may not start.`),
    problemSinceHostMs !== undefined && !tells && state.toldOn !== date && { do: "read", source: "folder" },
    newlyDamaged && alert("storage", DAMAGED, "damage"),
  );
}
