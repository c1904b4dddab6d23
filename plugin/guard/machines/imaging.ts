// Watches a running sequence of ours for the faults that it cannot notice itself.
import { MINUTE_MS } from "../../../mcp/base/time.ts";
import { CONTAINER } from "../../../mcp/model/container-names.ts";
import { summarise } from "../../../mcp/observatory/outline.ts";
import type { SequenceStatus } from "../../../mcp/observatory/sequence-status.ts";
import { NINA_RESTARTED } from "../../events/kinds.ts";
import { alert, decided, type Decision, read, start } from "../actions.ts";
import { type ClockPair, current, isUnsafe, latest, ourSequenceRuns, outcomeOf, type Snapshot } from "../snapshot.ts";

/** Beyond the exposure itself: enough for a flip with its centring and autofocus. */
const STALL_MS = 15 * MINUTE_MS;
const TREE_WITHOUT_FRAMES_MS = 5 * MINUTE_MS;

export interface ImagingState {
  /** When the count of saved frames last changed. */
  counted?: { at: ClockPair; imageCount: number };
  /** Since when a frame has been due. */
  dueSinceMs?: number;
  treeAskedAtMs: number;
  flip: { phase?: "under way" | "ended"; nextReadMs: number; judgedUntilMs: number };
  /** Why the sequence has to be loaded afresh. It stands until that sequence is gone. */
  fault?: { reason: string; marker?: string };
}

export const IMAGING_AT_START: ImagingState = {
  treeAskedAtMs: 0,
  flip: { nextReadMs: 0, judgedUntilMs: 0 },
};

const FLIP_PHASES: Record<string, ImagingState["flip"]["phase"]> = {
  "MOUNT-BEFORE-FLIP": "under way",
  "MOUNT-AFTER-FLIP": "ended",
  [NINA_RESTARTED]: undefined,
};

/** N.I.N.A. reports every flip as done and goes on exposing. Only its log tells of one that failed. */
function watchFlip(state: ImagingState, snapshot: Snapshot, marker: string): Decision<ImagingState> {
  const { ninaMs } = snapshot.now;
  const failedAtMs = outcomeOf(snapshot, "read-flip-log")?.failedAtMs ?? 0;
  if (failedAtMs > state.flip.judgedUntilMs) {
    const fault = { reason: "The meridian flip, or the centring after it, failed.", marker };
    return decided({ ...state, fault, flip: { nextReadMs: 0, judgedUntilMs: failedAtMs } });
  }
  const event = snapshot.events.findLast((name) => name in FLIP_PHASES);
  const phase = event ? FLIP_PHASES[event] : state.flip.phase;
  const reads = !snapshot.busy.includes("flip") && (phase === "ended" || (!!phase && ninaMs >= state.flip.nextReadMs));
  if (!reads) return decided({ ...state, flip: { ...state.flip, phase } });
  const flip = { ...state.flip, phase: phase === "ended" ? undefined : phase, nextReadMs: ninaMs + MINUTE_MS };
  return decided({ ...state, flip }, start({ job: "read-flip-log" }));
}

function stallLimitMs({ path, ours, stepIndex = 0 }: SequenceStatus, { profile }: Snapshot): number {
  const flipWait = profile ? profile.flip.pauseMinutesBeforeMeridian + profile.flip.minutesAfterMeridian : 0;
  const waitMinutes = path.includes(CONTAINER.calibration) ? (profile?.camera.coolingMinutes ?? 0) : flipWait;
  return STALL_MS + (ours?.steps[stepIndex]?.longestExposureSeconds ?? 0) * 1000 + waitMinutes * MINUTE_MS;
}

function watchFrames(state: ImagingState, snapshot: Snapshot, sequence: SequenceStatus): Decision<ImagingState> {
  const { now } = snapshot;
  const imageCount = current(snapshot.imageCount);
  if (imageCount === undefined) return decided(state);
  if (imageCount !== state.counted?.imageCount) {
    return decided({ ...state, counted: { at: now, imageCount }, dueSinceMs: undefined, treeAskedAtMs: now.ninaMs });
  }
  const { path } = sequence;
  const isOnTarget = path.includes(CONTAINER.onTarget) && !path.includes(CONTAINER.waitOutLimit) && !isUnsafe(snapshot);
  const isDue = path.includes(CONTAINER.calibration) || isOnTarget;
  // The count may be a minute old, and a frame's event is not.
  const beginsAfresh = snapshot.events.some((name) => name.startsWith("SAFETY-") || name === "IMAGE-SAVE");
  const dueSinceMs = isDue && !beginsAfresh ? (state.dueSinceMs ?? now.ninaMs) : undefined;
  const idleMs = now.ninaMs - (dueSinceMs ?? now.ninaMs);

  const isStalled = idleMs >= stallLimitMs(sequence, snapshot);
  if (!isStalled || !current(snapshot.sequence, now.hostMs - MINUTE_MS / 6)) {
    const mayHaveMovedOn = isDue || latest(snapshot.mount)?.tracking === true;
    const asks = isStalled || (mayHaveMovedOn && now.ninaMs - state.treeAskedAtMs >= TREE_WITHOUT_FRAMES_MS);
    const treeAskedAtMs = asks ? now.ninaMs : state.treeAskedAtMs;
    return decided({ ...state, dueSinceMs, treeAskedAtMs }, asks && read("sequence"), isStalled && read("imageCount"));
  }
  const reason = `No frame for ${Math.round(idleMs / MINUTE_MS)} min.`;
  return decided(
    { ...state, dueSinceMs: undefined, fault: { reason, marker: sequence.ours?.marker } },
    alert("stall", `${reason} ${summarise(sequence)}`),
  );
}

export function watchImaging(before: ImagingState, snapshot: Snapshot): Decision<ImagingState> {
  const sequence = latest(snapshot.sequence);
  if (!sequence?.ours || !ourSequenceRuns(snapshot)) {
    const flip = { ...before.flip, phase: undefined };
    return decided({ ...before, flip, counted: undefined, dueSinceMs: undefined, fault: undefined });
  }
  const { marker } = sequence.ours;
  const flip = watchFlip(
    { ...before, fault: before.fault?.marker === marker ? before.fault : undefined },
    snapshot,
    marker,
  );
  const frames = watchFrames(flip.state, snapshot, sequence);
  return decided(frames.state, ...flip.actions, ...frames.actions);
}
