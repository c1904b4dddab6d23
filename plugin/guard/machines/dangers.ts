// Why the mount would have to be stowed, most urgent first.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { CONTAINER } from "../../../mcp/model/container-names.ts";
import { describeMount, type Mount, mountIsStowed, shutterBlocksSky } from "../../../mcp/model/equipment.ts";
import { mountMayMove, stowClosesRoof } from "../../../mcp/model/roof.ts";
import { mayBeOurs, mayWatchMonitor } from "../../../mcp/observatory/sequence-status.ts";
import { type ClockPair, current, elapsedMs, isRunning, isUnsafe, latest, ourSequenceRuns } from "../snapshot.ts";
import { type Snapshot, storedState } from "../snapshot.ts";
import { ceilingLimit, type Limit, meridianLimit } from "./limits.ts";

/** A sequence's own watchdog polls every 5 s. */
const WATCHDOG_MS = 6 * SECOND_MS;
/** Someone else's sequence that seems to watch the monitor may have things to do before it parks. */
const FOREIGN_GRACE_MS = MINUTE_MS;
const SLOW_PARK_MS = 4 * MINUTE_MS;
/** A flip turns tracking on a moment before its slew. */
const LIMIT_GRACE_MS = 2 * SECOND_MS;
/** A replan stops one sequence and starts the next. One that takes longer has hung. */
const REPLAN_GRACE_MS = MINUTE_MS;
const AFTER_SUNRISE_MS = 30 * MINUTE_MS;

/** What the guard keeps in mind about the mount from one snapshot to the next. */
export interface Watch {
  /** Whether it was out when it was last connected. */
  wasOut?: boolean;
  /** For a mount that reports no side: it has tracked since it was east of the meridian, with no slew. */
  assumedLooking?: Mount["looking"];
  /** The ceiling of our step that last ran. */
  ceilingDeg?: number;
  exposedSince?: ClockPair;
  /** Since when a running sequence has been seen doing something other than the stow that is needed. */
  lapseSince?: ClockPair;
  beyondLimitSince?: ClockPair;
  owedSince?: ClockPair;
}

export const mayMove = (snapshot: Snapshot): boolean =>
  mountMayMove(snapshot.roof, !isUnsafe(snapshot), current(snapshot.dome));

/** A mount that is disconnected keeps doing what it did. One never seen is out only if a night of ours may have left it so. */
export function isOut({ wasOut }: Watch, snapshot: Snapshot): boolean {
  const mount = latest(snapshot.mount);
  if (mount?.connected) return !mountIsStowed(mount);
  return wasOut ?? (mount !== undefined && storedState(snapshot).night?.reported === false);
}

/** Nothing more can be done for it: it is stowed under a closed roof, or still where it may not move. */
export function isAtRest(watch: Watch, snapshot: Snapshot): boolean {
  const mount = latest(snapshot.mount);
  if (!isOut(watch, snapshot)) {
    const roofIsOpen = latest(snapshot.dome)?.shutter === "open";
    return !(mount?.connected && stowClosesRoof(snapshot.roof) && isUnsafe(snapshot) && roofIsOpen);
  }
  return mount?.connected === true && !mayMove(snapshot) && !mount.tracking && !mount.slewing;
}

/** N.I.N.A. is known to hold no sequence of ours. */
function isPersons({ sequence, stored }: Snapshot): boolean {
  const status = latest(sequence);
  return status !== undefined && !status.ours && (current(stored) !== undefined || !mayBeOurs(status));
}

function isSheltering({ sequence }: Snapshot, since: ClockPair): boolean {
  const path = sequence.known && sequence.askedAtMs >= since.hostMs - WATCHDOG_MS ? sequence.value.path : [];
  return path.includes(CONTAINER.shelter) || path.includes(CONTAINER.stow);
}

/** The limit that a tracking mount will reach first. */
export function nearestLimit({ assumedLooking, ceilingDeg }: Watch, snapshot: Snapshot): Limit | undefined {
  const { mount, profile } = snapshot;
  if (!mount.known || !mount.value.connected || !mount.value.tracking || mount.value.slewing) return undefined;
  const limits = [
    profile && meridianLimit(mount.value, profile.flip, assumedLooking),
    ceilingLimit(mount.value, ceilingDeg, isRunning(snapshot)),
  ];
  return limits.filter((limit) => limit !== undefined).sort((a, b) => a.minutesLeft - b.minutesLeft)[0];
}

function withMount(watch: Watch, snapshot: Snapshot): Watch {
  const mount = snapshot.mount.known ? snapshot.mount.value : undefined;
  const sequence = latest(snapshot.sequence);
  const step = sequence?.stepIndex === undefined ? undefined : sequence.ours?.steps[sequence.stepIndex];
  const ceilingDeg = step ? step.maxAltitudeDeg : sequence?.ours && watch.ceilingDeg;
  if (!mount?.connected) return { ...watch, ceilingDeg };
  const isEast = (mount.hourAngleHours ?? 0) < 0;
  const assumedLooking = mount.slewing || !mount.tracking ? undefined : isEast ? "east" : watch.assumedLooking;
  return { ...watch, ceilingDeg, assumedLooking, wasOut: !mountIsStowed(mount) };
}

export function updateWatch(before: Watch, snapshot: Snapshot): Watch {
  const watch = withMount(before, snapshot);
  const since = (holds: boolean, earlier: ClockPair | undefined): ClockPair | undefined =>
    holds ? (earlier ?? snapshot.now) : undefined;
  const exposedSince = since(isUnsafe(snapshot) && !isAtRest(watch, snapshot), watch.exposedSince);
  return {
    ...watch,
    exposedSince,
    lapseSince: since(!!exposedSince && !isSheltering(snapshot, exposedSince), watch.lapseSince),
    beyondLimitSince: since((nearestLimit(watch, snapshot)?.minutesLeft ?? 0) < 0, watch.beyondLimitSince),
    owedSince: since(storedState(snapshot).stowOwed === true && !isRunning(snapshot), watch.owedSince),
  };
}

