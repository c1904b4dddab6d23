// The header of a column of amounts. Every word of it is accounted for, as on a line: `Hours per filter` is not `Hours`.
import { filterRole } from "../model/filter-names.ts";
import { notUnderstood } from "./doubts.ts";

const word = (source: string): RegExp => new RegExp(`(?:^|_)(?:${source})(?=_|$)`);

export const HAD = word("done|taken|captured|acquired|accepted|collected|completed?|shot|imaged|kept|have|so_far");
export const REMAINING = word("remaining|left|to_go|to_do");
export const IN_HOURS = word("h|hrs?|hours?");
export const IN_MINUTES = word("mins?|minutes");
export const IN_FRAMES = word("subs|frames|lights|exposures|count");

const IN_ALL = word("total");
const PER_FILTER = word("(?:per_|each_)?(?:filter|channel|colou?r)|each");
const PER_PANE = word("(?:per_|each_)?(?:panel|pane|tile)");
const PER_NIGHT = word("(?:per_|a_|each_)?(?:night|session)|nightly");
const ADDS_NOTHING = new RegExp(
  "^(?:|\\d+|h|hrs?|hours?|m|mins?|minutes|s|secs?|seconds|ms|milli\\w+|hh|mm|ss|exp\\w*|sub\\w*|frames?|lights?|counts?|" +
    "(?:n|num|no)(?:exp|sub|frame|light)\\w*|n|num|no|number|qty|quantity|length|time|duration|integration|total|goal|target|plan|planned|wanted|desired|needed|required|" +
    "remaining|left|to|go|do|of|in|per|est|estimated|approx|single)$",
);

/** `amount` is the cell with its unit. Returns it with what the rest of the header says. */
export function withHeaderWords({ header, key }: { header: string; key: string }, amount: string): string {
  const rest = key.replace(PER_PANE, "").replace(PER_NIGHT, "").replace(PER_FILTER, "");
  const others = rest.split("_").filter((each) => !ADDS_NOTHING.test(each));
  const filter = others.length > 0 ? filterInHeader(others.join(" ")) : "";
  const isLength = /\d ?m?s$|subs$/.test(amount);
  const isCount = amount.startsWith("x ");
  if (
    filter === undefined ||
    (isLength && (rest !== key || IN_ALL.test(key))) ||
    (PER_NIGHT.test(key) && (isCount || filter))
  ) {
    throw notUnderstood("frames", `${header}: ${amount}`);
  }
  if (PER_NIGHT.test(key)) return `at most ${amount.replace(/ total$/, "")} a night`;
  const isEach = PER_FILTER.test(key.replace(PER_PANE, ""));
  // A plan file's `total_count` is for each filter.
  const isInAll = isCount && IN_ALL.test(key) && key !== "total_count";
  return [filter, amount, isInAll && "total", isEach && "each", PER_PANE.test(key) && "per pane"]
    .filter(Boolean)
    .join(" ");
}

/** The filter or the set that these words of a header name, as a line would spell it. */
export function filterInHeader(words: string): string | undefined {
  if (/^(?:l?rgb|sho|hoo)$/.test(words)) return words.toUpperCase();
  return /^\w+(?: alpha)?$/.test(words) ? filterRole(words) : undefined;
}
