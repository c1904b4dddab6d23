import { DAY_MS, MINUTE_MS, nightDate, parseTime, SECOND_MS } from "../../mcp/base/time.ts";
import { type Equipment, type Mount, mountIsStowed } from "../../mcp/model/equipment.ts";
import type { Profile } from "../../mcp/model/profile.ts";
import type { NinaTime } from "../../mcp/model/rig.ts";
import { readTime } from "../../mcp/nina/application.ts";
import { isFault } from "../../mcp/nina/client.ts";
import { readDome, readMonitor, readMount } from "../../mcp/nina/equipment.ts";
import { readImageCount } from "../../mcp/nina/images.ts";
import { readProfile } from "../../mcp/nina/profile.ts";
import { isRunning } from "../../mcp/nina/sequence.ts";
import { readSequenceStatus, type SequenceStatus } from "../../mcp/observatory/sequence-status.ts";
import { findSunCrossingMs, TWILIGHT_SUN_ALTITUDE_DEG } from "../../mcp/sky/ephemeris.ts";
import { readNightRecord } from "../../mcp/store/night-record.ts";
import { readStoredState, type StoredState } from "../../mcp/store/state.ts";
import type { Post } from "./post.ts";

const LOOK_EVERY_MS = 20 * SECOND_MS;
const TREE_EVERY_MS = { boundary: MINUTE_MS, noFrames: 5 * MINUTE_MS, usual: 15 * MINUTE_MS };
// Long enough to see a sequence begin to stow, and the mount arrive.
const CLOSE_WATCH_MS = 15 * SECOND_MS;
const EVENING_SUN_DEG = 8;

/** When things happen on one date. Where the Sun never gets there, the nearest thing to it. */
export interface Day {
  date: string;
  eveningMs: number;
  dawnMs: number;
  sunriseMs: number;
}

export interface View extends NinaTime {
  profile: Profile;
  day: Day;
  running: boolean;
  /** Never, without a monitor. */
  unsafe: boolean;
  mount: Mount;
  dome?: Equipment["dome"];
  imageCount?: number;
  memory: StoredState;
  /** Absent while the tree cannot be read. It is large, so it may be minutes old unless `freshStanding`. */
  standing?: SequenceStatus;
  freshStanding: boolean;
}

/** Reads N.I.N.A. for the guard: two small routes every tick, the rest only when there is a reason. */
export class Lookout {
  /** Set while the end of an observation must not be missed, even if its event is. */
  awaitingBoundary = false;
  readonly #post: Post;
  #view: View | undefined;
  #lookedAtHostMs = -Infinity;
  #treeRead: { atMs: number; imageCount?: number } = { atMs: -Infinity };
  #unsafeSinceHostMs = -Infinity;
  #wanted: "nothing" | "look" | "tree" = "tree";

  constructor(post: Post) {
    this.#post = post;
  }

  get last(): View | undefined {
    return this.#view;
  }

  want(depth: "look" | "tree"): void {
    if (this.#wanted !== "tree") this.#wanted = depth;
  }

  /** A new view, or undefined when nothing suggests a change. Throws while N.I.N.A. does not answer. */
  async tick(): Promise<View | undefined> {
    const wanted = this.#wanted;
    this.#wanted = "nothing";
    try {
      return await this.#tick(wanted);
    } catch (error) {
      this.want("tree");
      throw error;
    }
  }

  async #tick(wanted: "nothing" | "look" | "tree"): Promise<View | undefined> {
    const { nina, projectDir } = this.#post.context;
    const last = this.#view;
    const profile = !last || wanted === "tree" ? await readProfile(nina) : last.profile;
    const hostMs = performance.now();
    const lookIsDue = wanted !== "nothing" || hostMs - this.#lookedAtHostMs >= LOOK_EVERY_MS;
    const out = last !== undefined && !mountIsStowed(last.mount);
    const [running, safe] = await Promise.all([
      // While the mount is stowed, a sequence that has died can wait for the next look.
      last && !out && !lookIsDue ? last.running : isRunning(nina).catch(falseWhileStarting),
      !profile.has.safety_monitor || readMonitor(nina).then(({ safe }) => safe),
    ]);
    const changed = running !== last?.running || safe === last.unsafe;
    if (!safe && changed) this.#unsafeSinceHostMs = hostMs;
    const closely = !safe && out && (hostMs - this.#unsafeSinceHostMs < CLOSE_WATCH_MS || last.mount.tracking);
    // With nothing running in unsafe conditions, a person may unpark at any moment.
    const uneventful = !lookIsDue && !changed && !closely;
    if (uneventful && (safe || running || out || mountIsStowed(await readMount(nina)))) return undefined;

    const [time, mount, dome, imageCount] = await Promise.all([
      readTime(nina),
      readMount(nina),
      profile.has.dome ? readDome(nina) : undefined,
      running ? readImageCount(nina) : undefined,
    ]);
    this.#post.setClock(time);
    this.#lookedAtHostMs = hostMs;
    const memory = readStoredState(projectDir);
    const mayBeStalled = imageCount === this.#treeRead.imageCount && !mountIsStowed(mount);
    const pace = this.awaitingBoundary ? "boundary" : mayBeStalled ? "noFrames" : "usual";
    const needsTree =
      wanted === "tree" ||
      changed ||
      closely ||
      !last?.standing ||
      memory.loaded?.marker !== last.memory.loaded?.marker ||
      (running && Math.abs(time.nowMs - this.#treeRead.atMs) >= TREE_EVERY_MS[pace]);
    if (needsTree) this.#treeRead = { atMs: time.nowMs, imageCount };
    const standing = needsTree ? await readSequenceStatus(this.#post.context).catch(() => undefined) : last.standing;
    const date = nightDate(time.nowMs, time.zone);
    this.#view = {
      ...time,
      profile,
      day: last?.day.date === date && wanted !== "tree" ? last.day : dayOf(date, profile, time, projectDir),
      running: needsTree && standing ? standing.state === "running" : running,
      unsafe: !safe,
      mount,
      dome,
      imageCount,
      memory,
      standing,
      freshStanding: needsTree && standing !== undefined,
    };
    return this.#view;
  }
}

function falseWhileStarting(error: unknown): false {
  if (isFault(error, "starting")) return false;
  throw error;
}

function dayOf(date: string, { site }: Profile, { zone }: NinaTime, projectDir: string): Day {
  const noonMs = parseTime(`${date}T12:00`, zone);
  const risingThrough = (...degrees: number[]): number =>
    degrees.reduce<number | null>(
      (found, deg) => found ?? findSunCrossingMs(site, noonMs, deg, "rising", DAY_MS),
      null,
    ) ?? noonMs + DAY_MS;
  const twilightDeg = TWILIGHT_SUN_ALTITUDE_DEG[readNightRecord(projectDir, date)?.twilight ?? "astronomical"];
  return {
    date,
    eveningMs: findSunCrossingMs(site, noonMs, EVENING_SUN_DEG, "setting", DAY_MS) ?? noonMs,
    dawnMs: risingThrough(twilightDeg, -12, -6, 0),
    sunriseMs: risingThrough(0),
  };
}
