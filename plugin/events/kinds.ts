import { STEP_STARTING } from "../../mcp/model/container-names.ts";
import { isExpectedFailure, type NinaEvent } from "../../mcp/nina/events.ts";

/** Not N.I.N.A.'s own: the feed raises it when it reconnects to a new process. */
export const NINA_RESTARTED = "NINA-RESTARTED";
/** Nor are these, by which the watcher makes the guard look at the folder. */
export const PLAN_EDITED = "PLAN-EDITED";
export const WORKER_RAN = "WORKER-RAN";

// What a healthy night does all the time. Parks, covers and shutters are here because every hold and stow moves them.
const ROUTINE = [
  /^(IMAGE|AUTOFOCUS|STACK|TS)-/,
  /-CONNECTED$/,
  /^(API-CAPTURE-FINISHED|FILTERWHEEL-CHANGED|FOCUSER-USER-FOCUSED)$/,
  /^GUIDER-(START|STOP|DITHER)$/,
  /^MOUNT-(PARKED|UNPARKED|HOMED|CENTER|BEFORE-FLIP|AFTER-FLIP)$/,
  /^DOME-(SHUTTER-OPENED|SHUTTER-CLOSED|HOMED|PARKED|SYNCED|SLEWED|STOPPED)$/,
  /^ROTATOR-(MOVED|MOVED-MECHANICAL|SYNCED)$/,
  /^FLAT-(COVER-OPENED|COVER-CLOSED|LIGHT-TOGGLED|BRIGHTNESS-CHANGED)$/,
  /^PROFILE-(ADDED|REMOVED)$/,
  new RegExp(`^(SEQUENCE-STARTING|ADV-SEQ-START|${STEP_STARTING})$`),
];

/** An unknown event is notable. The option `wake` says which kinds reach the worker. */
export function kindOf(event: NinaEvent): "safety" | "notable" | "routine" {
  const { name } = event;
  if (name.startsWith("SAFETY-")) return "safety";
  return isExpectedFailure(event) || ROUTINE.some((pattern) => pattern.test(name)) ? "routine" : "notable";
}

/** How often each event name has occurred. */
export class Tally extends Map<string, number> {
  add(name: string, count = 1): void {
    this.set(name, (this.get(name) ?? 0) + count);
  }

  /** Removes one, and says whether there was one. */
  take(name: string): boolean {
    if (!this.get(name)) return false;
    this.add(name, -1);
    return true;
  }
}
