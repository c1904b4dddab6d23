// The season in words and as data.
import { chunk, meanBy, round, sumBy } from "es-toolkit";
import { quote } from "../../base/quote.ts";
import { noonToNoon } from "../../base/spans.ts";
import { addDays, HOUR_MS } from "../../base/time.ts";
import { type Answer, ANSWER_LIMIT, type Picture } from "../../model/answer.ts";
import { forecastData } from "../../planner/describe.ts";
import type { LineOutlook, SeasonOutlook } from "../../planner/season/outlook.ts";
import { MONTHS } from "../../wishlist/nights.ts";
import { printDetails } from "../../wishlist/print.ts";
import { hoursOf, isFinished, progressOf, toHours } from "./hours.ts";

const FORECAST_NIGHTS = 5;
/** A night's forecast is the mean of the hours within this many of local midnight. */
const FORECAST_REACH_MS = 4 * HOUR_MS;
const MOST_NAMED = 12;

const monthName = (month: number): string => MONTHS[month - 1] ?? "";
const names = (all: string[]): string =>
  all
    .slice(0, MOST_NAMED)
    .map((name) => quote(name))
    .join(", ") + (all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : "");

const hoursLeft = ({ lines }: SeasonOutlook): number =>
  sumBy(
    lines.filter(({ skip, wish }) => !skip && !wish.endless),
    (line) => hoursOf(line, "remaining"),
  );

function monthsText({ bestMonths }: LineOutlook): string {
  const [first, last] = [bestMonths[0], bestMonths.at(-1)];
  if (first === undefined || last === undefined) return "never high enough in the dark here";
  if (bestMonths.length === 12) return "good all year";
  const isRun = (first + bestMonths.length - 2) % 12 === last - 1;
  const short = (month: number): string => monthName(month).slice(0, 3);
  return `best ${isRun && first !== last ? `${short(first)}-${short(last)}` : bestMonths.map(short).join(", ")}`;
}

/** What the owner should know of its finish, when that is not simply on time. */
function warningOf(line: LineOutlook, { firstDate, lastDate }: SeasonOutlook): string | undefined {
  const { fate, lastChance, wish, goals } = line;
  const held = goals.find((goal) => goal.held && goal.remaining.frames > 0)?.held;
  if (held) return `It will not be finished while a filter is held. ${held}`;
  if (!fate || line.skip) return undefined;
  const wanted = hoursOf(line, "wanted");
  const reach = (share: number): string =>
    `it is likely to reach ${round(wanted - (1 - share) * hoursOf(line, "remaining"), 1)} of its ${round(wanted, 1)} h`;
  if (!fate.doneOn) return `It will not be finished by ${lastDate}: ${reach(fate.share)}.`;
  if (wish.by && wish.by < firstDate) return `It was due by ${wish.by}, and is now an ordinary line.`;
  if (fate.shareInTime === 1) return undefined;
  const when = wish.by && wish.by <= (lastChance ?? wish.by) ? `by ${wish.by}` : "before its season ends";
  return `It will not be finished ${when}: ${reach(fate.shareInTime)} by then.`;
}

const likelyDone = ({ fate, goals }: LineOutlook): string | null =>
  goals.some(({ held, remaining }) => held && remaining.frames > 0) ? null : (fate?.doneOn ?? null);

function lineText(line: LineOutlook, outlook: SeasonOutlook): string {
  const { name, skip, goals, lastChance, wish } = line;
  if (goals.length === 0) return `- ${quote(name)}: ${skip ?? "nothing is wanted."}`;
  const byFilter = goals.map(({ goal, kept, wanted }) =>
    `${goal.exposure.filter ?? ""} ${round(toHours(kept), 1)}${wish.endless ? "" : `/${round(toHours(wanted), 1)}`}`.trim(),
  );
  const rejected = round(hoursOf(line, "rejected"), 1);
  const doneOn = likelyDone(line);
  const facts = [
    progressOf(line) + (goals.length > 1 ? ` (${byFilter.join(", ")})` : ""),
    rejected > 0 && `${rejected} h rejected`,
    isFinished(line) ? "finished" : monthsText(line),
    lastChance && `last chance ${lastChance}`,
    doneOn && `likely done ${doneOn}`,
  ];
  return [`- ${quote(name)}: ${facts.filter(Boolean).join("; ")}.`, skip, warningOf(line, outlook)]
    .filter(Boolean)
    .join(" ");
}

