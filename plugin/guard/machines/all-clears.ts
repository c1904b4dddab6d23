// When each fault is over. Only a reading says so, never the mere passing of time.
import { describeMount } from "../../../mcp/model/equipment.ts";
import type { Trouble } from "../../../mcp/model/trouble.ts";
import { current, holdOf, isDark, isUnsafe, ourSequenceRuns, type Snapshot } from "../snapshot.ts";
import type { AllClears } from "./alerts.ts";
import type { LinkState } from "./link.ts";
import type { MountState } from "./mount.ts";
import type { NewsState } from "./news.ts";

export function allClearsOf(
  snapshot: Snapshot,
  machines: { mount: MountState; link: LinkState; news: NewsState },
): AllClears {
  const { storage, troubles, events } = snapshot;
  const mount = current(snapshot.mount);
  const where = mount?.connected && `The mount is ${describeMount(mount)}.`;
  const isClear = machines.mount.phase === "clear";
  const isRead = current(snapshot.stored) !== undefined && current(snapshot.wishlist) !== undefined;
  const runs = ourSequenceRuns(snapshot) && current(snapshot.sequence) !== undefined;
  const sawFrame = events.includes("IMAGE-SAVE");
  // Without stars, nothing can be said of guiding or focus.
  const lightIsFreeOf = (trouble: Trouble["kind"]): boolean =>
    snapshot.hasNewLight && !troubles.some(({ kind }) => kind === trouble || kind === "stars");
  return {
    "stow-failed": () => isClear && !machines.mount.told.failure && where && `The danger is over. ${where}`,
    "limit-passed": () =>
      isClear && !machines.mount.watch.beyondLimitSince && where && `No limit is being passed. ${where}`,
    "mount-lost": () => where && `The link to the mount is back. ${where}`,
    unreachable: () => machines.link.phase === "up" && snapshot.mount.known && "N.I.N.A. answers again.",
    "supervisor-stopped": () => "The telescope is supervised again.",
    stall: () => sawFrame && "Frames are being taken again.",
    "cannot-start": () => runs && "The night is running.",
    storage: () =>
      isRead && storage.problems.length === 0 && !storage.damaged && "The observatory's files are in order again.",
    "centring-failed": () => snapshot.hasNewLight && "A target has been centred, and lights are being taken again.",
    "stars-lost": () => lightIsFreeOf("stars") && "The stars are back.",
    "guiding-lost": () => lightIsFreeOf("guiding") && "Guiding is back.",
    "focus-lost": () => lightIsFreeOf("focus") && "Focus is good again.",
    "line-dropped": () => machines.news.dropped?.targets.length === 0 && "Every line of PLAN.md is understood.",
    held: () => isRead && !holdOf(snapshot) && "The hold is lifted.",
    sheltering: () =>
      runs &&
      snapshot.monitor.known &&
      !isUnsafe(snapshot) &&
      isDark(snapshot) &&
      "It is safe again, and the night goes on.",
    waiting: () => runs && "The night is running.",
    // It stays open, so that a night has one start however often it is planned again.
    "night-started": () => undefined,
  };
}
