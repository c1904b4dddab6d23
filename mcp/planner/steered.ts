// A night's plan under what was decided for it: skips, a target set aside, a target asked for now, and a pause.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { sumBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import type { Span } from "../base/spans.ts";
import { clockTime, DAY_MS, MINUTE_MS, nightDate } from "../base/time.ts";
import type { Context } from "../context.ts";
import { fetchArchive } from "../frames/archive.ts";
import type { CountingRig, Rig } from "../model/rig.ts";
import { findNight } from "../sky/ephemeris.ts";
import type { TargetChange } from "../store/decisions.ts";
import type { StoredState } from "../store/state.ts";
import { printWish } from "../wishlist/print.ts";
import type { TimeLimit, Wish, Wishlist, WishTime } from "../wishlist/types.ts";
import { nameOf, wishesNamed, withReadings, withTonightsLines } from "./changes.ts";
import { fetchForecast, forecastProblem } from "./cloud.ts";
import { wheelFilters } from "./defaults.ts";
import { planNight } from "./index.ts";
import type { NightRequest } from "./request.ts";
import { EARLY_START_MS } from "./steps.ts";
import type { NightPlan } from "./types.ts";
import { DEFAULT_WISHLIST, gatherWishes } from "./wishes.ts";

/** Room for a stop at the meridian that the first estimate did not meet. */
const NOW_SLACK_MS = 5 * MINUTE_MS;

export type Decisions = Pick<StoredState, "changes" | "pause">;

export interface SteeredPlan {
  plan: NightPlan;
  /** With the changes to its lines, but without the times that a pause or `now` leaves them. */
  list: Wishlist;
  /** The name of the target that was asked for now, if it gets any time. */
  first?: string;
}

/** The current or coming night, as widely as any twilight rule draws it. */
const darknessOf = ({ profile, nowMs }: CountingRig): Span | null => findNight(profile.site, nowMs, "nautical");

/** After dawn, "tonight" is the coming night. */
export const tonightOf = (rig: CountingRig): string => nightDate(darknessOf(rig)?.startMs ?? rig.nowMs, rig.zone);

const timeOf = (atMs: number): WishTime => ({
  minutesOfDay: Math.ceil(atMs / MINUTE_MS) % (DAY_MS / MINUTE_MS),
  utc: true,
});

/** One of `either` must hold, beside the wish's own window. */
const limited = (wish: Wish, ...either: TimeLimit[]): Wish => ({
  ...wish,
  window: (wish.window ?? [[]]).flatMap((limits) => either.map((limit) => [...limits, limit])),
});

const skipped = (wish: Wish, skip: string): Wish => (wish.skip ? wish : { ...wish, skip, skipCause: "on hold" });

function notBefore(wish: Wish, untilMs: number, rig: Rig, why: string): Wish {
  const night = darknessOf(rig);
  if (!night || untilMs <= night.startMs) return wish;
  return untilMs < night.endMs ? limited(wish, { from: timeOf(untilMs) }) : skipped(wish, why);
}

function withSkip(list: Wishlist, { name, untilMs, reason }: TargetChange, rig: Rig): Wishlist {
  const named = wishesNamed(list.wishes, name);
  const how = untilMs === undefined ? "Skipped for tonight." : `Set aside until ${clockTime(untilMs, rig.zone)}.`;
  const why = reason ? `${how} ${reason}` : how;
  const change = (wish: Wish): Wish =>
    untilMs === undefined ? skipped(wish, why) : notBefore(wish, untilMs, rig, why);
  return { ...list, wishes: list.wishes.map((wish) => (named.includes(wish) ? change(wish) : wish)) };
}

/** Its own times give way, and its limits of altitude and Moon do not. */
const atAnyTime = (wish: Wish): Wish => ({
  ...wish,
  window: undefined,
  nights: undefined,
  nightlyCapSeconds: undefined,
  filler: undefined,
  finishFirst: true,
});

/** From the first moment that it can be shot, for as long as it takes alone. */
function spanAlone({ blocks, span }: NightPlan): Span | undefined {
  const [first, last] = [blocks[0], blocks.at(-1)];
  if (!first || !last || !span) return undefined;
  const startMs = Math.min(first.startMs, Math.max(first.window.startMs, span.startMs));
  const isUnbroken = blocks.every(({ window }) => window.startMs === first.window.startMs);
  const neededMs = sumBy(blocks, (block) => block.endMs - block.startMs);
  return { startMs, endMs: isUnbroken ? Math.min(last.endMs, startMs + neededMs) : last.endMs };
}

