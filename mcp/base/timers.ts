import { sleep } from "./time.ts";

/** Calls `tick` every `ms` until `signal` aborts. Ticks never overlap. */
export async function every(ms: number, signal: AbortSignal, tick: () => Promise<void> | void): Promise<void> {
  for (;;) {
    await sleep(ms, signal);
    if (signal.aborted) return;
    await tick();
  }
}

/** What `work` gives, or undefined once `ms` have passed or `signal` has aborted. The work itself goes on. */
export function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      tidy();
      resolve(undefined);
    };
    const tidy = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
    };
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(tidy);
  });
}

/** Resolves when any of the signals has aborted. */
export function aborted(...signals: AbortSignal[]): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of signals) {
      if (signal.aborted) resolve();
      else signal.addEventListener("abort", () => resolve(), { once: true });
    }
  });
}
