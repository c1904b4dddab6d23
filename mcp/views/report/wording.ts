// What the report says, as plain text in sections. The Markdown and the page only lay it out.
import { round } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { USES } from "./dark-time.ts";
import { describeLacks } from "../../planner/calibration-lacks.ts";
import type { DarkSeconds, Entry, Figures, FrameRemark } from "./figures.ts";
import { groupBy } from "./outliers.ts";
import { sum } from "./tallies.ts";

export interface Section {
  title: string;
  text?: string;
  /** Every column after the first `labels` holds numbers. */
  table?: { head: string[]; labels: number; rows: string[][] };
  items?: { lead: string; text: string }[];
}

const MAX_ITEMS = 40;
/** More than a night of 60 s frames. */
const MAX_REJECTED = 1000;
const MAX_ITEM_CHARACTERS = 600;
const MAX_SUMMARY_TARGETS = 6;

export const clip = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const hourOf = (iso: string): string => iso.slice(11, 16);

/** `3 h 05 min`, `12 min` or `40 s`. */
export function duration(seconds: number): string {
  if (seconds > 0 && seconds < 59.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")} min`;
}

export const share = (seconds: number, { total }: DarkSeconds): string =>
  `${Math.round((100 * seconds) / (total || 1))} %`;
export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function bounded(items: NonNullable<Section["items"]>, most = MAX_ITEMS): Section["items"] {
  const more = items.length - most;
  const shown = items.slice(0, most).map(({ lead, text }) => ({ lead, text: clip(text, MAX_ITEM_CHARACTERS) }));
  return more > 0 ? [...shown, { lead: "…", text: `and ${more} more` }] : shown;
}

const listOr = (title: string, items: NonNullable<Section["items"]>, none: string, most?: number): Section =>
  items.length > 0 ? { title, items: bounded(items, most) } : { title, text: none };

function againstPlan({ planned, taken }: { planned: number | null; taken: number }): string {
  if (!planned) return "";
  return taken > planned
    ? ` (all ${planned} planned, and ${taken - planned} more in time gained)`
    : ` of ${planned} planned`;
}

/** The night in one sentence. */
export function headline({ lights, targets, dark_time_seconds: time, night, final_state }: Figures): string {
  if (!lights) return "The frames could not be counted.";
  // A short list ends before dawn, and its report is the one that is read at breakfast.
  const soFar = night?.in_progress && final_state.sequence_running !== false ? " so far" : "";
  if (lights.taken === 0) {
    const clouded = time && time.weather > 0 ? ` It was unsafe for ${duration(time.weather)} of the darkness.` : "";
    return `No lights were taken${soFar}.${clouded}`;
  }
  const imaged = new Set(targets.filter(({ taken }) => taken > 0).map(({ target }) => target));
  const rejected = lights.rejected > 0 ? `, ${lights.rejected} rejected` : "";
  return (
    `${duration(lights.hours * 3600)} on ${plural(imaged.size, "target")}${soFar}: ` +
    `${plural(lights.taken, "light")}${againstPlan(lights)}${rejected}.`
  );
}

export function targetsSection({ targets, lights }: Figures): Section {
  const title = "Targets";
  if (targets.length === 0) return { title, text: lights ? "Nothing was planned or taken." : "Unknown." };
  const rows = targets.map((row) => [
    row.target,
    row.filter_name ?? "–",
    String(row.planned ?? "–"),
    String(row.taken),
    String(row.rejected),
    row.hours.toFixed(2),
  ]);
  return { title, table: { head: ["Target", "Filter", "Planned", "Taken", "Rejected", "Hours"], labels: 2, rows } };
}

export function darkTimeSection({ dark_time_seconds: time, night, lights, unsafe_spells }: Figures): Section {
  const title = "Where the dark time went";
  if (!lights) return { title, text: "Unknown without the frames." };
  if (!night) return { title, text: "There was no darkness, astronomical or nautical." };
  if (!time) return { title, text: `Darkness begins at ${hourOf(night.dusk)}.` };
  const spells = unsafe_spells.slice(0, 8).map(({ start, end }) => `${hourOf(start)}–${hourOf(end)}`);
  const more = unsafe_spells.length > spells.length ? ` and ${unsafe_spells.length - spells.length} more` : "";
  const text = [
    `${capitalised(night.twilight)} darkness from ${hourOf(night.dusk)} to ${hourOf(night.dawn)}: ` +
      `${duration(time.total)}${night.in_progress ? " so far" : ""}.`,
    ...(spells.length > 0 ? [`Unsafe ${spells.join(", ")}${more}.`] : []),
    ...(time.calibration >= 60 ? [`The overhead includes ${duration(time.calibration)} of calibration frames.`] : []),
    ...(time.unexplained >= 60
      ? [
          `N.I.N.A.'s events are missing for ${duration(time.unexplained)} of the idle time, which may have been weather or faults.`,
        ]
      : []),
  ].join(" ");
  const rows = USES.map((use) => [capitalised(use), duration(time[use]), share(time[use], time)]);
  return { title, text, table: { head: ["Use", "Time", "Share"], labels: 1, rows } };
}

const frameItems = (remarks: FrameRemark[]): NonNullable<Section["items"]> =>
  remarks.map(({ at, target, filter_name, reason, file_name }) => ({
    lead: hourOf(at),
    text: `${target}${filter_name ? `, ${filter_name}` : ""}: ${reason}\n${file_name}`,
  }));

const entryItems = (entries: Entry[]): NonNullable<Section["items"]> =>
  entries.map(({ at, by, text }) => ({
    lead: hourOf(at),
    text: by && by !== "auto" ? `${capitalised(by)}: ${text}` : text,
  }));

function lackingSections({ calibration_lacking: lacks }: Figures): Section[] {
  const items = describeLacks(lacks).map((text) => ({ lead: "", text }));
  return items.length > 0 ? [{ title: "Lights that lack calibration", items: bounded(items) }] : [];
}

function calibrationSection({ calibration, lights }: Figures): Section {
  const title = "Calibration taken and owed";
  if (calibration.length === 0)
    return { title, text: lights ? "None was taken, and none is known to be owed." : "Unknown." };
  const rows = calibration.map(({ type, kind, taken, owed }) => [
    `${capitalised(type)} ${kind}`.trim(),
    String(taken),
    String(owed),
  ]);
  return { title, table: { head: ["Frames", "Taken", "Owed"], labels: 1, rows } };
}

function remainingSection({ remaining, skipped }: Figures): Section {
  const items = remaining.map(({ target, taken, wanted, hours_left, hours_kept, hours_wanted, held, groups }) => {
    const kept = hours_kept === undefined ? "" : `${round(hours_kept, 1)}`;
    // A line that is never complete wants no hours of its own.
    if (hours_wanted === 0) return { lead: String(taken), text: `${target}: ${kept} h, with no goal.` };
    const lacking = groups.map((group) =>
      `${group.filter_name ?? ""} ${group.count} × ${group.exposure_time_seconds} s`.trim(),
    );
    const rest = groups.length === 0 ? "complete." : `${duration(hours_left * 3600)} to go (${lacking.join(", ")}).`;
    const sofar = hours_wanted ? `${kept} of ${round(hours_wanted, 1)} h, ` : "";
    return { lead: `${taken}/${wanted}`, text: `${target}: ${sofar}${rest}${held ? `\n${held}` : ""}` };
  });
  const leftOut = skipped.map(({ target, reason }) => ({ lead: "skipped", text: `${target}: ${reason}` }));
  return listOr("What remains", [...items, ...leftOut], "No plan could be counted for this night.");
}

/** The sections below the charts. */
export function detailSections(figures: Figures): Section[] {
  const failures = figures.failures.map(({ text, count, first, last }) => ({
    lead: hourOf(first),
    text: count > 1 ? `${text} (${count} times, until ${hourOf(last)})` : text,
  }));
  const noFrames = figures.lights ? "None." : "Unknown.";
  return [
    remainingSection(figures),
    calibrationSection(figures),
    ...lackingSections(figures),
    listOr("Rejected frames", frameItems(figures.rejected), noFrames, MAX_REJECTED),
    listOr("Frames that stand out", frameItems(figures.outliers), noFrames),
    listOr("Interventions", entryItems(figures.interventions), "None."),
    listOr("Failures", failures, "None was recorded."),
  ];
}

export function finalStateSection({ final_state: state }: Figures): Section {
  const source = state.at ? ` Read from N.I.N.A. at ${state.at.slice(0, 10)} ${hourOf(state.at)}.` : "";
  return { title: "Final state", text: `${state.headline}. ${state.summary}${source}` };
}

export const caveatSections = ({ caveats }: Figures): Section[] =>
  caveats.length > 0 ? [{ title: "Needs attention", items: bounded(caveats.map((text) => ({ lead: "", text }))) }] : [];

export const journalSections = (entries: Entry[]): Section[] =>
  entries.length > 0 ? [{ title: "Journal", items: bounded(entryItems(entries)) }] : [];

/** Short enough for a phone's notification. */
export function summaryLines(figures: Figures): string[] {
  const { dark_time_seconds: time, interventions, failures, calibration, remaining, caveats } = figures;
  const imaged = groupBy(
    figures.targets.filter(({ taken }) => taken > 0),
    ({ target }) => target,
  ).map(
    (rows) =>
      `${JSON.stringify(clip(itemAt(rows, 0).target, 40))} ${duration(sum(rows.map(({ hours }) => hours)) * 3600)}`,
  );
  const more = imaged.length > MAX_SUMMARY_TARGETS ? ` and ${imaged.length - MAX_SUMMARY_TARGETS} more` : "";
  const owed = sum(calibration.map((row) => row.owed));
  const left = sum(remaining.map(({ wanted, taken, hours_wanted }) => (hours_wanted === 0 ? 0 : wanted - taken)));
  const counts = [
    interventions.length > 0 && plural(interventions.length, "intervention"),
    failures.length > 0 && plural(sum(failures.map(({ count }) => count)), "failure"),
    owed > 0 && `${plural(owed, "calibration frame")} owed`,
    left > 0 && `${plural(left, "light")} still to take`,
  ].filter(Boolean);
  return [
    `Night of ${figures.date}. ${headline(figures)}`,
    `${figures.final_state.headline}.`,
    imaged.length > 0 && `${imaged.slice(0, MAX_SUMMARY_TARGETS).join(", ")}${more}.`,
    time && `Dark time: ${USES.map((use) => `${use} ${duration(time[use])}`).join(", ")}.`,
    counts.length > 0 && `${counts.join(", ")}.`,
    caveats[0] && `Needs attention: ${clip(caveats[0], 240)}`,
  ].filter((line) => typeof line === "string");
}
