// Timed chores for the devices beside the mount that drop out.
import { MINUTE_MS } from "../../../mcp/base/time.ts";
import type { Device } from "../../../mcp/model/profile.ts";
import { type Action, change, decided, type Decision, remedy, type Restless, start } from "../actions.ts";
import { type ClockPair, elapsedMs, isRunning, ourSequenceRuns, outcomeOf } from "../snapshot.ts";
import { type Snapshot, storedState } from "../snapshot.ts";
import type { MountState } from "./mount.ts";

const RECONNECT_EVERY = { ninaMs: 3 * MINUTE_MS, hostMs: MINUTE_MS };
const REST_RETRY_MS = 5 * MINUTE_MS;

// The sequence itself reconnects the camera, and cools it again.
const RECONNECTED: Device[] = ["safety_monitor", "dome", "guider", "focuser"];

const RESTLESS: Record<Restless, { away: string; back: string }> = {
  camera: { away: "The camera may still be cooled", back: "The camera is back and told to warm up." },
  flat_device: { away: "The flat panel may still be lit", back: "The flat panel is back and put away." },
};

export interface DevicesState {
  reconnectedAt?: ClockPair;
  /** A stow has ended a night of ours, whose other devices may have dropped out, as all do in a restart. */
  restOwed: boolean;
  resting: boolean;
  restAtMs: number;
  toldOn?: string;
}

export const DEVICES_AT_START: DevicesState = { restOwed: false, resting: false, restAtMs: 0 };

function afterRest(
  state: DevicesState,
  snapshot: Snapshot,
  rested: Restless[],
  away: Restless[],
): Decision<DevicesState> {
  const { date } = snapshot;
  const { unreached, night } = storedState(snapshot);
  const tells = night?.reported !== false && state.toldOn !== date;
  const news: Action[] = [
    ...rested.filter((device) => unreached?.devices.includes(device)).map((device) => remedy(RESTLESS[device].back)),
    ...(tells ? away : []).map((device) =>
      remedy(`${RESTLESS[device].away}: it cannot be connected. Trying every 5 min until noon.`),
    ),
  ];
  return decided(
    { ...state, toldOn: tells && away.length > 0 ? date : state.toldOn },
    (away.length > 0 || !!unreached) &&
      change({ kind: "unreached", unreached: away.length > 0 ? { date, devices: away } : undefined }),
    ...news,
  );
}

/** A camera or panel that was out of reach at the last stow stays as it was. This puts it to rest when it returns. */
function restReturnedDevices(state: DevicesState, snapshot: Snapshot): Decision<DevicesState> {
  const { unreached, night } = storedState(snapshot);
  if (!unreached) return decided(state);
  // A running sequence looks after its own devices.
  if (isRunning(snapshot) || unreached.date !== snapshot.date) return decided(state, change({ kind: "unreached" }));
  if (night?.reported === false || snapshot.now.ninaMs < state.restAtMs) return decided(state);
  const restAtMs = snapshot.now.ninaMs + REST_RETRY_MS;
  return decided({ ...state, restAtMs, resting: true }, start({ job: "rest-devices", devices: unreached.devices }));
}

export function decideDevices(before: DevicesState, snapshot: Snapshot, mount: MountState): Decision<DevicesState> {
  const { now, profile } = snapshot;
  const endedOurNight = outcomeOf(snapshot, "stow") !== undefined && mount.stow?.endsOurNight === true;
  const state = { ...before, restOwed: before.restOwed || endedOurNight };
  const rest = outcomeOf(snapshot, "rest-devices");
  if (rest) return afterRest({ ...state, resting: false }, snapshot, rest.rested, rest.away);
  if (!profile || snapshot.busy.includes("devices")) return decided(state);
  const fitted = (devices: Device[]): Device[] => devices.filter((device) => profile.has[device]);

  if (state.restOwed) {
    const devices = fitted(["safety_monitor", "dome", "camera", "flat_device"]);
    return decided({ ...state, restOwed: false, resting: true }, start({ job: "rest-devices", devices }));
  }
  // A halted mount waits for the monitor's word.
  if (!ourSequenceRuns(snapshot) && mount.phase !== "halted") {
    return restReturnedDevices({ ...state, reconnectedAt: undefined }, snapshot);
  }
  const { reconnectedAt = now } = state;
  const isDue =
    now.ninaMs - reconnectedAt.ninaMs >= RECONNECT_EVERY.ninaMs &&
    elapsedMs(reconnectedAt, now) >= RECONNECT_EVERY.hostMs;
  return decided(
    { ...state, reconnectedAt: isDue ? now : reconnectedAt },
    isDue && start({ job: "connect-devices", devices: fitted(RECONNECTED) }),
    ...(isRunning(snapshot) ? restReturnedDevices(state, snapshot).actions : []),
  );
}
