import { clockTime } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { Forecast } from "../model/forecast.ts";
import type { Rig } from "../model/rig.ts";
import type { Twilight } from "../model/target.ts";
import { findNight } from "../sky/ephemeris.ts";
import { printWish } from "../wishlist/print.ts";
import { wheelFilters } from "./defaults.ts";
import { findHours, findTwilight, readInstant } from "./hours.ts";
import { toLines } from "./lines.ts";
import { countWishes, shootable } from "./planned-wishes.ts";
import type { NightRequest } from "./request.ts";
import { fillNight } from "./tonight.ts";
import type { NightPlan } from "./types.ts";
import { gatherWishes } from "./wishes.ts";

export { describeNight } from "./describe.ts";
export { type NightRequest, nightRequestShape } from "./request.ts";
export type { NightPlan, Note, PlannedBlock, PlannedTarget, Skipped } from "./types.ts";

function whyNoNight({ profile, zone }: Rig, atMs: number, twilight: Twilight): string {
  const nautical = twilight === "astronomical" && findNight(profile.site, atMs, "nautical");
  if (!nautical)
    return `There is no ${twilight} darkness tonight: the Sun stays above -12°, too high even for twilight: nautical.`;
  const times = `${clockTime(nautical.startMs, zone)} to ${clockTime(nautical.endMs, zone)}`;
  return `There is no astronomical darkness tonight. Set the rule twilight: nautical to image from ${times}, or twilight: auto for all such nights.`;
}

/** The best night for a wishlist or candidates, given the frames on disk. It changes nothing. */
export function planNight(
  context: Context,
  rig: Rig,
  request: NightRequest,
  forecast?: Forecast,
  list = gatherWishes(context.projectDir, request, wheelFilters(rig.profile), rig),
): NightPlan {
  const twilight = findTwilight(rig, request, list.rules.twilight);
  const hours = findHours(rig, request, twilight);
  const count = countWishes(context, rig, list);
  const entries = shootable(count.lines);
  const result: NightPlan = {
    night: hours?.night ?? null,
    span: hours?.span ?? null,
    twilight,
    zone: rig.zone,
    targets: entries.map(({ target }) => target),
    blocks: [],
    skipped: count.lines.flatMap(({ wish, name, skip }) =>
      skip ? { target: name, reason: skip, line: wish.line } : [],
    ),
    notes: [...list.notes, ...count.notes],
    understood: entries.map(({ wish, target }) => ({ line: wish.line, target: target.name, as: printWish(wish) })),
    forecast,
    calibration: count.calibration,
  };

  if (hours) {
    result.notes.push(...hours.remarks.map((text) => ({ text })));
    const lines = toLines(entries, context, rig, list, (hours.span.startMs + hours.span.endMs) / 2);
    fillNight(context, rig, hours, list.rules, lines, result);
  } else {
    const reason = whyNoNight(
      rig,
      request.start ? readInstant("start", request.start, rig.zone, rig.nowMs) : rig.nowMs,
      twilight,
    );
    result.notes.push({ text: reason });
    result.skipped.push(...entries.map(({ wish, target }) => ({ target: target.name, reason, line: wish.line })));
  }
  const byLine = (a: { line?: number }, b: { line?: number }): number => (a.line ?? 0) - (b.line ?? 0);
  result.skipped.sort(byLine);
  result.notes.sort(byLine);
  return result;
}
