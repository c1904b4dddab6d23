// Builds snapshots. Every source is read by itself, and none can hold up the others for more than a second.
import { hostZone, MINUTE_MS, nightDate, SECOND_MS } from "../../mcp/base/time.ts";
import { within } from "../../mcp/base/timers.ts";
import type { Context } from "../../mcp/context.ts";
import type { Profile } from "../../mcp/model/profile.ts";
import type { NinaTime } from "../../mcp/model/rig.ts";
import { readTime } from "../../mcp/nina/application.ts";
import { isFault } from "../../mcp/nina/client.ts";
import { readDome, readMonitor, readMount } from "../../mcp/nina/equipment.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { readImageCount } from "../../mcp/nina/images.ts";
import { readProfile } from "../../mcp/nina/profile.ts";
import { isRunning } from "../../mcp/nina/sequence.ts";
import { readSequence, withOwner } from "../../mcp/observatory/sequence-status.ts";
import type { Source } from "./actions.ts";
import { dayOf } from "./day.ts";
import type { FolderLink } from "./folder-link.ts";
import { History } from "./history.ts";
import { Sensor } from "./sensor.ts";
import { type Day, latest, type Reading, type Snapshot } from "./snapshot.ts";

const PATIENCE_MS = SECOND_MS;
const LOOK_MS = 20 * SECOND_MS;
const SELDOM_MS = 15 * MINUTE_MS;

/** How often each is read when nothing asks for it sooner. One that fails is tried at least every `LOOK_MS`. */
const EVERY_MS: Record<Source, number> = {
  monitor: 0,
  mount: LOOK_MS,
  dome: LOOK_MS,
  running: LOOK_MS,
  imageCount: MINUTE_MS,
  time: LOOK_MS,
  folder: LOOK_MS,
  sequence: SELDOM_MS,
  history: 2 * SELDOM_MS,
  profile: SELDOM_MS,
};
const SOURCES = Object.keys(EVERY_MS) as Source[];

export type Observation = Omit<Snapshot, "events" | "busy" | "outcomes">;

const mapReading = <From, To>(reading: Reading<From>, map: (value: From) => To): Reading<To> =>
  reading.known
    ? { ...reading, value: map(reading.value) }
    : { ...reading, last: reading.last === undefined ? undefined : map(reading.last) };

function falseWhileStarting(error: unknown): false {
  if (isFault(error, "starting")) return false;
  throw error;
}

export class Observer {
  readonly #context: Context;
  readonly #folder: FolderLink;
  readonly #history = new History();
  readonly #sensors;
  #headline = "";
  #awaitsAnswer = false;
  #recalledProfile: Profile | undefined;
  #day: { key: string; day: Day } | undefined;

