// Collects one night from N.I.N.A., the image folder, the journal and the night record.
import { UserError } from "../../base/errors.ts";
import { noonToNoon, type Span } from "../../base/spans.ts";
import { hostZone, MINUTE_MS, type Zone } from "../../base/time.ts";
import type { Context } from "../../context.ts";
import { type Archive, fetchArchive, readArchive } from "../../frames/archive.ts";
import type { Horizon } from "../../model/profile.ts";
import type { CountingRig, Rig } from "../../model/rig.ts";
import type { Site, Twilight } from "../../model/target.ts";
import { NinaError } from "../../nina/client.ts";
import { readImageHistory } from "../../nina/images.ts";
import { readRig } from "../../nina/rig.ts";
import { isRunning } from "../../nina/sequence.ts";
import { readRun } from "../../observatory/evidence.ts";
import { calibrationOwed } from "../../planner/calibration-due.ts";
import { findLacks, type Lack } from "../../planner/calibration-lacks.ts";
import { fileProgress } from "../../planner/plan-lookup.ts";
import { countOwnersList, countWishes, type WishCount } from "../../planner/planned-wishes.ts";
import { emptyWishlist } from "../../wishlist/types.ts";
import { addEvidence, type Evidence, readEvidence, recallRig, rememberRig, withRun } from "../../store/evidence.ts";
import { type JournalEntry, readJournal } from "../../store/journal.ts";
import { type NightRecord, readNightRecord } from "../../store/night-record.ts";
import { chooseDate, darknessOf } from "./calendar.ts";
import { type DarkTime, splitDarkTime } from "./dark-time.ts";
import { type FinalState, unverifiedState, verifiedState } from "./final-state.ts";
import { dueSpans, withoutCancelled } from "./happenings.ts";
import {
  attributeLights,
  countUnknownImages,
  exposureOf,
  findTargets,
  framesWithoutRows,
  type Light,
  nightOf,
  type Target,
} from "./lights.ts";
import { findOutliers } from "./outliers.ts";
import { chooseThumbnails, unlessNinaFails } from "./pictures.ts";
import { type CalibrationRow, type Counted, countPlans, tallyCalibration } from "./tallies.ts";
import { type JournalEvent, readNightEvents } from "../../store/events.ts";

export interface ReportRequest {
  date?: string | null;
  notes?: string | null;
}

export interface Night extends Evidence {
  date: string;
  nowMs: number;
  zone: Zone;
  /** Absent if N.I.N.A. is down and was never seen from this folder. */
  site?: Site;
  horizon?: Horizon;
  twilight: Twilight;
  darkness: Span | null;
  /** Null before dusk, and without darkness. */
  darkTime: DarkTime | null;
  record?: NightRecord;
  journal: JournalEvent[];
  /** False when the images or their rows could not be read, so that "no frames" would be a guess. */
  framesKnown: boolean;
  targets: Target[];
  counted: Counted[];
  lights: Light[];
  outliers: Map<Light, string>;
  calibration: CalibrationRow[];
  lacks: Lack[];
  finalState: FinalState;
  /** What the report could not find out, and why. */
  caveats: string[];
}

interface Sources {
  /** Absent while N.I.N.A. does not answer. */
  live?: Rig;
  rig?: CountingRig;
  archive: Archive;
  finalState: FinalState;
}

function unknownArchive(context: Context): Archive {
  const empty = readArchive(context, { nowMs: Date.now(), zone: hostZone, profile: { imageDir: "" } });
  const failure =
    "N.I.N.A. has not yet said where its images are, so frames cannot be counted. Write the report again once it runs.";
  return { ...empty, failure };
}

async function openSources(context: Context): Promise<Sources> {
  const { nina, projectDir } = context;
  try {
    const [live, running] = await Promise.all([readRig(nina), unlessNinaFails(isRunning(nina))]);
    rememberRig(projectDir, live);
    return {
      live,
      rig: live,
      archive: await fetchArchive(context, live),
      finalState: verifiedState(live, running ?? null),
    };
  } catch (error) {
    if (!(error instanceof NinaError)) throw error;
    const rig = recallRig(projectDir);
    return {
      rig,
      archive: rig ? readArchive(context, rig) : unknownArchive(context),
      finalState: unverifiedState(error.message),
    };
  }
}

/** A clock that was only carried forward cannot be behind what has already been written down. */
function presentMs({ live, rig, archive }: Sources, journal: JournalEntry[]): number {
  if (live) return live.nowMs;
  const tracesMs = [...archive.frames.map((frame) => exposureOf(frame).endMs), ...journal.map(({ atMs }) => atMs)];
  return tracesMs.reduce((latest, atMs) => (atMs > latest ? atMs : latest), rig?.nowMs ?? Date.now());
}

function findDarkness(
  date: string,
  rig: CountingRig | undefined,
  record?: NightRecord,
): Pick<Night, "twilight" | "darkness"> {
  const wanted = record?.twilight ?? "astronomical";
  for (const twilight of [wanted, "nautical"] as const) {
    const darkness = rig && darknessOf(date, rig.profile.site, rig.zone, twilight);
    if (darkness) return { twilight, darkness };
  }
  return { twilight: wanted, darkness: null };
}

