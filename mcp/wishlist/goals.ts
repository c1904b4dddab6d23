// From the instructions about frames to goals.
import { sum, sumBy, uniq } from "es-toolkit";
import { filterRole } from "../model/filter-names.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import { type Group, toGroups } from "./groups.ts";
import { Doubt, isFrames, type Token } from "./tokens.ts";
import type { Had, WishedGoal } from "./types.ts";

const doubt = (reason: string): Doubt => new Doubt("frames", reason);
const isAbout = (a: number, b: number): boolean => Math.abs(a / b - 1) < 0.1;
const filterOf = ({ exposure }: Pick<WishedGoal, "exposure">): string | undefined => exposure.filter?.toLowerCase();
const kindOf = (goal: WishedGoal): string | undefined => filterRole(goal.exposure.filter ?? "") ?? filterOf(goal);

function secondsOf({ exposure, want }: WishedGoal): number {
  return want && "totalSeconds" in want ? want.totalSeconds : (want?.frames ?? NaN) * (exposure.seconds ?? NaN);
}

function checkGroup({ exposure, count, total, filters, ratio, each, bareMinutes }: Group): void {
  // "Ha 300s x 12 (1h)" only says it twice. Anything else, such as "2 hours after dusk", means something more.
  if (
    count &&
    exposure &&
    total &&
    ![1, uniq(filters).length].some((sets) => isAbout(count * exposure * sets, total))
  ) {
    throw doubt(
      'Its count and its total time disagree. Give one of them, and a time of night like "from 2h after dusk".',
    );
  }
  // In "SHO 5h (60 frames)" the time is for all the filters, and a count is for each.
  if (count && total && !exposure && !bareMinutes && !each && uniq(filters).length > 1) {
    throw doubt("It gives both a count and a total time. Give one of them, like Ha 300s x 20 or Ha 2h.");
  }
  if ([exposure, count, total, ...(ratio ?? [])].includes(0)) throw doubt("An exposure or count of 0 takes nothing.");
  if ((count ?? 0) > PLAN_LIMITS.framesPerGroup) {
    throw doubt(`Its count is over the limit of ${PLAN_LIMITS.framesPerGroup} frames.`);
  }
  if (ratio && (!total || count || each || ![filters, uniq(filters)].some(({ length }) => length === ratio.length))) {
    throw doubt("A ratio needs a total time, and one number for each filter before it. Write it like SHO 20h 2:1:1.");
  }
}

/** `RGB 15 min` and `Ha 30 min, 10 subs` could each give one frame's length, or the time for all. */
function checkMinutes({ bareMinutes, exposure, count, total, filters }: Group): void {
  const isBroadband = filters.some((name) => /^[LRGB]$/.test(filterRole(name) ?? ""));
  const isLong = (exposure ?? 0) > (isBroadband ? 300 : 600);
  if (bareMinutes === "exposure" ? isLong && !count && !total : bareMinutes && count && !exposure) {
    const minutes = (exposure ?? total ?? 0) / 60;
    throw doubt(
      `${minutes} min could be one frame or the whole time. Write ${minutes} min subs, or ${minutes} min total.`,
    );
  }
}

/** In a mosaic, `each` after one filter can only mean each pane. */
function isPerPane({ each, perPane, total, count, filters }: Group, panes: number | undefined): boolean {
  if (perPane || !each || panes === 1 || !total || count) return Boolean(perPane);
  if (uniq(filters).length <= 1) return true;
  throw doubt('In a mosaic, "each" could be each filter or each pane. Write it like RGB 3h per pane.');
}

function goalsOfGroup(group: Group, panes: number | undefined): WishedGoal[] {
  checkGroup(group);
  checkMinutes(group);
  const { exposure: seconds, total, ratio, each, camera } = group;
  const filters = uniq(group.filters);
  const perPane = isPerPane(group, panes);
  const shares = group.isCountInAll && !total && !each ? (filters.length || 1) * (perPane ? 1 : (panes ?? 1)) : 1;
  const count = group.count && Math.ceil(group.count / shares);
  if (total && !count && !perPane && panes === undefined) {
    throw doubt("Give the mosaic's size, like 2x2 mosaic, or its time for each pane, like 4h per pane.");
  }
  const weighed = ratio?.length === filters.length ? filters : group.filters;
  const timeFor = (filter: string | undefined, time: number): number =>
    ratio
      ? (time * sum(ratio.filter((_, index) => weighed[index] === filter))) / sum(ratio)
      : time / (each ? 1 : filters.length || 1);
  return (filters.length > 0 ? filters : [undefined]).map((filter) => {
    const time = total ? { totalSeconds: timeFor(filter, total) / (perPane ? 1 : (panes ?? 1)) } : undefined;
    return { exposure: { filter, seconds, ...camera }, want: count ? { frames: count } : time };
  });
}

