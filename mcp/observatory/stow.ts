// A stow needs only the mount, and the monitor and the roof where the roof policy says so. It touches no file, and
// no other route can hold up the park for longer than `PATIENCE_MS`.
import { messageOf } from "../base/errors.ts";
import type { RoofPolicy } from "../base/settings.ts";
import { MINUTE_MS, pollUntil } from "../base/time.ts";
import { within } from "../base/timers.ts";
import type { Context } from "../context.ts";
import { describeMount, type Mount, mountIsStowed } from "../model/equipment.ts";
import { mountMayMove, stowClosesRoof } from "../model/roof.ts";
import { readTime } from "../nina/application.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import * as commands from "../nina/commands.ts";
import { readDome, readMonitor, readMount } from "../nina/equipment.ts";
import { isRunning, sendStop } from "../nina/sequence.ts";
import { connectDevice } from "./connect.ts";
import { restCamera, restGuider, restPanel } from "./rest-devices.ts";

const PATIENCE_MS = 1000;
const MOVE = { timeoutMs: 4 * MINUTE_MS, everyMs: 250 };
const SETTLE = { timeoutMs: 5000, everyMs: 250 };
// N.I.N.A. abandons an instruction that ignores a stop after 2 minutes.
const WIND_DOWN = { timeoutMs: 130_000, everyMs: 500 };

// How long a device may show no sign of moving. Not every driver says that it is slewing while it parks.
const STILL_LIMIT = { hostMs: 40_000, ninaMs: 2 * MINUTE_MS };

export interface StowResult {
  /** From the mount's own state, never from a reply. */
  stowed: boolean;
  summary: string;
  /** The mount is stopped under an independent roof, and may be parked once it is safe. */
  waiting_for_safe: boolean;
  problems: string[];
}

/** One stow's link to N.I.N.A., and what has gone wrong in it. No failure ends a stow early. */
class Attempt {
  readonly nina: NinaClient;
  readonly problems = new Set<string>();
  readonly #log: Context["log"];

  constructor({ nina, log }: Context) {
    this.nina = nina;
    this.#log = log;
  }

  /** For work whose failure the owner must hear of. */
  must<T>(what: string, work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => void this.problems.add(`${what}: ${messageOf(error)}`));
  }

  /** For work whose outcome is read back anyway. */
  may<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => void this.#log(`stow: ${messageOf(error)}`));
  }
}

/**
 * Stops the sequence, parks at once, then closes and warms what there is. `onOrdered` is called when the stop and the
 * park are on their way, and says whether a sequence was running.
 */
export async function stow(context: Context, onOrdered?: (interrupted: boolean) => void): Promise<StowResult> {
  const { nina, settings } = context;
  const attempt = new Attempt(context);
  const stopping = stopSequence(attempt);
  const [found, mayMove, sawRunning] = await Promise.all([
    readMount(nina).catch((error: unknown) => {
      if (isFault(error, "down")) throw error;
      return attempt.may(Promise.reject<Mount>(error));
    }),
    readMayMove(attempt, settings.roof),
    within(stopping, 2 * PATIENCE_MS),
  ]);

  const ordering = orderMount(attempt, found, mayMove);
  const others = Promise.all([
    attempt.must("Warming the camera", restCamera(nina)),
    attempt.must("Putting the flat panel away", restPanel(nina)),
    attempt.may(restGuider(nina)),
  ]);
  await within(ordering, PATIENCE_MS);
  onOrdered?.(sawRunning ?? true);
  // A start that was under way may have slipped in before `onOrdered` could bar it.
  const windingDown = windDown(attempt, onOrdered && sawRunning === false ? stopSequence(attempt) : stopping);
  let mount = await awaitRest(attempt, await ordering, mayMove);

  let roofNote = await closeRoofOver(attempt, settings.roof, mount);
  mount = await keepAtRest(attempt, mount, mayMove, windingDown);
  roofNote ??= await closeRoofOver(attempt, settings.roof, mount);
  const [warming] = await others;

  const stowed = mount !== undefined && mountIsStowed(mount);
  const waiting = !mayMove && !stowed && mount?.connected === true && !mount.tracking;
  if (stowClosesRoof(settings.roof) && !mount?.atPark) {
    attempt.problems.add("The roof was left as it is, because the mount is not parked.");
  }
  const notes = [
    `${stowed ? "Stowed" : "NOT stowed"}: the mount ${mount ? `is ${describeMount(mount)}` : "cannot be read"}.`,
    waiting && "It may not move under an independent roof until conditions are safe.",
    !waiting && !stowed && "Try once more, then check the mount in person.",
    roofNote,
    warming && "The camera was told to warm up.",
  ];
  const problems = [...attempt.problems];
  return { stowed, summary: [...notes, ...problems].filter(Boolean).join(" "), waiting_for_safe: waiting, problems };
}

