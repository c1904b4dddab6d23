import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";

/** A failure that the owner or the agent can act on. Its message says how. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The known name that `typed` most likely stands for, if any is near enough to suggest. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const lower = typed.slice(0, 100).toLowerCase();
  const lowerKnown = known.map((name) => name.toLowerCase());
  const best = closest(lower, lowerKnown);
  const near =
    distance(lower, best) <= Math.max(2, lower.length / 3)
      ? best
      : lowerKnown.find((name) => name.includes(lower) || lower.includes(name));
  return near === undefined ? undefined : known[lowerKnown.indexOf(near)];
}

/** `request[0].plan: expected string`, for the first few problems that zod found. */
export function describeIssues(error: z.ZodError): string {
  const lines = error.issues.slice(0, 8).map((issue) => {
    const path = issue.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
    return path ? `${path.replace(/^\./, "")}: ${issue.message}` : issue.message;
  });
  const more = error.issues.length - lines.length;
  return lines.join("; ") + (more > 0 ? `; and ${more} more` : "");
}
