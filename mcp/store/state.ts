import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { readTextIfPresent } from "../base/files.ts";

export const STATE_DIR = ".nina-planner";

const loadedSchema = z.object({
  /** The name by which N.I.N.A.'s tree shows it to be this one. */
  marker: z.string(),
  kind: z.enum(["night", "steps"]),
  byPerson: z.boolean(),
  ninaStartedAt: z.string(),
  /**
   * `started` only once it was seen running, and `closed` once we stopped it or have dealt with its end: any other
   * end of a `started` sequence is put down to a person.
   */
  phase: z.enum(["loaded", "started", "closed"]),
  needsSky: z.boolean(),
  steps: z.array(z.object({ lights: z.boolean(), frames: z.number(), longestExposureSeconds: z.number() })),
  /** What a scheduled night rests on: its date, a digest of its inputs, and the lights missing when it was planned. */
  basis: z
    .object({ date: z.string(), inputs: z.string(), missingLights: z.number(), plannedAtMs: z.number().default(0) })
    .optional(),
});

const memorySchema = z.object({
  loaded: loadedSchema.optional(),
  /** The sequence before that. It is still ours if the last load never arrived. */
  replaced: loadedSchema.optional(),
  /** A person stopped us, in N.I.N.A. or through a tool, while PLAN.md had this digest. */
  hold: z.object({ by: z.enum(["nina", "tool"]), wishlist: z.string(), onlyDate: z.string().optional() }).optional(),
  /**
   * The last run_night: its arguments, so that a replan keeps the agent's reading of PLAN.md, and that file's digest.
   * `deferred` while it waits for an observation to end.
   */
  request: z
    .object({ date: z.string(), wishlist: z.string(), input: z.record(z.string(), z.unknown()), deferred: z.boolean() })
    .optional(),
  /** run_night found nothing more to do on this date with this PLAN.md. */
  settled: z.object({ date: z.string(), wishlist: z.string() }).optional(),
  /** The worker chose to stop on this date, so the guard does not start again by itself. */
  pausedOn: z.string().optional(),
  /** Our sequence is gone and nobody has taken over. The guard keeps at it until the mount reads stowed. */
  stowOwed: z.boolean().optional(),
  /** Devices that the guard's last stow could not connect, and that may be cooled or lit. */
  unreached: z.object({ date: z.string(), devices: z.array(z.enum(["camera", "flat_device"])) }).optional(),
  night: z.object({ date: z.string(), reported: z.boolean(), calibrationLoads: z.number() }).optional(),
});

export type Loaded = z.infer<typeof loadedSchema>;

/** What the tool servers and the guard must agree on, across processes and restarts. */
export type StoredState = z.infer<typeof memorySchema>;

const memoryPath = (projectDir: string): string => join(projectDir, STATE_DIR, "state.json");

/** A file that cannot be understood counts as none, which makes any loaded sequence someone else's. */
export function readState<T>(path: string, schema: z.ZodType<T>): T | undefined {
  const text = readTextIfPresent(path);
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function writeState(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, `${JSON.stringify(value, null, 2)}\n`);
}

export const readStoredState = (projectDir: string): StoredState =>
  readState(memoryPath(projectDir), memorySchema) ?? {};

/** Reads afresh and writes at once, because another process may have changed other fields meanwhile. */
export function remember(
  projectDir: string,
  change: Partial<StoredState> | ((memory: StoredState) => Partial<StoredState>),
): void {
  const memory = readStoredState(projectDir);
  const changed = { ...memory, ...(typeof change === "function" ? change(memory) : change) };
  if (JSON.stringify(changed) !== JSON.stringify(memory)) writeState(memoryPath(projectDir), changed);
}

export function rememberPhase(projectDir: string, phase: Loaded["phase"]): void {
  remember(projectDir, ({ loaded }) => ({ loaded: loaded && { ...loaded, phase } }));
}

/** Marks a night as begun, so that it gets a report. */
export function openNight(projectDir: string, date: string, calibrationLoads = 0): void {
  remember(projectDir, ({ night }) => ({
    night: {
      date,
      reported: false,
      calibrationLoads: (night?.date === date ? night.calibrationLoads : 0) + calibrationLoads,
    },
  }));
}

export const digest = (text: string): string => createHash("sha1").update(text).digest("hex").slice(0, 16);

/** Empty when there is no such file. */
export function wishlistDigest(projectDir: string, path = "PLAN.md"): string {
  const text = readTextIfPresent(resolve(projectDir, path));
  return text === undefined ? "" : digest(text);
}