/** The others keep out of its time, but for the end of it, where they may take over if it is early. */
function keepingOut(wish: Wish, { startMs, endMs }: Span): Wish {
  const fromMs = Math.max((startMs + endMs) / 2, endMs - EARLY_START_MS);
  return limited(wish, { until: timeOf(startMs) }, { from: timeOf(fromMs) });
}

/** The scheduler waits for a better altitude wherever it has time to. This begins the first block from `fromMs` on. */
export function withoutWait(plan: NightPlan, fromMs: number, reason?: string): NightPlan {
  const [block] = plan.blocks;
  if (!block) return plan;
  const startMs = Math.min(block.startMs, Math.max(fromMs, block.window.startMs, block.resumeMs ?? 0));
  const firstExposureMs = startMs + block.firstExposureMs - block.startMs;
  const early = { ...block, startMs, firstExposureMs, reason: reason ?? block.reason };
  return { ...plan, blocks: plan.blocks.with(0, early) };
}

/** Targets that were added for tonight need no PLAN.md. */
function withSomeList(projectDir: string, request: NightRequest, changes: TargetChange[]): NightRequest {
  const added = changes.filter(({ action }) => action === "add").map(({ name }) => ({ name }));
  const hasList = request.wishlist || request.candidates?.length || existsSync(resolve(projectDir, DEFAULT_WISHLIST));
  return hasList || added.length === 0 ? request : { ...request, candidates: added };
}

export async function planSteered(
  context: Context,
  rig: Rig,
  request: NightRequest,
  { changes = [], pause }: Decisions,
): Promise<SteeredPlan> {
  const reading = { filters: wheelFilters(rig.profile), date: tonightOf(rig) };
  const tonights = changes.filter(({ date }) => date === reading.date);
  const given = gatherWishes(
    context.projectDir,
    withSomeList(context.projectDir, request, tonights),
    reading.filters,
    rig,
  );
  const lines = withTonightsLines(withReadings(given, changes, reading), tonights, reading);
  const list = tonights
    .filter(({ action }) => action === "skip")
    .reduce((before, skip) => withSkip(before, skip, rig), lines);

  const untilMs = pause && pause.untilMs > rig.nowMs ? pause.untilMs : undefined;
  const afterPause = (wish: Wish): Wish => (untilMs ? notBefore(wish, untilMs, rig, "The night is paused.") : wish);
  // The fetch gives lights that are known only by their headers their statistics, and the count then finds them.
  const [cloud] = await Promise.all([fetchForecast(context, rig, list.rules), fetchArchive(context, rig)]);
  const planWith = (change: (wish: Wish) => Wish, rules = list.rules): NightPlan => {
    const wishes = list.wishes.map(change).map(afterPause);
    const plan = planNight(context, rig, request, cloud.forecast, { ...list, rules, wishes });
    // The times that a decision leaves a line are none of the owner's words.
    const ownWords = new Map(wishes.map((wish, index) => [printWish(wish), printWish(itemAt(lines.wishes, index))]));
    const understood = plan.understood.map((echo) => ({ ...echo, as: ownWords.get(echo.as) ?? echo.as }));
    const text = forecastProblem(cloud);
    return { ...plan, understood, notes: text ? [{ text }, ...plan.notes] : plan.notes };
  };

  const now = tonights.findLast(({ action }) => action === "now");
  const isAside = tonights.some(
    ({ action, name, untilMs: backMs = 0 }) => action === "skip" && name === now?.name && backMs > rig.nowMs,
  );
  const urgent = now && !isAside ? wishesNamed(list.wishes, now.name).filter(({ skip }) => !skip) : [];
  const [named] = urgent;
  if (!named) return { list, plan: planWith((wish) => wish) };

  const onlyIt = (wish: Wish): Wish => (urgent.includes(wish) ? atAnyTime(wish) : skipped(wish, "Not now."));
  const own = spanAlone(planWith(onlyIt, { ...list.rules, look_ahead: false }));
  if (!own) return { list, plan: planWith((wish) => (urgent.includes(wish) ? atAnyTime(wish) : wish)) };
  const plan = planWith((wish) =>
    urgent.includes(wish)
      ? limited(atAnyTime(wish), { until: timeOf(own.endMs + NOW_SLACK_MS) })
      : keepingOut(wish, own),
  );
  const first = nameOf(named);
  const leads = plan.blocks[0]?.target.name === first;
  return { list, first, plan: leads ? withoutWait(plan, own.startMs, "asked for now") : plan };
}
