import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { hostZone, MINUTE_MS, nightDate, sleep } from "../../mcp/base/time.ts";
import type { ToolCaller, ToolReply } from "../../mcp/base/tool-caller.ts";
import type { Context } from "../../mcp/context.ts";
import { type AlertKind, titleOf } from "../../mcp/model/alerts.ts";
import type { NinaTime } from "../../mcp/model/rig.ts";
import { appendJournal } from "../../mcp/store/journal.ts";
import { notify } from "../notify.ts";

export interface GuardSetup {
  context: Context;
  callTool: ToolCaller;
  notifyUrl?: string;
  log: Log;
  /** `run_night`: a night is due. `worker`: a problem that a model should look at. */
  wake(reason: string, need: "worker" | "run_night"): void;
}

const RESEND_AFTER_MS = [MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS];

/** What the guard's duties share: the observatory, and the ways of telling people what happened there. */
export class Post {
  readonly context: Context;
  readonly log: Log;
  readonly wake: GuardSetup["wake"];
  readonly signal: AbortSignal;
  readonly lookAgain: () => void;
  readonly #setup: GuardSetup;
  #clock: (NinaTime & { hostMs: number }) | undefined;

  constructor(setup: GuardSetup, signal: AbortSignal, lookAgain: () => void) {
    this.lookAgain = lookAgain;
    this.#setup = setup;
    this.context = setup.context;
    this.log = (line) => setup.log(`guard: ${line}`);
    this.wake = setup.wake;
    this.signal = signal;
  }

  setClock({ nowMs, zone }: NinaTime): void {
    this.#clock = { nowMs, zone, hostMs: performance.now() };
  }

  /** N.I.N.A.'s clock, carried forward from its last reading. */
  now(): NinaTime {
    if (!this.#clock) return { nowMs: Date.now(), zone: hostZone };
    return { nowMs: this.#clock.nowMs + performance.now() - this.#clock.hostMs, zone: this.#clock.zone };
  }

  date(): string {
    const { nowMs, zone } = this.now();
    return nightDate(nowMs, zone);
  }

  /** A tool server that is gone is one more failed call. */
  call(name: string, input?: Record<string, unknown>): Promise<ToolReply> {
    return this.#setup.callTool(name, input).catch((error: unknown) => ({ text: messageOf(error), isError: true }));
  }

  journal(text: string): void {
    this.log(text);
    const { nowMs, zone } = this.now();
    try {
      appendJournal(this.context.projectDir, { atMs: nowMs, author: "guard", text }, zone);
    } catch (error) {
      this.log(`the journal cannot be written: ${messageOf(error)}`);
    }
  }

  /** To the journal and the owner's phone. A problem also wakes the worker. */
  alert(kind: AlertKind, message: string): void {
    const isProblem = kind !== "night-ended";
    this.journal(`${isProblem ? "ALERT: " : ""}${titleOf(kind)}. ${message}`);
    void this.#deliver(kind, message);
    if (isProblem) this.wake(`${titleOf(kind)}. ${message}`, "worker");
  }

  async #deliver(kind: AlertKind, message: string): Promise<void> {
    const { notifyUrl } = this.#setup;
    if (!notifyUrl) return;
    for (const waitMs of [0, ...RESEND_AFTER_MS]) {
      await sleep(waitMs, this.signal);
      if (this.signal.aborted) return;
      try {
        return await notify(notifyUrl, kind, message, this.signal);
      } catch (error) {
        this.log(`the alert was not delivered: ${messageOf(error)}`);
      }
    }
  }
}
