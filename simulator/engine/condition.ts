import { modulo } from "../world/units.ts";
import { Entity, messageOf, type ConditionBehaviour } from "./entity.ts";
import type { Item } from "./item.ts";

export class Condition extends Entity<ConditionBehaviour> {
  private readonly loadedMs = this.host.world.clock.nowMs;
  private stopPolling: (() => void) | undefined;

  holds(next: Item | undefined): boolean {
    if (this.failsValidation("SequenceCondition.RunCheck")) return false;
    try {
      return this.behaviour.check(next);
    } catch (error) {
      this.raiseFailure("error", messageOf(error));
      return false;
    }
  }

  reset(): void {
    this.status = "CREATED";
    this.behaviour.reset?.();
  }

  /**
   * A watchdog that counts from loading polls all the time in N.I.N.A. It can only act while its container runs, so
   * here it polls only then, on the same beat.
   */
  startWatchdog(from: "load" | "entry"): void {
    const { watchdog } = this.behaviour;
    if (watchdog?.from !== from || this.stopPolling) return;
    const { clock } = this.host.world;
    const intoBeatMs = from === "load" ? modulo(clock.nowMs - this.loadedMs, watchdog.periodMs) : 0;
    const poll = (firstMs: number): void => {
      this.stopPolling = clock.poll(firstMs, watchdog.periodMs, () => this.shouldInterrupt(), interrupt);
    };
    const interrupt = (): void => {
      poll(clock.nowMs + watchdog.periodMs);
      this.log("INFO", `${this.type.className}.Interrupt`, `${watchdog.reason} - Interrupting current Instruction Set`);
      if (watchdog.showsFinished) this.status = "FINISHED";
      this.parent?.interrupt();
    };
    poll(clock.nowMs + watchdog.periodMs - intoBeatMs);
  }

  stopWatchdog(from: "load" | "entry"): void {
    if (this.behaviour.watchdog?.from !== from) return;
    this.stopPolling?.();
    this.stopPolling = undefined;
  }

  protected describe(): string {
    return `Condition: ${this.type.className}`;
  }

  private shouldInterrupt(): boolean {
    try {
      return !this.behaviour.check(undefined) && this.parent?.status === "RUNNING" && this.root() !== undefined;
    } catch {
      // N.I.N.A.'s watchdog swallows errors and polls again.
      return false;
    }
  }
}
