import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { MINUTE_MS, SECOND_MS } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import type { ToolCaller } from "../../mcp/base/tool-caller.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { Tally } from "../events/kinds.ts";
import type { Files } from "../files/index.ts";
import type { Options } from "../options.ts";
import { planIsThere } from "../plan-file.ts";
import { buildPrompt } from "./prompt.ts";
import type { Trigger, Worker } from "./worker.ts";

/** How long a night that is due waits for a model that has neither answered nor failed. */
const HEAD_START_MS = 30 * SECOND_MS;
const STAND_IN_REST_MS = MINUTE_MS;
const STATUS_WAIT_MS = 30 * SECOND_MS;
const RUN_NIGHT_WAIT_MS = 10 * MINUTE_MS;
const INTERRUPT_WAIT_MS = 5 * SECOND_MS;

export interface QueueSetup {
  files: Files;
  options: Pick<Options, "workerDeadlineMinutes" | "maxRunsPerNight">;
  callTool: ToolCaller;
  worker?: Worker;
  nightDate(): string;
  log: Log;
  signal: AbortSignal;
}

/** Gives triggers to the worker, one run at a time, and calls `run_night` itself whenever no model will. */
export class RunQueue {
  readonly #setup: QueueSetup;
  #waiting: Trigger[] = [];
  #routine = new Tally();
  #draining: Promise<void> | undefined;
  #runs = { night: "", count: 0 };
  #modelIsDown = false;
  #headStart: ReturnType<typeof setTimeout> | undefined;
  #stoodInAtMs = -Infinity;
  #standingIn: Promise<void> = Promise.resolve();

  constructor(setup: QueueSetup) {
    this.#setup = setup;
    setup.signal.addEventListener("abort", () => this.#endHeadStart());
  }

  /** Whether events have happened that no run has been told of. */
  get hasNews(): boolean {
    return this.#routine.size > 0;
  }

  /** Keeps an event for the digest of the next prompt. */
  note(event: NinaEvent): void {
    this.#routine.add(event.name);
  }

  add(trigger: Trigger): void {
    if (this.#setup.signal.aborted) return;
    this.#waiting.push(trigger);
    if (this.#setup.worker && wantsNight(trigger)) {
      const waitMs = this.#modelIsDown ? 0 : HEAD_START_MS;
      this.#headStart ??= setTimeout(() => void this.#standIn("the model has not acted"), waitMs);
    }
    this.#draining ??= this.#drain();
  }

  /** After the signal has aborted: resolves once the run in progress has been interrupted. */
  async settled(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    // Triggers raised in the same turn share a run.
    await Promise.resolve();
    while (this.#waiting.length > 0 && !this.#setup.signal.aborted) await this.#runOnce();
    this.#draining = undefined;
  }

  async #runOnce(): Promise<void> {
    const { worker, options, log, signal } = this.#setup;
    if (!worker) {
      // The rest is for a model to judge; the guard has already done what code can about it.
      const triggers = this.#take().triggers.filter(wantsNight);
      return this.#cover(triggers, [...new Set(triggers.map(({ kind }) => kind))].join(", "));
    }
    if (!this.#countRun()) {
      return this.#cover(this.#take().triggers, `the worker has had its ${options.maxRunsPerNight} runs tonight`);
    }

    const status = await this.#readStatus();
    if (signal.aborted) return;
    const { triggers, routine } = this.#take();
    const prompt = buildPrompt(triggers, routine, status);
    log(`worker: run ${this.#runs.count} started. ${prompt.split("\n", 1)[0]}`);
    const failure = await this.#ask(worker, prompt);
    this.#modelIsDown = failure !== undefined;
    log(`worker: run ${this.#runs.count} ${failure === undefined ? "finished" : `failed: ${failure}`}`);
    if (failure !== undefined) await this.#cover(triggers, "the worker failed");
    else this.#modelHasDecided();
  }

  #take(): { triggers: Trigger[]; routine: Tally } {
    const taken = { triggers: this.#waiting, routine: this.#routine };
    this.#waiting = [];
    this.#routine = new Tally();
    return taken;
  }

  /** False when the night's cap has been reached. */
  #countRun(): boolean {
    const night = this.#setup.nightDate();
    if (night !== this.#runs.night) this.#runs = { night, count: 0 };
    if (this.#runs.count >= this.#setup.options.maxRunsPerNight) return false;
    this.#runs.count += 1;
    return true;
  }

  async #readStatus(): Promise<string> {
    const reading = this.#setup.callTool("get_night_status").then(({ text }) => text, messageOf);
    return (await within(reading, STATUS_WAIT_MS, this.#setup.signal)) ?? "get_night_status did not answer in time.";
  }

  /** Why the run failed, if it did. */
  async #ask(worker: Worker, prompt: string): Promise<string | undefined> {
    const { options, signal } = this.#setup;
    const interrupt = new AbortController();
    const onToolCall = (name: string): void => {
      if (name === "run_night") this.#modelHasDecided();
    };
    const running = worker({ prompt, signal: interrupt.signal, onToolCall }).then(
      () => ({ failure: undefined }),
      (error: unknown) => ({ failure: messageOf(error) }),
    );
    const result = await within(running, options.workerDeadlineMinutes * MINUTE_MS, signal);
    if (result) return result.failure;
    interrupt.abort();
    await within(running, INTERRUPT_WAIT_MS);
    return signal.aborted ? "interrupted by shutdown" : `past its deadline of ${options.workerDeadlineMinutes} min`;
  }

  #modelHasDecided(): void {
    if (!this.#waiting.some(wantsNight)) this.#endHeadStart();
  }

  #endHeadStart(): void {
    clearTimeout(this.#headStart);
    this.#headStart = undefined;
  }

  /** Stands in for a run that no model made. */
  async #cover(triggers: Trigger[], why: string): Promise<void> {
    if (triggers.some(({ kind }) => kind === "night-due")) return this.#standIn(why);
    // A sequence that ends as soon as it starts must not be restarted by its own events in a tight loop.
    const rested = performance.now() - this.#stoodInAtMs >= STAND_IN_REST_MS;
    const worthACall = triggers.some(({ kind }) => kind !== "events" || rested);
    if (worthACall && (await planIsThere(this.#setup.files, this.#setup.log))) await this.#standIn(why);
  }

  #standIn(why: string): Promise<void> {
    const { callTool, log, signal } = this.#setup;
    this.#endHeadStart();
    this.#stoodInAtMs = performance.now();
    const runNight = async (): Promise<void> => {
      if (signal.aborted) return;
      log(`run_night: called by code (${why})`);
      const calling = callTool("run_night").then(
        ({ text, isError }) => (isError ? `failed: ${text}` : text),
        messageOf,
      );
      const answer = await within(calling, RUN_NIGHT_WAIT_MS, signal);
      if (!signal.aborted) log(`run_night: ${answer ?? "no answer"}`);
    };
    this.#standingIn = this.#standingIn.then(runNight);
    return this.#standingIn;
  }
}

function wantsNight({ kind }: Trigger): boolean {
  return kind === "night-due" || kind === "plan-edited";
}
