// pause_night: for some time, or until a person resumes.
import { messageOf, UserError } from "../base/errors.ts";
import { noonToNoon } from "../base/spans.ts";
import { DAY_MS, hostZone, MINUTE_MS, nightDate, SECOND_MS, type Zone } from "../base/time.ts";
import { within } from "../base/timers.ts";
import type { ToolContext } from "../context.ts";
import { mountIsStowed } from "../model/equipment.ts";
import type { NinaTime } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { NinaError } from "../nina/client.ts";
import { readMount } from "../nina/equipment.ts";
import { readProfile } from "../nina/profile.ts";
import { withSiteZone } from "../nina/site-zone.ts";
import { readInstant } from "../planner/hours.ts";
import { recordEvent } from "../store/events.ts";
import { withSequenceLock } from "../store/sequence-lock.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { tryToNote } from "./bookkeeping.ts";
import { halt } from "./halt.ts";
import { deciderOf, noteLock } from "./hold.ts";
import { describeNightHold, HOW_TO_UNLOCK, type NightHold } from "./night-hold.ts";
import { readSequenceStatus } from "./sequence-status.ts";
import { replan } from "./steer.ts";
import { stow } from "./stow.ts";

const LONGEST_PAUSE_MINUTES = (30 * DAY_MS) / MINUTE_MS;
const PROFILE_PATIENCE_MS = 2 * SECOND_MS;

export interface PauseRequest {
  minutes?: number | null;
  until?: string | null;
  lock?: string | null;
  reason?: string | null;
}

/** The site tells whether the clocks change before the pause ends. A pause does not depend on either reading. */
async function readSiteTime({ nina, log }: ToolContext): Promise<NinaTime> {
  const without = (error: unknown): undefined => {
    if (!(error instanceof NinaError)) throw error;
    log(`pause: ${error.message}`);
  };
  const [time, profile] = await Promise.all([
    readTime(nina).catch(without),
    within(readProfile(nina).catch(without), PROFILE_PATIENCE_MS),
  ]);
  if (!time) return { nowMs: Date.now(), zone: hostZone };
  return profile ? withSiteZone(time, profile.site) : time;
}

/** A time of day is the next one. With no time at all, the pause lasts for the rest of the night. */
function endOf({ minutes, until }: PauseRequest, { nowMs, zone }: NinaTime): number {
  if (minutes) return nowMs + minutes * MINUTE_MS;
  // Before noon, the night that is meant may be the last one's end or the coming one, and both are covered.
  if (!until) return noonToNoon(nightDate(nowMs + DAY_MS / 6, zone), zone).endMs;
  const untilMs = readInstant("until", until, zone, nowMs + DAY_MS / 2);
  if (untilMs <= nowMs) throw new UserError(`until, ${until}, has passed. Give a later time.`);
  if (untilMs - nowMs > LONGEST_PAUSE_MINUTES * MINUTE_MS) throw new UserError("That is over 30 days. Use lock.");
  return untilMs;
}

/** The worker cannot cut a person's pause short, nor make it its own. */
function notePause(context: ToolContext, request: PauseRequest, time: NinaTime): NightHold {
  const { projectDir } = context;
  const times = { sinceMs: time.nowMs, untilMs: endOf(request, time) };
  const asked = { by: deciderOf(context), reason: request.reason ?? undefined, ...times };
  const { pause: old } = readStoredState(projectDir);
  const isOutranked = asked.by === "worker" && old?.by === "person" && old.untilMs > time.nowMs;
  const pause = isOutranked ? old : asked;
  changeState(projectDir, { kind: "paused", pause });
  return { kind: "pause", ...pause };
}

/** What became of the sequence and the mount. */
async function comeToRest(context: ToolContext, hold: NightHold, time: NinaTime): Promise<string> {
  const status = await readSequenceStatus(context);
  const held = describeNightHold(hold, time.zone);
  if (status.state === "running") {
    const quiet = { ...context, caller: "unattended" } as const;
    if (status.ours?.kind !== "night") return (await halt(quiet, status, time))?.summary ?? held;
    return (await replan(context)).summary;
  }
  const mount = await readMount(context.nina);
  const isOut = mount.connected && !mountIsStowed(mount);
  // With nothing running, a person may be using the mount.
  return isOut && context.caller !== "unattended" ? `${held} ${(await stow(context)).summary}` : held;
}

export async function pauseNight(
  request: PauseRequest,
  context: ToolContext,
): Promise<{ hold: NightHold; summary: string; zone: Zone }> {
  const { projectDir, caller, log } = context;
  if ([request.minutes, request.until, request.lock].filter((value) => value != null).length > 1) {
    throw new UserError("Give only one of minutes, until and lock.");
  }
  const time = await readSiteTime(context);
  const hold = request.lock ? noteLock(context, request.lock) : notePause(context, request, time);
  const held = describeNightHold(hold, time.zone);
  const event = { kind: "stop-requested", atMs: time.nowMs, author: "auto", text: held } as const;
  tryToNote(context, () => recordEvent(projectDir, event, time.zone));

  const summary = await withSequenceLock(projectDir, log, () => comeToRest(context, hold, time)).catch(
    (error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      return `${held} That is recorded, but N.I.N.A. has NOT been seen to follow it: ${messageOf(error)}`;
    },
  );
  return { hold, zone: time.zone, summary: caller === "unattended" ? summary : `${summary}\n${HOW_TO_UNLOCK}` };
}
