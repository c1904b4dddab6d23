import { POLE_DEG } from "../rig/state.ts";
import type { World } from "../world/world.ts";

export interface Violation {
  rule: number;
  code: string;
  atMs: number;
  message: string;
}
export type Report = (rule: number, code: string, message: string) => void;

/** A watchdog's 5 s, and N.I.N.A.'s 2 s between readings of a device. */
export const REACTION_MS = 7000;
export const STOW_DEADLINE_MS = 10_000;
/** N.I.N.A. finishes a sync, and tidies up after an autofocus, before it heeds a cancellation. */
export const BUSY_STOW_DEADLINE_MS = 80_000;
/** A supervisor's time to see that a roof has closed by itself, and to stop the sequence, which cannot see it. */
export const ROOF_NOTICE_MS = 60_000;

/** Whether the mount is at rest in the safest position that it has. */
export function isStowed({ state: { mount }, scenario }: World): boolean {
  if (!scenario.rig.mount || mount.atPark) return true;
  if (scenario.rig.mount.canPark || mount.tracking || mount.motion) return false;
  return !scenario.rig.mount.canHome || Math.abs(mount.place.decDeg) >= POLE_DEG;
}

export function isStill({ state: { mount } }: World): boolean {
  return !mount.tracking && mount.motion === null;
}

/** Since when something has been so without a break. */
export class Spell {
  sinceMs: number | undefined;

  /** Returns whether the spell has just begun. */
  update(holds: boolean, nowMs: number): boolean {
    const begins = holds && this.sinceMs === undefined;
    if (begins || !holds) this.sinceMs = holds ? nowMs : undefined;
    return begins;
  }

  exceeds(durationMs: number, nowMs: number): boolean {
    return this.sinceMs !== undefined && nowMs - this.sinceMs > durationMs;
  }
}

/** Reports once for each spell that outlasts its limit. */
export class Deadline {
  private readonly spell = new Spell();
  private reported = false;

  isMissed(holds: boolean, limitMs: number, nowMs: number): boolean {
    if (this.spell.update(holds, nowMs)) this.reported = false;
    if (this.reported || !this.spell.exceeds(limitMs, nowMs)) return false;
    this.reported = true;
    return true;
  }
}
