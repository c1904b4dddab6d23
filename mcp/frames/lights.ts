// Every light that is known: those on disk, and those that the ledger or a row remembers.
import { MINUTE_MS, SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import { withLedger } from "../store/ledger-file.ts";
import { type LedgerFolder, lightKey, LightsLedger, markOf } from "./ledger.ts";
import type { Verdict } from "../store/ledger-verdicts.ts";
import type { Archive } from "./archive.ts";
import type { Frame, Series } from "./frame.ts";
import { noteCount } from "./memory.ts";

export interface Light {
  frame: Frame;
  /** `plan-20e4b44503cb-1` */
  token: string | undefined;
  /** `missing` has left a folder that is still there, and `archived` has gone with its folder. */
  file: "present" | "missing" | "archived";
  /** The pane of its line that it serves, from 1; 0 while it serves none. */
  pointingIndex: number;
  /** The wheel's name for its filter, or the filter that was fitted. */
  filter: string | undefined;
  /** Why it does not count. */
  rejection?: string;
  verdict?: Verdict;
}

export function newLight(frame: Frame, token: string | undefined, file: Light["file"]): Light {
  const { filter } = frame.exposure;
  return { frame, token, file, pointingIndex: 0, filter };
}

export type FindToken = (text: string) => string | undefined;

/** Finds `(id-N)`, or the `_id-N_` that CFITSIO makes of it, for any derived id and for the given ones. */
export function tokenFinder(planIds: Iterable<string>): FindToken {
  const derived = "plan-[0-9a-f]{12}";
  const own = [...new Set(planIds)].filter((id) => !new RegExp(`^${derived}$`).test(id));
  const token = `(?:${[derived, ...own.map((id) => id.replace(/[^\w]/g, "\\$&"))].join("|")})-[1-9]\\d*`;
  const pattern = new RegExp(`\\((${token})\\)|_(${token})_`);
  const known = new Map<string, string>();
  return (text) => {
    const match = pattern.exec(text);
    const found = match?.[1] ?? match?.[2];
    if (found && !known.has(found)) known.set(found, found);
    return found && known.get(found);
  };
}

function lightMaker(findToken: FindToken): (frame: Frame, file: Light["file"]) => Light {
  let series: Series | undefined;
  let shared: string | undefined;
  return (frame, file) => {
    if (frame.series !== series) {
      series = frame.series;
      shared = findToken(series.recordedDir ?? series.dir);
    }
    const token = shared ?? findToken(frame.recordedName ?? frame.name) ?? findToken(frame.objectName ?? "");
    return newLight(frame, token, file);
  };
}

export const mayCount = ({ token, frame }: Light): boolean => token !== undefined || frame.imported;

/** An import keeps its own record. */
const isOurs = ({ token }: Light): boolean => token !== undefined;

// One per observatory, as for the archive.
const ledgers = new WeakMap<Context["settings"], LightsLedger>();

function byFolder(lights: Light[]): Map<string, Light[]> {
  const folders = new Map<string, Light[]>();
  for (const light of lights) {
    const { dir } = light.frame.series;
    const known = folders.get(dir);
    if (known) known.push(light);
    else folders.set(dir, [light]);
  }
  return folders;
}

function addNewLights(ledger: LightsLedger, folders: Map<string, Light[]>): void {
  for (const [dir, lights] of folders) {
    const frames = lights.map(({ frame }) => frame);
    const [known, mark] = [ledger.folders.get(dir), markOf(frames)];
    if (known ? known.mark === mark : !lights.some(isOurs)) continue;
    const before = new Map((known ? ledger.lightsOf(known) : []).map((frame) => [lightKey(frame), frame]));
    const isNew = (frame: Frame): boolean => {
      const old = before.get(lightKey(frame));
      before.delete(lightKey(frame));
      return !old || (frame.stars !== null && old.stars !== frame.stars) || old.imported !== frame.imported;
    };
    ledger.add(dir, known ? frames.filter(isNew) : frames, mark, [...before.keys()]);
  }
}

/** The lights of a folder in the ledger that are not on disk. */
function absentFrom(
  ledger: LightsLedger,
  known: LedgerFolder,
  present: Light[],
  archive: Archive,
): [Frame, Light["file"]][] {
  const isGone = present.length === 0 && !archive.dirs.has(known.folder);
  const [here, missing] = [new Set(present.map(({ frame }) => lightKey(frame))), new Set(known.missing)];
  known.lights ??= ledger.lightsOf(known);
  return known.lights
    .filter((frame) => !here.has(lightKey(frame)))
    .map((frame) => [frame, isGone && !missing.has(lightKey(frame)) ? "archived" : "missing"]);
}

/** A light that was moved, renamed or recorded twice is still one light. */
function withoutTwins(absent: Light[], present: Light[]): Light[] {
  const minuteOf = ({ frame }: Light): number => Math.floor(frame.startMs / MINUTE_MS);
  const keysOf = (light: Light): string[] => {
    const { name, startMs, exposure } = light.frame;
    const named = `${light.token} ${minuteOf(light)} ${name}`;
    // Old rows give only the minute, which several lights may share.
    if (startMs % MINUTE_MS === 0) return [named];
    return [named, `${light.token} ${Math.floor(startMs / SECOND_MS)} ${exposure.filter} ${exposure.seconds}`];
  };
  const minutes = new Set(absent.map(minuteOf));
  const seen = new Set(
    minutes.size === 0 ? [] : present.filter((light) => minutes.has(minuteOf(light))).flatMap(keysOf),
  );
  return absent.filter((light) => {
    const keys = keysOf(light);
    const isTwin = keys.some((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    return !isTwin;
  });
}

/** In no particular order. It adds new lights to the ledger. */
export function gatherLights(context: Context, archive: Archive, findToken: FindToken, problems: Set<string>): Light[] {
  const toLight = lightMaker(findToken);
  const present: Light[] = [];
  for (const frame of archive.frames) if (frame.type === "light") present.push(toLight(frame, "present"));

  const ledger = ledgers.get(context.settings) ?? new LightsLedger(context.projectDir);
  ledgers.set(context.settings, ledger);
  const folders = byFolder(present);
  const remembered = withLedger(problems, () => {
    ledger.refresh();
    const absent = [...ledger.folders.values()].reverse().flatMap((known) => {
      const here = folders.get(known.folder) ?? [];
      const isSame = known.mark === markOf(here.map(({ frame }) => frame));
      if (isSame && known.missing.length === 0) return [];
      const lights = absentFrom(ledger, known, here, archive).map(([frame, file]) => toLight(frame, file));
      return { lights, isNews: !isSame && here.length > 0 };
    });
    // The newest word on a light holds, and a folder that has just changed is about to be written last.
    return absent.sort((a, b) => Number(b.isNews) - Number(a.isNews)).flatMap(({ lights }) => lights);
  });
  if (remembered) withLedger(problems, () => addNewLights(ledger, folders));

  const deleted = archive.deleted.filter(({ type }) => type === "light").map((frame) => toLight(frame, "missing"));
  for (const light of withoutTwins([...(remembered ?? []).filter(isOurs), ...deleted], present)) present.push(light);
  noteCount(present.length);
  return present;
}
