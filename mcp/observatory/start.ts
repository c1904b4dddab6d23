import { messageOf, UserError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { pollUntil, sleep } from "../base/time.ts";
import type { Context } from "../context.ts";
import { CONTAINER } from "../model/container-names.ts";
import { type Equipment, shutterBlocksSky } from "../model/equipment.ts";
import type { Profile } from "../model/profile.ts";
import { allNodes } from "../model/sequence-tree.ts";
import { isFault } from "../nina/client.ts";
import { readEquipment } from "../nina/equipment.ts";
import { readProfile } from "../nina/profile.ts";
import { isRunning, readTree, readTreeWithIssues, sendStart, sendStop } from "../nina/sequence.ts";
import { readStoredState, remember, rememberPhase } from "../store/state.ts";
import { connectDevices } from "./connect.ts";
import { describePlaceholders } from "./load.ts";
import { idleState, mayWatchMonitor, type SequenceStatus } from "./sequence-status.ts";

// N.I.N.A. revalidates every 5 s.
const REVALIDATE = { timeoutMs: 6500, everyMs: 500 };
const CONFIRM = { timeoutMs: 5000, everyMs: 200 };
const STOP = { timeoutMs: 15_000, everyMs: 200 };
const FALSE_START_MS = 150;

/** Why a sequence that needs the sky may not start now. The monitor holds ours back only while it reads unsafe. */
export function shutterObjection(
  { profile, equipment }: { profile: Profile; equipment: Equipment },
  settings: Settings,
  sequence: { opensRoof: boolean; obeysMonitor: boolean },
): string | undefined {
  if (!shutterBlocksSky(equipment.dome) || (settings.roof === "controlled" && sequence.opensRoof)) return undefined;
  const { safety_monitor: monitor } = equipment;
  if (sequence.obeysMonitor && profile.has.safety_monitor && monitor.connected && !monitor.safe) return undefined;
  return (
    `The roof is not open (${equipment.dome.shutter}), and no safety monitor would hold the sequence back. ` +
    "Open the shutter, or set NINA_ROOF=controlled to let the sequence open it."
  );
}

function checkStartable({ state, tree, ours }: SequenceStatus, equipment: Equipment): void {
  if (state === "empty") throw new UserError("No sequence is loaded. Call load_sequence or run_night.");
  if (state === "finished") throw new UserError("This sequence has finished and would do nothing. Load a new one.");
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

/** Starts what is loaded and confirms that it runs. Returns the validation issues that did not prevent it. */
export async function start(context: Context, standing: SequenceStatus, ignoreIssues = false): Promise<string[]> {
  const { nina, projectDir, settings } = context;
  const { ours, tree } = standing;
  const [profile, before] = await Promise.all([readProfile(nina), readEquipment(nina)]);
  checkStartable(standing, before);
  const holdBefore = JSON.stringify(readStoredState(projectDir).hold);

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
    const objection = shutterObjection({ profile, equipment }, settings, sequence);
    if (objection) throw new UserError(objection);
  }
  if (!ignoreIssues) {
    if (issues.onExposures?.length && equipment.camera.connected) {
      await pollUntil(async () => !(issues = await readIssues(context)).onExposures?.length, REVALIDATE);
    }
    const obstacle = whyNoFrame(issues, equipment, { needsSky, takesFrames: Boolean(tree.areas[1]?.items.length) });
    if (obstacle) {
      throw new UserError(
        `Not started, because no frame could be taken. N.I.N.A. reports: ${obstacle}. Correct that first.`,
      );
    }
  }
  if (JSON.stringify(readStoredState(projectDir).hold) !== holdBefore) {
    throw new UserError("Not started: someone asked for a stop meanwhile.");
  }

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
  // A stop that came meanwhile has closed it already.
  if (ours && readStoredState(projectDir).loaded?.phase === ours.phase) rememberPhase(projectDir, "started");
  remember(projectDir, { stowOwed: undefined, pausedOn: undefined });
  return reported;
}

/** Asks for a stop if anything runs, and says whether it did. It is noted first, so that no person is blamed. */
export async function requestStop({ nina, projectDir, log }: Context): Promise<boolean> {
  if (!(await isRunning(nina))) return false;
  try {
    rememberPhase(projectDir, "closed");
  } catch (error) {
    // A full disk must not keep a stow from stopping the sequence.
    log(`stop: ${messageOf(error)}`);
  }
  await sendStop(nina).catch((error: unknown) => {
    if (!isFault(error, "garbled", "slow")) throw error;
  });
  return true;
}

/** Stops the sequence and waits until N.I.N.A. agrees. The mount keeps tracking. */
export async function stop(context: Context): Promise<void> {
  if (!(await requestStop(context))) return;
  if (await pollUntil(async () => !(await isRunning(context.nina)), STOP)) return;
  throw new UserError(
    "The sequence is still running 15 s after the stop. N.I.N.A. abandons a stuck instruction after 2 minutes; " +
      "call stow if the mount cannot wait.",
  );
}

/** A stop that a start is meant to follow. If none does, the guard stows. */
export async function stopToReplace(context: Context): Promise<void> {
  remember(context.projectDir, { stowOwed: true });
  await stop(context);
}
