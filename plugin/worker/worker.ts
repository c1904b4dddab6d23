import type { NinaEvent } from "../../mcp/nina/events.ts";

export type Trigger =
  | { kind: "events"; events: NinaEvent[] }
  /** From the guard, in its own words. */
  | { kind: "night-due" | "problem" | "unread-line" | "report"; reason: string }
  | { kind: "plan-edited" | "plan-removed" | "interval" };

export interface WorkerRun {
  prompt: string;
  /** Aborts at the deadline and on disposal. */
  signal: AbortSignal;
}

/** Has a model act on one prompt. It resolves when the model has finished and rejects when it has failed. */
export type Worker = (run: WorkerRun) => Promise<void>;
