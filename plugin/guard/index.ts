// The layer between the worker and the sequence: observe, decide, perform, and again.
import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { SECOND_MS, sleep } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import type { ToolCaller } from "../../mcp/base/tool-caller.ts";
import type { Context } from "../../mcp/context.ts";
import { mountIsStowed } from "../../mcp/model/equipment.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { PLAN_EDITED } from "../events/kinds.ts";
import { type Files, filesInProcess } from "../files/index.ts";
import type { Outcome, Source } from "./actions.ts";
import { decide, GUARD_AT_START, hasProblem } from "./decide.ts";
import { FolderLink } from "./folder-link.ts";
import { Observer } from "./observe.ts";
import { Performer, type PerformerSetup } from "./perform.ts";
import { isDark, isRunning, latest, type Snapshot } from "./snapshot.ts";

export interface GuardSetup {
  context: Context;
  callTool: ToolCaller;
  files?: Files;
  notifyUrl?: string;
  alerts: PerformerSetup["alerts"];
  log: Log;
  tell: PerformerSetup["tell"];
}

export interface Guard {
  /** Events make it look sooner. It keeps the mount safe without them. */
  onEvent(event: NinaEvent): void;
  /** Daytime, with the mount stowed and nothing running, or with N.I.N.A. closed. */
  isQuietDay(): boolean;
  isDark(): boolean;
  isUnreachable(): boolean;
  hasProblem(): boolean;
  nightDate(): string | undefined;
  stop(): Promise<void>;
}

const TICK_MS = 3 * SECOND_MS;
const STOP_WAIT_MS = 2 * SECOND_MS;

const RIG: Source[] = ["mount", "dome", "time"];
const SEQUENCE: Source[] = [...RIG, "running", "sequence", "folder"];

/** What each of N.I.N.A.'s events puts in doubt. */
const OUTDATED_BY_EVENT: [RegExp, Source[]][] = [
  [/^NINA-RESTARTED$/, [...SEQUENCE, "profile", "history"]],
  [new RegExp(`^${PLAN_EDITED}$`), ["folder"]],
  [/^(PROFILE-CHANGED|SEQUENCE-STARTING)$/, [...SEQUENCE, "profile"]],
  [/^(SEQUENCE-FINISHED|ACQUISITION-|ADV-SEQ-)/, SEQUENCE],
  [/^(SAFETY-|MOUNT-(PARKED|UNPARKED|HOMED|AFTER-FLIP|CONNECTED|DISCONNECTED)|DOME-SHUTTER)/, RIG],
];

const OUTDATED_BY_JOB: Partial<Record<Outcome["job"], Source[]>> = {
  stow: SEQUENCE,
  "run-night": SEQUENCE,
  "answer-trouble": SEQUENCE,
  report: ["mount"],
  "connect-mount": ["mount"],
  "rest-devices": RIG,
};

export function startGuard(setup: GuardSetup): Guard {
  const log: Log = (line) => setup.log(`guard: ${line}`);
  const context = { ...setup.context, log };
  const files = setup.files ?? filesInProcess(context.projectDir);
  const stopping = new AbortController();
  const folder = new FolderLink(files, log);
  const observer = new Observer(context, folder);
  let nap = new AbortController();
  let events: string[] = [];
  let state = GUARD_AT_START;
  let snapshot: Snapshot | undefined;

  function lookSoon(sources: Source[]): void {
    observer.outdate(...sources);
    nap.abort();
  }
  const performer = new Performer({
    ...setup,
    context,
    files,
    folder,
    signal: stopping.signal,
    now: () => observer.now(),
    saved: () => folder.save(),
    want: (source) => observer.want(source),
    onOutcome: ({ job }) => lookSoon(OUTDATED_BY_JOB[job] ?? []),
  });

  async function tick(): Promise<void> {
    // Taken first, so that the readings are no older than the outcomes.
    const outcomes = performer.takeOutcomes();
    const hasNews = (await observer.read()) || outcomes.length > 0 || events.length > 0;
    if (!hasNews || stopping.signal.aborted) return;
    snapshot = { ...observer.observation(), events, outcomes, busy: performer.busySlots() };
    events = [];
    const decision = decide(state, snapshot);
    state = decision.state;
    for (const action of decision.actions) {
      try {
        performer.perform(action);
      } catch (error) {
        log(`cannot ${action.do}: ${messageOf(error)}`);
      }
    }
    // What was changed or started may call for more at once.
    if (decision.actions.some((action) => action.do === "change") || outcomes.length > 0) nap.abort();
  }

  async function watch(): Promise<void> {
    while (!stopping.signal.aborted) {
      if (nap.signal.aborted) nap = new AbortController();
      await tick().catch((error: unknown) => log(messageOf(error)));
      await sleep(TICK_MS, nap.signal);
      // However many events come, the rest of the process gets its turn.
      if (nap.signal.aborted && !stopping.signal.aborted) await sleep(TICK_MS / 60);
    }
  }
  const watching = watch();

  return {
    onEvent(event) {
      const { name } = event;
      observer.hear(event);
      events.push(name);
      const outdated = OUTDATED_BY_EVENT.find(([pattern]) => pattern.test(name));
      if (outdated) lookSoon(outdated[1]);
    },
    isQuietDay() {
      if (!snapshot?.day || isRunning(snapshot)) return false;
      const { day, now } = snapshot;
      const mount = latest(snapshot.mount);
      if (now.ninaMs > day.sunsetMs && now.ninaMs < day.sunriseMs) return false;
      return state.link.phase !== "up" || !mount?.connected || mountIsStowed(mount);
    },
    isDark: () => snapshot !== undefined && isDark(snapshot),
    isUnreachable: () => state.link.phase !== "up",
    hasProblem: () => snapshot !== undefined && hasProblem(state, snapshot),
    nightDate: () => snapshot?.day && snapshot.date,
    async stop() {
      stopping.abort();
      nap.abort();
      await within(
        watching.then(() => folder.save()),
        STOP_WAIT_MS,
      );
    },
  };
}
