// Hands a target's kept lights to Siril, WBPP or AstroBin.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sumBy, uniq } from "es-toolkit";
import { messageOf, UserError } from "../../base/errors.ts";
import { toLocalPath, userPath } from "../../base/paths.ts";
import { quote } from "../../base/quote.ts";
import type { Context } from "../../context.ts";
import type { Archive } from "../../frames/archive.ts";
import type { Light } from "../../frames/lights.ts";
import type { WishCalibration } from "../../planner/calibration-count.ts";
import { findLacks, type Lack } from "../../planner/calibration-lacks.ts";
import { countNow } from "../../planner/listing.ts";
import { findLine } from "../../planner/plan-lookup.ts";
import { astrobinCsv, saveAstrobinCsv } from "./astrobin.ts";
import { type Batch, batchesOf } from "./batches.ts";
import { type Outcome, updateFolder } from "./folder.ts";
import { isLightKey, type Owner, refuseOwnersFolder } from "./manifest.ts";
import { pathPart } from "./names.ts";
import { sirilLayout } from "./siril.ts";
import { filesToSpare, treeOf } from "./spare.ts";
import { wbppLayout, withoutKeywords } from "./wbpp.ts";

export const EXPORT_FORMATS = ["siril", "wbpp", "astrobin"] as const;
const DEFAULT_FOLDER = "exports";
const MOST_PROBLEMS_NAMED = 10;

export interface ExportRequest {
  target: string;
  format: (typeof EXPORT_FORMATS)[number];
  to?: string | null;
}

interface Written {
  path: string;
  lights: number;
  /** What happened, and what needs attention. */
  notes: string[];
  /** What to do next. */
  advice: string[];
  csv?: string;
}

export interface Exported extends Written {
  target: string;
  missing: Lack[];
}

interface Subject {
  owner: Owner;
  /** For a file or folder, unlike that of any other line. */
  stem: string;
  kept: Light[];
  batches: Batch[];
  calibration: WishCalibration;
  archive: Archive;
}

function forAstrobin({ stem, kept, batches, calibration }: Subject, to: string): Written {
  const path = /\.csv$/i.test(to) ? to : join(to, `${stem}-astrobin.csv`);
  const { csv, advice } = astrobinCsv(kept, batches, calibration);
  saveAstrobinCsv(path, csv);
  return { path, lights: kept.length, notes: [], advice, csv };
}

function describeOutcome(root: string, { linked, copied, removed, spared, problems }: Outcome): string[] {
  const processed = uniq(removed.map(treeOf)).filter((tree) => existsSync(join(root, tree, "process")));
  const more = problems.length - MOST_PROBLEMS_NAMED;
  return [
    linked + copied + removed.length + problems.length === 0
      ? "Nothing had changed."
      : `Files: ${linked} linked, ${copied} copied, ${removed.length} removed.`,
    copied > 0 && "In a folder on the images' own volume they would be links, which take no room.",
    spared.length > 0 && `${spared.length} file(s) of an earlier export stay, because their night has been archived.`,
    processed.length > 0 &&
      `Siril's "process" folder still holds removed frames in ${processed.join(", ")}. Delete it before stacking again.`,
    ...problems.slice(0, MOST_PROBLEMS_NAMED).map(({ path, reason }) => `${quote(path, 300)}: ${reason}.`),
    more > 0 && `${more} more files have such a problem.`,
  ].filter((note) => note !== false);
}

async function forStacking(
  context: Context,
  { owner, kept, batches, archive }: Subject,
  path: string,
): Promise<Written> {
  refuseOwnersFolder(path, archive.root);
  const { files, advice } = owner.format === "siril" ? sirilLayout(batches) : wbppLayout(batches, path);
  const outcome = await updateFolder(
    { root: path, owner, files, spare: (stale) => filesToSpare(stale, kept, archive) },
    context,
  );
  const spared = outcome.spared.filter(({ frame }) => isLightKey(frame)).length;
  const lights = [...outcome.present].filter((file) => files.get(file)?.type === "light").length + spared;
  const archived = kept.filter(({ file }) => file === "archived").length - spared;
  const notes = describeOutcome(path, outcome);
  if (archived > 0) notes.push(`${archived} more kept light(s) have been archived. Import their folder to add them.`);
  return { path, lights, notes, advice: files.size > 0 ? advice : [] };
}

export async function exportFrames(context: Context, { target, format, to }: ExportRequest): Promise<Exported> {
  const { projectDir, settings } = context;
  const { archive, count } = await countNow(context);
  const line = findLine(count.lines, target);
  const { name, wish } = line;
  const { plan } = line.target;
  const calibration = { ...count.calibration, lines: count.calibration.lines.filter((own) => own.plan === plan) };
  const subject: Subject = {
    owner: { target: wish.id ?? name, planId: plan.plan_id, format },
    stem: withoutKeywords(pathPart(wish.id ?? name)),
    kept: line.lights.filter(({ rejection, file }) => !rejection && file !== "missing"),
    batches: batchesOf(calibration.lines[0]?.needs ?? [], calibration),
    calibration,
    archive,
  };
  const given = to && userPath(projectDir, toLocalPath(to.replace(/^"|"$/g, ""), settings.driveMount));
  const usual = join(projectDir, DEFAULT_FOLDER, format === "astrobin" ? "" : `${subject.stem}-${format}`);
  const place = given || usual;
  try {
    const written = format === "astrobin" ? forAstrobin(subject, place) : await forStacking(context, subject, place);
    const unseen =
      sumBy(line.panes.flat(), ({ kept }) => kept.seconds) - sumBy(subject.kept, ({ frame }) => frame.exposure.seconds);
    if (unseen >= 60)
      written.notes.push(`${(unseen / 3600).toFixed(1)} h of its count have no frames on record, and are left out.`);
    return { ...written, target: name, missing: findLacks(calibration, { evenIfWaived: true }) };
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new UserError(`The export to ${place} stopped (${messageOf(error)}). Put that right and run it again.`);
  }
}
