// Reads the headers of a folder's images, through an index that can be thrown away at any time.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { causeOf, HEADER_FILE } from "../image-type.ts";
import { type Header, readImageHeader, type Stage } from "./header.ts";
import { CUT, UnreadableHeader } from "./opening.ts";
import { emptyShelf, type Shelf, shelve } from "./shelf.ts";

/** It rises whenever headers are read differently. */
const INDEX_VERSION = 1;
// Fewer headers are read sooner than their index.
const FEWEST_INDEXED = 50;
const SAVING_MS = 3_600_000;

const PRODUCTS: Record<Exclude<Stage, "raw">, string> = {
  calibrated: "is a processed copy, not a raw frame",
  registered: "is a registered copy, not a raw frame",
  stack: "is a stack, not a raw frame",
  master: "is a master, not a raw frame",
};

function add(shelf: Shelf, name: string, header: Header): void {
  const { stage, type, startMs, exposure, cameraTempC = null, at, angleDeg, rotatorDeg, optics, objectName } = header;
  const ignore = (reason: string, isUnread: boolean): void => void shelf.ignored.push({ name, reason, isUnread });
  const seconds = exposure.seconds ?? (type === "bias" ? 0 : undefined);
  if (stage !== "raw") return ignore(PRODUCTS[stage], false);
  if (type === "snapshot") return ignore("is a snapshot", false);
  if (header.isCut) throw new UnreadableHeader(CUT);
  if (seconds === undefined || startMs === undefined)
    return ignore("does not give its exposure's length and start", true);
  if (!type) return ignore("does not say whether it is a light, a flat, a dark or a bias", true);
  const { setpointC } = header;
  const setting = { type, exposure: { ...exposure, seconds }, setpointC, at, angleDeg, rotatorDeg, optics, objectName };
  shelve(shelf, name, setting, startMs, cameraTempC);
}

type Reader = (name: string) => Header;

function shelveWith(dir: string, names: string[], read: Reader, onFile: () => void): Shelf {
  const shelf = emptyShelf();
  for (const name of names) {
    onFile();
    try {
      if (HEADER_FILE.test(name)) add(shelf, name, read(name));
      else shelf.ignored.push({ name, reason: "is neither FITS nor XISF", isUnread: true });
    } catch (error) {
      const isDamaged = error instanceof UnreadableHeader;
      shelf.ignored.push({
        name,
        reason: isDamaged ? error.message : `cannot be read (${causeOf(error)})`,
        isUnread: true,
      });
      const changedMs = isDamaged ? statSync(dir + name, { throwIfNoEntry: false })?.ctimeMs : undefined;
      if (changedMs === undefined || Date.now() - changedMs < SAVING_MS) shelf.isUnsettled = true;
    }
  }
  return shelf;
}

export const shelveFolder = (dir: string, names: string[], onFile: () => void): Shelf =>
  shelveWith(dir, names, (name) => readImageHeader(dir, name), onFile);

/** By name: a file's size and time, and its header. */
type Index = Record<string, [string, Header]>;

function indexPath(dir: string): string {
  const cache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".cache");
  return join(
    cache,
    "nina-planner",
    `headers-${INDEX_VERSION}`,
    `${createHash("sha1").update(dir).digest("hex")}.json`,
  );
}

/** As `shelveFolder`, opening only the files that have changed. Trouble with the index costs time alone. */
export function shelveIndexed(dir: string, names: string[], onFile: () => void, warn: (text: string) => void): Shelf {
  if (names.length < FEWEST_INDEXED) return shelveFolder(dir, names, onFile);
  const path = indexPath(dir);
  const index = new Map<string, Index[string]>();
  let known = index;
  let isStale = false;
  try {
    known = new Map(Object.entries(JSON.parse(readFileSync(path, "utf8")) as Index));
  } catch (error) {
    if (causeOf(error) !== "ENOENT") warn(`${path} is made afresh (${causeOf(error)})`);
  }
  const read: Reader = (name) => {
    const { size, mtimeMs } = statSync(dir + name);
    const [version, old] = [`${size} ${mtimeMs}`, known.get(name)];
    const header = old?.[0] === version ? old[1] : readImageHeader(dir, name);
    isStale ||= header !== old?.[1];
    index.set(name, [version, header]);
    return header;
  };
  const shelf = shelveWith(dir, names, read, onFile);
  try {
    if (isStale) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.${process.pid}`, JSON.stringify(Object.fromEntries(index)));
      renameSync(`${path}.${process.pid}`, path);
    }
  } catch (error) {
    warn(`${path} cannot be written (${causeOf(error)})`);
  }
  return shelf;
}
