import { MINUTE_MS, SECOND_MS } from "../../mcp/base/time.ts";
import { STEP_FINISHED } from "../../mcp/model/container-names.ts";
import { describeMount, mountIsStowed } from "../../mcp/model/equipment.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { currentHold } from "../../mcp/observatory/hold.ts";
import { isObserving } from "../../mcp/observatory/sequence-status.ts";
import { stopToReplace } from "../../mcp/observatory/start.ts";
import { openNight, readStoredState, remember, wishlistDigest } from "../../mcp/store/state.ts";
import type { View } from "./lookout.ts";
import type { Post } from "./post.ts";

const RETRY_MS = [MINUTE_MS, 2 * MINUTE_MS, 3 * MINUTE_MS, 5 * MINUTE_MS];
/** The worker gets this long to start a night before the guard does. */
const WORKER_FIRST_MS = 45 * SECOND_MS;
const REPORT_RETRY_MS = 5 * MINUTE_MS;

/** Keeps the night going: starts it when it is due, replans between observations, and closes it with a report. */
export class NightKeeper {
  readonly #post: Post;
  #busy = false;
  #firstView = true;
  #tries = 0;
  #tryAfter = { ninaMs: 0, hostMs: 0 };
  #conditions = "";
  #complaint = "";
  #boundary = false;
  #stepSeen: string | undefined;
  #reportAfterMs = 0;

  constructor(post: Post) {
    this.#post = post;
  }

  /** Whether one of its own calls is in progress. They run beside the guard's loop, which must never wait for a tool. */
  get busy(): boolean {
    return this.#busy;
  }

  /** Whether the tree has to be watched for the end of an observation. */
  awaitsBoundary({ running, standing, memory }: View): boolean {
    if (!running || standing?.ours?.kind !== "night" || !memory.request) return false;
    const wishlist = wishlistDigest(this.#post.context.projectDir);
    return memory.request.deferred || (wishlist !== "" && wishlist !== memory.request.wishlist);
  }

  onEvent({ name }: NinaEvent): void {
    if (name === STEP_FINISHED) this.#boundary = true;
  }

  act(view: View): void {
    if (this.#busy || !view.standing) return;
    if (view.running) this.#replanBetweenObservations(view);
    else if (this.#isDue(view)) this.#start(view);
    else if (this.#hasEnded(view)) this.#run(() => this.#close(view));
    this.#firstView = false;
  }

  /** Stops our night and loads its remainder. A sequence that a person put together is theirs to load again. */
  reload(reason: string, { standing }: View): void {
    if (this.#busy || standing?.ours?.kind !== "night") return;
    this.#post.journal(`${reason} Loading the rest of the night afresh.`);
    this.#run(async () => {
      await stopToReplace(this.#post.context);
      await this.#runNight();
    });
  }

  #replanBetweenObservations(view: View): void {
    const standing = view.standing!;
    this.#tries = 0;
    if (standing.ours?.kind !== "night" || !view.freshStanding) return;
    const step = `${standing.ours.marker} ${standing.stepIndex}`;
    const movedOn = this.#stepSeen?.startsWith(standing.ours.marker) && this.#stepSeen !== step;
    const mayRetry = view.nowMs >= this.#tryAfter.ninaMs;
    const wanted = this.#boundary || movedOn || (mayRetry && this.awaitsBoundary(view));
    this.#stepSeen = step;
    this.#boundary = false;
    if (!wanted || isObserving(standing)) return;
    this.#tryAfter = { ninaMs: view.nowMs + MINUTE_MS, hostMs: 0 };
    this.#run(() => this.#runNight());
  }

  #isDue(view: View): boolean {
    const { projectDir } = this.#post.context;
    const { day, nowMs, memory } = view;
    const begun = memory.night?.date === day.date || this.#tries > 0 || this.#firstView;
    if (nowMs >= day.dawnMs || (nowMs < day.eveningMs && !begun)) {
      this.#tries = 0;
      return false;
    }
    const wishlist = wishlistDigest(projectDir);
    const asked =
      memory.request?.date === day.date && (memory.request.input.candidates ?? memory.request.input.wishlist);
    const settled = memory.settled?.date === day.date && memory.settled.wishlist === wishlist;
    const paused = memory.pausedOn === day.date && memory.request?.wishlist === wishlist;
    return Boolean(wishlist || asked) && !settled && !paused && !currentHold(projectDir, view);
  }

  #start({ nowMs, unsafe, dome, memory, day }: View): void {
    const conditions = `${unsafe} ${dome?.shutter}`;
    const changed = this.#tries > 0 && conditions !== this.#conditions;
    if (performance.now() < this.#tryAfter.hostMs || (nowMs < this.#tryAfter.ninaMs && !changed)) return;
    const first = this.#tries === 0;
    this.#conditions = conditions;
    this.#tryAfter = {
      ninaMs: nowMs + RETRY_MS[Math.min(this.#tries++, RETRY_MS.length - 1)]!,
      hostMs: first ? performance.now() + WORKER_FIRST_MS : 0,
    };
    if (!first) return this.#run(() => this.#runNight());
    const resuming = memory.night?.date === day.date;
    this.#post.wake(
      resuming ? "Nothing is running, and the night is not over." : "The night is due to start.",
      "run_night",
    );
  }

  async #runNight(): Promise<void> {
    const { projectDir } = this.#post.context;
    const { text, isError, data } = await this.#post.call("run_night");
    this.#post.log(`run_night: ${text.split("\n", 1)[0]}`);
    const { hold, night } = readStoredState(projectDir);
    const blocked = isError || (data?.outcome === "held" && !hold);
    const date = this.#post.date();
    const complaint = blocked ? `${date} ${text.slice(0, 40)}` : "";
    if (blocked && complaint !== this.#complaint) {
      if (isError && night?.date !== date) openNight(projectDir, date);
      this.#post.alert("cannot-start", text);
    }
    this.#complaint = complaint;
  }

  #hasEnded({ memory: { night, settled }, day, nowMs }: View): boolean {
    if (!night || night.reported || night.date > day.date || nowMs < this.#reportAfterMs) return false;
    return night.date < day.date || nowMs >= day.dawnMs || settled?.date === night.date;
  }

  async #close({ memory, mount, nowMs }: View): Promise<void> {
    const { date } = memory.night!;
    const firstTry = nowMs > this.#reportAfterMs + 2 * REPORT_RETRY_MS;
    const report = await this.#post.call("write_report", { date });
    if (report.isError) this.#reportAfterMs = nowMs + REPORT_RETRY_MS;
    else
      remember(this.#post.context.projectDir, ({ night }) => ({
        night: night?.date === date ? { ...night, reported: true } : night,
      }));
    if (report.isError && !firstTry) return;
    const state = `The mount is ${describeMount(mount)}${mountIsStowed(mount) ? "" : ", NOT stowed"}.`;
    this.#post.alert(
      "night-ended",
      `${state} ${report.isError ? "No report could be written yet: " : ""}${report.text}`,
    );
  }

  #run(work: () => Promise<void>): void {
    this.#busy = true;
    void work()
      .catch((error: unknown) => this.#post.log(String(error)))
      .finally(() => {
        this.#busy = false;
        this.#post.lookAgain();
      });
  }
}
