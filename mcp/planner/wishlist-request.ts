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

/** All that a generated plan was made from. Only `goals` is always there. */
export interface Request {
  goals: string;
  /** For a line with `id=`, whose id does not change with it. */
  framing?: string;
  /** What `Filters:` said, and the order of the filters on a rig with no wheel. */
  filters?: string;
  /** The values that `Rig:` gave, as JSON, so that an edit of the file can be told from them. */
  rig?: string;
}

const PARTS = ["framing", "filters", "rig"] as const;

function olderGoals(description: string): string | undefined {
  const older = OLDER_SENTENCE.exec(description)?.[1];
  if (older === undefined || !REPEATED_TIME.test(older)) return older;
  const goals = older.split(", ").map((goal) => goal.replace(REPEATED_TIME, ""));
  return goals.sort().join(", ");
}

/** Undefined for a plan that no line led to. */
export function requestOf({ wishlist_request, description }: Plan): Request | undefined {
  const text = wishlist_request ?? olderGoals(description);
  if (text === undefined) return undefined;
  const [goals = "", ...rest] = text.split(new RegExp(`; (?=(?:${PARTS.join("|")}): )`));
  const part = (name: string): string | undefined =>
    rest.find((words) => words.startsWith(name))?.slice(name.length + 2);
  return { goals, framing: part("framing"), filters: part("filters"), rig: part("rig") };
}

export function withRequest(plan: Plan, request: Request): Plan {
  const isOlder = plan.wishlist_request === undefined;
  const description = isOlder ? plan.description.replace(OLDER_SENTENCE, "").trim() : plan.description;
  const parts = PARTS.flatMap((name) => (request[name] ? [`${name}: ${request[name]}`] : []));
  return { ...plan, description, wishlist_request: [request.goals, ...parts].join("; ") };
}
