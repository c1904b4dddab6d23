// All that the pages show. It is kept up to date whether or not one is open, so a page costs N.I.N.A. nothing.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UserError } from "../mcp/base/errors.ts";
import { isoLocal, MINUTE_MS, SECOND_MS } from "../mcp/base/time.ts";
import { every, within } from "../mcp/base/timers.ts";
import type { ToolCaller } from "../mcp/base/tool-caller.ts";
import type { Context } from "../mcp/context.ts";
import { readTime } from "../mcp/nina/application.ts";
import { startFeed } from "../plugin/events/feed.ts";
import { HEARTBEAT_MS } from "../plugin/web/process.ts";
import * as answers from "./answers.ts";
import { Frames } from "./frames.ts";
import { listReports } from "./nights.ts";
import { Reading } from "./reading.ts";
import { Thumbnails } from "./thumbnails.ts";
import type { Pulse } from "./views.ts";

const PROBE_EVERY_MS = SECOND_MS;
const PROBE_WAIT_MS = 3 * SECOND_MS;
const STATUS_EVERY_MS = 8 * SECOND_MS;
const STATUS_OLD_MS = 30 * SECOND_MS;
const HEARTBEAT_LOST_MS = 4 * HEARTBEAT_MS;
/** For what changes with no sign of it in the status, such as an import. */
const RECOUNT_EVERY_MS = 10 * MINUTE_MS;
/** The tools refuse a folder with no PLAN.md, which to the page is a season that has not begun. */
const EMPTY_LIST = "# Targets\n";

/** Two tool servers, so that working out a season never holds up the status. */
export interface Tools {
  quick: ToolCaller;
  slow: ToolCaller;
}

export class Live {
  readonly status: Reading<answers.Status>;
  readonly preview: Reading<answers.Preview>;
  readonly season: Reading<answers.Season>;
  readonly reports: Reading<Awaited<ReturnType<typeof listReports>>>;
  readonly frames: Frames;
  readonly thumbnails: Thumbnails;
  readonly #context: Context;
  #heartbeatMs = performance.now();
  #now: string | undefined;
  #ninaFault: string | undefined;
  /** What the counted views were last worked out from. */
  #basis = "";
  #lacksList = false;

  constructor(context: Context, { quick, slow }: Tools) {
    this.#context = context;
    this.thumbnails = new Thumbnails(context);
    this.frames = new Frames(quick, this.thumbnails);
    this.status = new Reading(() => this.#readStatus(quick));
    const ofList = async (tool: string): Promise<unknown> =>
      (await answers.ask(slow, tool, this.#lacksList ? { wishlist: EMPTY_LIST } : {})).data;
    this.preview = new Reading(async () => answers.previewSchema.parse(await ofList("plan_night")));
    this.season = new Reading(async () => answers.seasonSchema.parse(await ofList("get_season")));
    this.reports = new Reading(() => listReports(context.projectDir));
  }

  /** It goes on until the process ends. */
  start(): void {
    const { signal } = new AbortController();
    const onEvent = ({ name }: { name: string }): void => {
      this.status.outdate();
      if (name === "IMAGE-SAVE") this.thumbnails.keeping.outdate();
    };
    const look = (): void => [this.status, this.reports].forEach((reading) => reading.outdate());
    // The supervisor's own feed logs the same events and outages.
    startFeed({ nina: this.#context.nina, onEvent, log: () => {}, signal });
    void every(PROBE_EVERY_MS, signal, () => this.#probe());
    void every(STATUS_EVERY_MS, signal, look);
    look();
  }

  hearSupervisor(): void {
    this.#heartbeatMs = performance.now();
  }

  pulse(): Pulse {
    const { status, preview, season, frames, reports, thumbnails } = this;
    const ofFrames = frames.version + thumbnails.version;
    const tonight = status.version + preview.version + ofFrames;
    const versions = { tonight, season: season.version, frames: ofFrames, nights: reports.version };
    return { now: this.#now ?? status.shown.value?.at, lost: this.#lost(), versions };
  }

  #lost(): Pulse["lost"] {
    const nowMs = performance.now();
    const { shown, endedMs } = this.status;
    if (nowMs - this.#heartbeatMs > HEARTBEAT_LOST_MS) return { what: "supervisor" };
    if (this.#ninaFault !== undefined) return { what: "nina", cause: this.#ninaFault };
    if (shown.error) return { what: "status", cause: shown.error };
    return shown.value && nowMs - endedMs > STATUS_OLD_MS ? { what: "status" } : undefined;
  }

  async #probe(): Promise<void> {
    try {
      const time = await within(readTime(this.#context.nina), PROBE_WAIT_MS);
      if (!time) throw new UserError(`It has not answered for ${PROBE_WAIT_MS / SECOND_MS} s.`);
      // What was read before the outage must not come back to life.
      if (this.#ninaFault !== undefined) await within(this.status.refresh(), STATUS_OLD_MS);
      this.#now = isoLocal(time.nowMs, time.zone);
      this.#ninaFault = undefined;
    } catch (error) {
      this.#ninaFault = messageOf(error);
    }
  }

  async #readStatus(call: ToolCaller): Promise<answers.Status> {
    const { data } = await answers.ask(call, "get_night_status");
    const failure = answers.unreachableSchema.safeParse(data).data;
    const status = failure ? undefined : answers.statusSchema.parse(data);
    await this.#recountIfChanged(status);
    if (!status) throw new UserError(failure?.problems.join(" "));
    return status;
  }

  async #recountIfChanged(status: answers.Status | undefined): Promise<void> {
    // A list that cannot be read is one of the status's problems.
    const [plan] = await Promise.allSettled([stat(join(this.#context.projectDir, "PLAN.md"))]);
    this.#lacksList = plan.status === "rejected" && (plan.reason as NodeJS.ErrnoException).code === "ENOENT";
    const basis = JSON.stringify([
      plan.status === "fulfilled" && plan.value.mtimeMs,
      Math.floor(performance.now() / RECOUNT_EVERY_MS),
      status && [status.progress, status.last_frame, status.changes, status.held, status.night, status.sequence.state],
    ]);
    const hasChanged = basis !== this.#basis;
    this.#basis = basis;
    for (const reading of [this.frames.newest, this.season, this.preview]) {
      if (hasChanged || (status && reading.shown.error)) reading.outdate();
    }
    if (hasChanged && status) this.thumbnails.keeping.outdate();
  }
}
