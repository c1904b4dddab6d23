import { sumBy } from "es-toolkit";
import { messageOf } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { clockTime, hostZone, HOUR_MS, isoLocal, nightDate } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { Answer } from "../model/answer.ts";
import { describeMount, mountIsStowed } from "../model/equipment.ts";
import type { NinaTime, Rig } from "../model/rig.ts";
import { describeTrend } from "../model/trend.ts";
import { findTroubles } from "../model/trouble.ts";
import { readEventHistory } from "../nina/events.ts";
import { readImageHistory } from "../nina/images.ts";
import { readRig } from "../nina/rig.ts";
import { readNightHold } from "../observatory/hold.ts";
import { describeNightHold } from "../observatory/night-hold.ts";
import { summarise } from "../observatory/outline.ts";
import { readSequence, type SequenceReading, withOwner } from "../observatory/sequence-status.ts";
import { describeLacks } from "../planner/calibration-lacks.ts";
import { fetchForecast, forecastProblem } from "../planner/cloud.ts";
import { cloudAhead } from "../planner/describe.ts";
import { findNight, sunAltitudeDeg } from "../sky/ephemeris.ts";
import { type JournalEntry, readJournal } from "../store/journal.ts";
import { readStoredState, readWishlistText } from "../store/state.ts";
import { changesInForce, describeBlock, loadedBlocks } from "./in-force.ts";
import { describeDropped, equipmentProblems, holdProblems } from "./status-problems.ts";
import { readProgress, type TargetProgress } from "./status-progress.ts";
import { clip, describeEquipment, describeFrame, listWithin } from "./status-text.ts";

const STATUS_LIMIT = 1990;
const JOURNAL_LINES = 3;
const FORECAST_MS = 4 * HOUR_MS;
const LEAST_JOURNAL_ROOM = 120;
/** All down to the problems always fits. What follows them is left out, from the end, if it does not. */
const ROOM = { sequence: 200, loaded: 170, changes: 170, lights: 220, problems: 450, notices: 400, calibration: 260 };

/** A part that cannot be read is a problem, and costs no other part. */
class Failures {
  readonly texts = new Set<string>();

  async of<T>(read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      this.texts.add(messageOf(error));
      return undefined;
    }
  }
}

const journalRow = ({ atMs, text }: JournalEntry, time: (atMs: number) => string): string =>
  `${Number.isNaN(atMs) ? "" : `${time(atMs)} `}${JSON.stringify(clip(text, 160))}`;

/** The newest entries that fit go last. */
function withJournal(
  lines: (string | false | undefined)[],
  entries: JournalEntry[],
  { nowMs, zone }: NinaTime,
): string {
  const kept = lines.filter(Boolean);
  while (kept.length > 1 && kept.join("\n").length > STATUS_LIMIT) kept.pop();
  const head = kept.join("\n");
  const time = (atMs: number): string =>
    nightDate(atMs, zone) === nightDate(nowMs, zone) ? clockTime(atMs, zone) : isoLocal(atMs, zone).slice(0, 16);
  const rows = entries.map((entry) => journalRow(entry, time));
  const room = STATUS_LIMIT - head.length - "\nJournal:".length;
  while (rows.length > 1 && sumBy(rows, (row) => row.length + 1) > room) rows.shift();
  const shown = rows.length > 0 && room >= LEAST_JOURNAL_ROOM ? ["Journal:", ...rows] : [];
  return clip([head, ...shown].join("\n"), STATUS_LIMIT);
}

const describeProblems = (problems: string[]): string =>
  `Problems: ${
    listWithin(
      problems.map((text) => clip(text, ROOM.problems - 100)),
      ROOM.problems,
      " ",
    ) || "none."
  }`;

const describeCount = ({ target, taken, wanted, hours_kept, hours_wanted }: TargetProgress): string =>
  hours_wanted === 0
    ? `${quote(target, 30)} ${hours_kept.toFixed(1)} h, with no goal`
    : `${quote(target, 30)} ${taken}/${wanted} (${hours_kept.toFixed(1)} of ${hours_wanted.toFixed(1)} h)`;

async function unreachable({ projectDir }: Context, cause: string): Promise<Answer> {
  const failures = new Failures();
  const time = { nowMs: Date.now(), zone: hostZone };
  const hold = await failures.of(() => readNightHold(projectDir, time));
  const entries = (await failures.of(() => readJournal(projectDir, hostZone).slice(-JOURNAL_LINES))) ?? [];
  const problems = [cause, ...(hold ? [describeNightHold(hold, hostZone)] : []), ...failures.texts];
  const journal = entries.map((entry) => journalRow(entry, (atMs) => isoLocal(atMs, hostZone)));
  const lines = ["Nothing is known about the equipment.", `Problems: ${clip(problems.join(" "), 1200)}`];
  return { text: withJournal(lines, entries, time), data: { reachable: false, problems, journal } };
}

