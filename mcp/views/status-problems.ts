// What is wrong, the gravest first.
import { quote } from "../base/quote.ts";
import type { Context } from "../context.ts";
import { mountIsStowed, shutterBlocksSky } from "../model/equipment.ts";
import { DEVICES } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { HOW_TO_RESUME } from "../observatory/ending.ts";
import { readNightHold } from "../observatory/hold.ts";
import { describeNightHold } from "../observatory/night-hold.ts";
import type { SequenceStatus } from "../observatory/sequence-status.ts";
import { wishlistDigest } from "../observatory/wishlist-digest.ts";
import type { CountedWish } from "../planner/planned-wishes.ts";
import { readStoredState, wantSame } from "../store/state.ts";
import { isMeantToRest, type Note } from "../wishlist/types.ts";
import { clip } from "./status-text.ts";

export const CHANGE_WAITS = "A change of plan is waiting for the running target to end.";

const sentences = (list: (string | false | undefined)[]): string[] => list.filter((text) => typeof text === "string");

export function equipmentProblems({ profile, equipment }: Rig, status: SequenceStatus): string[] {
  const missing = DEVICES.filter((device) => profile.has[device] && !equipment[device].connected);
  const unsafe = profile.has.safety_monitor && !equipment.safety_monitor.safe;
  const out = equipment.mount.connected && !mountIsStowed(equipment.mount);
  return sentences([
    out &&
      status.state !== "running" &&
      `The mount is not stowed and no sequence runs${unsafe ? ", in UNSAFE conditions" : ""}.`,
    !unsafe && shutterBlocksSky(equipment.dome) && equipment.mount.tracking && "The mount tracks under a closed roof.",
    missing.length > 0 && `Disconnected: ${missing.join(", ")}.`,
  ]);
}

export function holdProblems({ projectDir }: Context, rig: Rig, status: SequenceStatus): string[] {
  const { request } = readStoredState(projectDir);
  const wishlist = wishlistDigest(projectDir);
  const hold = readNightHold(projectDir, rig);
  if (hold) return [describeNightHold(hold, rig.zone)];
  const isRunning = status.state === "running";
  return sentences([
    status.state === "interrupted" &&
      status.ours?.phase === "started" &&
      `A person stopped the night. ${HOW_TO_RESUME}`,
    isRunning && request?.deferred && CHANGE_WAITS,
    isRunning &&
      request &&
      wishlist !== "" &&
      !wantSame(request.wishlist, wishlist) &&
      "PLAN.md has changed since the last run_night.",
  ]);
}

export interface Dropped {
  line?: number;
  target: string;
  reason: string;
}

/** Lines that are never shot although the owner has not put them to rest, and words that were not acted on. */
export function droppedLines(lines: CountedWish[], notes: Note[]): Dropped[] {
  const skipped = lines.flatMap(({ name, wish, skip }) =>
    skip && !isMeantToRest(wish) ? { line: wish.line, target: name, reason: skip } : [],
  );
  const unread = notes.filter(({ cause, line }) => cause === "unread" && !skipped.some((other) => other.line === line));
  return [...skipped, ...unread.map(({ line, text }) => ({ line, target: "", reason: text }))];
}

export function describeDropped({ line, target, reason }: Dropped): string {
  const what = target ? `Dropped ${quote(target, 30)}` : "Not acted on";
  return `${what}${line ? ` (line ${line})` : ""}: ${clip(reason, 140)}`;
}
