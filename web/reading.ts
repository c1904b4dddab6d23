import { messageOf } from "../mcp/base/errors.ts";
import { digest } from "../mcp/base/files.ts";
import { SECOND_MS } from "../mcp/base/time.ts";
import type { Shown } from "./views.ts";

const LEAST_REST_MS = SECOND_MS;
/** However often it is asked for, a slow reading takes no more than a third of a core. */
const REST_PER_WORK = 2;

/** One reading that all open pages share. A failure keeps the last value beside its message. */
export class Reading<Value> {
  shown: Shown<Value> = {};
  version = "";
  /** By `performance.now`. */
  endedMs = 0;
  readonly #read: () => Promise<Value>;
  #running: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #restUntilMs = 0;
  #isOutdated = false;

  constructor(read: () => Promise<Value>) {
    this.#read = read;
  }

  /** Resolves after a reading that began later than this call. It never rejects. */
  refresh(): Promise<void> {
    return (this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      return (this.#running = this.#take());
    }));
  }

  /** As `refresh`, once it has rested. */
  outdate(): void {
    if (this.#isOutdated) return;
    this.#isOutdated = true;
    const refresh = (): void => {
      this.#isOutdated = false;
      void this.refresh();
    };
    setTimeout(refresh, Math.max(0, this.#restUntilMs - performance.now()));
  }

  async #take(): Promise<void> {
    const beganMs = performance.now();
    try {
      this.shown = { value: await this.#read() };
    } catch (error) {
      this.shown = { value: this.shown.value, error: messageOf(error) };
    }
    this.version = digest(JSON.stringify(this.shown));
    this.endedMs = performance.now();
    this.#restUntilMs = this.endedMs + Math.max(LEAST_REST_MS, REST_PER_WORK * (this.endedMs - beganMs));
  }
}
