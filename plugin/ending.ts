// The last alert of a supervisor. Windows allows a closed console's process about five seconds, so there is no retry.
import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { SECOND_MS } from "../mcp/base/time.ts";
import { within } from "../mcp/base/timers.ts";
import type { Context } from "../mcp/context.ts";
import type { AlertKind } from "../mcp/model/alerts.ts";
import { mountIsStowed } from "../mcp/model/equipment.ts";
import { readTime } from "../mcp/nina/application.ts";
import { readMount } from "../mcp/nina/equipment.ts";
import { readProfile } from "../mcp/nina/profile.ts";
import { isRunning } from "../mcp/nina/sequence.ts";
import { sunAltitudeDeg } from "../mcp/sky/ephemeris.ts";
import type { Files } from "./files/index.ts";
import { notify } from "./notify.ts";
import type { Options } from "./options.ts";
import { planIsThere } from "./plan-file.ts";

const LOOK_WAIT_MS = SECOND_MS;
const SEND_WAIT_MS = 5 * SECOND_MS;

/** Why supervision ends with nobody to take over. */
export interface Ending {
  cause: string;
  /** Alert even when no night is under way. */
  alertByDay?: boolean;
}

interface Watching {
  context: Context;
  options: Options;
  files: Files;
  log: Log;
}

export const isEnding = (reason: unknown): reason is Ending =>
  typeof (reason as Partial<Ending> | undefined)?.cause === "string";

/** An alert that needs neither the guard nor a disk. It never rejects. */
export async function alertOnce({ notifyUrl }: Options, log: Log, kind: AlertKind, message: string): Promise<void> {
  log(`supervisor: alert (${kind}): ${message}`);
  if (!notifyUrl) return;
  await notify(notifyUrl, kind, message, AbortSignal.timeout(SEND_WAIT_MS)).catch((error: unknown) =>
    log(`supervisor: the alert was not delivered: ${messageOf(error)}`),
  );
}

async function isMidNight({ context: { nina }, files, log }: Watching): Promise<boolean> {
  const [time, { site }, mount, running] = await Promise.all([
    readTime(nina),
    readProfile(nina),
    readMount(nina),
    isRunning(nina),
  ]);
  const mountIsOut = mount.connected && !mountIsStowed(mount);
  return running || mountIsOut || (sunAltitudeDeg(site, time.nowMs) < 0 && (await planIsThere(files, log)));
}

/** Keeps quiet only if N.I.N.A. shows at once that there is nothing to guard. */
export async function announceEnding(watching: Watching, ending: Ending): Promise<void> {
  const { context, options, log } = watching;
  if (!options.notifyUrl) return;
  const look = (): Promise<boolean | void> =>
    isMidNight(watching).catch((error: unknown) => log(`supervisor: ${messageOf(error)}`));
  if (!ending.alertByDay && (await within(look(), LOOK_WAIT_MS)) === false) return;
  const message =
    `nina-planner has stopped supervising N.I.N.A. at ${context.settings.endpoint}. ${ending.cause} A running sequence ` +
    "of its own carries on and stows by itself. Until it is started again, nothing else guards the mount and no night starts.";
  const noting = watching
    .files("noteSupervisorStopped")
    .catch((error: unknown) => log(`supervisor: ${messageOf(error)}`));
  await Promise.all([alertOnce(options, log, "supervisor-stopped", message), within(noting, LOOK_WAIT_MS)]);
}
