import { messageOf } from "../../mcp/base/errors.ts";
import { MINUTE_MS, SECOND_MS } from "../../mcp/base/time.ts";
import { CONTAINER } from "../../mcp/model/container-names.ts";
import { describeMount, mountIsStowed, shutterBlocksSky } from "../../mcp/model/equipment.ts";
import { readEquipment } from "../../mcp/nina/equipment.ts";
import { connectDevices } from "../../mcp/observatory/connect.ts";
import { mayWatchMonitor } from "../../mcp/observatory/sequence-status.ts";
import { stow, type StowResult } from "../../mcp/observatory/stow.ts";
import { remember } from "../../mcp/store/state.ts";
import type { View } from "./lookout.ts";
import type { Post } from "./post.ts";

/** A sequence's own watchdog polls every 5 s. */
const WATCHDOG_MS = 6 * SECOND_MS;
/** Someone else's sequence that seems to watch the monitor may have things to do before it parks. */
const FOREIGN_GRACE_MS = MINUTE_MS;
const SLOW_PARK_MS = 4 * MINUTE_MS;
const AFTER_SUNRISE_MS = 30 * MINUTE_MS;
const RETRY_MS = [30 * SECOND_MS, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];

interface Moment {
  ninaMs: number;
  hostMs: number;
}

const momentOf = ({ nowMs }: View): Moment => ({ ninaMs: nowMs, hostMs: performance.now() });

/** Both clocks must agree, so that neither a slow reply nor a fast simulator passes for a sequence that hangs. */
const elapsedMs = (since: Moment, { nowMs }: View): number =>
  Math.min(nowMs - since.ninaMs, performance.now() - since.hostMs);

const isStowing = ({ standing }: View): boolean =>
  standing?.path.some((name) => name === CONTAINER.shelter || name === CONTAINER.stow) ?? false;

/** Decides when the mount must be stowed, stows it, and raises the alarm when that fails. */
export class Protector {
  readonly #post: Post;
  #unsafeSince: Moment | undefined;
  /** Since when our sequence has been seen doing something other than the stow that is needed. */
  #lapseSince: Moment | undefined;
  #failures = 0;
  #retryAtMs = 0;
  #alerted = false;
  #dawnSeenOn: string | undefined;

  constructor(post: Post) {
    this.#post = post;
  }

  /** Whether the next look has to show what the sequence is doing. */
  get doubtsSequence(): boolean {
    return this.#lapseSince !== undefined;
  }

  /** For the weather and the roof, which cannot wait. True if it acted. */
  async againstWeather(view: View): Promise<boolean> {
    const exposed = view.unsafe && view.mount.connected && !this.#isAtRest(view);
    this.#unsafeSince = exposed ? (this.#unsafeSince ?? momentOf(view)) : undefined;
    const foreign = view.standing && !view.standing.ours;
    const lapsed = exposed && view.running && !foreign && !isStowing(view);
    this.#lapseSince = lapsed ? (this.#lapseSince ?? momentOf(view)) : undefined;
    if (mountIsStowed(view.mount) && !view.memory.stowOwed) this.#recovered();
    return this.#stowFor(exposed ? this.#weatherReason(view) : this.#roofReason(view), view);
  }

  /** For a night that has died or passed. True if it acted. */
  afterNight(view: View): Promise<boolean> {
    return this.#stowFor(this.#nightReason(view), view);
  }

