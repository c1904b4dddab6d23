import { MINUTE_MS } from "../../mcp/base/time.ts";
import { CONTAINER } from "../../mcp/model/container-names.ts";
import { walk } from "../../mcp/model/sequence-tree.ts";
import { readEquipment } from "../../mcp/nina/equipment.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { connectDevices } from "../../mcp/observatory/connect.ts";
import { keepEvidence } from "../../mcp/observatory/evidence.ts";
import { summarise } from "../../mcp/observatory/outline.ts";
import { FlipWatch } from "./flip.ts";
import type { View } from "./lookout.ts";
import type { Post } from "./post.ts";

/** Beyond the exposure itself: enough for a flip with its centring and autofocus. */
const STALL_MS = 15 * MINUTE_MS;
const MAX_STALL_ALERTS = 3;
const RECONNECT_EVERY_MS = 3 * MINUTE_MS;
const EVIDENCE_EVERY_MS = 20 * MINUTE_MS;

// The sequence itself reconnects the mount and the camera, when it finds them gone.
const RECONNECTED = ["safety_monitor", "dome", "guider", "focuser"] as const;

/** N.I.N.A. goes on exposing when the centring inside a drift trigger has failed. */
function failedDrift({ standing, freshStanding }: View): string | undefined {
  const { stepIndex, tree, path } = standing!;
  const step = stepIndex === undefined ? undefined : tree.areas[1]?.items[stepIndex];
  if (!freshStanding || !step || !path.includes(CONTAINER.frame)) return undefined;
  const failed = [...walk([step])].some((node) => node.isDriftTrigger && node.status === "FAILED");
  return failed ? "Centring after drift failed." : undefined;
}

/** Watches a running sequence of ours for the faults that it cannot notice itself. */
export class ImagingWatch {
  readonly #post: Post;
  readonly #flip: FlipWatch;
  #progress: { atMs: number; imageCount?: number } | undefined;
  #stalls = { date: "", count: 0 };
  #evidenceDueMs = 0;
  #reconnectAfter: { ninaMs: number; hostMs: number } | undefined;

  constructor(post: Post) {
    this.#post = post;
    this.#flip = new FlipWatch(post.context.nina);
  }

  onEvent({ name }: NinaEvent): void {
    this.#flip.onEvent(name);
    if (!name.startsWith("SAFETY-")) return;
    this.#progress = undefined;
    this.#evidenceDueMs = Math.min(this.#evidenceDueMs, this.#post.now().nowMs + MINUTE_MS);
  }

  /** Why the sequence has to be loaded afresh, if it has. */
  async check(view: View): Promise<string | undefined> {
    if (!view.running || !view.standing?.ours) {
      this.#progress = undefined;
      this.#reconnectAfter = undefined;
      return undefined;
    }
    this.#reconnect(view);
    this.#keepEvidence(view);
    return failedDrift(view) ?? (await this.#flip.check(view)) ?? this.#stall(view);
  }

  #stall({ standing, freshStanding, unsafe, imageCount, nowMs, profile, day }: View): string | undefined {
    const { path, stepIndex, ours } = standing!;
    const calibrating = path.includes(CONTAINER.calibration);
    const shouldExpose = calibrating || (path.includes(CONTAINER.onTarget) && !unsafe);
    if (!shouldExpose || !this.#progress || this.#progress.imageCount !== imageCount) {
      this.#progress = shouldExpose ? { atMs: nowMs, imageCount } : undefined;
      return undefined;
    }
    const { pauseMinutesBeforeMeridian, minutesAfterMeridian } = profile.flip;
    const waitMinutes = calibrating ? profile.camera.coolingMinutes : pauseMinutesBeforeMeridian + minutesAfterMeridian;
    const exposureMs = (ours!.steps[stepIndex ?? 0]?.longestExposureSeconds ?? 0) * 1000;
    const idleMs = nowMs - this.#progress.atMs;
    if (!freshStanding || idleMs < STALL_MS + exposureMs + waitMinutes * MINUTE_MS) return undefined;

    this.#progress = undefined;
    const reason = `No frame for ${Math.round(idleMs / MINUTE_MS)} min.`;
    this.#stalls = { date: day.date, count: this.#stalls.date === day.date ? this.#stalls.count + 1 : 1 };
    if (this.#stalls.count <= MAX_STALL_ALERTS) this.#post.alert("stall", `${reason} ${summarise(standing!)}`);
    return reason;
  }

  /** A crash would take N.I.N.A.'s events with it, and the report needs them. */
  #keepEvidence({ nowMs }: View): void {
    if (nowMs < this.#evidenceDueMs) return;
    this.#evidenceDueMs = nowMs + EVIDENCE_EVERY_MS;
    void keepEvidence(this.#post.context).catch(() => undefined);
  }

  /** In the background, because a driver can take for ever to answer. */
  #reconnect({ profile, nowMs }: View): void {
    const hostMs = performance.now();
    const after = this.#reconnectAfter;
    if (after && (nowMs < after.ninaMs || hostMs < after.hostMs)) return;
    this.#reconnectAfter = { ninaMs: nowMs + RECONNECT_EVERY_MS, hostMs: hostMs + MINUTE_MS };
    if (!after) return;
    const { nina } = this.#post.context;
    void readEquipment(nina)
      .then((equipment) => connectDevices(nina, { profile, equipment }, RECONNECTED))
      .catch(() => undefined);
  }
}