/** All that a routine check needs. An unreachable N.I.N.A. or an unreadable file is a status, not an error. */
export async function nightStatus(context: Context): Promise<Answer> {
  const { nina, projectDir } = context;
  let rig: Rig, reading: SequenceReading;
  try {
    [rig, reading] = await Promise.all([readRig(nina), readSequence(nina)]);
  } catch (error) {
    return unreachable(context, messageOf(error));
  }
  const { profile, equipment, nowMs, zone } = rig;
  const failures = new Failures();
  const [frames = [], events = [], stored = {}, progress] = await Promise.all([
    failures.of(() => readImageHistory(nina)),
    failures.of(() => readEventHistory(nina, zone)),
    failures.of(() => readStoredState(projectDir)),
    failures.of(() => readProgress(context, rig)),
  ]);
  const status = withOwner(reading, stored);
  const lacksList = await failures.of(() => readWishlistText(projectDir) === undefined);
  const hold = await failures.of(() => readNightHold(projectDir, rig));
  const held = (await failures.of(() => holdProblems(context, rig, status))) ?? [];
  const loaded = (await failures.of(() => loadedBlocks(context, rig, status))) ?? [];
  const changes = (await failures.of(() => changesInForce(context, rig))) ?? [];
  const entries = (await failures.of(() => readJournal(projectDir, zone).slice(-JOURNAL_LINES))) ?? [];
  const { targets = [], notices = [], dropped = [], lacks = [], rules = {} } = progress ?? {};
  const cloud = (await failures.of(() => fetchForecast(context, rig, rules))) ?? {};
  const noForecast = forecastProblem(cloud);
  const troubles = findTroubles({ nowMs, events, frames, hasGuider: profile.has.guider });
  const problems = [
    ...equipmentProblems(rig, status),
    ...held,
    ...troubles.map(({ text }) => text),
    ...failures.texts,
    ...(progress?.problems ?? []),
    ...dropped.map(describeDropped),
    ...(noForecast ? [noForecast] : []),
  ];

  const sunDeg = Number(sunAltitudeDeg(profile.site, nowMs).toFixed(1));
  const night = findNight(profile.site, nowMs, "astronomical");
  const darkness = night
    ? `Dark ${clockTime(night.startMs, zone)}-${clockTime(night.endMs, zone)}.`
    : "No astronomical darkness.";
  const sequence = summarise(status);
  const image = frames.at(-1);
  const trend = describeTrend(frames);
  const ahead = loaded.filter(({ state }) => state !== "done");
  const fromMs = Math.max(nowMs, night?.startMs ?? nowMs);
  const forecast = cloud.forecast && cloudAhead(cloud.forecast, { startMs: fromMs, endMs: fromMs + FORECAST_MS }, zone);
  const isAhead = ({ target }: TargetProgress): number => Number(ahead.some((block) => block.target === target));
  const isBegun = ({ taken, wanted }: TargetProgress): number => Number(taken > 0 && taken < wanted);
  const counts = targets.toSorted((a, b) => isAhead(b) - isAhead(a) || isBegun(b) - isBegun(a)).map(describeCount);
  const listed = (title: string, items: string[], room: number): string | false =>
    items.length > 0 && `${title}: ${listWithin(items, room)}.`;
  const lines = [
    `${isoLocal(nowMs, zone)}. Sun ${sunDeg}°. ${darkness}${lacksList ? " There is no PLAN.md." : ""}`,
    describeEquipment(rig),
    clip(sequence, ROOM.sequence),
    listed("Loaded", ahead.map(describeBlock), ROOM.loaded),
    listed(
      "In force",
      changes.map(({ summary }) => summary),
      ROOM.changes,
    ),
    `Last frame: ${image ? describeFrame(image, nowMs) : "none"}.`,
    listed("Lights", counts, ROOM.lights),
    describeProblems(problems),
    forecast,
    trend,
    notices.length > 0 && `Notices: ${listWithin(notices, ROOM.notices, " ")}`,
    lacks.length > 0 && `Calibration: ${listWithin(describeLacks(lacks), ROOM.calibration, " ")}`,
  ];

  const data = {
    reachable: true,
    at: isoLocal(nowMs, zone),
    sun_altitude_deg: sunDeg,
    night: night && { dusk: isoLocal(night.startMs, zone), dawn: isoLocal(night.endMs, zone) },
    safe: profile.has.safety_monitor ? equipment.safety_monitor.safe : null,
    mount: { state: describeMount(equipment.mount), stowed: mountIsStowed(equipment.mount) },
    roof: equipment.dome.connected && equipment.dome.shutter !== "none" ? equipment.dome.shutter : null,
    sequence: { state: status.state, summary: sequence, path: status.path, ours: status.ours?.kind ?? null },
    current_target: status.stepIndex === undefined ? null : status.path[1],
    last_frame: image ? { at: isoLocal(image.savedAtMs, zone), summary: describeFrame(image, nowMs) } : null,
    progress: targets,
    problems,
    journal: entries.map((entry) => journalRow(entry, (atMs) => isoLocal(atMs, zone))),
    held: hold
      ? {
          kind: hold.kind,
          by: hold.by,
          until: hold.kind === "pause" ? isoLocal(hold.untilMs, zone) : null,
          summary: describeNightHold(hold, zone),
        }
      : null,
    loaded,
    changes,
    trend: trend ?? null,
    forecast: forecast ?? null,
    dropped,
    notices,
    calibration_lacking: lacks,
  };
  return { text: withJournal(lines, entries, rig), data };
}
