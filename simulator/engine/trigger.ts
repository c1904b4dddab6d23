import { CANCELLED, type Token } from "../token.ts";
import type { Container } from "./container.ts";
import { Entity, messageOf, type TriggerBehaviour } from "./entity.ts";
import type { Item } from "./item.ts";

const ORIGIN = "SequenceTrigger.Run";

export class Trigger extends Entity<TriggerBehaviour> {
  /** Loading empties the built-in runner, so only the file can supply its instruction. */
  runner: Container | null = null;

  reset(): void {
    this.status = "CREATED";
    this.runner?.reset();
  }

  isDue(next: Item): boolean {
    try {
      return this.behaviour.isDue(next);
    } catch (error) {
      this.log("ERROR", "SequenceContainer.RunTriggers", messageOf(error));
      return false;
    }
  }

  /** Never throws, not even when cancelled. */
  async run(context: Container, token: Token): Promise<void> {
    this.status = "RUNNING";
    this.log("INFO", ORIGIN, `Starting ${this.describe()}`);
    this.runner?.reset();
    if (this.failsValidation(ORIGIN)) return;
    try {
      await (this.behaviour.run ? this.behaviour.run(context, token) : this.runner?.run(token));
      const failed = this.runner?.items.find((item) => item.status === "FAILED");
      if (failed) throw new Error(`Item: ${failed.type.className} failed to exectue`);
      this.status = "FINISHED";
    } catch (error) {
      this.status = error === CANCELLED ? "CREATED" : "FAILED";
      if (error === CANCELLED) return;
      this.log("ERROR", ORIGIN, `Failed: ${this.describe()} - ${messageOf(error)}`);
      this.raiseFailure("error", messageOf(error));
    }
  }

  protected describe(): string {
    return `Trigger: ${this.type.className}`;
  }
}
