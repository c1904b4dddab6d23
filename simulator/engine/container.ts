import { CANCELLED, Token } from "../token.ts";
import type { Condition } from "./condition.ts";
import type { Entity, Failure } from "./entity.ts";
import { Item } from "./item.ts";
import { SpinWatch } from "./spin.ts";
import type { Trigger } from "./trigger.ts";

export class Container extends Item {
  readonly items: Item[] = [];
  readonly conditions: Condition[] = [];
  readonly triggers: Trigger[] = [];
  readonly isRoot = this.type.className === "SequenceRootContainer";
  /** Only the root has listeners. */
  readonly onFailure: ((failure: Failure) => void)[] = [];
  passes = 0;
  private interruption: Token | undefined;

  /** Cancels what runs inside. The container then ends as finished, and its parent carries on. */
  interrupt(): void {
    if (this.behaviour.composite) this.parent?.interrupt();
    else this.interruption?.cancel();
  }

  override reset(): void {
    super.reset();
    this.passes = 0;
    for (const trigger of this.triggers) trigger.reset();
    for (const condition of this.conditions) condition.reset();
    for (const item of this.items) item.reset();
  }

  /** Every entity below, in the order of N.I.N.A.'s validation. */
  visit(visitor: (entity: Entity) => void, insideComposites = true): void {
    this.conditions.forEach(visitor);
    this.triggers.forEach(visitor);
    for (const item of this.items) {
      visitor(item);
      if (item.isContainer() && (insideComposites || !item.behaviour.composite)) item.visit(visitor, insideComposites);
    }
  }

  /** Runs the children in order, for as long as the conditions hold. */
  async runChildren(token: Token): Promise<void> {
    const own = new Token(token);
    this.interruption = own;
    try {
      if (this.type.className === "ParallelContainer") await this.runTogether(own);
      else await this.runInOrder(own);
    } catch (error) {
      if (error !== CANCELLED || token.cancelled) throw error;
    } finally {
      own.release();
    }
  }

  protected override async execute(token: Token): Promise<void> {
    for (const condition of this.conditions) condition.startWatchdog("load");
    try {
      await (this.behaviour.run ? this.behaviour.run(token) : this.runChildren(token));
    } finally {
      for (const condition of this.conditions) condition.stopWatchdog("load");
    }
  }

  protected override describe(): string {
    return `Category: Container, Container: ${this.type.className}, Name: ${this.name ?? ""}`;
  }

  private async runTogether(token: Token): Promise<void> {
    const results = await Promise.allSettled(this.items.map((item) => item.run(token)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  private async runInOrder(token: Token): Promise<void> {
    this.passes = 0;
    for (const entity of [...this.conditions, ...this.triggers]) entity.behaviour.blockBegan?.();
    for (const condition of this.conditions) condition.startWatchdog("entry");
    try {
      const spin = new SpinWatch(this);
      while (this.nextToRun()) {
        if (spin.countPass()) await spin.letTimePass(token);
        await this.runPass(token);
      }
      for (const item of this.items) if (item.status === "CREATED") item.skip();
    } finally {
      for (const condition of this.conditions) condition.stopWatchdog("entry");
      for (const entity of [...this.conditions, ...this.triggers]) entity.behaviour.blockEnded?.();
    }
  }

  private async runPass(token: Token): Promise<void> {
    for (let next = this.nextToRun(); next; next = this.nextToRun()) {
      token.throwIfCancelled();
      // Conditions are not checked again between the triggers and the item, nor is cancellation.
      for (const container of [this, ...this.ancestors()]) {
        for (const trigger of container.triggers) {
          if (trigger.isDue(next)) await trigger.run(next.parent ?? container, token);
        }
      }
      await next.run(token);
    }
    // A pass counts even when a condition cut it short.
    this.passes++;
    for (const condition of this.conditions) condition.behaviour.passEnded?.();
    if (this.mayGo(this.firstWaiting())) for (const item of this.items) item.reset();
  }

  private firstWaiting(): Item | undefined {
    return this.items.find((item) => item.status === "CREATED");
  }

  private nextToRun(): Item | undefined {
    const next = this.firstWaiting();
    return next && this.mayGo(next) ? next : undefined;
  }

  /** All own conditions are evaluated. The parent's are evaluated only if those hold. */
  private mayGo(next: Item | undefined): boolean {
    let holds = this.conditions.length > 0 || this.passes < 1;
    for (const condition of this.conditions) {
      if (condition.holds(next)) continue;
      condition.status = "FINISHED";
      holds = false;
    }
    return holds && (this.parent?.mayGo(next) ?? true);
  }
}
