import { CANCELLED, Token } from "../token.ts";
import { modulo } from "../world/units.ts";
import type { Container } from "./container.ts";
import { Entity, messageOf, Skipped, type ContainerBehaviour } from "./entity.ts";

export const ERROR_BEHAVIORS = [
  "ContinueOnError",
  "SkipInstructionSetOnError",
  "AbortOnError",
  "SkipToSequenceEndInstructions",
] as const;
const CONSEQUENCES = [
  "Continuing.",
  "Skipping current instruction set.",
  "Aborting Sequence!",
  "Skipping to end of sequence instructions.",
];
const ABANDON_AFTER_MS = 120_000;
const ORIGIN = "SequenceItem.Run";

/** An instruction, and the base of containers. */
export class Item extends Entity<ContainerBehaviour> {
  errorBehavior = 0;
  attempts = 1;
  private running: Token | undefined;

  isContainer(): this is Container {
    return this.type.kind === "container";
  }

  estimateMs(): number {
    return this.behaviour.estimateMs?.() ?? 0;
  }

  reset(): void {
    this.status = "CREATED";
  }

  skip(): void {
    this.status = "SKIPPED";
    this.running?.cancel();
  }

  async run(token: Token): Promise<void> {
    if (this.status !== "CREATED") return;
    this.status = "RUNNING";
    this.log("INFO", ORIGIN, `Starting ${this.describe()}`);
    if (this.type.kind !== "container" && this.failsValidation(ORIGIN, () => this.applyErrorBehavior())) return;

    const own = new Token(token);
    this.running = own;
    try {
      for (let attempt = 0; attempt < this.attempts; attempt++) {
        try {
          await this.execute(own);
          this.log("INFO", ORIGIN, `Finishing ${this.describe()}`);
          this.status = "FINISHED";
          return;
        } catch (error) {
          if (error === CANCELLED || error instanceof Skipped) throw error;
          this.log("ERROR", ORIGIN, `${this.describe()} - `);
          this.raiseFailure("error", messageOf(error));
        }
      }
      this.applyErrorBehavior();
    } catch (error) {
      if (error instanceof Skipped) this.log("WARNING", ORIGIN, `Skipped ${this.describe()}`);
      else if (error !== CANCELLED) throw error;
      else if (token.cancelled) {
        this.status = "CREATED";
        throw error;
      }
      this.status = "SKIPPED";
    } finally {
      own.release();
      this.running = undefined;
    }
  }

  protected async execute(token: Token): Promise<void> {
    const work = this.behaviour.run?.(token);
    if (work) await this.abandonIfDeaf(work, token);
    token.throwIfCancelled();
  }

  protected describe(): string {
    return `Category: ${this.type.path.split(".").at(-2)}, Item: ${this.type.className}`;
  }

  /** N.I.N.A. looks at the token every second. Two minutes after it sees it cancelled, it leaves the work running. */
  private abandonIfDeaf(work: Promise<unknown>, token: Token): Promise<unknown> {
    const { clock } = this.host.world;
    const beganMs = clock.nowMs;
    return new Promise((resolve, reject) => {
      let cancelTimer: (() => void) | undefined;
      const forget = token.onCancel(() => {
        cancelTimer = clock.after(modulo(beganMs - clock.nowMs, 1000) + ABANDON_AFTER_MS, () => {
          const message = `Execution for ${this.describe()} did not finish after being cancelled for over 2 minutes!`;
          this.log("ERROR", ORIGIN, message);
          this.raiseFailure("error", message);
          resolve(undefined);
        });
      });
      void work.then(resolve, reject).finally(() => {
        forget();
        cancelTimer?.();
      });
    });
  }

  private applyErrorBehavior(): void {
    this.status = "FAILED";
    const behavior = ERROR_BEHAVIORS[this.errorBehavior];
    const tries = `${this.attempts} attempt${this.attempts === 1 ? "" : "s"}`;
    const outcome = `Error behavior is set to ${behavior ?? this.errorBehavior}. ${CONSEQUENCES[this.errorBehavior] ?? "Continuing."}`;
    this.log("ERROR", "SequenceItem.RunErrorBehavior", `Instruction ${this.name} failed after ${tries}. ${outcome}`);

    const root = this.root();
    if (behavior === "SkipInstructionSetOnError") this.parent?.interrupt();
    else if (behavior === "SkipToSequenceEndInstructions" && root) this.skipToEnd(root);
    else if (behavior === "AbortOnError") {
      if (!root) throw new Error("Object reference not set to an instance of an object.");
      root.interrupt();
    }
  }

  private skipToEnd(root: Container): void {
    const [start, targets] = root.items;
    const interrupt = (area: Item | undefined): void => {
      if (area?.status === "RUNNING" && area.isContainer()) area.interrupt();
    };
    if (start?.status !== "RUNNING") return interrupt(targets);
    interrupt(start);
    // N.I.N.A. pauses here, and the Targets area gets going meanwhile.
    this.host.world.clock.after(100, () => interrupt(targets));
  }
}
