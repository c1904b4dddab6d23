// Reconnects a mount that has dropped out.
import { SECOND_MS } from "../../../mcp/base/time.ts";
import { alert, decided, type Decision, read, remedy, start } from "../actions.ts";
import { current, latest, ourSequenceRuns, type Snapshot } from "../snapshot.ts";
import { isOut } from "./dangers.ts";
import type { MountState } from "./mount.ts";

/** The sequence may be connecting it too, and a second connect would drop the first. */
const MOUNT_CONFIRM_MS = 5 * SECOND_MS;
const MOUNT_RETRY_MS = 20 * SECOND_MS;
const LOST = "N.I.N.A. lost its link to the mount, which may still be tracking.";

export interface MountLinkState {
  /** A person's disconnect raises an event. A driver that drops out raises none. */
  byPerson?: boolean;
  wasTracking?: boolean;
  /** `isTried` once we have tried to connect it, since each try raises that event too. */
  lost?: { retryAtHostMs: number; alerted: boolean; isTried: boolean };
}

/** A mount keeps tracking without its link, and nothing can then flip or stop it. */
export function keepMountConnected(
  before: MountLinkState,
  snapshot: Snapshot,
  mount: MountState,
): Decision<MountLinkState> {
  const { now } = snapshot;
  const event = snapshot.events.findLast((name) => name === "MOUNT-DISCONNECTED" || name === "MOUNT-CONNECTED");
  const byPerson = !before.lost?.isTried && (event ? event === "MOUNT-DISCONNECTED" : before.byPerson);
  const state = { ...before, byPerson };
  const reading = current(snapshot.mount);
  if (!reading) return decided(state);
  if (reading.connected)
    return decided({ wasTracking: reading.tracking }, state.lost?.alerted && remedy("The mount is connected again."));

  const isOurs = ourSequenceRuns(snapshot) || (latest(snapshot.sequence)?.ours !== undefined && !byPerson);
  const isStowing = mount.phase === "stowing";
  // A stow connects it too, but waits minutes between its tries.
  const isNeeded = isOurs || ((isStowing || mount.failures > 0) && !byPerson);
  const lost = state.lost ?? { retryAtHostMs: now.hostMs + MOUNT_CONFIRM_MS, alerted: false, isTried: false };
  if (!isOut(mount.watch, snapshot) || !(isNeeded || (state.wasTracking && !byPerson)))
    return decided({ ...state, lost: undefined });
  if (!isNeeded) {
    // The mount is a person's, so they are only told. The wait is for the event of a disconnect that they meant.
    const tells = !lost.alerted && now.hostMs >= lost.retryAtHostMs;
    return decided(
      { ...state, lost: { ...lost, alerted: lost.alerted || tells } },
      tells && alert("mount-lost", `${LOST} No sequence of ours pointed it, so it was left as it is: check it now.`),
    );
  }
  const connects = now.hostMs >= lost.retryAtHostMs && !snapshot.busy.includes("mount link") && !isStowing;
  const retryAtHostMs = connects ? now.hostMs + MOUNT_RETRY_MS : lost.retryAtHostMs;
  return decided(
    {
      ...state,
      lost: { retryAtHostMs, alerted: lost.alerted || isOurs, isTried: lost.isTried || connects || isStowing },
    },
    isOurs && !lost.alerted && alert("mount-lost", `${LOST} Reconnecting.`),
    connects && start({ job: "connect-mount" }),
    read("mount"),
  );
}
