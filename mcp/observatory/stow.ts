import * as commands from "../nina/commands.ts";
import { messageOf } from "../base/errors.ts";
import { MINUTE_MS, pollUntil } from "../base/time.ts";
import type { Context } from "../context.ts";
import { describeMount, type Equipment, type Mount, mountIsStowed, shutterBlocksSky } from "../model/equipment.ts";
import { readTime } from "../nina/application.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import { readDome, readEquipment, readMount } from "../nina/equipment.ts";
import { isRunning } from "../nina/sequence.ts";
import { requestStop } from "./start.ts";

const MOVE = { timeoutMs: 4 * MINUTE_MS, everyMs: 250 };
const SETTLE = { timeoutMs: 5000, everyMs: 250 };

// How long a device may show no sign of moving. Not every driver reports `Slewing` while it parks.
const STILL_LIMIT = { hostMs: 40_000, ninaMs: 2 * MINUTE_MS };

export interface StowResult {
  /** From the mount's own state, never from a reply. */
  stowed: boolean;
  summary: string;
  /** The mount is stopped under an independent roof, and may be parked once it is safe. */
  waiting_for_safe: boolean;
  problems: string[];
}

/** Under an independent roof, moving while unsafe could hit the roof. */
export const mustNotMove = ({ settings }: Context, isSafe: boolean, dome: Equipment["dome"]): boolean =>
  settings.roof === "independent" && (!isSafe || shutterBlocksSky(dome));

/** Stops the sequence, parks at once, then closes and warms what there is. No other device delays the mount. */
export async function stow(context: Context): Promise<StowResult> {
  const { nina, settings } = context;
  const problems: string[] = [];
  const attempt = async (what: string, work: Promise<unknown>): Promise<void> => {
    await work.catch((error: unknown) => problems.push(`${what}: ${messageOf(error)}`));
  };

  // A sequencer that is still starting runs nothing.
  const stopping = requestStop(context).catch((error: unknown) => {
    if (isFault(error, "down")) throw error;
    if (!isFault(error, "starting")) problems.push(`Stopping the sequence: ${messageOf(error)}`);
    return false;
  });
  const [stopped, equipment] = await Promise.all([stopping, readEquipment(nina)]);
  const { dome, guider } = equipment;
  const stayPut = mustNotMove(context, equipment.safety_monitor.safe, dome);

  const [mount, warming] = await Promise.all([
    restMount(nina, equipment.mount, stayPut, attempt),
    restCamera(nina, equipment, attempt),
    restPanel(nina, equipment, attempt),
    guider.active && attempt("Stopping the guider", commands.sendStopGuiding(nina)),
  ]);
  const stowed = mountIsStowed(mount);

  const notes = [`${stowed ? "Stowed" : "NOT stowed"}: the mount is ${describeMount(mount)}.`];
  const waiting = stayPut && !stowed && mount.connected && !mount.tracking;
  if (waiting) notes.push("It may not move under an independent roof until conditions are safe.");
  else if (!stowed) notes.push("Try once more, then check the mount in person.");
  if (stopped && !(await pollUntil(async () => !(await isRunning(nina).catch(() => true)), SETTLE))) {
    problems.push("The sequence was told to stop but is still running.");
  }
  if (settings.roof === "controlled") {
    if (!(mount.atPark && stowed)) problems.push("The roof was left as it is, because the mount is not parked.");
    else if (await closeRoof(nina, dome, attempt)) notes.push("The roof is closed.");
    else problems.push("The roof did NOT close.");
  }
  if (warming) notes.push("The camera was told to warm up.");
  return { stowed, summary: [...notes, ...problems].join(" "), waiting_for_safe: waiting, problems };
}

type Attempt = (what: string, work: Promise<unknown>) => Promise<unknown>;

/** True if there was a cooler to switch off. */
export async function restCamera(nina: NinaClient, { camera }: Equipment, attempt: Attempt): Promise<boolean> {
  const cooled = camera.connected && camera.hasCooler && camera.coolerOn;
  if (cooled) await attempt("Warming the camera", commands.sendWarm(nina));
  return cooled;
}

/** True if there was a light to switch off or a cover to close. */
export async function restPanel(
  nina: NinaClient,
  { flat_device: flat }: Equipment,
  attempt: Attempt,
): Promise<boolean> {
  const lit = flat.connected && flat.lightOn;
  const open = flat.connected && flat.hasCover && !flat.coverClosed;
  await Promise.all([
    lit && attempt("Switching the panel off", commands.sendPanelOff(nina)),
    open && attempt("Closing the cover", commands.sendCloseCover(nina)),
  ]);
  return lit || open;
}

async function restMount(nina: NinaClient, mount: Mount, stayPut: boolean, attempt: Attempt): Promise<Mount> {
  // One bad reply must not end the watch.
  const refresh = async (): Promise<Mount> => (mount = await readMount(nina).catch(() => mount));
  if (!mount.connected) {
    await attempt("Connecting the mount", commands.sendConnect(nina, "mount"));
    if (!(await pollUntil(async () => (await refresh()).connected, SETTLE))) return mount;
  }
  if (mountIsStowed(mount)) return mount;

  if (!stayPut && (mount.canPark || mount.canHome)) {
    await attempt("Stowing the mount", (mount.canPark ? commands.sendPark : commands.sendHome)(nina));
    await watchMove(nina, async () => {
      await refresh();
      return { arrived: mount.canPark ? mount.atPark : mount.atHome, moving: mount.slewing };
    });
  } else if (mount.slewing) {
    await attempt("Stopping the slew", commands.sendStopSlew(nina));
  }
  // Homing may leave tracking on, and so does a park that never happened.
  if (mount.tracking && !mount.atPark) await attempt("Stopping tracking", commands.sendStopTracking(nina));
  await pollUntil(async () => !(await refresh()).tracking && (mount.atPark || !mount.slewing), SETTLE);
  return mount;
}

async function closeRoof(nina: NinaClient, dome: Equipment["dome"], attempt: Attempt): Promise<boolean> {
  if (dome.connected && dome.shutter === "closed") return true;
  if (!dome.connected) await attempt("Connecting the roof", commands.sendConnect(nina, "dome"));
  await attempt("Closing the roof", commands.sendCloseShutter(nina));
  return watchMove(nina, async () => {
    dome = await readDome(nina).catch(() => dome);
    return { arrived: dome.shutter === "closed", moving: dome.shutter === "closing" };
  });
}

/** Waits while a device is under way, and gives up on one that shows no sign of it. */
async function watchMove(
  nina: NinaClient,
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
    const now = { hostMs: performance.now(), ninaMs: (await readTime(nina).catch(() => undefined))?.nowMs ?? NaN };
    stillSince ??= now;
    return now.hostMs - stillSince.hostMs > STILL_LIMIT.hostMs || now.ninaMs - stillSince.ninaMs > STILL_LIMIT.ninaMs;
  }, MOVE);
  return arrived;
}
