import type { Target } from "../files/frame.ts";
import type { LogLevel } from "../journal.ts";
import type { Token } from "../token.ts";
import type { Condition } from "./condition.ts";
import type { Container } from "./container.ts";
import type { Fields, JsonObject, Props } from "./fields.ts";
import type { Host } from "./host.ts";
import type { Item } from "./item.ts";
import type { Trigger } from "./trigger.ts";

export const STATUSES = ["CREATED", "RUNNING", "FINISHED", "FAILED", "SKIPPED"] as const;
export type Status = (typeof STATUSES)[number];

/** Thrown by an instruction that has nothing to do. */
export class Skipped extends Error {}

export interface Failure {
  entity: Entity;
  kind: "validation" | "error";
  message: string;
}

/** What sets one type of entity apart. The engine's classes supply the rest. */
export interface Behaviour {
  /** Validation issues that make the entity fail. */
  issues?(): string[];
  /** Validation issues that are only shown. */
  warnings?(): string[];
  /** The extra fields of `sequence/json`. */
  summary?(): JsonObject;
  /** Called once the whole file is read. */
  loaded?(): void;
  /** Called when a run starts. */
  runBegan?(): void;
  /** Called when the container that holds a condition or trigger is entered, and left. */
  blockBegan?(): void;
  blockEnded?(): void;
}
export interface ItemBehaviour extends Behaviour {
  run(token: Token): Promise<unknown> | void;
  estimateMs?(): number;
}
export interface ContainerBehaviour extends Partial<ItemBehaviour> {
  /** A composite looks like one instruction, and hands an interruption on to its parent. */
  composite?: boolean;
  target?(): Target;
}
export interface ConditionBehaviour extends Behaviour {
  check(next: Item | undefined): boolean;
  reset?(): void;
  passEnded?(): void;
  /** Polls count from loading the file, or from entering the container. */
  watchdog?: { periodMs: number; from: "load" | "entry"; reason: string; showsFinished?: boolean };
}
export interface TriggerBehaviour extends Behaviour {
  isDue(next: Item): boolean;
  /** Without this, the trigger runs its runner. */
  run?(context: Container, token: Token): Promise<unknown>;
  latestFlipMs?(): number;
}

interface Kinds {
  item: [Item, ItemBehaviour];
  container: [Container, ContainerBehaviour];
  condition: [Condition, ConditionBehaviour];
  trigger: [Trigger, TriggerBehaviour];
}
export type Kind = keyof Kinds;

export interface EntityType<K extends Kind = Kind, F extends Fields = Fields> {
  kind: K;
  /** The C# name, without "NINA.Sequencer." */
  path: string;
  className: string;
  /** The name in N.I.N.A.'s window. */
  name: string;
  fields: F;
  behave(props: Props<F>, host: Host, self: Kinds[K][0]): Kinds[K][1];
}

export function define<K extends Kind, F extends Fields>(
  kind: K,
  path: string,
  name: string,
  fields: F,
  behave: EntityType<K, F>["behave"],
): EntityType<K, F> {
  return { kind, path, className: path.slice(path.lastIndexOf(".") + 1), name, fields, behave };
}

/** The properties of an entity that a composite expects at some position. It throws where N.I.N.A. does. */
export function propsOf<K extends Kind, F extends Fields>(
  type: EntityType<K, F>,
  entity: Entity | undefined,
): Props<F> {
  if (!entity?.is(type)) throw new Error("Object reference not set to an instance of an object.");
  return entity.props as Props<F>;
}

export abstract class Entity<B extends Behaviour = Behaviour> {
  status: Status = "CREATED";
  /** From the file's `Parent` link, not from nesting. */
  parent: Container | null = null;
  name: string | null;
  readonly type: EntityType;
  readonly host: Host;
  readonly props: JsonObject = {};
  readonly behaviour: B;

  constructor(type: EntityType, host: Host) {
    this.type = type;
    this.host = host;
    this.name = type.name;
    for (const key in type.fields) this.props[key] = type.fields[key]?.initial();
    this.behaviour = type.behave(this.props, host, this as never) as Behaviour as B;
  }

  is(type: { path: string }): boolean {
    return this.type.path === type.path;
  }

  /** The containers above this one, nearest first. */
  ancestors(): Container[] {
    const chain: Container[] = [];
    for (let container = this.parent; container; container = container.parent) chain.push(container);
    return chain;
  }

  root(): Container | undefined {
    let container = this.parent;
    while (container && !container.isRoot) container = container.parent;
    return container ?? undefined;
  }

  /** The target of the nearest deep-sky container above. */
  target(): Target | undefined {
    let container = this.parent;
    while (container && !container.behaviour.target) container = container.parent;
    return container?.behaviour.target?.();
  }

  /** Everything that validation lists for this entity. */
  allIssues(): string[] {
    try {
      return [...(this.behaviour.issues?.() ?? []), ...(this.behaviour.warnings?.() ?? [])];
    } catch {
      // A composite that lacks a child cannot be validated.
      return [];
    }
  }

  protected log(level: LogLevel, origin: string, message: string): void {
    this.host.journal.log(level, origin, message);
  }

  protected raiseFailure(kind: Failure["kind"], message: string): void {
    for (const listener of this.root()?.onFailure ?? []) listener({ entity: this, kind, message });
  }

  /** Validates, and on any issue fails the entity. */
  protected failsValidation(origin: string, beforeFailing?: () => void): boolean {
    const issues = this.behaviour.issues?.();
    if (!issues?.length) return false;
    beforeFailing?.();
    this.status = "FAILED";
    this.log("ERROR", origin, `Failed validation: ${this.describe()} - ${issues.join(", ")}`);
    this.raiseFailure("validation", issues.join(", "));
    return true;
  }

  protected abstract describe(): string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
