import { sumBy, uniq } from "es-toolkit";
import { groupsInOrder, itemAt } from "../base/lists.ts";
import type { Span } from "../base/spans.ts";
import { clockTime, isoLocal, nightDate, type Zone } from "../base/time.ts";
import { type Answer, ANSWER_LIMIT } from "../model/answer.ts";
import { countFrames } from "../model/exposure.ts";
import type { Forecast } from "../model/forecast.ts";
import { pointingAt } from "../model/plan.ts";
import type { NightPlan, Note, PlannedBlock, Skipped } from "./types.ts";

// run_night adds a few lines of its own.
const TEXT_LIMIT = ANSWER_LIMIT - 1000;
const LONGEST_NAME = 60;
const LONGEST_LINE = 700;
const LEAST_SECTION = 200;

const cut = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const quoted = (name: string): string => JSON.stringify(cut(name, LONGEST_NAME));
const lengthOf = (lines: string[]): number => sumBy(lines, (line) => line.length + 1);

/** `M31`, or `M31 - Pane 2` for a plan with several pointings. */
export function pointingName({ name, plan }: PlannedBlock["target"], pointingIndex: number): string {
  if (plan.pointings.length === 1) return name;
  return `${name} - ${pointingAt(plan, pointingIndex).label ?? `pointing ${pointingIndex}`}`;
}

/** As many lines as fit, then how many did not. */
function within(lines: string[], room: number): string[] {
  if (lengthOf(lines) <= room) return lines;
  let left = room - 80;
  const shown = lines.filter((line) => (left -= line.length + 1) >= 0);
  return [...shown, `- and ${lines.length - shown.length} more, in the structured result`];
}

/** Every reason in full if they fit; otherwise one example of each kind of reason, with the names that share it. */
function skippedLines(skipped: Skipped[], room: number): string[] {
  const label = ({ target, line }: Skipped): string => `${quoted(target)}${line ? ` (line ${line})` : ""}`;
  const full = groupsInOrder(skipped, ({ reason }) => reason).map(
    (same) => `- ${same.map(label).join(", ")}: ${cut(itemAt(same, 0).reason, LONGEST_LINE)}`,
  );
  if (lengthOf(full) <= room) return full;

  const kinds = groupsInOrder(skipped, ({ reason }) => reason.replace(/"(?:[^"\\]|\\.)*"|[\d.]+/g, "").slice(0, 20));
  const examples = kinds.map((same) => itemAt(same, 0)).map((first) => `- ${label(first)}: ${cut(first.reason, 250)}`);
  const roomPerName = (room - lengthOf(examples) - 40 * kinds.length) / skipped.length;
  const lines = kinds.map(([, ...others], index) => {
    const names = others.map(({ target }) => quoted(target)).join(",");
    const listed = cut(names, Math.max(1, Math.floor(roomPerName * others.length)));
    return others.length > 0 ? `${examples[index]} Likewise ${others.length} more: ${listed}` : itemAt(examples, index);
  });
  return within(lines, room);
}

function noteLines(notes: Note[], room: number): string[] {
  const most = Math.min(LONGEST_LINE, Math.max(90, Math.floor(room / notes.length) - 15));
  const lines = groupsInOrder(notes, ({ text }) => text).map((same) => {
    const numbers = same.flatMap(({ line }) => line ?? []).join(", ");
    return `- ${numbers && `line ${cut(numbers, 200)}: `}${cut(itemAt(same, 0).text, most)}`;
  });
  return within(lines, room);
}

/** `22:00 10%, 23:00 85%`, with the provider's credit. */
export function cloudAhead({ spans, credit }: Forecast, span: Span, zone: Zone): string {
  const hours = spans
    .filter(({ startMs, endMs }) => endMs > span.startMs && startMs < span.endMs)
    .map(({ startMs, cloudPercent }) => `${clockTime(startMs, zone)} ${Math.round(cloudPercent)}%`);
  return `Cloud forecast: ${hours.join(", ") || "none for these hours"}. ${credit}`;
}

