// All that the guard knows at one moment. Its decisions rest on nothing else.
import type { RoofPolicy } from "../../mcp/base/settings.ts";
import type { Zone } from "../../mcp/base/time.ts";
import type { Dome, Mount, SafetyMonitor } from "../../mcp/model/equipment.ts";
import type { Profile } from "../../mcp/model/profile.ts";
import type { Trouble } from "../../mcp/model/trouble.ts";
import type { NinaFault } from "../../mcp/nina/client.ts";
import { type NightHold, nightHold } from "../../mcp/observatory/night-hold.ts";
import type { SequenceStatus } from "../../mcp/observatory/sequence-status.ts";
import type { StoredState } from "../../mcp/store/state.ts";
import type { Told } from "../../mcp/store/told.ts";
import type { Block } from "../files/operations.ts";
import type { Outcome, Slot } from "./actions.ts";

export type Reading<T> =
  /** It is `stale` when something has happened since it was asked for. */
  | { known: true; value: T; askedAtMs: number; stale: boolean }
  /** `why` is empty until its first answer or failure. */
  | { known: false; why: string; fault?: NinaFault; last?: T };

/** The value, or the last one that was known. */
export const latest = <T>(reading: Reading<T>): T | undefined => (reading.known ? reading.value : reading.last);

/** The value, if nothing has happened since it was asked for, and that was no earlier than `sinceHostMs`. */
export const current = <T>(reading: Reading<T>, sinceHostMs = -Infinity): T | undefined =>
  reading.known && !reading.stale && reading.askedAtMs >= sinceHostMs ? reading.value : undefined;

export interface ClockPair {
  /** N.I.N.A.'s clock, carried forward from its last reading. */
  ninaMs: number;
  /** This machine's steady clock. */
  hostMs: number;
}

/** Both clocks must agree, so that neither a slow reply nor a fast simulator passes for a sequence that hangs. */
export const elapsedMs = (since: ClockPair, now: ClockPair): number =>
  Math.min(now.ninaMs - since.ninaMs, now.hostMs - since.hostMs);

/** When things happen on one date. Where the Sun never gets there, the nearest thing to it. */
export interface Day {
  eveningMs: number;
  sunsetMs: number;
  duskMs: number;
  dawnMs: number;
  sunriseMs: number;
}

export interface Snapshot {
  now: ClockPair;
  /** The evening on which this night began. */
  date: string;
  zone: Zone;
  roof: RoofPolicy;
  /** The last one known. It is absent only if there never was one, and then so is `day`. */
  profile?: Profile;
  day?: Day;
  monitor: Reading<SafetyMonitor>;
  mount: Reading<Mount>;
  dome: Reading<Dome>;
  running: Reading<boolean>;
  /** It is large and seldom read, so its `path` may be minutes old. */
  sequence: Reading<SequenceStatus>;
  imageCount: Reading<number>;
  troubles: Trouble[];
  /** A light has been saved since the last snapshot, and `troubles` takes it into account. */
  hasNewLight: boolean;
  /** With the guard's own changes, saved or not. */
  stored: Reading<StoredState>;
  /** PLAN.md's digest, which is empty without that file. */
  wishlist: Reading<string>;
  /** Tonight's latest schedule. */
  blocks: Block[];
  /** What the owner was told, as last saved. Absent until the folder has been read. */
  told?: Told[];
  storage: { problems: string[]; damaged: boolean; unsaved: boolean };
  /** Some process is between stopping one sequence and starting the next. */
  changing: boolean;
  /** The names of N.I.N.A.'s events since the last snapshot. */
  events: string[];
  /** The slots with a job under way, and the jobs that have ended since the last snapshot. */
  busy: Slot[];
  outcomes: Outcome[];
}

/** A monitor that is disconnected is unsafe, if there is meant to be one. */
export function isUnsafe({ monitor, profile }: Snapshot): boolean {
  const reading = latest(monitor);
  return reading !== undefined && !reading.safe && (reading.connected || profile?.has.safety_monitor === true);
}

export const storedState = ({ stored }: Snapshot): StoredState => latest(stored) ?? {};

export const holdOf = (snapshot: Snapshot): NightHold | undefined =>
  nightHold(storedState(snapshot), {
    date: snapshot.date,
    nowMs: snapshot.now.ninaMs,
    wishlist: current(snapshot.wishlist),
  });

/** It changes with every edit of PLAN.md and every decision about the night. */
export const wishesKey = (snapshot: Snapshot): string =>
  `${latest(snapshot.wishlist)} ${storedState(snapshot).decisionCount ?? 0}`;

export const isDark = ({ day, now }: Snapshot): boolean =>
  day !== undefined && now.ninaMs >= day.duskMs && now.ninaMs < day.dawnMs;

export const isRunning = ({ running }: Snapshot): boolean => latest(running) === true;

export const ourSequenceRuns = (snapshot: Snapshot): boolean =>
  isRunning(snapshot) && latest(snapshot.sequence)?.ours !== undefined;

export const outcomeOf = <Job extends Outcome["job"]>(
  { outcomes }: Snapshot,
  job: Job,
): Extract<Outcome, { job: Job }> | undefined =>
  outcomes.find((outcome): outcome is Extract<Outcome, { job: Job }> => outcome.job === job);