  constructor(context: Context, folder: FolderLink) {
    const { nina } = context;
    // An outage fails every reading alike, and needs only one line.
    const log = (why: string): void => {
      const isTold = SOURCES.map((source) => this.#sensors[source].reading).some((it) => !it.known && it.why === why);
      if (!isTold) context.log(why);
    };
    this.#context = context;
    this.#folder = folder;
    this.#sensors = {
      monitor: new Sensor(() => readMonitor(nina), log),
      mount: new Sensor(() => readMount(nina), log),
      dome: new Sensor(() => readDome(nina), log),
      running: new Sensor(() => isRunning(nina).catch(falseWhileStarting), log),
      imageCount: new Sensor(() => readImageCount(nina), log),
      history: new Sensor((): Promise<void> => this.#history.read(nina, this.now().zone), log),
      time: new Sensor(async () => ({ ...(await readTime(nina)), hostMs: performance.now() }), log),
      folder: new Sensor(() => folder.read(this.#date()), log),
      // The stored state has to be newer than the tree, or our own stop could pass for a person's.
      sequence: new Sensor(() => readSequence(nina).finally(() => this.#sensors.folder.outdate()), log),
      profile: new Sensor(() => readProfile(nina), log),
    };
    void folder.recallProfile().then((profile) => (this.#recalledProfile = profile));
  }

  hear(event: NinaEvent): void {
    this.#history.hear(event, this.now().nowMs);
    // An event that was missed comes without its frame's statistics.
    if (event.atMs !== undefined) this.want("history");
  }

  want(source: Source): void {
    this.#sensors[source].want();
  }

  outdate(...sources: Source[]): void {
    for (const source of sources) this.#sensors[source].outdate();
  }

  /** N.I.N.A.'s clock, carried forward from its last reading. */
  now(): NinaTime {
    const time = latest(this.#sensors.time.reading);
    if (!time) return { nowMs: Date.now(), zone: hostZone };
    return { nowMs: time.nowMs + performance.now() - time.hostMs, zone: time.zone };
  }

  /** Reads what is due, and then what those readings call for. False if that was only an unchanged monitor. */
  async read(): Promise<boolean> {
    const beganMs = performance.now();
    const headline = this.#headline;
    let sources = SOURCES.filter((source) => this.#isDue(source, beganMs));
    const isLook = sources.length > 1 || this.#awaitsAnswer;
    for (let round = 0; round < 4 && sources.length > 0; round++) {
      const asked = sources.flatMap((source) => this.#sensors[source].ask() ?? []);
      const leftMs = Math.max(PATIENCE_MS / 4, beganMs + PATIENCE_MS - performance.now());
      await within(Promise.all(asked), leftMs);
      this.#noticeChanges();
      sources = SOURCES.filter((source) => this.#sensors[source].isWanted && this.#applies(source));
    }
    this.#awaitsAnswer = SOURCES.some((source) => this.#sensors[source].isUnderWay);
    return isLook || headline !== this.#headline;
  }

  #profile(): Profile | undefined {
    return latest(this.#sensors.profile.reading) ?? this.#recalledProfile;
  }

  #date(): string {
    const { nowMs, zone } = this.now();
    return nightDate(nowMs, zone);
  }

  #applies(source: Source): boolean {
    if (source === "dome") return this.#profile()?.has.dome !== false;
    if (source === "history" && !this.#sensors.time.reading.known) return false;
    return (source !== "imageCount" && source !== "history") || latest(this.#sensors.running.reading) === true;
  }

  #isDue(source: Source, hostMs: number): boolean {
    const { reading, askedAtMs, isWanted } = this.#sensors[source];
    const everyMs = reading.known ? EVERY_MS[source] : Math.min(EVERY_MS[source], LOOK_MS);
    return (isWanted || hostMs - askedAtMs >= everyMs) && this.#applies(source);
  }

  /** A change in one of the small readings puts the others in doubt. */
  #noticeChanges(): void {
    const { monitor, running, folder, mount } = this.#sensors;
    const { stateFile, changing } = latest(folder.reading) ?? {};
    const { marker, phase } = stateFile?.state.loaded ?? {};
    const safety = monitor.reading.known ? monitor.reading.value.safe : monitor.reading.fault;
    const link = latest(mount.reading)?.connected;
    const headline = `${safety} ${latest(running.reading)} ${link} ${marker} ${phase} ${changing}`;
    if (headline === this.#headline) return;
    this.#headline = headline;
    this.outdate("mount", "dome", "running", "sequence", "time");
  }

  #dayOf(date: string, profile: Profile): Day {
    const { zone, nowMs } = this.now();
    const twilight = latest(this.#sensors.folder.reading)?.twilight ?? "astronomical";
    const key = `${date} ${twilight} ${profile.site.latitudeDeg} ${profile.site.longitudeDeg} ${zone(nowMs)}`;
    if (this.#day?.key !== key) this.#day = { key, day: dayOf(date, profile.site, zone, twilight) };
    return this.#day.day;
  }

  observation(): Observation {
    const { monitor, mount, dome, running, imageCount, sequence, folder, time } = this.#sensors;
    const date = this.#date();
    const profile = this.#profile();
    const files = this.#folder.interpret(folder.reading);
    const { nowMs, zone } = this.now();
    return {
      now: { ninaMs: nowMs, hostMs: performance.now() },
      date,
      zone,
      roof: this.#context.settings.roof,
      profile,
      // Before N.I.N.A.'s clock has been tried, this machine's could put dawn anywhere.
      day: profile && (time.reading.known || time.reading.fault) ? this.#dayOf(date, profile) : undefined,
      monitor: monitor.reading,
      mount: mount.reading,
      dome: dome.reading,
      running: running.reading,
      imageCount: imageCount.reading,
      sequence: mapReading(sequence.reading, (reading) => withOwner(reading, latest(files.stored) ?? {})),
      ...this.#history.judge(nowMs, profile?.has.guider === true),
      ...files,
    };
  }
}
