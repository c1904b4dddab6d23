// Fills one night: each line's limits for that date, the season's worths, and the search.
import { sumBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { isWithin, noonToNoon, type Span } from "../base/spans.ts";
import { HOUR_MS, nightDate, SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { Rig } from "../model/rig.ts";
import type { Rules } from "../model/rules.ts";
import { parseTieBreak } from "../model/tie-break.ts";
import type { Block, Candidate, ScheduleInput, Skip } from "../schedule/index.ts";
import { outsideGaps } from "../sky/tracking-gaps.ts";
import { allowsNight } from "../wishlist/nights.ts";
import { printNights } from "../wishlist/print.ts";
import { type LinePane, toPlannedBlocks } from "./blocks.ts";
import { allowedUnderCloud, clearChanceOf, clearEnough, cloudWait, isClearerThan } from "./cloud.ts";
import { type Hours, WindowClock } from "./hours.ts";
import { type Line, switchSecondsOf } from "./lines.ts";
import { lookAhead } from "./season/index.ts";
import { whyTonight } from "./season/reasons.ts";
import { scheduleShared, type Share } from "./shares.ts";
import type { NightPlan } from "./types.ts";

const hoursText = (seconds: number): string => `${Number(((seconds * SECOND_MS) / HOUR_MS).toFixed(1))} h`;

/** The exposure that a line's cap leaves on this date. Rejected lights took their time too. */
function capLeftSeconds({ wish, lights }: Line, day: Span): number | undefined {
  if (wish.nightlyCapSeconds === undefined) return undefined;
  const taken = lights.filter(({ frame }) => isWithin(day, frame.startMs));
  return Math.max(0, wish.nightlyCapSeconds - sumBy(taken, ({ frame }) => frame.exposure.seconds));
}

function whyNotTonight({ wish, outOfBounds }: Line, date: string): string | undefined {
  if (outOfBounds || !wish.nights || allowsNight(wish.nights, date)) return outOfBounds;
  return `Not on the night of ${date}: its line says ${printNights(wish.nights)}.`;
}

/** The scheduler calls a pane complete when it is given no frames to take, whatever the cause. */
function whyNoFrames({ line, pointingIndex }: LinePane): string | undefined {
  const wanted = itemAt(line.panes, pointingIndex - 1).filter(({ remaining }) => remaining.frames > 0);
  if (wanted.every(({ held }) => held)) return wanted[0]?.held;
  const cap = line.wish.nightlyCapSeconds;
  if (cap === undefined) return "Tonight's share of the mosaic goes to panes that are further behind.";
  return `Its cap of ${hoursText(cap)} a night leaves no more time${line.panes.length > 1 ? " for this pane" : ""}.`;
}

export function fillNight(
  context: Context,
  rig: Rig,
  hours: Hours,
  rules: Rules,
  all: Line[],
  result: NightPlan,
): void {
  const date = nightDate(hours.night.startMs, rig.zone);
  const clear = clearEnough(rules, result.forecast);
  const wait = cloudWait(rules, result.forecast, hours.span);
  const lines = all.filter((line) => {
    const reason = whyNotTonight(line, date);
    if (reason) result.skipped.push({ target: line.target.name, reason, line: line.wish.line });
    return !reason;
  });
  const isOrdered = parseTieBreak(rules.tie_break ?? "").keys.length > 0;
  const looksAhead = rules.look_ahead !== false && !isOrdered;
  const season = looksAhead ? lookAhead(context, rig, rules, all, hours) : undefined;

  const clock = new WindowClock(rig, hours);
  const panes: LinePane[] = [];
  const candidates: Candidate[] = [];
  const shares = lines.map((line): Share => {
    const { wish } = line;
    const indices = line.candidates.map((candidate, pane) => {
      const groups = candidate.groups.map((frames, group) => ({ ...frames, worth: season?.worth(line, pane, group) }));
      const prospect = season?.prospect(line);
      const reason = (block: Block): string => {
        const isInClearHours = isClearerThan(result.forecast, block, hours.span);
        return whyTonight({ line, prospect, rules, block, date, isInClearHours });
      };
      panes.push({ line, pointingIndex: pane + 1, reason });
      const allowed = allowedUnderCloud(wish.window && clock.allowed(wish.window, candidate), clear);
      return candidates.push({ ...candidate, groups, allowed }) - 1;
    });
    const mostSeconds = capLeftSeconds(line, noonToNoon(date, rig.zone));
    return { panes: indices, mostSeconds, isEven: looksAhead || !wish.planPath };
  });
  const { mount } = rig.equipment;
  const given: ScheduleInput = {
    site: rig.profile.site,
    night: hours.span,
    horizon: rig.horizon,
    rules: { ...rules, switch_seconds: switchSecondsOf(rules, context) },
    flip: mount.connected && mount.isAltAz ? null : rig.profile.flip,
    candidates,
    clearChance: clearChanceOf(result.forecast, hours.span),
  };
  const { input, schedule } = (result.scheduled = scheduleShared(given, shares));
  result.blocks = toPlannedBlocks(panes, input, schedule, rig.zone);

  const isCloudy = clear && outsideGaps(hours.span, clear).length > 0;
  const explain = ({ code, reason }: Skip, pane: LinePane): string => {
    if (code === "complete") return whyNoFrames(pane) ?? reason;
    if (isCloudy && (code === "outside_time_window" || code === "window_too_short")) {
      const cloudy = `The forecast has over ${rules.start_below_cloud} % cloud (start_below_cloud) when it could be imaged`;
      return wait?.reason ?? `${cloudy}${pane.line.wish.window ? ", or its time window is closed" : ""}.`;
    }
    const later = code === "outranked" && season?.prospect(pane.line)?.whyNot;
    return later ? `${reason} ${later}` : reason;
  };
  for (const skip of schedule.skipped.toSorted((a, b) => a.candidateIndex - b.candidateIndex)) {
    const pane = itemAt(panes, skip.candidateIndex);
    const target = itemAt(candidates, skip.candidateIndex).name;
    const reason = explain(skip, pane);
    result.skipped.push({ target, reason, line: pane.line.wish.line, pointing_index: pane.pointingIndex });
  }
  for (const { candidateIndex, text } of schedule.notes) {
    const { name } = itemAt(candidates, candidateIndex);
    result.notes.push({ line: itemAt(panes, candidateIndex).line.wish.line, text: `${quote(name)}: ${text}` });
  }
}
