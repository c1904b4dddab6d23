import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import { filterPattern, filterSet } from "./filters.ts";
import { GAP, leftover, NUMBER, type Scanner, toNumber } from "./scanner.ts";
import type { WishedGoal } from "./types.ts";

type Amount = "exposureSeconds" | "count" | "totalSeconds";
type Atom = { kind: "filter"; name: string } | { kind: Amount; value: number } | { kind: "each" };
type Group = { filters: string[]; each?: boolean } & Partial<Record<Amount, number>>;

const LONGEST_EXPOSURE_MINUTES = 20;
const UNIT_END = String.raw`(?![a-wyz\d]|x[a-z])`;
const SECONDS = String.raw`(${NUMBER})\s*(?:seconds?|secs?|s|")${UNIT_END}`;
const MINUTES = String.raw`(${NUMBER})\s*(?:minutes?|mins?|m)${UNIT_END}`;
const HOURS = String.raw`(${NUMBER})\s*(?:hours?|hrs?|h)(?:\s?(\d\d)\s*(?:mins?|m)|(\d\d))?${UNIT_END}`;
const COUNT_AFTER = String.raw`[x*]\s*(\d+)(?![\w]|[.,]\d)`;
const COUNT_BEFORE = String.raw`(\d+)\s*(?:[x*](?![a-z])|(?:frames?|subs?|lights?|exposures?|shots?)\b)`;
const FILLER = String.raw`[\s,+/&@:=]+|(?:and|of|at|in|with|for|about|filters?|frames|subs|lights|exposures?|total|only|then)\b`;

/** Words after which a name has ended and prose begins. */
export const PROSE_START =
  /^(?:if|when|while|only|for|with|please|tonight|in|but|as|at|unless|because|until|again|first|last|needs?|maybe|not|is|and|or|done|skip|to|it|i|we)\b/i;

/** Where an amount of frames or time begins. */
export const AMOUNT = `(?:${SECONDS}|${MINUTES}|${HOURS}|${COUNT_AFTER}|${COUNT_BEFORE})`;

const sticky = (pattern: string): RegExp => new RegExp(pattern, "iy");
const amount = (kind: Amount, value: number): Atom[] => [{ kind, value }];

const AMOUNTS: [RegExp, (first: number, match: RegExpExecArray) => Atom[]][] = [
  [sticky(SECONDS), (seconds) => amount("exposureSeconds", seconds)],
  [
    sticky(String.raw`${MINUTES}(?=(\s*x\s*\d)?)`),
    (minutes, match) =>
      amount(match[2] || minutes <= LONGEST_EXPOSURE_MINUTES ? "exposureSeconds" : "totalSeconds", minutes * 60),
  ],
  [sticky(HOURS), (hours, match) => amount("totalSeconds", hours * 3600 + Number(match[2] ?? match[3] ?? 0) * 60)],
  [sticky(COUNT_AFTER), (count) => amount("count", count)],
  [sticky(COUNT_BEFORE), (count) => amount("count", count)],
];
const EACH = sticky(String.raw`each\b|per (?:filter|channel)\b`);
const SKIPPED = sticky(FILLER);
// Whatever stands where a filter would is taken for one, so that a mistyped filter is refused, not defaulted.
const STRANGE_FILTER = sticky(String.raw`[^\s\d.-]\S*(?=:?\s+(?:${SECONDS}|${COUNT_AFTER}|${COUNT_BEFORE}))`);
const STRANGE_FILTER_LAST = /^(?!\d)[^\s,.!?]+$/;
const BROKEN_AMOUNT = new RegExp(String.raw`(?<![a-z])x\s*-?\d|\d\s*[x*](?![a-z])|\d\s*(?:s|secs?|ms)\b`, "i");

/** Reads a clause from its start for as long as it speaks of frames. */
function readClause(clause: string, filter: RegExp): { atoms: Atom[]; rest: string } {
  const atoms: Atom[] = [];
  let at = 0;
  let understoodTo = 0;
  const step = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(clause);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const nextAtoms = (): Atom[] | undefined => {
    for (const [pattern, read] of AMOUNTS) {
      const match = step(pattern);
      if (match) return read(toNumber(itemAt(match, 1)), match);
    }
    if (atoms.length > 0 && step(EACH)) return [{ kind: "each" }];
    const known = step(filter);
    if (known) return filterSet(known[0]).map((name) => ({ kind: "filter", name }));
    if (step(SKIPPED)) return [];
    const strange = step(STRANGE_FILTER);
    return strange ? [{ kind: "filter", name: strange[0].replace(/:$/, "") }] : undefined;
  };
  for (let found = nextAtoms(); found; found = nextAtoms()) {
    atoms.push(...found);
    if (found.length > 0) understoodTo = at;
  }

  const rest = clause.slice(at).trim();
  const has = (kind: Atom["kind"]): boolean => atoms.some((atom) => atom.kind === kind);
  if (has("exposureSeconds") && !has("filter") && STRANGE_FILTER_LAST.test(rest) && !PROSE_START.test(rest)) {
    return { atoms: [...atoms, { kind: "filter", name: rest }], rest: "" };
  }
  // "blue core" names no filter, and "2 hours so far" asks for nothing.
  const isProse = leftover(rest) && !has("exposureSeconds") && !has("count") && !/^(?:if|when|unless)\b/i.test(rest);
  return isProse ? { atoms: [], rest: clause } : { atoms, rest: leftover(rest) ? clause.slice(understoodTo) : "" };
}

