import { MINUTE_MS } from "../../mcp/base/time.ts";
import type { NinaTime } from "../../mcp/model/rig.ts";
import { readLogs } from "../../mcp/nina/application.ts";
import type { NinaClient } from "../../mcp/nina/client.ts";
import { NINA_RESTARTED } from "../events/kinds.ts";

const LOOKBACK_MS = 10 * MINUTE_MS;

// N.I.N.A. retries the slew every minute for 20 minutes, with the mount tracking towards the pier. A few retries are
// normal for a mount that changes sides late.
const FAILURE = /Meridian Flip failed|Center after meridian flip failed|slew for Meridian Flip(\. Retry 5 |, even)/;

/** N.I.N.A. reports every flip as done and goes on exposing. Only its log tells of one that failed. */
export class FlipWatch {
  readonly #nina: NinaClient;
  #phase: "under way" | "ended" | undefined;
  #nextReadMs = 0;
  /** So that one failure is acted on once. */
  #judgedUntilMs = 0;

  constructor(nina: NinaClient) {
    this.#nina = nina;
  }

  onEvent(name: string): void {
    if (name === "MOUNT-BEFORE-FLIP") this.#phase = "under way";
    else if (name === "MOUNT-AFTER-FLIP") this.#phase = "ended";
    else if (name === NINA_RESTARTED) this.#phase = undefined;
  }

  /** What went wrong, if anything did. */
  async check({ nowMs, zone }: NinaTime): Promise<string | undefined> {
    const phase = this.#phase;
    if (!phase || (phase === "under way" && nowMs < this.#nextReadMs)) return undefined;
    this.#nextReadMs = nowMs + MINUTE_MS;
    const lines = await readLogs(this.#nina, nowMs - LOOKBACK_MS, zone);
    if (phase === "ended" && this.#phase === "ended") this.#phase = undefined;
    const failure = lines.findLast(({ atMs, message }) => atMs > this.#judgedUntilMs && FAILURE.test(message));
    if (!failure) return undefined;
    this.#judgedUntilMs = failure.atMs;
    return "The meridian flip, or the centring after it, failed.";
  }
}
