import pDebounce from "p-debounce";
import type { NinaEvent } from "../../mcp/nina/events.ts";

const QUIET_MS = 1000;
const CEILING_MS = 5000;

interface Batch {
  events: NinaEvent[];
  extend(): void;
  cancelTimers(): void;
}

/** Gathers events until a second passes without one. A steady stream is cut off at the ceiling. */
export class Batcher {
  readonly #onBatch: (events: NinaEvent[]) => void;
  #batch: Batch | undefined;

  constructor(onBatch: (events: NinaEvent[]) => void) {
    this.#onBatch = onBatch;
  }

  add(event: NinaEvent): void {
    this.#batch ??= this.#open();
    this.#batch.events.push(event);
    this.#batch.extend();
  }

  flush(): void {
    const events = this.#batch?.events;
    this.discard();
    if (events) this.#onBatch(events);
  }

  discard(): void {
    this.#batch?.cancelTimers();
    this.#batch = undefined;
  }

  #open(): Batch {
    const closed = new AbortController();
    const flushWhenQuiet = pDebounce(() => this.flush(), QUIET_MS, { signal: closed.signal });
    const ceiling = setTimeout(() => this.flush(), CEILING_MS);
    return {
      events: [],
      // The promise rejects when the batch has been closed some other way.
      extend: () => void flushWhenQuiet().catch(() => {}),
      cancelTimers: () => {
        clearTimeout(ceiling);
        closed.abort();
      },
    };
  }
}
