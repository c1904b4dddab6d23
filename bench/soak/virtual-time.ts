import type { Simulator } from "../../simulator/index.ts";

interface Timer {
  cancel(): void;
  /** Only the lock library's refresh timer is unreferenced, and it belongs to the tool server. */
  isLockRefresh: boolean;
  unref(): Timer;
}

/** Replaces the process's timers and clocks until `restore`. */
export class VirtualTime {
  readonly #timers = new Set<Timer>();
  readonly #real = { setTimeout, clearTimeout, dateNow: Date.now, performanceNow: performance.now };

  constructor({ clock, startMs }: Simulator) {
    const schedule = (action: (...values: unknown[]) => void, ms = 0, ...values: unknown[]): Timer => {
      const cancel = clock.after(ms >= 1 ? ms : 1, () => {
        this.#timers.delete(timer);
        action(...values);
      });
      const timer: Timer = {
        cancel: () => (cancel(), this.#timers.delete(timer)),
        isLockRefresh: false,
        unref: () => Object.assign(timer, { isLockRefresh: true }),
      };
      this.#timers.add(timer);
      return timer;
    };
    Object.assign(globalThis, { setTimeout: schedule, clearTimeout: (timer?: Timer) => timer?.cancel?.() });
    Date.now = () => Math.floor(clock.nowMs);
    performance.now = () => clock.nowMs - startMs;
  }

  dropTimers(which: "all" | "lock refresh"): void {
    for (const timer of this.#timers) if (which === "all" || timer.isLockRefresh) timer.cancel();
  }

  restore(): void {
    Object.assign(globalThis, { setTimeout: this.#real.setTimeout, clearTimeout: this.#real.clearTimeout });
    Date.now = this.#real.dateNow;
    performance.now = this.#real.performanceNow;
  }
}
