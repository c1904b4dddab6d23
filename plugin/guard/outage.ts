import { messageOf } from "../../mcp/base/errors.ts";
import { MINUTE_MS, SECOND_MS } from "../../mcp/base/time.ts";
import { describeMount, mountIsStowed } from "../../mcp/model/equipment.ts";
import { isFault } from "../../mcp/nina/client.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { sunAltitudeDeg } from "../../mcp/sky/ephemeris.ts";
import { wishlistDigest } from "../../mcp/store/state.ts";
import type { View } from "./lookout.ts";
import type { Post } from "./post.ts";

const ALERT_AFTER_MS = 15 * SECOND_MS;
const RESTART_AFTER_MS = 10 * SECOND_MS;
const RESTART_EVERY_MS = 2 * MINUTE_MS;
const MAX_RESTARTS_PER_NIGHT = 3;
const FAREWELL_MS = 30 * SECOND_MS;

/** What to do while N.I.N.A. does not answer. */
export class OutageWatch {
  readonly #post: Post;
  #outage: { sinceHostMs: number; alerted: boolean; crashed: boolean; restartAtHostMs: number } | undefined;
  #restarts = { date: "", count: 0 };
  #farewellHostMs = -Infinity;

  constructor(post: Post) {
    this.#post = post;
  }

  get isDown(): boolean {
    return this.#outage !== undefined;
  }

  /** A person who closes N.I.N.A. ends its sequence and disconnects its mount first. A crash says nothing. */
  onEvent({ name }: NinaEvent): void {
    if (name === "SEQUENCE-FINISHED" || name === "MOUNT-DISCONNECTED") this.#farewellHostMs = performance.now();
    if (name === "SEQUENCE-STARTING" || name === "MOUNT-CONNECTED") this.#farewellHostMs = -Infinity;
  }

  answered(): void {
    if (this.#outage?.alerted) this.#post.journal("N.I.N.A. answers again.");
    this.#outage = undefined;
  }

  failed(error: unknown, last: View | undefined): void {
    const hostMs = performance.now();
    if (!this.#outage) {
      this.#post.log(messageOf(error));
      const crashed = Boolean(last?.running && last.standing?.ours) && hostMs - this.#farewellHostMs > FAREWELL_MS;
      this.#outage = { sinceHostMs: hostMs, alerted: false, crashed, restartAtHostMs: hostMs + RESTART_AFTER_MS };
    }
    const outage = this.#outage;
    if (!outage.alerted && hostMs - outage.sinceHostMs >= ALERT_AFTER_MS && this.#matters(last)) {
      outage.alerted = true;
      const mount = last ? ` When last seen, the mount was ${describeMount(last.mount)}.` : "";
      this.#post.alert("unreachable", `${messageOf(error)}${mount}`);
    }
    // One that is merely slow or garbled is still there, and may be protecting the mount.
    if (outage.crashed && isFault(error, "down") && hostMs >= outage.restartAtHostMs) {
      outage.restartAtHostMs = hostMs + RESTART_EVERY_MS;
      void this.#restart();
    }
  }

  #matters(last: View | undefined): boolean {
    if (last && (last.running || (last.mount.connected && !mountIsStowed(last.mount)))) return true;
    const { nowMs } = this.#post.now();
    const nightIsOn =
      !last || (sunAltitudeDeg(last.profile.site, nowMs) < 0 && last.memory.settled?.date !== this.#post.date());
    return nightIsOn && wishlistDigest(this.#post.context.projectDir) !== "";
  }

  async #restart(): Promise<void> {
    const date = this.#post.date();
    if (this.#restarts.date !== date) this.#restarts = { date, count: 0 };
    if (this.#restarts.count >= MAX_RESTARTS_PER_NIGHT) return;
    const status = await this.#post.call("get_nina_status");
    if (status.data?.running !== false || !status.data.lifecycle_control_available) return;
    const attempt = ++this.#restarts.count;
    const { text } = await this.#post.call("start_nina");
    this.#post.journal(`N.I.N.A. crashed. Restart ${attempt} of at most ${MAX_RESTARTS_PER_NIGHT} tonight: ${text}`);
  }
}