/** A group ends where something that it already has is said again, so filters may come before or after amounts. */
function toGroups(atoms: Atom[]): Group[] {
  const groups: Group[] = [];
  for (const [index, atom] of atoms.entries()) {
    const last = groups.at(-1);
    const repeats =
      atom.kind === "filter"
        ? last?.filters.length && atoms[index - 1]?.kind !== "filter"
        : atom.kind !== "each" && last?.[atom.kind] !== undefined;
    const group = last && !repeats ? last : { filters: [] };
    if (group !== last) groups.push(group);
    if (atom.kind === "filter") group.filters.push(atom.name);
    else if (atom.kind === "each") group.each = true;
    else group[atom.kind] = atom.value;
  }
  for (const [index, group] of groups.entries()) {
    if (group.filters.length > 0 || groups.every(({ filters }) => filters.length === 0)) continue;
    // "L 120s x 40, 30s x 10" goes on in L.
    if (atoms[0]?.kind !== "filter") throw new UserError("It is unclear which filter each exposure is for.");
    group.filters = itemAt(groups, index - 1).filters;
  }
  return groups;
}

function checkGroup({ exposureSeconds, count, totalSeconds, filters }: Group): void {
  // "Ha 300s x 12 (1h)" only says it twice. Anything else, such as "2 hours after dusk", means something more.
  const share = count && exposureSeconds && totalSeconds && (count * exposureSeconds) / totalSeconds;
  if (share && ![1, filters.length].some((sets) => Math.abs(share * sets - 1) < 0.1)) {
    throw new UserError(
      'Its count and its total time disagree. Give one of them, and a time of night like "from 2h after dusk".',
    );
  }
  if ([exposureSeconds, count, totalSeconds].includes(0))
    throw new UserError("An exposure or count of 0 takes nothing.");
  if ((count ?? 0) > PLAN_LIMITS.framesPerGroup) {
    throw new UserError(`Its count is over the limit of ${PLAN_LIMITS.framesPerGroup} frames.`);
  }
}

const filterMatchers = new WeakMap<readonly string[], RegExp>();

/** `Ha 300s x 20`, `20x300s Ha`, `LRGB 2min x 15`, `SHO 6h` and lists of them. */
export function takeGoals(scanner: Scanner, profileFilters: readonly string[]): WishedGoal[] {
  const unitless = new RegExp(
    String.raw`(?<![\d.])${NUMBER}\s*[x*]\s*\d+(?![\d.]|,\d|\s*(?:"|(?:s|secs?|seconds?|m|mins?|minutes?)\b))`,
    "i",
  );
  const filterMatcher = filterMatchers.get(profileFilters) ?? sticky(filterPattern(profileFilters));
  filterMatchers.set(profileFilters, filterMatcher);
  const negated = new RegExp(String.raw`\b(?:no|not|without|except)\s+(?:${filterPattern(profileFilters)})`, "i");
  if (negated.test(scanner.text))
    throw new UserError("It rules out a filter. Name the filters that you do want instead.");
  const clauses = scanner.text.split(new RegExp(String.raw`[${GAP};|()[\]]|\s-+(?:\s|$)|^:|\.(?:\s|$)`));
  const read = clauses.map((clause) => readClause(clause.trim(), filterMatcher));

  // A filter's own digit, as in "O3 x 20", is no exposure.
  const ambiguous = unitless.exec(scanner.text.replace(/\b[a-wyz]+-?\d+/gi, "F"));
  if (ambiguous) {
    throw new UserError(
      /mosaic|panel|pane/i.test(scanner.text)
        ? "A mosaic needs a plan: write one with write_mosaic_plan and name it with plan=."
        : `${quote(ambiguous[0])} does not say which number is the exposure. Write it like 120s x 40.`,
    );
  }
  const broken = read.find(({ rest }) => BROKEN_AMOUNT.test(rest) || /^\s*x\s/i.test(rest));
  if (broken)
    throw new UserError(
      `The frames in ${quote(broken.rest)} are not understood. Write them like Ha 300s x 20, and remarks in quotes.`,
    );

  scanner.text = read.map(({ rest }) => rest).join(GAP);
  return toGroups(read.flatMap(({ atoms }) => atoms)).flatMap((group) => {
    checkGroup(group);
    const { filters, each, exposureSeconds: seconds, count, totalSeconds } = group;
    const time = totalSeconds ? { totalSeconds: totalSeconds / (each ? 1 : filters.length || 1) } : undefined;
    const want = count ? { frames: count } : time;
    return (filters.length > 0 ? filters : [undefined]).map((filter) => ({ exposure: { filter, seconds }, want }));
  });
}
