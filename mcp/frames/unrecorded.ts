import { basename, dirname, relative } from "node:path";
import { maxBy } from "es-toolkit";
import { itemAt } from "../base/lists.ts";
import { DAY_MS, isoUtc, MINUTE_MS, SECOND_MS } from "../base/time.ts";
import { planId } from "../model/plan-id.ts";
import { type CalibrationType, type FrameType, groupsOf, type Plan } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { tokenReader } from "../model/target-name.ts";
import type { Archive } from "./archive.ts";
import { fold } from "./folders.ts";
import type { Frame } from "./frame.ts";
import { inFolder } from "./headers/reader.ts";
import { typeByPlace } from "./image-type.ts";
import { startInName } from "./start-time.ts";

/** An `error` means that shooting again would not raise the count. A `warning` costs only the frames that it names. */
export interface RowCheck {
  error?: string;
  warning?: string;
}

// One lost row followed by one late row is bad luck. Three in succession is a setting.
const SEVERAL = 3;
const ROW_DELAY_MS = 2 * MINUTE_MS;
const DATES = /\d{4}-\d\d-\d\d/g;
const LOOKS_LIKE_FRAMES = /\d{4}-\d\d-\d\d|LIGHT/;

/** Whether this plan's lights can be counted, given its images that have neither a row nor a header. `recorded` are the others. */
export function checkLights(plan: Plan, archive: Archive, recorded: Frame[], rig: CountingRig): RowCheck {
  const pointingOf = tokenReader(planId(plan));
  const locked = archive.unreadableFolders.find(({ path }) => {
    const inside = relative(archive.root, path);
    return pointingOf(inside) !== undefined || (LOOKS_LIKE_FRAMES.test(inside) && !/plan-\w+-\d/.test(inside));
  });
  if (locked) {
    const problem = `The folder ${locked.path} cannot be read (${locked.cause}) and may hold this plan's frames.`;
    return { error: `${problem} Correct its permissions, or move it out of the image folder.` };
  }
  // Calibration frames carry the name of pointing 1 too.
  const images = archive.unrecorded.filter(
    (path) => pointingOf(path) !== undefined && (typeOf(path, archive) ?? "light") === "light",
  );
  const deleted = images.length === 0 ? [] : archive.deleted.filter((frame) => pointingOf(frame.recordedPath));
  return checkRows({ plan, archive, rig, type: "light" }, images, recorded, deleted);
}

/** Likewise for calibration, where only images recent enough to count today matter. */
export function checkCalibration(plan: Plan, type: CalibrationType, archive: Archive, rig: CountingRig): RowCheck {
  const windowMs = plan.calibration_window_days * DAY_MS;
  // Passes quickly over a library that was shot before the plugin was installed.
  const longAgo = isoUtc(Math.max(rig.nowMs - windowMs - 2 * DAY_MS, 0));
  const isOld = (path: string): boolean => (path.slice(archive.root.length).match(DATES)?.at(-1) ?? longAgo) < longAgo;
  const images = archive.unrecorded.filter(
    (path) => !isOld(path) && ageMs(path, archive, rig) <= windowMs && typeOf(path, archive) === type,
  );
  if (images.length === 0) return {};
  const ofType = (frames: Frame[]): Frame[] => frames.filter((frame) => frame.type === type);
  return checkRows({ plan, archive, rig, type }, images, ofType(archive.frames), ofType(archive.deleted));
}

interface CheckScope {
  plan: Plan;
  archive: Archive;
  rig: CountingRig;
  type: FrameType;
}

const PROCESSED = /(?<![a-z])(?:master|result|stack|integration|drizzle|process|calibrated|registered|pp_)|\.fit$/i;

/** Stacking in place leaves its products beside the frames. N.I.N.A. never writes Siril's `.fit`. */
function isProcessed(path: string, { zone }: CountingRig): boolean {
  return PROCESSED.test(`${basename(dirname(path))}/${basename(path)}`) && Number.isNaN(startInName(path, zone));
}