/** A sequencer that is still starting runs nothing. */
const readRunning = (attempt: Attempt): Promise<boolean | undefined> =>
  attempt.may(isRunning(attempt.nina).catch((error: unknown) => !isFault(error, "starting") && Promise.reject(error)));

/** False if nothing was running. In doubt the stop is sent, since it harms nothing. */
async function stopSequence(attempt: Attempt): Promise<boolean> {
  if ((await within(readRunning(attempt), PATIENCE_MS)) === false) return false;
  await attempt.may(sendStop(attempt.nina));
  return true;
}

async function readMayMove(attempt: Attempt, roof: RoofPolicy): Promise<boolean> {
  if (mountMayMove(roof, false, undefined)) return true;
  const [monitor, dome] = await Promise.all([
    within(attempt.may(readMonitor(attempt.nina)), 3 * PATIENCE_MS),
    within(attempt.may(readDome(attempt.nina)), 3 * PATIENCE_MS),
  ]);
  return mountMayMove(roof, monitor?.safe ?? false, dome);
}

const restsByMoving = (mount: Mount): boolean => mount.canPark || mount.canHome;

/** Sends the commands, and returns the mount as it was before them. One that cannot be read gets them all the same. */
async function orderMount(attempt: Attempt, found: Mount | undefined, mayMove: boolean): Promise<Mount | undefined> {
  const { nina } = attempt;
  let mount = found;
  if (mount && !mount.connected) {
    const missing = await attempt.must("Connecting the mount", connectDevice(nina, "mount"));
    if (missing?.reason) attempt.problems.add(`Connecting the mount: ${missing.reason}`);
    mount = await attempt.may(readMount(nina));
  }
  if (mount && (!mount.connected || mountIsStowed(mount))) return mount;

  // Tracking stops first, for a park that is accepted and never happens.
  if (!mount || (mount.tracking && !mount.atPark))
    await within(attempt.may(commands.sendStopTracking(nina)), PATIENCE_MS);
  if (mayMove && (!mount || restsByMoving(mount))) {
    void attempt.may(mount?.canPark === false ? commands.sendHome(nina) : commands.sendPark(nina));
  } else if (mount?.slewing !== false) {
    void attempt.may(commands.sendStopSlew(nina));
  }
  return mount;
}

/** The mount once it has come to rest or is not going to. Undefined if it cannot be read. */
async function awaitRest(attempt: Attempt, before: Mount | undefined, mayMove: boolean): Promise<Mount | undefined> {
  if (before && (!before.connected || mountIsStowed(before))) return before;
  let mount = before;
  const refresh = async (): Promise<Mount | undefined> => (mount = await attempt.may(readMount(attempt.nina)));
  if (mayMove && (!before || restsByMoving(before))) {
    let [hasObeyed, isOrderedAgain] = [false, false];
    await watchMove(attempt, async () => {
      const seen = await refresh();
      const isOver = seen && (!seen.connected || (seen.canPark ? seen.atPark : seen.atHome));
      // A centring that was stopped in its sync still slews, which takes the place of the park.
      if (!isOver && hasObeyed && !isOrderedAgain && seen?.tracking && !seen.slewing) {
        isOrderedAgain = true;
        await orderMount(attempt, seen, mayMove);
      }
      hasObeyed ||= seen !== undefined && (!seen.tracking || seen.slewing);
      return { arrived: isOver === true, moving: seen?.slewing === true };
    });
  }
  await pollUntil(async () => {
    const seen = await refresh();
    // Homing may leave tracking on, and so does a slew that was cut short.
    if (seen?.tracking && !seen.atPark) await attempt.may(commands.sendStopTracking(attempt.nina));
    return seen !== undefined && !seen.tracking && (seen.atPark || !seen.slewing);
  }, SETTLE);
  return mount;
}

