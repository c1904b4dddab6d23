// The Link machine: what to do while N.I.N.A. does not answer.
import { MINUTE_MS, SECOND_MS } from "../../../mcp/base/time.ts";
import { describeMount, mountIsStowed } from "../../../mcp/model/equipment.ts";
import { alert, decided, type Decision, read, remedy, start } from "../actions.ts";
import { isRunning, latest, ourSequenceRuns, outcomeOf, type Snapshot, storedState } from "../snapshot.ts";

const ALERT_AFTER_MS = 15 * SECOND_MS;
const RESTART_AFTER_MS = 10 * SECOND_MS;
const RESTART_EVERY_MS = 2 * MINUTE_MS;
const MAX_RESTARTS_PER_NIGHT = 3;
const CLEAN_SHUTDOWN_MS = 30 * SECOND_MS;

export interface LinkState {
  phase: "up" | "down" | "restarting";
  outage?: { sinceHostMs: number; alerted: boolean; crashed: boolean; restartAtHostMs: number };
  restarts: { date: string; count: number };
  /** A person who closes N.I.N.A. ends its sequence and disconnects its mount first. A crash says nothing. */
  cleanShutdownHostMs: number;
}

export const LINK_AT_START: LinkState = {
  phase: "up",
  restarts: { date: "", count: 0 },
  cleanShutdownHostMs: -Infinity,
};

function withNews(state: LinkState, snapshot: Snapshot): LinkState {
  let { cleanShutdownHostMs } = state;
  for (const name of snapshot.events) {
    if (name === "SEQUENCE-FINISHED" || name === "MOUNT-DISCONNECTED") cleanShutdownHostMs = snapshot.now.hostMs;
    if (name === "SEQUENCE-STARTING" || name === "MOUNT-CONNECTED") cleanShutdownHostMs = -Infinity;
  }
  const earlier = state.restarts.date === snapshot.date ? state.restarts.count : 0;
  const count = earlier + (outcomeOf(snapshot, "restart-nina")?.text === undefined ? 0 : 1);
  return { ...state, cleanShutdownHostMs, restarts: { date: snapshot.date, count } };
}

/** Whether the owner would want to hear of an outage now. */
function matters(snapshot: Snapshot): boolean {
  const { day, now, date } = snapshot;
  const mount = latest(snapshot.mount);
  if (isRunning(snapshot) || (mount?.connected && !mountIsStowed(mount))) return true;
  const isDark = !day || (now.ninaMs > day.sunsetMs && now.ninaMs < day.sunriseMs);
  return isDark && storedState(snapshot).settled?.date !== date && Boolean(latest(snapshot.wishlist));
}

export function decideLink(before: LinkState, snapshot: Snapshot): Decision<LinkState> {
  const state = withNews(before, snapshot);
  const { hostMs } = snapshot.now;
  const restart = outcomeOf(snapshot, "restart-nina")?.text;
  const tried = `Restart ${state.restarts.count} of at most ${MAX_RESTARTS_PER_NIGHT} tonight`;
  const restarted = restart !== undefined && remedy(`N.I.N.A. crashed. ${tried}: ${restart}`);

  const vital = snapshot.profile?.has.safety_monitor === false ? [snapshot.mount] : [snapshot.mount, snapshot.monitor];
  const [failure] = vital.flatMap((reading) => (!reading.known && reading.why ? [reading] : []));
  if (!failure) {
    return decided({ ...state, phase: "up", outage: undefined }, restarted);
  }

  const outage = state.outage ?? {
    sinceHostMs: hostMs,
    alerted: false,
    crashed: ourSequenceRuns(snapshot) && hostMs - state.cleanShutdownHostMs > CLEAN_SHUTDOWN_MS,
    restartAtHostMs: hostMs + RESTART_AFTER_MS,
  };
  const alerts = !outage.alerted && hostMs - outage.sinceHostMs >= ALERT_AFTER_MS && matters(snapshot);
  const mount = latest(snapshot.mount);
  const lastSeen = mount ? ` When last seen, the mount was ${describeMount(mount)}.` : "";
  // One that is merely slow or garbled is still there, and may be protecting the mount.
  const restarts =
    outage.crashed &&
    failure.fault === "down" &&
    hostMs >= outage.restartAtHostMs &&
    state.restarts.count < MAX_RESTARTS_PER_NIGHT &&
    !snapshot.busy.includes("link");
  const restartAtHostMs = restarts ? hostMs + RESTART_EVERY_MS : outage.restartAtHostMs;
  return decided(
    {
      ...state,
      phase: restarts || snapshot.busy.includes("link") ? "restarting" : "down",
      outage: { ...outage, alerted: outage.alerted || alerts, restartAtHostMs },
    },
    restarted,
    alerts && alert("unreachable", `${failure.why}${lastSeen}`),
    restarts && start({ job: "restart-nina" }),
    read("mount"),
  );
}
