import { setImmediate as settle } from "node:timers/promises";

interface Timer {
  atMs: number;
  order: number;
  action: (() => void) | null;
  /** A poll acts only once its test passes. Until then it wakes nobody, so it needs no settling. */
  poll?: { periodMs: number; test: () => boolean };
}

/** Virtual time. Nothing happens until `runUntil` is called. */
export class Clock {
  nowMs: number;
  private readonly heap: Timer[] = [];
  private order = 0;
  private run: Promise<void> = Promise.resolve();

  constructor(startMs: number) {
    this.nowMs = startMs;
  }

  /** Returns a function that cancels the timer. */
  at(atMs: number, action: () => void): () => void {
    return this.add({ atMs, order: 0, action });
  }

  after(delayMs: number, action: () => void): () => void {
    return this.at(this.nowMs + delayMs, action);
  }

  /** Runs `test` at `firstMs` and then every `periodMs`. The first time that it passes, runs `action` and ends. */
  poll(firstMs: number, periodMs: number, test: () => boolean, action: () => void): () => void {
    return this.add({ atMs: firstMs, order: 0, action, poll: { periodMs, test } });
  }

  /**
   * Fires the timers up to `untilMs` in order, and lets promises settle after each. Calls made meanwhile wait their
   * turn. `shouldPause` can end the run early, at the time reached.
   */
  runUntil(untilMs: number, shouldPause?: () => boolean): Promise<void> {
    if (!Number.isFinite(untilMs)) return Promise.reject(new Error("The clock needs a finite time to run until."));
    const run = this.run.then(() => this.advance(untilMs, shouldPause));
    this.run = run.catch(() => undefined);
    return run;
  }

  private async advance(untilMs: number, shouldPause?: () => boolean): Promise<void> {
    await settle();
    while (this.heap[0] && this.heap[0].atMs <= untilMs) {
      const timer = this.takeFirst();
      if (!timer.action) continue;
      this.nowMs = Math.max(this.nowMs, timer.atMs);
      if (timer.poll && !timer.poll.test()) {
        timer.atMs += timer.poll.periodMs;
        this.insert(timer);
        continue;
      }
      timer.action();
      await settle();
      if (shouldPause?.()) return;
    }
    this.nowMs = Math.max(this.nowMs, untilMs);
  }

  private add(timer: Timer): () => void {
    // It would sit at the head of the queue and silently stop every other timer.
    if (Number.isNaN(timer.atMs)) throw new Error("A timer was set for no time at all.");
    timer.atMs = Math.max(timer.atMs, this.nowMs);
    if (timer.atMs !== Infinity) this.insert(timer);
    return () => {
      timer.action = null;
    };
  }

  private insert(timer: Timer): void {
    timer.order = this.order++;
    let index = this.heap.length;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = this.heap[parentIndex]!;
      if (!isEarlier(timer, parent)) break;
      this.heap[index] = parent;
      index = parentIndex;
    }
    this.heap[index] = timer;
  }

  private takeFirst(): Timer {
    const { heap } = this;
    const first = heap[0]!;
    const last = heap.pop()!;
    if (heap.length === 0) return first;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && isEarlier(heap[child + 1]!, heap[child]!)) child++;
      if (!isEarlier(heap[child]!, last)) break;
      heap[index] = heap[child]!;
      index = child;
    }
    heap[index] = last;
    return first;
  }
}

/** A real poll falls a little later each time round, so at the same instant it comes last. */
function isEarlier(a: Timer, b: Timer): boolean {
  if (a.atMs !== b.atMs) return a.atMs < b.atMs;
  return !a.poll === !b.poll ? a.order < b.order : !a.poll;
}
