// Walks a tree of folders, and passes on only what has changed.
import { hash } from "node:crypto";
import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, IMAGE_FILE } from "../image-type.ts";

/** A folder with a file of this name holds copies, and is left out with all that is below it. */
export const EXPORT_MARKER = ".nina-planner-export";

const isInExport = (realPath: string): boolean =>
  existsSync(join(realPath, EXPORT_MARKER)) || (dirname(realPath) !== realPath && isInExport(dirname(realPath)));

// A target's name may begin with a dot too, but its folder holds a plan's token.
const SYSTEM_NAME =
  /^(\.(?!.*\(\S+-\d+\))|\$RECYCLE\.BIN$|System Volume Information$|lost\+found$|@eaDir$|#recycle$|#snapshot$)/i;
const OTHER_FILE = /\.(json|txt|log|jpe?g|png|xml|xdrz|xnml|seq)$/i;
const SNIFF_ABOVE_BYTES = 1_000_000;
const SNIFFED_BYTES = 20_000;
const PAGE_CHARACTERS = 500_000;

export interface Place {
  path: string;
  /** Not yet known for the top of a walk, which may be a link. */
  realPath?: string;
}

export interface Walk {
  /** The last is listed first. */
  pending: Place[];
  /** The real paths of the trees that have been walked already. */
  walked: string[];
  /** The versions that the caller has, of folders and CSVs by their paths. */
  known: Map<string, string>;
  isShallow?: boolean;
}

export interface ListedCsv {
  name: string;
  /** Changes whenever the file does. */
  version: string;
  /** Left out if the caller has this version. It is empty for a large file of another kind. */
  text?: string;
  cause?: string;
}

export interface ListedFolder extends Required<Place> {
  /** Changes whenever its names do. */
  version: string;
  /** The names of what may be images. Left out if the caller has this version. */
  images?: string[];
  csvs: ListedCsv[];
  links: string[];
}

export interface Unreadable {
  path: string;
  cause: string;
}

export interface WalkPage {
  folders: ListedFolder[];
  unreadable: Unreadable[];
  pending: Place[];
  /** Those of the CSVs whose `text` is empty here, in order. They travel beside the JSON, which spares escaping them. */
  texts: string[];
}

const sentCsvs = ({ folders }: WalkPage): ListedCsv[] =>
  folders.flatMap(({ csvs }) => csvs.filter(({ text }) => text !== undefined));

/** Puts each text back into its CSV. */
export function unpack(page: WalkPage): WalkPage {
  for (const [index, csv] of sentCsvs(page).entries()) csv.text = page.texts[index];
  return page;
}

export const readCsvText = (path: string): string => new TextDecoder().decode(readFileSync(path));

function mayBeMetadata(path: string): boolean {
  const descriptor = openSync(path, "r");
  try {
    const head = Buffer.allocUnsafe(SNIFFED_BYTES);
    return /exposure[ _]?(number|start)/i.test(head.toString("latin1", 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

function listCsv(dir: string, name: string, known: Walk["known"]): ListedCsv {
  const path = join(dir, name);
  try {
    const stats = statSync(path);
    const version = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
    if (known.get(path) === version) return { name, version };
    const isForeign = !stats.isFile() || (stats.size > SNIFF_ABOVE_BYTES && !mayBeMetadata(path));
    return { name, version, text: isForeign ? "" : readCsvText(path) };
  } catch (error) {
    return { name, version: "", cause: causeOf(error) };
  }
}

/** Every folder is listed every time: its own time is too coarse, and on FAT and some shares it never changes. */
function listFolder(path: string, realPath: string, { known }: Walk, below: Place[]): ListedFolder | undefined {
  const names = readdirSync(path);
  if (names.includes(EXPORT_MARKER)) return undefined;
  // The time gives away an image that was replaced by another of its name.
  const changedMs = names.some((name) => IMAGE_FILE.test(name)) ? statSync(path).mtimeMs : 0;
  const version = hash("sha1", `${changedMs}/${names.join("/")}`, "base64");
  const images: string[] | undefined = known.get(path) === version ? undefined : [];
  const folder: ListedFolder = { path, realPath, version, images, csvs: [], links: [] };
  for (const name of names) {
    // macOS leaves a `._` twin beside each file on a foreign drive.
    if ((name.endsWith(".fits") || IMAGE_FILE.test(name)) && !name.startsWith("._")) images?.push(name);
    else if (SYSTEM_NAME.test(name) || OTHER_FILE.test(name)) continue;
    else if (/\.csv$/i.test(name)) folder.csvs.push(listCsv(path, name, known));
    else {
      const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
      if (stats?.isDirectory()) below.push({ path: join(path, name), realPath: join(realPath, name) });
      else if (stats?.isSymbolicLink()) folder.links.push(name);
      // DSLRs save under many more extensions than can be listed. Such a file counts if a row names it.
      else images?.push(name);
    }
  }
  return folder;
}

/** As many folders as make one message. */
export function walkFolders(walk: Walk, onFolder: () => void): WalkPage {
  const page: WalkPage = { folders: [], unreadable: [], pending: walk.pending, texts: [] };
  let characters = 0;
  for (let place; characters < PAGE_CHARACTERS && (place = page.pending.pop()); onFolder()) {
    try {
      const realPath = place.realPath ?? realpathSync(place.path);
      if (walk.walked.includes(realPath) || (!place.realPath && isInExport(realPath))) continue;
      const below: Place[] = [];
      const folder = listFolder(place.path, realPath, walk, below);
      if (!folder) continue;
      page.folders.push(folder);
      if (!walk.isShallow) for (const next of below.reverse()) page.pending.push(next);
      characters +=
        50 * (folder.images?.length ?? 0) + folder.csvs.reduce((sum, { text = "" }) => sum + text.length, 0);
    } catch (error) {
      page.unreadable.push({ path: place.path, cause: causeOf(error) });
    }
  }
  for (const csv of sentCsvs(page)) {
    page.texts.push(csv.text ?? "");
    csv.text = "";
  }
  return page;
}
