// All that the supervisor does on disk. Arguments and results are plain JSON, so another process can do it.
import { messageOf } from "../../mcp/base/errors.ts";
import { WORKER_NOTICE } from "../../mcp/model/alerts.ts";
import type { Profile } from "../../mcp/model/profile.ts";
import type { Twilight } from "../../mcp/model/target.ts";
import type { Gathered } from "../../mcp/observatory/evidence.ts";
import { wishlistDigest } from "../../mcp/observatory/wishlist-digest.ts";
import { type JournalEvent, recordEvent } from "../../mcp/store/events.ts";
import { addEvidence, keepRig, recallRig, withRun } from "../../mcp/store/evidence.ts";
import { markTold, untoldNotices } from "../../mcp/store/ledger-history.ts";
import { readNightRecord } from "../../mcp/store/night-record.ts";
import { sequenceIsChanging } from "../../mcp/store/sequence-lock.ts";
import { changeState, type StateChange } from "../../mcp/store/state-changes.ts";
import { inspectState, type StateFile } from "../../mcp/store/state.ts";
import { keepMeasurements } from "../../mcp/store/statistics.ts";
import { readTold, type Told, writeTold } from "../../mcp/store/told.ts";

export interface Block {
  target: string;
  startMs: number;
  endMs: number;
}

export interface OwnerNotice {
  id: string;
  text: string;
  byWorker: boolean;
}

/** The observatory folder at one moment. Each part is absent if it could not be read, and `problems` says why. */
export interface Folder {
  stateFile?: StateFile;
  /** PLAN.md's digest, which is empty without that file. */
  wishlist?: string;
  twilight?: Twilight;
  blocks?: Block[];
  told?: Told[];
  /** Some process is between stopping one sequence and starting the next. */
  changing?: boolean;
  problems: string[];
}

function readFolder(projectDir: string, date: string): Folder {
  const problems: string[] = [];
  const tryTo = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      problems.push(messageOf(error));
      return undefined;
    }
  };
  const record = tryTo(() => readNightRecord(projectDir, date));
  return {
    changing: tryTo(() => sequenceIsChanging(projectDir)),
    stateFile: tryTo(() => inspectState(projectDir)),
    wishlist: tryTo(() => wishlistDigest(projectDir)),
    twilight: record?.twilight,
    blocks: record?.schedules.at(-1)?.blocks.map(({ target, startMs, endMs }) => ({ target, startMs, endMs })),
    told: tryTo(() => readTold(projectDir)),
    problems,
  };
}

export const operations = {
  readFolder,
  readWishlistDigest: (projectDir: string): string => wishlistDigest(projectDir),
  recallProfile: (projectDir: string): Profile | undefined => recallRig(projectDir)?.profile,
  changeState: (projectDir: string, changes: StateChange[]): void => changeState(projectDir, ...changes),
  recordEvent: (projectDir: string, event: JournalEvent, offsetMinutes: number): void =>
    recordEvent(projectDir, event, () => offsetMinutes),
  keepEvidence(projectDir: string, { date, rig, run, lights = [] }: Gathered): void {
    keepRig(projectDir, rig);
    addEvidence(projectDir, date, ({ runs }) => ({ runs: withRun(runs, run) }));
    keepMeasurements(projectDir, lights);
  },
  keepMeasurements,
  writeTold,
  /** The next supervisor owes the all-clear. */
  noteSupervisorStopped(projectDir: string): void {
    const others = readTold(projectDir).filter(({ kind }) => kind !== "supervisor-stopped");
    writeTold(projectDir, [
      ...others,
      { kind: "supervisor-stopped", subject: "", message: "", date: "", phase: "open" },
    ]);
  },
  untoldNotices: (projectDir: string): OwnerNotice[] =>
    untoldNotices(projectDir).map((notice) => ({ ...notice, byWorker: notice.id.startsWith(WORKER_NOTICE) })),
  markTold,
};

export type Operation = keyof typeof operations;

export const runOperation = (name: Operation, projectDir: string, values: unknown[]): unknown =>
  (operations[name] as (...all: unknown[]) => unknown)(projectDir, ...values);