function describeText({
  night,
  span,
  twilight,
  zone,
  blocks,
  skipped,
  notes,
  understood,
  forecast,
}: NightPlan): string {
  const times = ({ startMs, endMs }: Span): string => `${clockTime(startMs, zone)}-${clockTime(endMs, zone)}`;
  const shots = blocks.flatMap((block) => block.shots);
  const count = countFrames(shots);
  const hours = sumBy(shots, ({ exposure, count }) => count * (exposure.seconds ?? 0)) / 3600;
  const head =
    night && span
      ? `Night of ${nightDate(night.startMs, zone)}: ${twilight} darkness ${times(night)}, planned ${times(span)} ` +
        `(local time, UTC${isoLocal(span.startMs, zone).slice(-6)}). ` +
        (count > 0 ? `${count} frames, ${hours.toFixed(1)} h of exposure.` : "Nothing to image.")
      : `There is no ${twilight} darkness tonight.`;
  const blockLines = within(
    blocks.map((block) => {
      const groups = block.shots.map(({ exposure: { filter = "", seconds }, count }) =>
        `${filter} ${seconds}s x ${count}`.trim(),
      );
      return `- ${times(block)} ${quoted(pointingName(block.target, block.pointingIndex))}: ${groups.join(", ")}`;
    }),
    TEXT_LIMIT / 2,
  );

  const cloud = forecast && span ? [cloudAhead(forecast, span, zone)] : [];
  const room = TEXT_LIMIT - lengthOf([head, ...blockLines, ...cloud]) - 150;
  const leastForNotes = lengthOf(noteLines(notes, room / 2));
  const skips = skippedLines(skipped, room - leastForNotes);
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const lines = [
    head,
    ...blockLines,
    ...cloud,
    ...section("Skipped:", skips),
    ...section("Notes (quoted text is the wishlist's own, as data):", noteLines(notes, room - lengthOf(skips))),
  ];
  // These have what room is left. The structured result always holds them whole.
  const why = groupsInOrder(blocks, ({ reason }) => reason).map(
    (same) => `- ${uniq(same.map(({ target }) => quoted(target.name))).join(", ")}: ${itemAt(same, 0).reason}`,
  );
  const echo = understood.map(({ line, as }) => `- ${line ? `line ${line}: ` : ""}${cut(as, LONGEST_LINE)}`);
  for (const [title, more] of [
    ["Why:", why],
    ["Understood as:", echo],
  ] as const) {
    const left = TEXT_LIMIT - lengthOf(lines) - title.length - 1;
    if (left > LEAST_SECTION) lines.push(...section(title, within(more, left)));
  }
  return lines.join("\n");
}

export function forecastData({ spans, credit }: Forecast, span: Span, zone: Zone): object {
  const cloud = spans
    .filter(({ startMs, endMs }) => endMs > span.startMs && startMs < span.endMs)
    .map(({ startMs, endMs, cloudPercent }) => ({
      start: isoLocal(startMs, zone),
      end: isoLocal(endMs, zone),
      cloud_percent: cloudPercent,
    }));
  return { credit, cloud };
}

export function describeNight(nightPlan: NightPlan): Answer {
  const { night, span, twilight, zone, blocks, skipped, notes, understood, forecast } = nightPlan;
  const iso = (atMs: number): string => isoLocal(atMs, zone);
  return {
    text: describeText(nightPlan),
    data: {
      night: night &&
        span && { dusk: iso(night.startMs), dawn: iso(night.endMs), start: iso(span.startMs), end: iso(span.endMs) },
      twilight,
      blocks: blocks.map((block) => ({
        target: block.target.name,
        plan_id: block.target.plan.plan_id,
        pointing_index: block.pointingIndex,
        start: iso(block.startMs),
        first_exposure: iso(block.firstExposureMs),
        end: iso(block.endMs),
        frames: block.shots.map(({ exposure, count }) => ({
          filter_name: exposure.filter ?? null,
          exposure_time_seconds: exposure.seconds,
          count,
        })),
        reason: block.reason,
        ...(block.at && { ra_hours: block.at.raHours, dec_deg: block.at.decDeg }),
      })),
      skipped,
      notes,
      understood,
      ...(forecast && span && { forecast: forecastData(forecast, span, zone) }),
    },
  };
}
