import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { MINUTE_MS, SECOND_MS } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import type { ToolCaller } from "../../mcp/base/tool-caller.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { Tally } from "../events/kinds.ts";
import type { Options } from "../options.ts";
import { buildPrompt } from "./prompt.ts";
import type { Trigger, Worker } from "./worker.ts";

const STATUS_WAIT_MS = 30 * SECOND_MS;
const INTERRUPT_WAIT_MS = 5 * SECOND_MS;

export interface QueueSetup {
  options: Pick<Options, "workerDeadlineMinutes" | "maxRunsPerNight">;
  callTool: ToolCaller;
  worker?: Worker;
  nightDate(): string;
  onRunEnded(): void;
  log: Log;
  signal: AbortSignal;
}

/** Gives triggers to the worker, one run at a time. The night never waits for it. */
export class RunQueue {
  readonly #setup: QueueSetup;
  #waiting: Trigger[] = [];
  #routine = new Tally();
  #draining: Promise<void> | undefined;
  #runs = { night: "", count: 0 };
  #lastPromptAtMs = performance.now();

  constructor(setup: QueueSetup) {
    this.#setup = setup;
  }

  get sinceLastPromptMs(): number {
    return performance.now() - this.#lastPromptAtMs;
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
    const { worker, signal } = this.#setup;
    if (!worker || signal.aborted) return;
    this.#waiting.push(trigger);
    this.#draining ??= this.#drain(worker);
  }

  /** After the signal has aborted: resolves once the run in progress has been interrupted. */
  async settled(): Promise<void> {
    await this.#draining;
  }

  async #drain(worker: Worker): Promise<void> {
    // Triggers raised in the same turn share a run.
    await Promise.resolve();
    while (this.#waiting.length > 0 && !this.#setup.signal.aborted) await this.#runOnce(worker);
    this.#draining = undefined;
  }

  async #runOnce(worker: Worker): Promise<void> {
    const { options, log, signal, onRunEnded } = this.#setup;
    if (!this.#countRun()) {
      this.#take();
      return log(`worker: not prompted, as it has had its ${options.maxRunsPerNight} runs tonight`);
    }

    this.#lastPromptAtMs = performance.now();
    const status = await this.#readStatus();
    if (signal.aborted) return;
    const { triggers, routine } = this.#take();
    const prompt = buildPrompt(triggers, routine, status);
    log(`worker: run ${this.#runs.count} started. ${prompt.split("\n", 1)[0]}`);
    const failure = await this.#ask(worker, prompt);
    log(`worker: run ${this.#runs.count} ${failure === undefined ? "finished" : `failed: ${failure}`}`);
    onRunEnded();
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
    const running = worker({ prompt, signal: interrupt.signal }).then(
      () => ({ failure: undefined }),
      (error: unknown) => ({ failure: messageOf(error) }),
    );
    const result = await within(running, options.workerDeadlineMinutes * MINUTE_MS, signal);
    if (result) return result.failure;
    interrupt.abort();
    await within(running, INTERRUPT_WAIT_MS);
    return signal.aborted ? "interrupted by shutdown" : `past its deadline of ${options.workerDeadlineMinutes} min`;
  }
}