function cloudText({ forecast, firstDate, zone }: SeasonOutlook): string[] {
  if (!forecast) return [];
  const nights = Array.from({ length: FORECAST_NIGHTS }, (_, days) => addDays(firstDate, days)).flatMap((date) => {
    const midnightMs = noonToNoon(date, zone).startMs + 12 * HOUR_MS;
    const spans = forecast.spans.filter(
      ({ startMs, endMs }) => endMs > midnightMs - FORECAST_REACH_MS && startMs < midnightMs + FORECAST_REACH_MS,
    );
    return spans.length > 0 ? `${date} ${Math.round(sumBy(spans, (span) => span.cloudPercent) / spans.length)}%` : [];
  });
  return [`Cloud forecast by night: ${nights.join(", ") || "none"}. ${forecast.credit}`];
}

function seasonText(outlook: SeasonOutlook): string {
  const { firstDate, lastDate, climate, isClimateGiven, clearHours, lines, advice, notes } = outlook;
  const nights = Math.round(climate.nights);
  const source = isClimateGiven
    ? "as given"
    : nights > 0
      ? `learnt from ${nights} night${nights > 1 ? "s" : ""} here`
      : "assumed, until there are nights to learn from";
  const short = lines.filter((line) => warningOf(line, outlook)).map(({ name }) => name);
  const head = [
    `Season from ${firstDate} to ${lastDate}: ${round(hoursLeft(outlook), 1)} h still wanted, and about ${Math.round(clearHours)} clear dark hours to come ` +
      `(${Math.round(climate.share * 100)}% clear, ${source}).`,
    ...(short.length > 0 ? [`Will not be finished in time: ${names(short)}.`] : []),
    ...(advice.drop.length > 0
      ? [
          `Drop ${names(advice.drop)}, or ask for fewer hours${advice.frees.length > 0 ? `: then ${names(advice.frees)} can be finished` : ""}.`,
        ]
      : []),
    ...cloudText(outlook),
  ];
  const all = [
    ...lines.map((line) => lineText(line, outlook)),
    ...notes.map(({ line, text }) => `Note${line ? `, line ${line}` : ""}: ${text}`),
  ];
  let room = ANSWER_LIMIT - head.join("\n").length - 80;
  const shown = all.filter((text) => (room -= text.length + 1) >= 0);
  const more = shown.length < all.length ? [`- and ${all.length - shown.length} more, in the structured result`] : [];
  return [...head, ...shown, ...more].join("\n");
}

export function describeSeason(outlook: SeasonOutlook): Answer {
  const { firstDate, lastDate, climate, clearHours, lines, advice, notes, forecast, nowMs, zone } = outlook;
  return {
    text: seasonText(outlook),
    data: {
      hours_left: round(hoursLeft(outlook), 3),
      season_start: firstDate,
      season_end: lastDate,
      clear_share: round(climate.share, 2),
      clear_hours: Math.round(clearHours),
      targets: lines.map((line) => ({
        name: line.name,
        line: line.wish.line,
        written: line.wish.lastLine ? undefined : line.wish.text,
        understood: printDetails({ ...line.wish, priority: undefined, skip: undefined }),
        priority: line.wish.priority,
        endless: line.wish.endless,
        skip_cause: line.wish.skipCause,
        nightly_hours_by_week: chunk(line.year, 7).map((week) =>
          round(
            meanBy(week, ({ hours }) => hours),
            1,
          ),
        ),
        goals: line.goals.map(({ goal: { exposure }, wanted, kept, rejected }) => ({
          filter_name: exposure.filter ?? null,
          exposure_time_seconds: exposure.seconds,
          hours_wanted: round(toHours(wanted), 3),
          hours_kept: round(toHours(kept), 3),
          hours_rejected: round(toHours(rejected), 3),
        })),
        finished: isFinished(line),
        best_months: line.bestMonths.map(monthName),
        last_chance: line.lastChance,
        likely_done: likelyDone(line),
        warning: warningOf(line, outlook),
        skipped: line.skip,
      })),
      drop: advice.drop,
      notes,
      ...(forecast && { forecast: forecastData(forecast, { startMs: nowMs, endMs: Infinity }, zone) }),
    },
  };
}

export async function chartSeason(outlook: SeasonOutlook): Promise<Picture> {
  const [{ drawYear }, { rasterise }] = await Promise.all([import("./svg.ts"), import("../chart/png.ts")]);
  return { mimeType: "image/png", bytes: rasterise(drawYear(outlook)) };
}
