// N.I.N.A.'s histories are large, so they are read seldom and kept up to date from the socket.
import { MINUTE_MS, type Zone } from "../../mcp/base/time.ts";
import { findTroubles, isSignOfTrouble, type Trouble, type TroubleSigns } from "../../mcp/model/trouble.ts";
import type { NinaClient } from "../../mcp/nina/client.ts";
import { type NinaEvent, readEventHistory } from "../../mcp/nina/events.ts";
import { readImageHistory, savedImageOf } from "../../mcp/nina/images.ts";

const JUDGE_EVERY_MS = 2 * MINUTE_MS;
/** N.I.N.A. may run for months, and judging shares the process that stows. */
const MOST = { events: 2000, frames: 1000 };

export class History {
  #events: TroubleSigns["events"] = [];
  #frames: TroubleSigns["frames"] = [];
  #judged: { atMs: number; troubles: Trouble[] } | undefined;
  #lightSeenMs: number | undefined;

  async read(nina: NinaClient, zone: Zone): Promise<void> {
    const [events, frames] = await Promise.all([readEventHistory(nina, zone), readImageHistory(nina)]);
    this.#events = events.filter(({ name }) => isSignOfTrouble(name)).slice(-MOST.events);
    this.#frames = frames.slice(-MOST.frames);
    this.#lightSeenMs ??= this.#lastLightMs();
    this.#judged = undefined;
  }

  hear(event: NinaEvent, nowMs: number): void {
    if (!isSignOfTrouble(event.name)) return;
    this.#events.push({ name: event.name, atMs: event.atMs ?? nowMs });
    const frame = savedImageOf(event);
    if (frame && frame.savedAtMs !== this.#frames.at(-1)?.savedAtMs) this.#frames.push(frame);
    this.#judged = undefined;
  }

  /** For one snapshot. A light is new only once. */
  judge(nowMs: number, hasGuider: boolean): { troubles: Trouble[]; hasNewLight: boolean } {
    if (!this.#judged || nowMs - this.#judged.atMs >= JUDGE_EVERY_MS) {
      const troubles = findTroubles({ nowMs, events: this.#events, frames: this.#frames, hasGuider });
      this.#judged = { atMs: nowMs, troubles };
    }
    const lightMs = this.#lastLightMs();
    const hasNewLight = lightMs > (this.#lightSeenMs ?? Infinity);
    if (hasNewLight) this.#lightSeenMs = lightMs;
    return { troubles: this.#judged.troubles, hasNewLight };
  }

  #lastLightMs(): number {
    return this.#frames.findLast(({ imageType }) => imageType === "LIGHT")?.savedAtMs ?? 0;
  }
}
