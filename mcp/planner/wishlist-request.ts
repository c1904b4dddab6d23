// A generated plan records what its line asked for. While the line says the same, the file is the owner's to edit.
import type { Plan } from "../model/plan.ts";
import type { WishedGoal } from "../wishlist/types.ts";

// Release 1.0 kept the request in a sentence of the description.
const OLDER_SENTENCE = /From the wishlist \[(.*?)\]\.(?: |$)/;
// It also kept a time that only repeated a count.
const REPEATED_TIME = /(?<=\bx \d+) [\d.]+ min\b/;

/** `Ha 300s x 20, OIII 240 min`. It is compared with stored text, so the same wish must always give the same words. */
export function describeRequest(wished: WishedGoal[]): string {
  const goals = wished.map(({ exposure: { filter, seconds, gain, offset, binning }, want }) => {
    const amount = want && ("frames" in want ? `x ${want.frames}` : `${want.totalSeconds / 60} min`);
    const settings = Object.entries({ gain, offset, bin: binning }).filter(([, value]) => value !== undefined);
    const words = [filter, seconds && `${seconds}s`, amount, ...settings.map((setting) => setting.join(" "))];
    return words.filter(Boolean).join(" ");
  });
  return goals.sort().join(", ") || "defaults";
}

/** Undefined for a plan that no line led to. */
export function requestOf({ wishlist_request, description }: Plan): string | undefined {
  if (wishlist_request !== undefined) return wishlist_request;
  const older = OLDER_SENTENCE.exec(description)?.[1];
  if (older === undefined || !REPEATED_TIME.test(older)) return older;
  const goals = older.split(", ").map((goal) => goal.replace(REPEATED_TIME, ""));
  return goals.sort().join(", ");
}

export function withRequest(plan: Plan, request: string): Plan {
  const isOlder = plan.wishlist_request === undefined;
  const description = isOlder ? plan.description.replace(OLDER_SENTENCE, "").trim() : plan.description;
  return { ...plan, description, wishlist_request: request };
}
