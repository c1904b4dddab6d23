import { messageOf, UserError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { hostZone, MINUTE_MS, pollUntil, SECOND_MS } from "../base/time.ts";
import type { Context } from "../context.ts";
import type { NinaTime } from "../model/rig.ts";
import { isFault, NinaError } from "../nina/client.ts";
import { recordEvent } from "../store/events.ts";
import { parseWallTime, type WallMs, wallText, withShiftedClock } from "./clock.ts";
import { lastProfile, noteProfile } from "./last-profile.ts";
import { launch, writeTask } from "./launch.ts";
import { lifecycleObstacle, ninaIsListed, runProgram } from "./programs.ts";
import { type ClockFields, clockFields, NOT_LISTENING, probe } from "./status.ts";

export { lifecycleControlAvailable } from "./programs.ts";

const SHIFTED_START = { timeoutMs: 45 * SECOND_MS, everyMs: 500 };
const SHIFT_TOLERANCE_MS = 30 * SECOND_MS;
const EXIT = { timeoutMs: 15 * SECOND_MS, everyMs: 200 };

// A second start would take the shifted clock for the true one, and "restore" that.
const starting = new WeakSet<Settings>();

export type Started = { summary: string; simulated: boolean } & Partial<ClockFields>;

export async function startNina(context: Context, time?: string | null): Promise<Started> {
  const { nina, settings } = context;
  const shiftedMs = time == null ? undefined : parseWallTime(time);
  if (starting.has(settings)) throw new UserError("N.I.N.A. is being started already. Call get_nina_status shortly.");
  starting.add(settings);
  try {
    const answer = await probe(nina);
    if (!(answer instanceof NinaError)) throw new UserError("N.I.N.A. is already running. Call stop_nina() first.");
    requireControl(settings, "start");
    if (isFault(answer, "starting")) throw answer;
    const profile = lastProfile(context);
    // A second N.I.N.A. takes or creates another profile. One that is named a profile which is open just exits.
    const isListed = await ninaIsListed().catch((error: unknown) => {
      if (!profile.id) throw error;
      context.log(`host: ${messageOf(error)}`);
    });
    if (isListed) throw new UserError(NOT_LISTENING);
    const task = await writeTask(settings, profile.id);
    const started = await (shiftedMs === undefined ? startNow(task) : startShifted(context, task, shiftedMs));
    return { ...started, summary: record(context, "nina-started", `${started.summary} ${profile.remark}`) };
  } finally {
    starting.delete(settings);
  }
}

async function startNow(task: string): Promise<Started> {
  const remark = await launch(task);
  const summary = "N.I.N.A. was launched. Its API takes about 30 s to answer: check with get_nina_status.";
  return { summary: [summary, remark].filter(Boolean).join(" "), simulated: false };
}

async function startShifted({ nina }: Context, task: string, shiftedMs: WallMs): Promise<Started> {
  const isNear = (answer: NinaTime | NinaError, wallMs: WallMs): boolean =>
    !(answer instanceof NinaError) &&
    Math.abs(answer.nowMs + answer.zone(answer.nowMs) * MINUTE_MS - wallMs) <= SHIFT_TOLERANCE_MS;

  const { shifted, remark } = await withShiftedClock(shiftedMs, async (shifted) => {
    const remark = await launch(task);
    const isUp = async (): Promise<boolean> => {
      const answer = await probe(nina);
      return isNear(answer, shifted()) || isNear(answer, shiftedMs);
    };
    if (await pollUntil(isUp, SHIFTED_START)) return { shifted, remark };
    throw new UserError(
      `N.I.N.A. was launched, but did not answer with a time near ${wallText(shiftedMs)} within ` +
        `${SHIFTED_START.timeoutMs / SECOND_MS} s. Check NINA_EXE_PATH and its desktop, then call get_nina_status.`,
    );
  });

  // N.I.N.A. may well follow the Windows clock back, so only what it says now is true.
  const answer = await probe(nina);
  if (answer instanceof NinaError) {
    throw new UserError(`N.I.N.A. started and the Windows clock is restored, but then: ${answer.message}`);
  }
  const clock = clockFields(answer);
  const outcome =
    isNear(answer, shifted()) || isNear(answer, shiftedMs)
      ? `N.I.N.A. kept the shifted time and reads ${clock.nina_time}.`
      : `N.I.N.A. did not keep the shifted time: it followed the clock back and reads ${clock.nina_time}. ` +
        "To rehearse a night by day, use nina-planner simulate.";
  const summary = [
    `N.I.N.A. was started at ${wallText(shiftedMs)}, and the Windows clock is restored.`,
    outcome,
    remark,
  ];
  return { summary: summary.filter(Boolean).join(" "), ...clock };
}

export async function stopNina(context: Context): Promise<{ stopped: boolean; summary: string }> {
  const { nina, settings } = context;
  const answer = await probe(nina);
  if (answer instanceof NinaError && (lifecycleObstacle(settings) || !(await ninaIsListed()))) {
    return { stopped: false, summary: "N.I.N.A. is not running." };
  }
  requireControl(settings, "stop");
  if (!(answer instanceof NinaError)) await noteProfile(context);

  await runProgram("taskkill.exe", ["/F", "/IM", "NINA.exe"]);
  const hasGone = async (): Promise<boolean> => (await probe(nina)) instanceof NinaError && !(await ninaIsListed());
  if (!(await pollUntil(hasGone, EXIT))) {
    throw new UserError("taskkill.exe succeeded, yet N.I.N.A. is still there. Close it by hand.");
  }
  const summary = "N.I.N.A. was stopped. Nothing was stowed first: the mount is as N.I.N.A. left it.";
  return {
    stopped: true,
    summary: record(context, "nina-stopped", summary, answer instanceof NinaError ? undefined : answer),
  };
}

function requireControl(settings: Settings, verb: string): void {
  const obstacle = lifecycleObstacle(settings);
  if (!obstacle) return;
  throw new UserError(`Cannot ${verb} N.I.N.A.: no lifecycle control here, because ${obstacle}. Do it on its desktop.`);
}

/** Journals what was done. A journal that cannot be written must not make it look undone. */
function record({ projectDir }: Context, kind: "nina-started" | "nina-stopped", text: string, time?: NinaTime): string {
  try {
    recordEvent(projectDir, { kind, atMs: time?.nowMs ?? Date.now(), author: "auto", text }, time?.zone ?? hostZone);
    return text;
  } catch (error) {
    return `${text} PROGRESS.md could not be written: ${messageOf(error)}`;
  }
}
