import { UserError } from "../base/errors.ts";
import { hostZone, pollUntil, sleep } from "../base/time.ts";
import type { Context, ToolContext } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { Equipment } from "../model/equipment.ts";
import { interlockObjection, shutterObjection } from "../model/roof.ts";
import { allNodes } from "../model/sequence-tree.ts";
import { readTime } from "../nina/application.ts";
import { isFault } from "../nina/client.ts";
import { readEquipment } from "../nina/equipment.ts";
import { readProfile } from "../nina/profile.ts";
import { isRunning, readTree, readTreeWithIssues, sendStart } from "../nina/sequence.ts";
import { changeState } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { connectDevices } from "./connect.ts";
import { readStopCount, refuseIfHeld } from "./hold.ts";
import { describePlaceholders } from "./load.ts";
import { describeNightHold, HOW_TO_UNLOCK } from "./night-hold.ts";
import { idleState, mayWatchMonitor, readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { noteOwnStop } from "./stop.ts";
import { stow } from "./stow.ts";
import { tryToNote } from "./bookkeeping.ts";

// N.I.N.A. revalidates every 5 s.
const REVALIDATE = { timeoutMs: 6500, everyMs: 500 };
const CONFIRM = { timeoutMs: 5000, everyMs: 200 };
const FALSE_START_MS = 150;

function checkStartable({ state, tree, ours }: SequenceStatus, equipment: Equipment, nowMs: number): void {
  if (state === "empty") throw new UserError("No sequence is loaded. Call load_sequence or run_night.");
  if (state === "finished") throw new UserError("This sequence has finished and would do nothing. Load a new one.");
  if (nowMs > (ours?.staleAfterMs ?? Infinity)) {
    throw new UserError(
      "This sequence was written for an earlier night, and its stop at the meridian would come late. Load it again.",
    );
  }
  const placeholders = describePlaceholders(allNodes(tree));
  if (placeholders) throw new UserError(`The loaded sequence must not be started. ${placeholders}`);
  const onTargetEarlier = allNodes(tree).some((node) => node.name === CONTAINER.getReady && node.status === "FINISHED");
  if (ours && onTargetEarlier && !equipment.mount.tracking) {
    throw new UserError(
      "N.I.N.A. would resume this sequence in mid-target, and the mount is no longer tracking. " +
        "Load it again: only the missing frames are taken.",
    );
  }
}

interface Issues {
  all: string[];
  /** Undefined when N.I.N.A. could not say. */
  onExposures?: string[];
}

/** This route serialises every property of every entity and answers nothing if one throws. That must not cost a night. */
async function readIssues({ nina }: Context): Promise<Issues> {
  try {
    const nodes = allNodes(await readTreeWithIssues(nina));
    const issuesOf = (list: typeof nodes): string[] => [...new Set(list.flatMap((node) => node.issues))];
    return { all: issuesOf(nodes), onExposures: issuesOf(nodes.filter((node) => node.exposureSeconds !== undefined)) };
  } catch (error) {
    if (!isFault(error, "garbled", "slow")) throw error;
    return { all: ["N.I.N.A. did not report them, so look for red marks in its sequencer"] };
  }
}

function whyNoFrame(
  { all, onExposures }: Issues,
  { mount, camera }: Equipment,
  { needsSky, takesFrames }: { needsSky: boolean; takesFrames: boolean },
): string | undefined {
  if (onExposures?.length) return all.join("; ");
  if (needsSky && !mount.connected) return "the mount is not connected";
  return !onExposures && takesFrames && !camera.connected ? "the camera is not connected" : undefined;
}

export const noFrameError = (obstacle: string): UserError =>
  new UserError(`Not started, because no frame could be taken. N.I.N.A. reports: ${obstacle}. Correct that first.`);

export interface StartOptions {
  /** From `readStopCount`, as of the moment when the start was asked for. */
  stopCount: number;
  ignoreIssues?: boolean;
}

export function refuseIfStoppedMeanwhile({ projectDir }: Context, stopCount: number): void {
  if (readStopCount(projectDir) !== stopCount) throw new UserError("Not started: someone asked for a stop meanwhile.");
}

/** Starts what is loaded and confirms that it runs. Returns the validation issues that did not prevent it. */
export async function start(
  context: Context,
  status: SequenceStatus,
  { stopCount, ignoreIssues }: StartOptions,
): Promise<string[]> {
  const { nina, projectDir, settings } = context;
  const { ours, tree } = status;
  const [profile, before, { nowMs }] = await Promise.all([readProfile(nina), readEquipment(nina), readTime(nina)]);
  checkStartable(status, before, nowMs);

  let issues = await readIssues(context);
  const reported = issues.all;
  const needsSky = ours ? ours.needsSky : Boolean(tree.areas[1]?.items.length);
  const wanted = needsSky ? (["mount", "camera", "dome", "safety_monitor"] as const) : (["camera"] as const);
  const { equipment } = await connectDevices(
    nina,
    { profile, equipment: before },
    ours?.steps.length === 0 ? [] : wanted,
  );
  if (needsSky) {
    const sequence = { opensRoof: ours !== undefined, obeysMonitor: ours !== undefined || mayWatchMonitor(tree) };
    const objection =
      interlockObjection(settings.roof, profile) ?? shutterObjection(settings.roof, equipment, sequence);
    if (objection) throw new UserError(objection);
  }
  if (!ignoreIssues) {
    if (issues.onExposures?.length && equipment.camera.connected) {
      await pollUntil(async () => !(issues = await readIssues(context)).onExposures?.length, REVALIDATE);
    }
    const obstacle = whyNoFrame(issues, equipment, { needsSky, takesFrames: Boolean(tree.areas[1]?.items.length) });
    if (obstacle) throw noFrameError(obstacle);
  }
  refuseIfStoppedMeanwhile(context, stopCount);

  await sendStart(nina).catch((error: unknown) => {
    // After a lost reply, the probe says whether it started.
    if (!isFault(error, "garbled", "slow")) throw error;
  });
  await sleep(FALSE_START_MS);
  const ran = async (): Promise<boolean> => (await isRunning(nina)) || idleState(await readTree(nina)) === "finished";
  if (!(await pollUntil(ran, CONFIRM))) {
    throw new UserError(
      "N.I.N.A. accepted the start, but the sequence is not running. Another of its tools may hold the camera: " +
        "see get_logs, then try again.",
    );
  }
  if (readStopCount(projectDir) !== stopCount) {
    // It came between the last check and the start, and may have found nothing to stop.
    noteOwnStop(context);
    throw new UserError(`Stopped again: someone asked for a stop meanwhile. ${(await stow(context)).summary}`);
  }
  // If this is lost, the guard sees the sequence running and records that itself.
  tryToNote(context, () =>
    changeState(projectDir, { kind: "started", seen: ours && { marker: ours.marker, phase: ours.phase } }),
  );
  return reported;
}

/** The start_sequence tool. A person who starts a sequence that needs the sky takes back their stop. */
export async function startOnRequest(context: ToolContext, options: StartOptions): Promise<string[]> {
  const status = await readSequenceStatus(context);
  if (status.state === "running") throw new UserError("The sequence is already running. See get_sequence_state.");
  const { lock } = readStoredState(context.projectDir);
  if (lock) throw new UserError(`${describeNightHold({ kind: "lock", ...lock }, hostZone)} ${HOW_TO_UNLOCK}`);
  if (context.caller === "unattended") await refuseIfHeld(context, status, await readTime(context.nina));
  const issues = await start(context, status, options);
  if (status.ours?.needsSky) changeState(context.projectDir, { kind: "lift-hold", stopCount: options.stopCount });
  return issues;
}
