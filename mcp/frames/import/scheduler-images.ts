// The images that Target Scheduler lists, each with its verdict.
import { sep } from "node:path";
import { z } from "zod";
import { toLocalPath } from "../../base/paths.ts";
import { SECOND_MS } from "../../base/time.ts";
import type { WishedTarget } from "../../wishlist/types.ts";
import type { Series } from "../frame.ts";
import { emptyShelf, type Setting, shelve } from "../headers/shelf.ts";
import type { Row } from "./scheduler-tables.ts";
import type { ImportedFolder } from "./stored.ts";

const reading = z.number().optional().catch(undefined);
const unsigned = z.number().min(0).optional().catch(undefined);

const metadataSchema = z.object({
  FileName: z.string().min(1),
  ExposureStartTime: z.string().catch(""),
  ExposureDuration: z.number(),
  Gain: unsigned,
  Offset: unsigned,
  Binning: z.string().catch(""),
  DetectedStars: unsigned,
  HFR: unsigned,
  HFRStDev: unsigned,
  ADUMedian: unsigned,
  GuidingRMSArcSec: unsigned,
  CameraTemp: reading,
  CameraTargetTemp: reading,
});

function parseMetadata(json: string): z.infer<typeof metadataSchema> | undefined {
  try {
    return metadataSchema.parse(JSON.parse(json));
  } catch {
    // The caller counts these rows, and says so.
    return undefined;
  }
}

/** Version 4 wrote "not graded" with the grader off, and an upgrade may leave a reject's status at 0. */
function verdictOf({ gradingstatus, accepted, rejectreason }: Row<"acquiredimage">): Series["importedVerdict"] {
  if ((gradingstatus ?? accepted) === 1) return { keep: true };
  if (rejectreason === "not graded" || (!rejectreason && gradingstatus !== 2)) return undefined;
  return { keep: false, reason: `Target Scheduler rejected it${rejectreason && ` (${rejectreason})`}` };
}

/** A row whose target was deleted has no position. Its verdict still holds for the file. */
export function shelveImages(
  rows: Row<"acquiredimage">[],
  targets: Map<number, WishedTarget>,
  driveMount: string | undefined,
): { folders: ImportedFolder[]; unreadRows: number } {
  const folders = new Map<string, ImportedFolder>();
  let unreadRows = 0;
  for (const row of rows) {
    const image = parseMetadata(row.metadata);
    if (!image) {
      unreadRows++;
      continue;
    }
    const path = toLocalPath(image.FileName, driveMount).replace(/[\\/]/g, sep);
    const dir = path.slice(0, path.lastIndexOf(sep) + 1);
    const folder = folders.get(dir) ?? { dir, ...emptyShelf() };
    folders.set(dir, folder);
    const target = targets.get(row.targetid);
    const setting: Setting = {
      type: "light",
      exposure: {
        filter: row.filtername || undefined,
        seconds: image.ExposureDuration,
        gain: image.Gain,
        offset: image.Offset,
        binning: parseInt(image.Binning) || undefined,
      },
      setpointC: image.CameraTargetTemp,
      at: target?.at,
      angleDeg: target?.angleDeg,
      objectName: target?.name,
      importedVerdict: verdictOf(row),
    };
    const hasZone = /(Z|[+-]\d\d:\d\d)$/.test(image.ExposureStartTime);
    const startMs = (hasZone && Date.parse(image.ExposureStartTime)) || row.acquireddate * SECOND_MS;
    const place = shelve(folder, path.slice(dir.length), setting, startMs, image.CameraTemp ?? null);
    (folder.statistics ??= {})[place] = {
      hfr: image.HFR || null,
      hfrStDev: image.HFRStDev || null,
      stars: image.DetectedStars ?? null,
      guidingRmsArcsec: image.GuidingRMSArcSec || null,
      background: image.ADUMedian || null,
    };
  }
  return { folders: [...folders.values()], unreadRows };
}
