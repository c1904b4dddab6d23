import type { Log } from "../mcp/base/log.ts";
import { sleep } from "../mcp/base/time.ts";
import { aborted, within } from "../mcp/base/timers.ts";
import { createContext } from "../mcp/context.ts";
import { type Holder, livingHolder, tryLock } from "./lock.ts";
import type { Options } from "./options.ts";
import { environmentOf, type Launch, ToolServer } from "./tool-server.ts";
import { startWatcher } from "./watcher.ts";
import type { Worker } from "./worker/worker.ts";

const LOCK_RETRY_MS = 2000;
const STOP_WAIT_MS = 6000;

export interface Supervision {
  launch: Launch;
  options: Options;
  worker?: Worker;
  log: Log;
  signal: AbortSignal;
  /** Told once that a living process holds the lock. It may throw to give up; otherwise the wait goes on. */
  onBusy(message: string): void;
}

function describeHolder(endpoint: string, { pid, projectDir }: Holder): string {
  return `Another nina-planner (process ${pid}, in ${projectDir}) is already supervising N.I.N.A. at ${endpoint}.`;
}

/** Runs the watcher whenever this process holds the endpoint's lock. Resolves, with nothing left running, on `signal`. */
export async function supervise({ launch, options, worker, log, signal, onBusy }: Supervision): Promise<void> {
  const { projectDir } = launch;
  // The guard's polling would drown the tools' debug log. It has a log of its own.
  const context = createContext({ ...environmentOf(launch), NINA_PLANNER_LOG: undefined }, projectDir);
  const { endpoint } = context.settings;
  let toldBusy = false;

  while (!signal.aborted) {
    const lock = await tryLock(endpoint, projectDir);
    if (!lock) {
      // The lock of a process that has died goes stale in a few seconds.
      const holder = livingHolder(endpoint);
      if (holder && !toldBusy) onBusy(describeHolder(endpoint, holder));
      toldBusy ||= holder !== undefined;
      await sleep(LOCK_RETRY_MS, signal);
      continue;
    }

    toldBusy = false;
    log(`supervisor: watching N.I.N.A. at ${endpoint} for ${projectDir}`);
    const tools = new ToolServer(launch, log);
    try {
      tools.warmUp();
      const watcher = startWatcher({ context, options, callTool: tools.call, worker, log });
      await aborted(signal, lock.lost);
      await within(watcher.stop(), STOP_WAIT_MS);
    } finally {
      await tools.close();
      await lock.release();
    }
    log(`supervisor: ${signal.aborted ? "stopped" : "lost the lock; waiting for it"}`);
  }
}
