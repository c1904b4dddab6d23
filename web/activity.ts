// The one sentence on what is happening, and why.
import { CONTAINER } from "../mcp/model/container-names.ts";
import { HOW_TO_RESUME } from "../mcp/observatory/ending.ts";
import { HOW_TO_UNLOCK } from "../mcp/observatory/night-hold.ts";
import type { Preview, Status } from "./answers.ts";
import type { Activity } from "./views.ts";

const hourOf = (iso: string): string => iso.slice(11, 16);

/** A start that has passed is not named. */
const nextAt = ({ target, start }: { target: string; start: string }, now: string): string =>
  Date.parse(start) > Date.parse(now) ? `${target} is next, at ${hourOf(start)}.` : `${target} is next.`;

/** The tools tell a shell how to resume. The page has a button. */
export const forPage = (text: string): string =>
  text.replaceAll(HOW_TO_UNLOCK, "").replaceAll(HOW_TO_RESUME, "Press Resume to go on.").trim();

function whileHeld({ held, mount, loaded }: Status): Activity | undefined {
  if (!held) return undefined;
  const isFinishing = !mount.stowed && loaded.some(({ state }) => state === "running");
  const state = held.until ? `Paused until ${hourOf(held.until)}` : held.kind === "lock" ? "Locked" : "Stopped";
  const headline = isFinishing ? "Finishing this frame, then stowing." : `${state}, with the mount ${mount.state}.`;
  return { headline, why: forPage(held.summary), tone: "warn" };
}

function whileRunning({ sequence, loaded, mount, at }: Status, preview: Preview | undefined): Activity {
  const isIn = (container: string): boolean => sequence.path.includes(container);
  const block = loaded.find(({ state }) => state === "running");
  const next = loaded.find(({ state }) => state === "waiting");
  const reasonFor = (name: string): string | undefined => {
    const reason = preview?.blocks.find(({ target }) => target === name)?.reason;
    return reason && `Why: ${reason}.`;
  };
  if (sequence.ours !== "night") {
    return { headline: "A person's own sequence is running.", why: "It is left alone while it is safe.", tone: "calm" };
  }
  if (isIn(CONTAINER.skyFlats)) return { headline: "Taking flats, or waiting for the sky to suit.", tone: "good" };
  if (isIn(CONTAINER.calibration)) return { headline: "Taking the calibration frames that are owed.", tone: "good" };
  if (block) {
    const { target, taken, frames } = block;
    if (isIn(CONTAINER.waitOutLimit)) {
      const why = "It is at the meridian or above the ceiling, where the mount may not follow.";
      return { headline: `Waiting for ${target} to move on.`, why, tone: "calm" };
    }
    if (isIn(CONTAINER.retry)) {
      return { headline: `Could not start on ${target}.`, why: "It will try again in a moment.", tone: "warn" };
    }
    const count = taken < frames ? `frame ${taken + 1} of ${frames}` : "with time to spare";
    const headline = isIn(CONTAINER.getReady) ? `Getting ready to image ${target}.` : `Imaging ${target}, ${count}.`;
    return { headline, why: reasonFor(target), tone: "good" };
  }
  if (next) return { headline: nextAt(next, at), why: reasonFor(next.target), tone: "calm" };
  return { headline: `The lights are done, and the mount is ${mount.state}.`, tone: "calm" };
}

function whileIdle({ progress, mount, at }: Status, preview: Preview | undefined): Activity {
  const [first] = preview?.blocks ?? [];
  const why = `Nothing is running, and the mount is ${mount.state}.`;
  if (first) return { headline: nextAt(first, at), why, tone: "calm" };
  if (progress.length === 0) return { headline: "The list is empty.", why, tone: "calm" };
  return { headline: preview ? "Nothing on the list can be imaged tonight." : why, why: preview && why, tone: "calm" };
}

export function describeActivity(status: Status, preview: Preview | undefined): Activity {
  const { safe, mount, sequence, at, night } = status;
  const isRunning = sequence.state === "running";
  if (safe === false && !mount.stowed && mount.state !== "disconnected") {
    return { headline: "It is unsafe, and the mount is not stowed yet.", why: `It is ${mount.state}.`, tone: "bad" };
  }
  const held = whileHeld(status);
  if (held) return held;
  // Many monitors read unsafe all day.
  const isDark = night && Date.parse(at) >= Date.parse(night.dusk);
  if (safe === false && (isDark || sequence.path.includes(CONTAINER.shelter))) {
    const why = `The mount is ${mount.state}. The night goes on by itself once it is safe.`;
    return { headline: "Sheltering, because it is unsafe.", why, tone: "warn" };
  }
  return isRunning ? whileRunning(status, preview) : whileIdle(status, preview);
}