export interface Danger {
  kind: "weather" | "limit" | "roof" | "night" | "dawn";
  reason: string;
  /** The owner is told, and the mount is left to whoever has it. */
  onlyAlert?: boolean;
}

function weatherDanger({ exposedSince, lapseSince }: Watch, snapshot: Snapshot): Danger | undefined {
  if (!exposedSince) return undefined;
  const danger = (what: string): Danger => ({ kind: "weather", reason: `Conditions are unsafe and ${what}` });
  if (latest(snapshot.running) === false) return danger("no sequence protects the mount.");
  const mount = latest(snapshot.mount);
  const sequence = latest(snapshot.sequence);
  const unsafeMs = elapsedMs(exposedSince, snapshot.now);
  const isTracking = !mount?.connected || (mount.tracking && !mount.slewing);

  if (sequence && isPersons(snapshot)) {
    const graceMs = !mayWatchMonitor(sequence.tree) ? 0 : mount?.slewing ? SLOW_PARK_MS : FOREIGN_GRACE_MS;
    return unsafeMs >= graceMs ? danger("the running sequence does not protect the mount.") : undefined;
  }
  if (lapseSince) {
    // With the mount at a standstill, one look proves nothing: the sequence may be between two tries, newly loaded,
    // or winding down after a person's stop.
    const path = current(snapshot.sequence)?.path;
    const isOnTarget = path?.includes(CONTAINER.onTarget) ?? !mount?.slewing;
    const isMoving = isTracking || mount?.tracking === true;
    // Before its watchdog looks, a centring could begin a slew, or a sync that nothing keeps from slewing.
    if (isMoving && path?.includes(CONTAINER.getReady) && !mayMove(snapshot))
      return danger("the sequence is pointing the mount under a roof that closes by itself.");
    const waitedMs = isMoving ? unsafeMs : elapsedMs(lapseSince, snapshot.now);
    if (waitedMs < (isMoving || isOnTarget ? WATCHDOG_MS : SLOW_PARK_MS)) return undefined;
    return danger(`the sequence has ${isMoving || isOnTarget ? "not begun" : "failed"} to stow.`);
  }
  if (unsafeMs < SLOW_PARK_MS || !mount) return undefined;
  // The sequence keeps trying, and would resume by itself. It is stopped only if the mount still tracks.
  if (isTracking) return danger("the sequence has failed to stow.");
  const state = mountIsStowed(mount) ? "the roof is still open" : `the mount is ${describeMount(mount)}`;
  return { ...danger(`${state}. The sequence keeps trying.`), onlyAlert: true };
}

function limitDanger(watch: Watch, snapshot: Snapshot): Danger | undefined {
  const limit = nearestLimit(watch, snapshot);
  const since = watch.beyondLimitSince;
  if (!limit || !since || !current(snapshot.mount, since.hostMs + LIMIT_GRACE_MS)) return undefined;
  // A mount that our sequence pointed is ours to keep off the pier, also after a person has stopped that sequence.
  const isByHand = ["loaded", "finished"].includes(latest(snapshot.sequence)?.state ?? "");
  return { kind: "limit", reason: limit.breach, onlyAlert: !limit.certain || isByHand || isPersons(snapshot) };
}

function roofDanger(snapshot: Snapshot): Danger | undefined {
  const dome = current(snapshot.dome);
  const isBlind = ourSequenceRuns(snapshot) && !isUnsafe(snapshot) && dome && shutterBlocksSky(dome);
  if (!isBlind || !current(snapshot.mount)?.tracking) return undefined;
  return { kind: "roof", reason: "The roof is not open, although the monitor reads safe." };
}

function nightDanger(watch: Watch, snapshot: Snapshot, dawnSeenOn: string | undefined): Danger | undefined {
  const { day, now, date } = snapshot;
  const mount = latest(snapshot.mount);
  const afterSunrise = day !== undefined && now.ninaMs > day.sunriseMs + AFTER_SUNRISE_MS;
  if (isRunning(snapshot)) {
    const isStuck = ourSequenceRuns(snapshot) && afterSunrise && current(snapshot.mount)?.tracking;
    return isStuck ? { kind: "night", reason: "The Sun is up and the sequence still has the mount out." } : undefined;
  }
  if (!mount || !snapshot.mount.known) return undefined;
  const replanning = snapshot.changing || snapshot.busy.includes("night") || !current(snapshot.stored);
  if (watch.owedSince) {
    if (replanning && elapsedMs(watch.owedSince, now) < REPLAN_GRACE_MS) return undefined;
    const isHalted = isOut(watch, snapshot) && isAtRest(watch, snapshot);
    return isHalted ? undefined : { kind: "night", reason: "Our sequence is no longer running." };
  }
  // Once a morning. Whoever takes the mount out after that knows that it is day.
  const unfinished = storedState(snapshot).night?.reported === false;
  if (!day || now.ninaMs < day.dawnMs || (afterSunrise && !unfinished) || dawnSeenOn === date) return undefined;
  return { kind: "dawn", reason: "Dawn has passed." };
}

export function findDanger(watch: Watch, snapshot: Snapshot, dawnSeenOn: string | undefined): Danger | undefined {
  const dangers = [
    weatherDanger(watch, snapshot),
    limitDanger(watch, snapshot),
    roofDanger(snapshot),
    nightDanger(watch, snapshot, dawnSeenOn),
  ].filter((danger) => danger !== undefined);
  return dangers.find(({ onlyAlert }) => !onlyAlert) ?? dangers[0];
}
