import { z } from "zod";
import { messageOf, UserError } from "../base/errors.ts";
import { digest, readTextIfPresent, whileHeld } from "../base/files.ts";
import { lockSchema, pauseSchema, targetChangeSchema } from "./decisions.ts";
import { readStored, type Stored, storedPath } from "./stored-file.ts";
import { userPath } from "../base/paths.ts";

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
  /** Its stops at the meridian are times of day, which come too late after this. */
  staleAfterMs: z.number().optional(),
  steps: z.array(
    z.object({
      lights: z.boolean(),
      frames: z.number(),
      longestExposureSeconds: z.number(),
      maxAltitudeDeg: z.number().optional(),
      /** For a light step of a scheduled night: its line's name, and a digest of what that line asked for. */
      target: z.string().optional(),
      terms: z.string().optional(),
    }),
  ),
  /** Cloud that comes during its lights could go to darks. */
  owesDarks: z.boolean().optional(),
  /** Its flats are planned again once its lights show their angles. */
  turnsRotator: z.boolean().optional(),
  /** What a scheduled night rests on: its date, a digest of its inputs, and the lights missing when it was planned. */
  basis: z
    .object({
      date: z.string(),
      inputs: z.string(),
      missingLights: z.number(),
      plannedAtMs: z.number().default(0),
      pausedUntilMs: z.number().optional(),
    })
    .optional(),
});

/** A person stopped us, in N.I.N.A. or through a tool, while PLAN.md's text had the digest `wishlist`. */
const holdSchema = z.object({
  by: z.enum(["nina", "tool"]),
  wishlist: z.string(),
  /** The digests of what PLAN.md wanted then, and before the last edit by change_target, which lifts no hold. */
  wanted: z.array(z.string()).optional(),
  onlyDate: z.string().optional(),
  /** Nobody is known to have stopped us, but it cannot be ruled out, for this reason. */
  doubt: z.string().optional(),
});

export const stateSchema = z.object({
  loaded: loadedSchema.optional(),
  /** The sequence before that. It is still ours if the last load never arrived. */
  replaced: loadedSchema.optional(),
  hold: holdSchema.optional(),
  lock: lockSchema.optional(),
  pause: pauseSchema.optional(),
  changes: z.array(targetChangeSchema).optional(),
  /** How often those three have changed, by which the guard knows that run_night has not seen the latest. */
  decisionCount: z.number().optional(),
  /** How many stops and stows were ever asked for, by which a start in progress notices one. */
  stopCount: z.number().optional(),
  /**
   * The last run_night: its arguments, so that a replan keeps the agent's reading of PLAN.md, and that file's digest.
   * `deferred` while it waits for an observation to end.
   */
  request: z
    .object({
      date: z.string(),
      wishlist: z.string(),
      input: z.record(z.string(), z.unknown()),
      deferred: z.boolean(),
      decisionCount: z.number().optional(),
    })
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

export type Hold = z.infer<typeof holdSchema>;
export type Loaded = z.infer<typeof loadedSchema>;

/** What the tool servers and the guard must agree on, across processes and restarts. */
export type StoredState = z.infer<typeof stateSchema>;

export const statePath = (projectDir: string): string => storedPath(projectDir, "state.json");

/** Undefined when there is no PLAN.md. */
export function readWishlistText(projectDir: string): string | undefined {
  const path = userPath(projectDir, "PLAN.md");
  try {
    return whileHeld(() => readTextIfPresent(path));
  } catch (error) {
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Check its permissions.`);
  }
}

/** PLAN.md is known by the digest of its text, which is all that release 1.0 kept, and by that of what it wants. */
export const joinDigests = (text: string, wanted: string): string => `${text} ${wanted}`;

export function splitDigests(wishlist: string): Pick<Hold, "wishlist" | "wanted"> {
  const [text = "", ...wanted] = wishlist.split(" ");
  return { wishlist: text, ...(wanted.length > 0 && { wanted }) };
}

/** Whether two versions of PLAN.md differ at most in comments and spacing. */
export const wantSame = (wishlist: string, other: string): boolean =>
  wishlist.split(" ").some((part) => other.split(" ").includes(part));

/** A hold or a lock that cannot be understood counts as one. */
export function withDoubtfulHold(projectDir: string, { values, damaged }: Stored<StoredState>): StoredState {
  if (!damaged.includes("hold")) {
    return damaged.includes("lock") ? { ...values, lock: { by: "person", reason: "Its record is damaged" } } : values;
  }
  const doubt = "The stored state was damaged, so a person's stop cannot be ruled out.";
  const text = readWishlistText(projectDir);
  return { ...values, hold: { by: "nina", wishlist: text === undefined ? "" : digest(text), doubt } };
}

export interface StateFile {
  state: StoredState;
  damagedKeys: (keyof StoredState)[];
  /** Why nothing may be started from this folder. */
  obstacle?: string;
}

export function inspectState(projectDir: string): StateFile {
  const path = statePath(projectDir);
  const stored = readStored(path, stateSchema);
  const obstacle = stored.isNewer ? `A later nina-planner wrote ${path}. Upgrade this one.` : undefined;
  return { state: withDoubtfulHold(projectDir, stored), damagedKeys: stored.damaged, obstacle };
}

export const readStoredState = (projectDir: string): StoredState => inspectState(projectDir).state;

/** The hold, unless its night has passed or PLAN.md wants something else. One that cannot be read lifts nothing. */
export function holdInForce({ hold }: StoredState, date: string, wishlist: string | undefined): Hold | undefined {
  if (!hold || (hold.onlyDate !== undefined && hold.onlyDate !== date)) return undefined;
  const isUnder = (digests: string): boolean => wantSame(digests, wishlist ?? digests);
  return [hold.wishlist, ...(hold.wanted ?? [])].some(isUnder) ? hold : undefined;
}
