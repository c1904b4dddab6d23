// What a decision can ask for, and what comes back.
import type { AlertKind } from "../../mcp/model/alerts.ts";
import type { Device } from "../../mcp/model/profile.ts";
import type { Trouble } from "../../mcp/model/trouble.ts";
import type { StowResult } from "../../mcp/observatory/stow.ts";
import type { Happening } from "../../mcp/store/events.ts";
import type { SeenSequence, StateChange } from "../../mcp/store/state-changes.ts";
import type { Told } from "../../mcp/store/told.ts";
import type { OwnerNotice } from "../files/operations.ts";

export type Source =
  "monitor" | "mount" | "dome" | "running" | "sequence" | "imageCount" | "history" | "time" | "profile" | "folder";

/** Devices that may be left cooled or lit. */
export type Restless = "camera" | "flat_device";

/** Work that takes time. It runs in the background, and its outcome arrives in a later snapshot. */
export type Job =
  | { job: "stow" }
  | { job: "run-night"; stopFirst: boolean }
  | { job: "report"; date: string }
  | { job: "read-ending"; seen: SeenSequence }
  | { job: "read-flip-log" }
  | { job: "restart-nina" }
  | { job: "connect-mount" }
  | { job: "connect-devices"; devices: Device[] }
  | { job: "rest-devices"; devices: Device[] }
  | { job: "answer-trouble"; trouble: Trouble }
  | { job: "review-lines" | "take-notices" | "keep-evidence" };

export type Outcome =
  | { job: "stow"; result: StowResult }
  | { job: "run-night"; outcome: "started" | "unchanged" | "held" | "waiting" | "nothing" | "failed"; text: string }
  /** `text` is the target that was set aside, or why nothing was done. */
  | { job: "answer-trouble"; trouble: Trouble; did: "set aside" | "paused" | "nothing"; text: string }
  /** `dropped` is absent if the lines could not be looked over. */
  | { job: "review-lines"; dropped?: { target: string; text: string }[] }
  | { job: "take-notices"; notices: OwnerNotice[] }
  | { job: "report"; date: string; written: boolean; text: string }
  /** `aborted` is absent if the log could not be read. */
  | { job: "read-ending"; seen: SeenSequence; aborted?: boolean }
  | { job: "read-flip-log"; failedAtMs?: number }
  /** `text` is absent if nothing was tried. */
  | { job: "restart-nina"; text?: string }
  | { job: "rest-devices"; rested: Restless[]; away: Restless[] }
  | { job: "connect-mount" | "connect-devices" | "keep-evidence" };

/** Each slot runs one job at a time, and no slot waits for another. */
export const SLOTS = {
  stow: "mount",
  "run-night": "night",
  report: "night",
  "answer-trouble": "night",
  "review-lines": "news",
  "take-notices": "notices",
  "read-ending": "ending",
  "read-flip-log": "flip",
  "restart-nina": "link",
  "connect-mount": "mount link",
  "connect-devices": "devices",
  "rest-devices": "devices",
  "keep-evidence": "evidence",
} as const satisfies Record<Job["job"], string>;

export type Slot = (typeof SLOTS)[Job["job"]];

/** An alert that a machine asks for. `decideAlerts` says whether and when it is sent. */
export interface Raised {
  kind: AlertKind;
  message: string;
  /** Tells faults of one kind apart. */
  subject: string;
}

export type Action =
  | ({ do: "start" } & Job)
  /** For the next snapshot. */
  | { do: "read"; source: Source }
  | { do: "change"; change: StateChange }
  | { do: "record"; event: Happening }
  | ({ do: "raise" } & Raised)
  /** `about` is the alarm that a `recovered` ends. */
  | { do: "alert"; alert: AlertKind; message: string; about?: AlertKind }
  | { do: "keep-told"; told: Told[] }
  /** For a worker that wants to hear of everything. */
  | { do: "announce"; reason: string }
  | { do: "log"; line: string };

export interface Decision<State> {
  state: State;
  actions: Action[];
}

export const start = (job: Job): Action => ({ do: "start", ...job });
export const read = (source: Source): Action => ({ do: "read", source });
export const change = (made: StateChange): Action => ({ do: "change", change: made });
export const alert = (kind: AlertKind, message: string, subject = ""): Action => ({
  do: "raise",
  kind,
  message,
  subject,
});
export const remedy = (text: string): Action => ({ do: "record", event: { kind: "remedy", text } });

/** Actions may hold `false` for what does not apply. */
export const decided = <State>(state: State, ...actions: (Action | false | undefined)[]): Decision<State> => ({
  state,
  actions: actions.filter((action) => action !== false && action !== undefined),
});

/** The pause after `failures` failures: each of `pausesMs` in turn, and then the last. */
export const backoffMs = (pausesMs: number[], failures: number): number =>
  pausesMs[Math.min(failures, pausesMs.length - 1)] ?? 0;
