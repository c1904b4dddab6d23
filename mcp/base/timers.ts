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
export async function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  const settled = new AbortController();
  const giveUp = (): void => settled.abort();
  if (signal?.aborted) giveUp();
  signal?.addEventListener("abort", giveUp);
  try {
    return await Promise.race([work, sleep(ms, settled.signal).then(() => undefined)]);
  } finally {
    signal?.removeEventListener("abort", giveUp);
    giveUp();
  }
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
