import { intersectSpans, type Span, totalMs } from "../base/spans.ts";
import { MINUTE_MS } from "../base/time.ts";
import { DEFAULT_MOON_LIMITS } from "../sky/moon-avoidance.ts";
import type { Job } from "./problem.ts";
import type { Block, Skip } from "./types.ts";
import type { Band, NightView, View } from "./views.ts";

const RIVALS_NAMED = 3;

const degrees = (angleDeg: number): string => `${Number(angleDeg.toFixed(1))}°`;
const longestMs = (spans: readonly Span[]): number => Math.max(0, ...spans.map((span) => span.endMs - span.startMs));

/** Why the Moon rules out these bands, and how to override it. */
function moonSentence({ moon }: NightView, view: View, bands: Band[]): string {
  const moonlit = intersectSpans(view.open, moon!.up)[0]!;
  const atMs = (moonlit.startMs + moonlit.endMs) / 2;
  const needs = bands.map(({ moon: { band, limit, isOwn }, groups }) => {
    const isApart =
      isOwn ||
      limit?.separationDeg === DEFAULT_MOON_LIMITS.oxygen.separationDeg ||
      view.bands.some((other) => other.moon.band === band && other.groups !== groups);
    const name = (isApart && view.candidate.groups[groups[0]!]!.filterName) || band;
    return `${name} needs ${Math.round(moon!.requiredDeg(limit!, atMs))}°`;
  });
  const { band, isOwn } = bands[0]!.moon;
  const lower = isOwn ? "the moon limit on its line or under Filters:" : `its ${band}_separation_deg`;
  return (
    `The Moon is up and ${Math.round(moon!.separationDeg(view.track, atMs))}° away; tonight ${needs.join(" and ")}. ` +
    `To override, set the rule moon_avoidance: false, or lower ${lower}.`
  );
}

/** The bands whose time the Moon cuts short. */
const moonlitBands = (view: View): Band[] => view.bands.filter(({ clear }) => totalMs(clear) < totalMs(view.open));

function whyNotVisible(
  { night }: NightView,
  { candidate, track, gaps, underCeiling }: View,
): Omit<Skip, "candidateIndex"> {
  const floor = `the ${degrees(candidate.minAltitudeDeg)} altitude floor (min_altitude)`;
  const peakDeg = track.peakAltitudeDeg(night);
  if (track.transitAltitudeDeg <= 0) return { code: "never_rises", reason: "It never rises at this site." };
  if (track.transitAltitudeDeg < candidate.minAltitudeDeg) {
    const reason = `Too low: at this site it never rises above ${degrees(track.transitAltitudeDeg)}, below ${floor}.`;
    return { code: "too_low", reason };
  }
  if (peakDeg <= candidate.minAltitudeDeg) {
    const height = peakDeg < 0 ? "it stays below the horizon" : `it gets no higher than ${degrees(peakDeg)}`;
    return { code: "too_low", reason: `Too low: in the dark time left tonight ${height}, so it is under ${floor}.` };
  }
  const { minAltitudeDeg, maxAltitudeDeg = 90 } = candidate;
  if (gaps.some((gap) => gap.ceiling) && underCeiling.every((span) => track.peakAltitudeDeg(span) <= minAltitudeDeg)) {
    const ceiling = `the ${degrees(maxAltitudeDeg)} ceiling (max_altitude)`;
    return { code: "too_high", reason: `Too high: whenever it is over ${floor} tonight, it is also over ${ceiling}.` };
  }
  const margin = `${degrees(candidate.horizonOffsetDeg)} margin (horizon_offset_degrees)`;
  return {
    code: "behind_horizon",
    reason: `It reaches ${degrees(peakDeg)}, but stays behind the profile's horizon plus the ${margin}.`,
  };
}

/** Why a candidate could not take one frame even with the night to itself. */
export function whyImpossible(
  sky: NightView,
  view: View,
  fitsWithoutMoon: () => boolean,
): Omit<Skip, "candidateIndex"> {
  if (view.bands.length === 0) return { code: "complete", reason: "Complete: it has all its frames." };
  if (sky.night.endMs === sky.night.startMs)
    return { code: "window_too_short", reason: "No dark time is left tonight." };
  if (view.visible.length === 0) return whyNotVisible(sky, view);
  if (view.open.length === 0) {
    const why =
      view.allowed.length === 0 ? "holds none of the dark time left tonight" : "is closed whenever it is high enough";
    return { code: "outside_time_window", reason: `Its time window ${why}. Widen or remove the window.` };
  }
  const bands = moonlitBands(view);
  if (bands.length > 0 && fitsWithoutMoon()) return { code: "moon", reason: moonSentence(sky, view, bands) };
  const minutes = Math.ceil(longestMs(view.open) / MINUTE_MS);
  return {
    code: "window_too_short",
    reason: `Its longest window tonight, ${minutes} min, is too short to slew there and take a frame.`,
  };
}

export function whyOutranked(
  sky: NightView,
  job: Job,
  blocks: readonly Block[],
  byTieBreak: boolean,
): Omit<Skip, "candidateIndex"> {
  const windows = job.lanes.flatMap((lane) => lane.windows);
  const rivals = new Set(
    blocks
      .filter((block) => intersectSpans([block], windows).length > 0)
      .map((block) => sky.views[block.candidateIndex]!.candidate.name),
  );
  const others = rivals.size > RIVALS_NAMED ? ` and ${rivals.size - RIVALS_NAMED} more` : "";
  const names = [...rivals].slice(0, RIVALS_NAMED).join(", ") + others || "other targets";
  const bySeason = job.view.candidate.groups.some(({ worth }) => worth);
  const merits = bySeason ? "priority, altitude and season" : "priority and altitude";
  const why = byTieBreak ? "first by tie_break" : `worth more by ${merits}`;
  const bands = moonlitBands(job.view);
  const moon =
    bands.length === job.view.bands.length ? " The Moon shortens its time; moon_avoidance: false overrides that." : "";
  return { code: "outranked", reason: `No time left: while it is up, the night goes to ${names} (${why}).${moon}` };
}

/** For a job that has blocks: the filters that it must leave for another night because of the Moon. */
export function moonNote(sky: NightView, job: Job): string | null {
  const usable = new Set(job.lanes.flatMap((lane) => lane.groups));
  const held = moonlitBands(job.view).filter(({ groups }) => groups.some((index) => !usable.has(index)));
  if (held.length === 0) return null;
  const names = held
    .flatMap(({ groups }) => groups.filter((index) => !usable.has(index)))
    .map((index) => job.view.candidate.groups[index]!.filterName ?? "Unfiltered");
  return `${[...new Set(names)].join(", ")} frames wait for a darker night. ${moonSentence(sky, job.view, held)}`;
}

/** A filler's window is the time that the others leave. */
export function asFiller(skip: Skip): Skip {
  if (skip.code !== "outside_time_window" && skip.code !== "window_too_short") return skip;
  return { ...skip, code: "outranked", reason: "It is a filler, and no time is idle while it can be imaged." };
}