/** Waits for a stopped sequence to end, and says whether there was one. It never stops a later one. */
async function windDown(attempt: Attempt, stopping: Promise<boolean>): Promise<boolean> {
  if (!(await stopping)) return false;
  let running: boolean | undefined;
  await pollUntil(async () => {
    running = await readRunning(attempt);
    if (running) await attempt.may(sendStop(attempt.nina));
    return !running;
  }, WIND_DOWN);
  if (running) attempt.problems.add("The sequence was told to stop but is still running.");
  return true;
}

/** An autofocus or a sync may go on for a minute after the stop, and move the mount again. */
async function keepAtRest(
  attempt: Attempt,
  rested: Mount | undefined,
  mayMove: boolean,
  windingDown: Promise<boolean>,
): Promise<Mount | undefined> {
  let mount = rested;
  for (let hadSequence: boolean | undefined; hadSequence === undefined;) {
    hadSequence = await within(windingDown, PATIENCE_MS);
    const seen = hadSequence === false ? undefined : await attempt.may(readMount(attempt.nina));
    const hasMoved = seen && (seen.tracking || (mount && mountIsStowed(mount) && !mountIsStowed(seen)));
    if (hasMoved) mount = await awaitRest(attempt, await orderMount(attempt, seen, mayMove), mayMove);
  }
  return mount;
}

/** What became of the roof. Undefined if it is not ours to close, or the mount is in its way. */
async function closeRoofOver(
  attempt: Attempt,
  roof: RoofPolicy,
  mount: Mount | undefined,
): Promise<string | undefined> {
  if (!stowClosesRoof(roof) || !mount?.atPark || !mountIsStowed(mount)) return undefined;
  const { nina } = attempt;
  const dome = await within(attempt.may(readDome(nina)), 3 * PATIENCE_MS);
  if (dome?.connected && dome.shutter === "closed") return "The roof is closed.";
  if (dome?.connected === false) await attempt.must("Connecting the roof", connectDevice(nina, "dome"));
  void attempt.may(commands.sendCloseShutter(nina));
  const closed = await watchMove(attempt, async () => {
    const shutter = (await attempt.may(readDome(nina)))?.shutter;
    return { arrived: shutter === "closed", moving: shutter === "closing" };
  });
  if (!closed) attempt.problems.add("The roof did NOT close, or cannot be read.");
  return closed ? "The roof is closed." : "";
}

/** Waits while a device is under way, and gives up on one that shows no sign of it. */
async function watchMove(
  attempt: Attempt,
  look: () => Promise<{ arrived: boolean; moving: boolean }>,
): Promise<boolean> {
  let arrived = false;
  let stillSince: { hostMs: number; ninaMs: number } | undefined;
  await pollUntil(async () => {
    const seen = await look();
    arrived = seen.arrived;
    if (arrived || seen.moving) {
      stillSince = undefined;
      return arrived;
    }
    const time = await within(attempt.may(readTime(attempt.nina)), PATIENCE_MS);
    const now = { hostMs: performance.now(), ninaMs: time?.nowMs ?? NaN };
    stillSince ??= now;
    return now.hostMs - stillSince.hostMs > STILL_LIMIT.hostMs || now.ninaMs - stillSince.ninaMs > STILL_LIMIT.ninaMs;
  }, MOVE);
  return arrived;
}
