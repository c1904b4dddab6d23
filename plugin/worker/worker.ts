import type { NinaEvent } from "../../mcp/nina/events.ts";

export type Trigger =
  | { kind: "events"; events: NinaEvent[] }
  /** The guard wants a night started or resumed. */
  | { kind: "night-due"; reason: string }
  /** The guard has met something that a model should look at. */
  | { kind: "problem"; reason: string }
  | { kind: "plan-edited" | "plan-removed" | "interval" };

export interface WorkerRun {
  prompt: string;
  /** Aborts at the deadline and on disposal. */
  signal: AbortSignal;
  /** To be told the bare name of each of our tools that the model calls. */
  onToolCall(name: string): void;
}

/** Has a model act on one prompt. It resolves when the model has finished and rejects when it has failed. */
export type Worker = (run: WorkerRun) => Promise<void>;