/** `panes` is undefined for a mosaic of unknown size. */
function toGoals(clauses: Token[][], meaning: "asked" | "had", panes: number | undefined): WishedGoal[] {
  const groups = toGroups(clauses, meaning);
  const opensWithFilter = clauses.flat().find(isFrames)?.kind === "filter";
  const namesFilters = groups.some(({ filters }) => filters.length > 0);
  const goals: WishedGoal[] = [];
  for (const [index, group] of groups.entries()) {
    if (group.filters.length === 0 && namesFilters) {
      const isSum = group.total !== undefined && (group.exposure ?? group.count) === undefined;
      // "SHO 4h/4h/4h" is no sum.
      const hasParts = index > 1 || groups[0]?.each || groups[0]?.count || group.perPane || panes !== 1;
      const addsUp = hasParts && groups.slice(0, index).every(({ filters }) => filters.length > 0);
      if (isSum && addsUp && isAbout(sumBy(goals, secondsOf) * (group.perPane ? 1 : (panes ?? 1)), group.total ?? 0))
        continue;
      // "SHO 20x300s / 20x300s / 30x300s" has a part for each filter.
      const before = groups[index - 1];
      const isOneEach = uniq(before?.filters ?? []).length > 1 && before?.exposure === group.exposure;
      if (!group.exposure || !opensWithFilter || isOneEach)
        throw doubt("It is unclear which filter each exposure is for. Write it like Ha 3h, OIII 2h.");
      // "L 120s x 40, 30s x 10" goes on in L.
      group.filters = before?.filters ?? [];
    }
    goals.push(...goalsOfGroup(group, panes));
    if (goals.length > PLAN_LIMITS.groupsPerType)
      throw doubt(`It is over the limit of ${PLAN_LIMITS.groupsPerType} groups of frames.`);
  }
  return goals;
}

/** "LRGB 12h, L 6h" could add to the first amount or be part of it. */
function checkRepeats(goals: WishedGoal[]): void {
  for (const [index, goal] of goals.entries()) {
    const isVague = (other: WishedGoal): boolean => {
      const lengths = [goal, other].filter(({ exposure }) => exposure.seconds).length;
      // "SHO 12h (S 600s)" spells one filter in two ways.
      if (Boolean(goal.want) !== Boolean(other.want)) return kindOf(other) === kindOf(goal);
      return filterOf(other) === filterOf(goal) && (lengths === 0 || (lengths === 1 && !goal.want));
    };
    if (goals.slice(0, index).some(isVague)) {
      throw doubt(
        `It gives ${goal.exposure.filter ?? "an amount"} twice. Write it like L 6h, RGB 6h, or L 10s x 20, L 120s x 20.`,
      );
    }
  }
}

/** What is had without a filter or a length takes them from the goals. */
function toHad({ exposure, want: amount }: WishedGoal, goals: WishedGoal[]): Had[] {
  if (!amount) throw doubt("Say how much you have, like have L 3h.");
  const { filter, seconds } = exposure;
  const served = goals.filter((goal) => !filter || filterOf(goal) === filter.toLowerCase());
  const filters = uniq(served.map((goal) => goal.exposure.filter));
  if (filters.length <= 1) {
    const length = "frames" in amount && served.length === 1 ? served[0]?.exposure.seconds : undefined;
    return [{ exposure: { filter: filter ?? filters[0], seconds: seconds ?? length }, amount }];
  }
  const wanted = sumBy(served, secondsOf);
  if ("frames" in amount || !wanted) throw doubt("Say which filter you have that much of, like have L 3h.");
  return served.map((goal) => ({
    exposure: { filter: goal.exposure.filter, seconds },
    amount: { totalSeconds: (amount.totalSeconds * secondsOf(goal)) / wanted },
  }));
}

/** The clauses that ask for frames, and those of each `have`. A `have` runs on over commas, up to any other break. */
function splitClauses(instructions: Token[]): { asked: Token[][]; had: { clauses: Token[][]; isClosed: boolean }[] } {
  const asked: Token[][] = [[]];
  const had: ReturnType<typeof splitClauses>["had"] = [];
  let into = asked;
  for (const token of instructions) {
    const last = had.at(-1);
    if (token.kind === "have") {
      into = [[]];
      had.push({ clauses: into, isClosed: false });
    } else if (isFrames(token) || token.kind === "glue" || (token.kind === "camera" && into === asked)) {
      into.at(-1)?.push(token);
    } else {
      if (last?.clauses === into && !/^[,;]$/.test(token.text)) {
        last.isClosed = token.text === ")";
        into = asked;
      }
      into.push(...(token.kind === "camera" ? [[token], []] : [[]]));
    }
  }
  return { asked, had };
}

const offersChoice = (clause: Token[]): boolean =>
  clause.some(
    ({ text }, index) =>
      /^or$/i.test(text) && clause.slice(0, index).some(isFrames) && clause.slice(index).some(isFrames),
  );

export function readGoals(instructions: Token[], panes: number | undefined): { goals: WishedGoal[]; have?: Had[] } {
  const { asked, had } = splitClauses(instructions);
  if (asked.some(offersChoice)) throw doubt('It offers a choice of frames with "or". Keep one of them.');
  const goals = toGoals(asked, "asked", panes);
  checkRepeats(goals);
  const have = had.flatMap(({ clauses, isClosed }) => {
    const amounts = toGoals(clauses, "had", panes);
    const isAsked = (amount: WishedGoal): boolean => goals.some((goal) => filterOf(goal) === filterOf(amount));
    if (!isClosed && clauses.filter((clause) => clause.some(isFrames)).length > 1 && !amounts.every(isAsked)) {
      throw doubt("It is unclear where what you have ends. Put it in brackets, like (have L 3h, Ha 1h).");
    }
    return amounts.flatMap((amount) => toHad(amount, goals));
  });
  return { goals, have: have.length > 0 ? have : undefined };
}