  async #stowFor(reason: string | undefined, view: View): Promise<boolean> {
    // After a failure there is a pause, but not for a mount that is tracking in bad weather.
    const paused = view.nowMs < this.#retryAtMs && !(view.unsafe && view.mount.tracking);
    if (!reason || paused) return false;
    await this.#stow(reason, view);
    return true;
  }

  #isAtRest({ mount, dome, unsafe }: View): boolean {
    const { roof } = this.#post.context.settings;
    if (mountIsStowed(mount)) return !(roof === "controlled" && unsafe && dome?.shutter === "open");
    return this.#mustStayPut({ dome, unsafe }) && !mount.tracking && !mount.slewing;
  }

  #mustStayPut({ dome, unsafe }: Pick<View, "dome" | "unsafe">): boolean {
    return (
      this.#post.context.settings.roof === "independent" && (unsafe || (dome !== undefined && shutterBlocksSky(dome)))
    );
  }

  #weatherReason(view: View): string | undefined {
    const { running, standing, mount } = view;
    if (!running) return "Conditions are unsafe and no sequence protects the mount.";
    const unsafeMs = elapsedMs(this.#unsafeSince!, view);
    if (standing && !standing.ours) {
      const graceMs = !mayWatchMonitor(standing.tree) ? 0 : mount.slewing ? SLOW_PARK_MS : FOREIGN_GRACE_MS;
      return unsafeMs >= graceMs
        ? "Conditions are unsafe and the running sequence does not protect the mount."
        : undefined;
    }
    if (this.#lapseSince) {
      // With the mount at a standstill, one look proves nothing: the sequence may be between two tries, newly loaded,
      // or winding down after a person's stop.
      const waitedMs = mount.tracking ? unsafeMs : elapsedMs(this.#lapseSince, view);
      const urgent = mount.tracking || standing?.path.includes(CONTAINER.onTarget);
      if (waitedMs < (urgent ? WATCHDOG_MS : SLOW_PARK_MS)) return undefined;
      return `Conditions are unsafe and the sequence has ${urgent ? "not begun" : "failed"} to stow.`;
    }
    if (unsafeMs < SLOW_PARK_MS) return undefined;
    // The sequence keeps trying, and would resume by itself. It is stopped only if the mount still tracks.
    if (mount.tracking) return "Conditions are unsafe and the sequence has failed to stow.";
    const state = mountIsStowed(mount) ? "the roof is still open" : `the mount is ${describeMount(mount)}`;
    this.#alarm(`Conditions are unsafe and ${state}. The sequence keeps trying.`);
    return undefined;
  }

  #roofReason({ running, standing, mount, dome, unsafe }: View): string | undefined {
    const blind = running && standing?.ours && !unsafe && mount.tracking && dome && shutterBlocksSky(dome);
    return blind ? "The roof is not open, although the monitor reads safe." : undefined;
  }

  #nightReason(view: View): string | undefined {
    const { running, standing, mount, memory, day, nowMs } = view;
    const out = mount.connected && !this.#isAtRest(view);
    const afterSunrise = nowMs > day.sunriseMs + AFTER_SUNRISE_MS;
    if (running) {
      const stuck = standing?.ours && afterSunrise && mount.tracking;
      return stuck ? "The Sun is up and the sequence still has the mount out." : undefined;
    }
    if (memory.stowOwed && (mountIsStowed(mount) || !mount.connected || out))
      return "Our sequence is no longer running.";

    // Once a morning. Whoever takes the mount out after that knows that it is day.
    const unfinished = memory.night?.reported === false;
    if (nowMs < day.dawnMs || (afterSunrise && !unfinished) || this.#dawnSeenOn === day.date) return undefined;
    this.#dawnSeenOn = day.date;
    // A night of ours that was stopped may also have left the cooler on.
    return out || unfinished ? "Dawn has passed." : undefined;
  }

  async #stow(reason: string, view: View): Promise<void> {
    const { context } = this.#post;
    const alreadyStowed = !view.running && mountIsStowed(view.mount);
    if (!alreadyStowed) this.#post.log(`stowing. ${reason}`);
    const result = await this.#stowEverything(view).catch((error: unknown): StowResult => {
      return { stowed: false, summary: messageOf(error), waiting_for_safe: false, problems: [] };
    });
    const done = result.stowed && result.problems.length === 0;
    if (this.#failures === 0 ? !alreadyStowed : done) this.#post.journal(`${reason} ${result.summary}`);

    if (done) this.#recovered();
    else if (!result.waiting_for_safe) {
      this.#retryAtMs = this.#post.now().nowMs + RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]!;
      this.#alarm(`${reason} ${result.summary}`);
    }
    remember(context.projectDir, { stowOwed: !done || undefined });
  }

  /** Our night's other devices may have dropped out, as all do in a restart. They are connected after the mount's stow. */
  async #stowEverything({ profile, memory, day }: View): Promise<StowResult> {
    const { context } = this.#post;
    const result = await stow(context);
    if (!memory.stowOwed && memory.night?.reported !== false) return result;
    const equipment = await readEquipment(context.nina);
    const wanted = ["camera", "flat_device", "dome", "safety_monitor"] as const;
    const connection = await connectDevices(context.nina, { profile, equipment }, wanted);
    const devices = connection.missing
      .map(({ device }) => device)
      .filter((one) => one === "camera" || one === "flat_device");
    remember(context.projectDir, { unreached: devices.length > 0 ? { date: day.date, devices } : undefined });
    return connection.equipment === equipment ? result : stow(context);
  }

  #alarm(message: string): void {
    if (!this.#alerted) this.#post.alert("stow-failed", message);
    this.#alerted = true;
  }

  #recovered(): void {
    this.#failures = 0;
    this.#retryAtMs = 0;
    if (!this.#unsafeSince) this.#alerted = false;
  }
}
