import { maxBy } from "es-toolkit";
import { DAY_MS } from "../base/time.ts";
import type { Archive } from "../frames/archive.ts";
import { typeByPlace, typeInPath } from "../frames/image-type.ts";
import { startInName } from "../frames/start-time.ts";
import { savedMs } from "../frames/unrecorded.ts";
import type { Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { fail, type Finding, ok, skipped, warn } from "./check.ts";

const PATTERN_SETTING = 'Options > Imaging > "Image File Pattern"';
const GOOD_PATTERN = "$$DATEMINUS12$$\\$$TARGETNAME$$\\$$IMAGETYPE$$\\$$DATETIME$$_$$FILTER$$_$$FRAMENR$$";

const UNC = /^\s*[\\/]{2}[^\\/?.]/;

// One or two lost rows are bad luck. More, with none recorded since, is a setting.
const SEVERAL = 3;
const RECENT_MS = 30 * DAY_MS;

export function checkFilePattern({ filePatterns }: Profile): Finding {
  const missing = ["$$TARGETNAME$$", "$$IMAGETYPE$$"].filter((token) => !filePatterns.light.includes(token));
  if (missing.length > 0) {
    return fail(
      `The file pattern lacks ${missing.join(" and ")}, which frames are told apart by.`,
      `Add ${missing.join(" and ")} to ${PATTERN_SETTING}. This one works: ${GOOD_PATTERN}`,
    );
  }
  const untyped = (["flat", "dark", "bias"] as const)
    .filter((type) => !filePatterns[type].includes("$$IMAGETYPE$$") && typeInPath(filePatterns[type]) !== type)
    .map((type) => type.toUpperCase())
    .join(", ");
  return untyped
    ? warn(
        `The separate pattern for ${untyped} lacks $$IMAGETYPE$$.`,
        `Under ${PATTERN_SETTING}, add $$IMAGETYPE$$ to the pattern for ${untyped}, or empty it.`,
      )
    : ok("It names the target and the image type.");
}

export function checkImageFolder({ failure, root, unreadableFolders }: Archive, { imageDir }: Profile): Finding {
  if (UNC.test(imageDir)) {
    return (failure ? fail : warn)(
      `The image folder, ${imageDir}, is a network path${failure ? " that cannot be read from here" : ""}. ` +
        "Session Metadata, if you use it, drops the server's name and writes its files on N.I.N.A.'s own drive.",
      'Map the share to a drive letter, and use that in Options > Imaging > "Image File Path".',
    );
  }
  if (failure) {
    return fail(
      failure,
      'Set Options > Imaging > "Image File Path" to a folder that exists and that this machine can read. ' +
        "Off Windows, set NINA_DRIVE_MOUNT to where that drive's root is mounted.",
    );
  }
  // Windows keeps such folders at the root of every drive.
  const locked = unreadableFolders.find(({ path }) => !/System Volume Information|\$RECYCLE\.BIN/i.test(path));
  return locked
    ? warn(`${locked.path} cannot be read (${locked.cause}).`, "Correct its permissions, or move it elsewhere.")
    : ok(`${root} can be read.`);
}

const depthOf = (path: string): number => path.split(/[\\/]/).filter(Boolean).length;

/** On N.I.N.A.'s clock. A time in the name survives copying; the file's own is on this machine's clock. */
function takenMs(path: string, archive: Archive, { nowMs, zone }: Rig): number {
  return startInName(path, zone) || (savedMs(path, archive) || 0) + nowMs - Date.now();
}

/** Neither the API nor a setting shows whether frames can be counted, so the newest images are looked at. */
export function checkMetadata(kind: "light" | "calibration", archive: Archive, rig: Rig): Finding {
  if (archive.failure) return skipped("The image folder cannot be read.", "Mend image_folder first.");
  const switches = `"Plugin Enabled"${kind === "light" ? "" : ', "Non-Lights Enabled"'} and "CSV Enabled"`;
  const isOfKind = (type = "light"): boolean => type !== "snapshot" && (type === "light") === (kind === "light");
  const counted = archive.frames.filter((frame) => isOfKind(frame.type) && archive.dirs.has(frame.series.dir));
  const latest = maxBy(counted, ({ startMs }) => startMs);
  const latestMs = latest ? takenMs(latest.path, archive, rig) : -Infinity;
  // Stacking programs work in folders below those that N.I.N.A. makes.
  const deepest = depthOf(archive.root) + Math.max(...Object.values(rig.profile.filePatterns).map(depthOf));
  const since = archive.unrecorded
    .filter((path) => (!latest || depthOf(path) <= deepest) && isOfKind(typeByPlace(path.slice(archive.root.length))))
    .map((path) => ({ path, atMs: takenMs(path, archive, rig) }))
    .filter(({ atMs }) => atMs > latestMs);

  const newest = maxBy(since, ({ atMs }) => atMs);
  if (!newest) {
    if (!latest) return ok(`No ${kind} frames yet. FITS and XISF files will count with or without Session Metadata.`);
    const statistics = kind === "light" ? " The supervisor keeps their statistics while it runs." : "";
    return latest.series.csvPath
      ? ok(`${counted.length} ${kind} frames count, and the newest has a row from Session Metadata.`)
      : ok(`${counted.length} ${kind} frames count, the newest by its header, without Session Metadata.${statistics}`);
  }
  const isSetting = rig.nowMs - newest.atMs < RECENT_MS && (!latest || since.length >= SEVERAL);
  return (isSetting ? fail : warn)(
    `The newest ${since.length} ${kind} image(s) have no metadata row and no header that can be read, such as ${newest.path}.`,
    `Save images as FITS or XISF (Options > Imaging). For TIFF and a DSLR's raw files, install Session Metadata, turn on ` +
      `${switches}, and keep "Metadata output directory" empty. This check clears once one ${kind} frame has counted.`,
  );
}
