import { sleepUntil } from "../../token.ts";
import { define, type ConditionBehaviour, type Failure } from "../entity.ts";
import { integer, target, text } from "../fields.ts";
import type { Host } from "../host.ts";
import { missing } from "./needs.ts";

const plain = (): object => ({});

export const root = define("container", "Container.SequenceRootContainer", "Sequence", {}, plain);
export const startArea = define("container", "Container.StartAreaContainer", "Start", {}, plain);
export const targetArea = define("container", "Container.TargetAreaContainer", "Targets", {}, plain);
export const endArea = define("container", "Container.EndAreaContainer", "End", {}, plain);
export const sequential = define("container", "Container.SequentialContainer", "Sequential Instruction Set", {}, plain);
export const parallel = define("container", "Container.ParallelContainer", "Parallel Instruction Set", {}, plain);

export const deepSkyObject = define(
  "container",
  "Container.DeepSkyObjectContainer",
  "Deep Sky Object Instruction Set",
  { Target: target },
  (props) => ({ target: () => props.Target }),
);

export const loop = define(
  "condition",
  "Conditions.LoopCondition",
  "Loop For Iterations",
  { CompletedIterations: integer(), Iterations: integer(2) },
  (props) => ({
    check: () => props.CompletedIterations < props.Iterations,
    reset: () => (props.CompletedIterations = 0),
    passEnded: () => props.CompletedIterations++,
    summary: () => ({ ...props }),
  }),
);

function whileSafety(host: Host, wantsSafe: boolean): ConditionBehaviour {
  return {
    check: () => host.world.readsSafe() === wantsSafe,
    warnings: () => missing(host, "safetyMonitor"),
    watchdog: { periodMs: 5000, from: "entry", reason: "Unsafe conditions detected" },
  };
}

export const whileSafe = define("condition", "Conditions.SafetyMonitorCondition", "Loop while safe", {}, (_, host) =>
  whileSafety(host, true),
);

export const whileUnsafe = define("condition", "Conditions.LoopWhileUnsafe", "Loop while unsafe", {}, (_, host) =>
  whileSafety(host, false),
);

export const waitUntilSafe = define(
  "item",
  "SequenceItem.SafetyMonitor.WaitUntilSafe",
  "Wait until safe",
  {},
  (_, host) => ({
    issues: () => missing(host, "safetyMonitor"),
    run: (token) => sleepUntil(host.world.clock, 5000, () => host.world.readsSafe(), token),
  }),
);

export const annotation = define(
  "item",
  "SequenceItem.Utility.Annotation",
  "Annotation",
  { Text: text() },
  (props) => ({
    run: () => undefined,
    summary: () => ({ ...props }),
  }),
);

export const sendEvent = define(
  "item",
  "ninaAPI.SequenceItems.SendEventInstruction",
  "Send WebSocket Event",
  { Message: text("Test event") },
  (props, host) => ({ issues: () => [], run: () => host.journal.send(props.Message?.trim() || "Test event") }),
);

export const sendErrors = define(
  "trigger",
  "ninaAPI.SequenceItems.SendErrorTrigger",
  "Send Error to WebSocket",
  {},
  (_, host, self) => {
    const relay = ({ entity, message }: Failure): void =>
      host.journal.emit("SEQUENCE-ENTITY-FAILED", { Entity: entity.name, Error: message });
    return {
      issues: () => [],
      isDue: () => false,
      blockBegan() {
        const listeners = self.root()?.onFailure;
        if (!listeners) throw new Error("Object reference not set to an instance of an object.");
        listeners.push(relay);
      },
      blockEnded() {
        const listeners = self.root()?.onFailure ?? [];
        if (listeners.includes(relay)) listeners.splice(listeners.indexOf(relay), 1);
      },
    };
  },
);
