import { planId } from "./plan-id.ts";
import { type Plan, pointingAt } from "./plan.ts";

// FITS cuts OBJECT here. It also keeps paths that hold the name twice under Windows' 260 characters.
const LONGEST_NAME = 68;
const SHORTEST_TITLE = 20;

/** `IC 1805 - Core (plan-20e4b44503cb-1)`. The title may be cleaned and shortened; the token never is. */
export function targetName(plan: Plan, pointingIndex: number): string {
  const token = `(${planId(plan)}-${pointingIndex})`;
  const room = Math.max(LONGEST_NAME - token.length - 1, SHORTEST_TITLE);
  const target = pathSafe(plan.target);
  const fullLabel = pathSafe(pointingAt(plan, pointingIndex).label ?? "");
  const label = shorten(fullLabel, Math.max(room - target.length - 3, Math.floor(room / 2)));
  const title = [shorten(target, label ? room - label.length - 3 : room), label].filter(Boolean).join(" - ");
  return `${title} ${token}`.trim();
}

/**
 * Finds the pointing whose token a path holds, as `(id-N)` or as the `_id-N_` that CFITSIO makes of it.
 * The function returned gives the 1-based index, or undefined for a path of another plan.
 */
export function tokenReader(id: string): (path: string) => number | undefined {
  const token = `${id.replace(/[^\w]/g, "\\$&")}-([1-9]\\d*)`;
  const pattern = new RegExp(`\\(${token}\\)|_${token}_`);
  return (path) => {
    const match = path.includes(id) ? pattern.exec(path) : null;
    return match ? Number(match[1] ?? match[2]) : undefined;
  };
}

/** The plan's id in `plan-20e4b44503cb-1`. */
export const planIdIn = (token: string): string => token.replace(/-\d+$/, "");

/** Session Metadata URL-decodes paths (`+`, `%41`), N.I.N.A. expands `$$`, and a second token would claim the frame. */
function pathSafe(text: string): string {
  return text
    .replace(/[\\/]/g, "-")
    .replace(/[+%"<>|:*?\p{Cc}\p{Cs}]|\$\$+/gu, " ")
    .replace(/[(_[]plan-[0-9a-f]{12}-\d+[)_\]]?/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

function shorten(text: string, length: number): string {
  return text
    .slice(0, length)
    .replace(/\p{Cs}$/u, "")
    .trim();
}

/** What `targetName` gave, without its token. */
export const titleIn = (name: string): string => name.replace(/ \([^()]+-\d+\)$/, "");
