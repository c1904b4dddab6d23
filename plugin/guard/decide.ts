// The guard's whole judgement. It is pure: it reads no clock, no file and no device.
import { messageOf } from "../../mcp/base/errors.ts";
import { HOUR_MS } from "../../mcp/base/time.ts";
import { decided, type Decision, SLOTS } from "./actions.ts";
import { ALERTS_AT_START, type AlertsState, decideAlerts, standingFaults } from "./machines/alerts.ts";
import { allClearsOf } from "./machines/all-clears.ts";
import { decideDevices, DEVICES_AT_START, type DevicesState } from "./machines/devices.ts";
import { keepMountConnected, type MountLinkState } from "./machines/mount-link.ts";
import { decideEnding, type EndingState } from "./machines/ending.ts";
import { IMAGING_AT_START, type ImagingState, watchImaging } from "./machines/imaging.ts";
import { decideLink, LINK_AT_START, type LinkState } from "./machines/link.ts";
import { decideMount, MOUNT_AT_START, type MountState } from "./machines/mount.ts";
import { decideNews, NEWS_AT_START, type NewsState } from "./machines/news.ts";
import { decideNight, NIGHT_AT_START, type NightState } from "./machines/night.ts";
import { decideRecords, RECORDS_AT_START, type RecordsState } from "./machines/records.ts";
import { decideTrouble, TROUBLE_AT_START, type TroubleState } from "./machines/trouble.ts";
import { isDark, ourSequenceRuns, type Snapshot } from "./snapshot.ts";

/** Three machines, and the watches and chores that serve them. All but `alerts` is rebuilt after a restart. */
export interface GuardState {
  mount: MountState;
  night: NightState;
  link: LinkState;
  ending: EndingState;
  imaging: ImagingState;
  trouble: TroubleState;
  mountLink: MountLinkState;
  devices: DevicesState;
  records: RecordsState;
  news: NewsState;
  alerts: AlertsState;
}

export const GUARD_AT_START: GuardState = {
  mount: MOUNT_AT_START,
  night: NIGHT_AT_START,
  link: LINK_AT_START,
  ending: {},
  imaging: IMAGING_AT_START,
  trouble: TROUBLE_AT_START,
  mountLink: {},
  devices: DEVICES_AT_START,
  records: RECORDS_AT_START,
  news: NEWS_AT_START,
  alerts: ALERTS_AT_START,
};

/** For a decision that puts stored values into words. One that makes no sense must not stop the others. */
function harmlessly<State>(state: State, decision: () => Decision<State>): Decision<State> {
  try {
    return decision();
  } catch (error) {
    return decided(state, { do: "log", line: messageOf(error) });
  }
}

/** The mount's actions come first, and nothing else feeds into them. */
export function decide(state: GuardState, snapshot: Snapshot): Decision<GuardState> {
  const mount = decideMount(state.mount, snapshot);
  const mountLink = keepMountConnected(state.mountLink, snapshot, mount.state);
  const link = decideLink(state.link, snapshot);
  const ending = decideEnding(state.ending, snapshot);
  const imaging = watchImaging(state.imaging, snapshot);
  const devices = decideDevices(state.devices, snapshot, mount.state);
  const stowing = mount.state.phase === "stowing" || state.mount.phase === "stowing" || devices.state.resting;
  const night = decideNight(state.night, snapshot, { stowing, fault: imaging.state.fault?.reason });
  const nightActs = night.actions.some((action) => action.do === "start" && SLOTS[action.job] === "night");
  const isReplanning = nightActs || snapshot.busy.includes("night") || snapshot.changing;
  const trouble = decideTrouble(state.trouble, snapshot, !stowing && !isReplanning);
  const records = decideRecords(state.records, snapshot);
  const news = harmlessly(state.news, () => decideNews(state.news, snapshot));

  const machines = [mount, mountLink, link, ending, imaging, devices, night, trouble, records, news];
  const actions = machines.flatMap((machine) => machine.actions);
  const raised = actions.filter((action) => action.do === "raise");
  const allClears = allClearsOf(snapshot, { mount: mount.state, link: link.state, news: news.state });
  const alerts = decideAlerts(state.alerts, snapshot, raised, allClears);

  // A fault is answered once. If the reload fails, the stow that it owes follows.
  const reloads = night.actions.some((action) => action.do === "start" && action.job === "run-night");
  return {
    state: {
      mount: mount.state,
      night: night.state,
      link: link.state,
      ending: ending.state,
      imaging: reloads ? { ...imaging.state, fault: undefined } : imaging.state,
      trouble: trouble.state,
      mountLink: mountLink.state,
      devices: devices.state,
      records: records.state,
      news: news.state,
      alerts: alerts.state,
    },
    actions: [...actions.filter((action) => action.do !== "raise"), ...alerts.actions],
  };
}

/** Whether something is wrong that a model could usefully keep an eye on. */
export function hasProblem({ alerts }: GuardState, snapshot: Snapshot): boolean {
  return standingFaults(alerts, snapshot.date).some(({ kind, sentAtMs = 0 }) => {
    switch (kind) {
      case "held":
      case "line-dropped":
        return false;
      // The guard's remedy goes on for as long as it takes. An hour of checks finds any better one.
      case "centring-failed":
      case "stars-lost":
        return isDark(snapshot) && snapshot.now.ninaMs - sentAtMs < HOUR_MS;
      case "guiding-lost":
      case "focus-lost":
      case "stall":
        return isDark(snapshot) && ourSequenceRuns(snapshot);
      default:
        return true;
    }
  });
}
