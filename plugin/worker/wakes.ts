// What is worth a model's time. Code starts the night, follows edits and applies its own remedies without one.
import { HOUR_MS, MINUTE_MS } from "../../mcp/base/time.ts";
import { type AlertKind, natureOf } from "../../mcp/model/alerts.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { kindOf } from "../events/kinds.ts";
import type { Options } from "../options.ts";
import type { Trigger } from "./worker.ts";

type Wake = Options["wake"];

export const PROBLEM_CHECK_MS = 10 * MINUTE_MS;
const QUIET_CHECK_MS = HOUR_MS;

const WITHOUT_REMEDY: AlertKind[] = [
  "stow-failed",
  "limit-passed",
  "unreachable",
  "cannot-start",
  "storage",
  "guiding-lost",
  "focus-lost",
];

export function eventWakes(event: NinaEvent, wake: Wake): boolean {
  const kind = kindOf(event);
  // Every sequence of ours begins by connecting the monitor.
  if (wake === "needed") return kind === "safety" && event.name !== "SAFETY-CONNECTED";
  return wake === "all" || kind !== "routine";
}

/** The trigger for something that the guard has to tell, if it is worth one. */
export function triggerFor(what: AlertKind | "night-due", reason: string, wake: Wake): Trigger | undefined {
  if (what === "night-due") return wake === "needed" ? undefined : { kind: what, reason };
  if (what === "line-dropped") return { kind: "unread-line", reason };
  if (what === "night-ended") return { kind: "report", reason };
  const wakes = wake === "needed" ? WITHOUT_REMEDY.includes(what) : natureOf(what) === "alarm";
  return wakes ? { kind: "problem", reason } : undefined;
}

/** For an owner who has set no interval. It is asked every `PROBLEM_CHECK_MS`, and any prompt counts as a check. */
export function checkIsDue(sinceLastPromptMs: number, night: { isDark: boolean; hasProblem: boolean }): boolean {
  const everyMs = night.hasProblem ? PROBLEM_CHECK_MS : night.isDark ? QUIET_CHECK_MS : Infinity;
  return sinceLastPromptMs >= everyMs - PROBLEM_CHECK_MS / 2;
}