function checkRows(scope: CheckScope, unrecorded: string[], recorded: Frame[], deleted: Frame[]): RowCheck {
  if (unrecorded.length === 0) return {};
  const { plan, archive, rig, type } = scope;
  const rows = [...recorded, ...deleted];
  const candidates = unrecorded.filter((path) => !isProcessed(path, rig));
  if (candidates.length === 0) return {};
  const images = withoutCopies(candidates, rows);
  if (images.length === 0 && recorded.length > 0) return {};
  if (images.length === 0) {
    const fact = `${candidates.length} ${type} image(s), such as ${candidates[0]}, are not where their rows say`;
    return { warning: `${fact}, and count as rejected. To keep them, put their ImageMetaData.csv beside them.` };
  }

  const latest = maxBy(rows, ({ startMs }) => startMs);
  const since = latest
    ? images.filter((path) => isLater(path, latest, scope) && depthFits(path, scope, latest))
    : images;
  const longestMs = Math.max(...groupsOf(plan, type).map((group) => group.exposure_time_seconds ?? 0)) * SECOND_MS;
  const isJustSaved = since.length === 1 && ageMs(itemAt(since, 0), archive, rig) < longestMs + ROW_DELAY_MS;
  const damage = archive.faults.filter(({ path }) => images.some((image) => dirname(image) === dirname(path)));
  const isLostRow = isJustSaved || damage.some(({ text }) => text.includes("cut short"));
  const isBroken = latest ? since.length >= SEVERAL : images.length > 1 || !isLostRow;

  const named = damage.slice(0, 2).map(({ path, text }) => ` ${path} ${text}.`);
  const fact = `${images.length} ${type} image(s) have no metadata row and no header that can be read, such as ${since[0] ?? images[0]}.${named.join("")}`;
  if (isBroken) return { error: `${fact} ${remedy(type)}` };
  if (isJustSaved && images.length === 1) {
    return {
      warning: `The newest ${type} image has no metadata row yet, and no header that can be read. It will count once it has either.`,
    };
  }
  return { warning: `${fact} They are not counted and will be shot again.` };
}

function remedy(type: FrameType): string {
  const switches = type === "light" ? '"Plugin Enabled"' : '"Plugin Enabled", "Non-Lights Enabled"';
  return (
    `They cannot be counted, and more would fare no better. Have N.I.N.A. save FITS or XISF, or in its Session Metadata plugin turn on ${switches} ` +
    'and "CSV Enabled", keep its output directory empty or inside the image folder, and close any spreadsheet that has ' +
    `its ImageMetaData.csv open. Then move these images out of the image folder, or load_sequence with mode "full".`
  );
}

const typeOf = (path: string, archive: Archive): string | undefined => typeByPlace(path.slice(archive.root.length));

function withoutCopies(images: string[], rows: Frame[]): string[] {
  const stems = new Set(rows.map(({ path }) => stemOf(path)));
  const homes = new Set(rows.map(({ path }) => dirname(path)));
  const undatedHomes = new Set([...homes].map((dir) => dir.replace(DATES, "")));
  // With a pattern that only numbers its frames, a new night's folder repeats the names of the last.
  const isAnotherNight = (dir: string): boolean => !homes.has(dir) && undatedHomes.has(dir.replace(DATES, ""));
  return images.filter((path) => isAnotherNight(dirname(path)) || !derivesFrom(path, stems));
}

const stemOf = (path: string): string => fold(basename(path)).replace(/(\.[a-z]\w*)+$/, "");

/** A rejected frame that was moved or renamed `BAD_…`, or a processed copy, `…_c_r.xisf`, keeps the recorded name. */
function derivesFrom(path: string, stems: Set<string>): boolean {
  const words = stemOf(path).split(/(?=[_ .-])/);
  for (let from = 0; from < Math.min(words.length, 4); from++) {
    for (let to = words.length; to > from; to--) {
      if (
        stems.has(
          words
            .slice(from, to)
            .join("")
            .slice(from > 0 ? 1 : 0),
        )
      )
        return true;
    }
  }
  return false;
}

const depthOf = (path: string): number => path.split(/[\\/]/).filter(Boolean).length;
const patternDepth = ({ archive, rig, type }: CheckScope): number =>
  depthOf(archive.root) + depthOf(rig.profile.filePatterns[type]);

/** Stacking programs work in folders below those that N.I.N.A. makes. */
const depthFits = (path: string, scope: CheckScope, latest: Frame): boolean =>
  depthOf(path) <= Math.max(patternDepth(scope), depthOf(latest.path));

/** By this machine's clock. */
export const savedMs = (path: string, { root }: Archive): number => inFolder(root, "stat", path)?.savedMs ?? NaN;

function isLater(path: string, latest: Frame, { archive, rig: { zone } }: CheckScope): boolean {
  const [imageMs, latestMs] = [startInName(path, zone), startInName(latest.path, zone)];
  if (!Number.isNaN(imageMs)) return imageMs >= (latestMs || latest.startMs);
  return savedMs(path, archive) >= (savedMs(latest.path, archive) || latest.startMs);
}

/** A time in the name is on N.I.N.A.'s clock, and the file's own time on this machine's. */
function ageMs(path: string, archive: Archive, { nowMs, zone }: CountingRig): number {
  const startMs = startInName(path, zone);
  return Number.isNaN(startMs) ? Date.now() - savedMs(path, archive) : nowMs - startMs;
}