/** Without a PLAN.md that can be read, each plan file counts by itself. */
function countAll(
  context: Context,
  rig: CountingRig | undefined,
  archive: Archive,
  date: string,
  caveats: string[],
): Omit<WishCount, "calibration"> & Partial<WishCount> {
  if (!rig || archive.failure) return { lines: [], notes: [], others: () => [] };
  try {
    return countOwnersList(context, rig, { archive, date });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    caveats.push(error.message);
    return countWishes(context, rig, emptyWishlist(), { archive });
  }
}

export async function gatherNight(context: Context, request: ReportRequest): Promise<Night> {
  const { nina, projectDir } = context;
  const sources = await openSources(context);
  const { live, rig, archive, finalState } = sources;
  const zone = rig?.zone ?? hostZone;
  const wholeJournal = readJournal(projectDir, zone);
  const nowMs = presentMs(sources, wholeJournal);
  const wasUsed = (date: string): boolean =>
    Boolean(readNightRecord(projectDir, date)) || nightOf(archive, noonToNoon(date, zone)).frames.length > 0;
  const date = chooseDate(request.date ?? undefined, { nowMs, zone }, rig?.profile.site, wasUsed);

  const record = readNightRecord(projectDir, date);
  const { twilight, darkness } = findDarkness(date, rig, record);
  const day = noonToNoon(date, zone);
  day.endMs = Math.max(day.endMs, darkness?.endMs ?? 0);
  const [run, history = []] = live
    ? await Promise.all([unlessNinaFails(readRun(context, live, day)), unlessNinaFails(readImageHistory(nina))])
    : [];

  const caveats = archive.failure ? [archive.failure] : [];
  const tonight = nightOf(archive, day);
  const withoutRows = framesWithoutRows(history, tonight, day);
  const unknownImages = countUnknownImages(tonight, withoutRows, day, zone);
  if (unknownImages > 0) {
    caveats.push(
      `${unknownImages} image(s) of this night have no header or metadata row that can be read, and are left out; check_setup says why.`,
    );
  }
  if (withoutRows.length > 0) {
    caveats.push(
      `${withoutRows.length} frame(s) are known only from N.I.N.A.'s history. With no header or metadata row that can be read, they do not ` +
        "count towards a plan; check_setup says what to change.",
    );
    tonight.frames.push(...withoutRows);
  }
  const count = countAll(context, rig && { ...rig, nowMs }, archive, date, caveats);
  const targets = findTargets(projectDir, record, count, day, caveats);
  const lights = attributeLights(targets, count, tonight, day);
  const { lines, calibration } = count;
  const counted = rig
    ? countPlans(
        targets,
        (target) =>
          lines.find((line) => line.target === target)?.target?.progress ??
          fileProgress(
            context,
            { ...rig, nowMs },
            { plan: target.plan, path: target.path ?? "" },
            { archive, lines: [] },
          ),
        caveats,
      ).map((one) => ({ ...one, tallies: lines.find(({ target }) => target?.plan === one.plan)?.panes.flat() }))
    : [];
  const byThemselves = counted.filter(({ plan }) => !calibration?.lines.some((line) => line.plan === plan));
  const thumbnails = await chooseThumbnails(nina, history, lights, readEvidence(projectDir, date).thumbnails, zone);
  const evidence = addEvidence(projectDir, date, ({ runs, notes }) => ({
    runs: withRun(runs, run),
    thumbnails,
    notes: request.notes?.trim() || notes,
  }));

  const journal = readNightEvents(projectDir, day, zone, context.log);
  const runs = evidence.runs.map((each) => withoutCancelled(each, journal));
  const framesKnown = lights.length > 0 || (!archive.failure && unknownImages === 0);
  const darkTime =
    rig && framesKnown && darkness && nowMs > darkness.startMs
      ? splitDarkTime({
          darkness: { startMs: darkness.startMs, endMs: Math.min(darkness.endMs, nowMs) },
          lights: lights.map(({ frame }) => exposureOf(frame)),
          calibration: tonight.frames.filter(({ type }) => type !== "light").map(exposureOf),
          runs,
          due: dueSpans(record, journal, day.endMs),
          alertsMs: journal.filter(({ kind }) => kind === "alert").map(({ atMs }) => atMs),
          flipWaitMs: (rig.profile.flip.pauseMinutesBeforeMeridian + rig.profile.flip.minutesAfterMeridian) * MINUTE_MS,
        })
      : null;

  return {
    ...evidence,
    runs,
    date,
    nowMs,
    zone,
    site: rig?.profile.site,
    horizon: live?.horizon,
    twilight,
    darkness,
    darkTime,
    record,
    journal,
    framesKnown,
    targets,
    counted,
    lights,
    outliers: findOutliers(lights),
    calibration: tallyCalibration(tonight.frames, byThemselves, calibration ? calibrationOwed(calibration) : []),
    lacks: calibration ? findLacks(calibration) : [],
    finalState,
    caveats: [...new Set(caveats)],
  };
}
