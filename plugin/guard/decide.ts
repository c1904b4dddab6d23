// The guard's whole judgement. It is pure: it reads no clock, no file and no device.
import type { Decision } from "./actions.ts";
import {
  decideDevices,
  DEVICES_AT_START,
  type DevicesState,
  keepMountConnected,
  type MountLinkState,
} from "./machines/devices.ts";
import { decideEnding, type EndingState } from "./machines/ending.ts";
import { IMAGING_AT_START, type ImagingState, watchImaging } from "./machines/imaging.ts";
import { decideLink, LINK_AT_START, type LinkState } from "./machines/link.ts";
import { decideMount, MOUNT_AT_START, type MountState } from "./machines/mount.ts";
import { decideNight, NIGHT_AT_START, type NightState } from "./machines/night.ts";
import { decideRecords, RECORDS_AT_START, type RecordsState } from "./machines/records.ts";
import type { Snapshot } from "./snapshot.ts";

/** Three machines, and the watches and chores that serve them. None of it is stored: it is rebuilt after a restart. */
export interface GuardState {
  mount: MountState;
  night: NightState;
  link: LinkState;
  ending: EndingState;
  imaging: ImagingState;
  mountLink: MountLinkState;
  devices: DevicesState;
  records: RecordsState;
}

export const GUARD_AT_START: GuardState = {
  mount: MOUNT_AT_START,
  night: NIGHT_AT_START,
  link: LINK_AT_START,
  ending: {},
  imaging: IMAGING_AT_START,
  mountLink: {},
  devices: DEVICES_AT_START,
  records: RECORDS_AT_START,
};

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
  const records = decideRecords(state.records, snapshot);

  // A fault is answered once. If the reload fails, the stow that it owes follows.
  const reloads = night.actions.some((action) => action.do === "start" && action.job === "run-night");
  return {
    state: {
      mount: mount.state,
      night: night.state,
      link: link.state,
      ending: ending.state,
      imaging: reloads ? { ...imaging.state, fault: undefined } : imaging.state,
      mountLink: mountLink.state,
      devices: devices.state,
      records: records.state,
    },
    actions: [mount, mountLink, link, ending, imaging, devices, night, records].flatMap(({ actions }) => actions),
  };
}
