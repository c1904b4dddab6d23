import type { Clock } from "./clock.ts";

/** Thrown by cancelled work. One instance serves all, because a night cancels often and needs no stack trace. */
export const CANCELLED = new Error("The operation was canceled.");

/** Cancellation that passes from a parent to its children. */
export class Token {
  cancelled = false;
  /** Unlinks this token from its parent. */
  readonly release: () => void;
  private readonly listeners = new Set<() => void>();

  constructor(parent?: Token) {
    this.release = parent?.onCancel(() => this.cancel()) ?? (() => undefined);
  }

  cancel(): void {
    this.cancelled = true;
    for (const listener of this.listeners) listener();
    this.listeners.clear();
  }

  /** Returns a function that removes the listener. */
  onCancel(listener: () => void): () => void {
    if (this.cancelled) listener();
    else this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  throwIfCancelled(): void {
    if (this.cancelled) throw CANCELLED;
  }
}

function waitFor(token: Token, schedule: (done: () => void) => () => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancelTimer = schedule(() => {
      forget();
      resolve();
    });
    const forget = token.onCancel(() => {
      cancelTimer();
      reject(CANCELLED);
    });
  });
}

export async function sleep(clock: Clock, durationMs: number, token: Token): Promise<void> {
  token.throwIfCancelled();
  if (durationMs > 0) await waitFor(token, (done) => clock.after(durationMs, done));
}

export async function sleepUntil(clock: Clock, periodMs: number, test: () => boolean, token: Token): Promise<void> {
  if (!test()) await waitFor(token, (done) => clock.poll(clock.nowMs + periodMs, periodMs, test, done));
}
