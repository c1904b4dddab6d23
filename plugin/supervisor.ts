import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { sleep } from "../mcp/base/time.ts";
import { aborted, within } from "../mcp/base/timers.ts";
import { type Context, createContext } from "../mcp/context.ts";
import { alertOnce, announceEnding, isEnding } from "./ending.ts";
import { filesInChild } from "./files/index.ts";
import type { Holder } from "./folder-lock.ts";
import { type Claim, tryLock } from "./lock.ts";
import type { Options } from "./options.ts";
import { environmentOf, type Launch, ToolServer } from "./tool-server.ts";
import { startWatcher } from "./watcher.ts";
import { keepPageServed } from "./web/process.ts";
import type { Worker } from "./worker/worker.ts";

const LOCK_RETRY_MS = 2000;
const STOP_WAIT_MS = 6000;

export interface Supervision {
  launch: Launch;
  options: Options;
  worker?: Worker;
  log: Log;
  /** The console, for the page's address with its token, which no log may hold. */
  show?: Log;
  /** If its reason is an `Ending`, nobody takes over, and the owner is told. */
  signal: AbortSignal;
  /** Told once that another process holds the lock. It may throw to give up; otherwise the wait goes on. */
  onBusy(message: string): void;
}

function describeHolder(endpoint: string, holder: Holder | undefined): string {
  return holder
    ? `Another nina-planner (process ${holder.pid}, in ${holder.projectDir}) is already supervising N.I.N.A. at ${endpoint}.`
    : `Another nina-planner holds the lock for N.I.N.A. at ${endpoint} but does not answer, so it may be frozen.`;
}

/** Two guards are a smaller danger than none, so a lock that cannot be had is done without. */
async function claim({ settings, projectDir }: Context, { options, log }: Supervision): Promise<Claim> {
  try {
    return await tryLock(settings.endpoint, projectDir, log);
  } catch (error) {
    const message = `The supervisor's lock cannot be taken (${messageOf(error)}). It guards the telescope all the same: see that no second one runs.`;
    void alertOnce(options, log, "storage", message);
    return { taken: true, release: () => {} };
  }
}

async function watch(context: Context, { launch, options, worker, log, show, signal }: Supervision): Promise<void> {
  log(`supervisor: watching N.I.N.A. at ${context.settings.endpoint} for ${context.projectDir}`);
  const tools = new ToolServer(launch, log);
  // Not `signal`: the guard still writes while it stops.
  const stopped = new AbortController();
  const watching = { context, options, log, files: filesInChild(context.projectDir, log, stopped.signal) };
  try {
    tools.warmUp();
    const watcher = startWatcher({ ...watching, callTool: tools.call, worker });
    if (options.web) void keepPageServed({ address: options.web, launch, log, show, signal });
    await aborted(signal);
    await Promise.all([
      isEnding(signal.reason) && announceEnding(watching, signal.reason),
      within(watcher.stop(), STOP_WAIT_MS),
    ]);
  } finally {
    stopped.abort();
    await tools.close();
  }
}

/** Runs the watcher once this process holds the endpoint's lock. Resolves, with nothing left running, on `signal`. */
export async function supervise(supervision: Supervision): Promise<void> {
  const { launch, log, signal, onBusy } = supervision;
  // The guard's polling would drown the tools' debug log. It has a log of its own.
  const context = createContext({ ...environmentOf(launch), NINA_PLANNER_LOG: undefined }, launch.projectDir);

  for (let toldBusy = false; !signal.aborted; toldBusy = true) {
    const lock = await claim(context, supervision);
    if (lock.taken) {
      await watch(context, supervision).finally(lock.release);
      return log("supervisor: stopped");
    }
    if (!toldBusy) onBusy(describeHolder(context.settings.endpoint, lock.holder));
    await sleep(LOCK_RETRY_MS, signal);
  }
}
