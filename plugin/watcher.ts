import { messageOf } from "../mcp/base/errors.ts";
import type { Log } from "../mcp/base/log.ts";
import { hostZone, MINUTE_MS, nightDate } from "../mcp/base/time.ts";
import { every } from "../mcp/base/timers.ts";
import type { ToolCaller } from "../mcp/base/tool-caller.ts";
import type { Context } from "../mcp/context.ts";
import { readTime } from "../mcp/nina/application.ts";
import type { NinaEvent } from "../mcp/nina/events.ts";
import { isNamedLight, savedImageOf } from "../mcp/nina/images.ts";
import { Batcher } from "./events/batcher.ts";
import { type EventSocketClass, startFeed } from "./events/feed.ts";
import { kindOf, PLAN_EDITED, WORKER_RAN } from "./events/kinds.ts";
import { type Files, filesInProcess } from "./files/index.ts";
import { type Guard, startGuard } from "./guard/index.ts";
import type { Options } from "./options.ts";
import { watchPlan } from "./plan-file.ts";
import { RunQueue } from "./worker/queue.ts";
import { checkIsDue, eventWakes, PROBLEM_CHECK_MS, triggerFor } from "./worker/wakes.ts";
import type { Worker } from "./worker/worker.ts";

export interface WatcherSetup {
  context: Context;
  /** From `parseOptions`. */
  options: Options;
  callTool: ToolCaller;
  /** Without one, the guard runs the night alone. */
  worker?: Worker;
  /** By default the files are read in this process. */
  files?: Files;
  log: Log;
  WebSocket?: EventSocketClass;
}

export interface Watcher {
  stop(): Promise<void>;
}

/** Supervises one observatory, in any host. The caller holds the endpoint's lock. */
export function startWatcher(setup: WatcherSetup): Watcher {
  const { context, options, worker, log, WebSocket } = setup;
  const { nina, projectDir } = context;
  const { files = filesInProcess(projectDir) } = setup;
  const stopping = new AbortController();
  const { signal } = stopping;
  const callTool: ToolCaller = (name, input) => setup.callTool(name, { ...input, unattended: true });

  const queue = new RunQueue({
    options,
    callTool,
    worker,
    log,
    signal,
    onRunEnded: () => guard.onEvent({ name: WORKER_RAN, payload: {} }),
    nightDate: () => guard.nightDate() ?? nightDate(Date.now(), hostZone),
  });
  const guard: Guard = startGuard({
    context,
    callTool,
    files,
    notifyUrl: options.notifyUrl,
    log,
    alerts: options.alerts,
    tell: (what, text) => {
      const trigger = triggerFor(what, text, options.wake);
      if (trigger) queue.add(trigger);
    },
  });
  const batcher = new Batcher((events) => {
    log(`flush: ${events.map(({ name }) => name).join(", ")}`);
    queue.add({ kind: "events", events });
  });

  function onEvent(event: NinaEvent): void {
    log(`event: ${event.name} ${JSON.stringify(event.payload)}`);
    guard.onEvent(event);
    const image = savedImageOf(event);
    if (image && isNamedLight(image)) {
      files("keepMeasurements", [image]).catch((error: unknown) =>
        log(`statistics were not kept: ${messageOf(error)}`),
      );
    }
    if (!eventWakes(event, options.wake)) return queue.note(event);
    batcher.add(event);
    if (kindOf(event) === "safety") batcher.flush();
  }

  let checksUnanswered = 0;
  async function routineCheck(): Promise<void> {
    const night = { isDark: guard.isDark(), hasProblem: guard.hasProblem() };
    if (options.intervalCheck === undefined && !checkIsDue(queue.sinceLastPromptMs, night)) return;
    if (guard.isQuietDay() && !queue.hasNews) return log("check: skipped on a quiet day");
    checksUnanswered = await readTime(nina).then(
      () => 0,
      (error: unknown) => {
        log(`check: ${messageOf(error)}`);
        return checksUnanswered + 1;
      },
    );
    // A model can do little for an unreachable N.I.N.A., so it gets only the 1st, 2nd, 4th, 8th... such check.
    const backedOff = checksUnanswered > 0 && !Number.isInteger(Math.log2(checksUnanswered));
    if (backedOff) return log("check: skipped, N.I.N.A. is still unreachable");
    queue.add({ kind: "interval" });
  }

  startFeed({ nina, onEvent, log, signal, WebSocket });
  void watchPlan(files, log, signal, (exists) => {
    log(`trigger: PLAN.md was ${exists ? "edited" : "removed"}`);
    guard.onEvent({ name: PLAN_EDITED, payload: {} });
    // The guard starts no N.I.N.A. that a person may have closed. After an edit, the worker may.
    if (options.wake !== "needed" || (exists && guard.isUnreachable())) {
      queue.add({ kind: exists ? "plan-edited" : "plan-removed" });
    }
  });
  const checkEveryMs = options.intervalCheck === undefined ? PROBLEM_CHECK_MS : options.intervalCheck * MINUTE_MS;
  if (worker && checkEveryMs > 0) void every(checkEveryMs, signal, routineCheck);

  return {
    async stop() {
      stopping.abort();
      batcher.discard();
      await Promise.all([queue.settled(), guard.stop()]);
    },
  };
}
