// Equipment commands. Each is only a request: what came of it shows in the device's state.
import type { Device } from "../model/profile.ts";
import type { NinaClient } from "./client.ts";
import { DEVICE_WIRE } from "./equipment-wire.ts";

type Command = (nina: NinaClient) => Promise<string>;

const command =
  (route: string, query?: Record<string, number | boolean>): Command =>
  (nina) =>
    nina.command(`equipment/${route}`, { query });

export const sendPark = command("mount/park");
export const sendHome = command("mount/home");
export const sendStopSlew = command("mount/slew/stop");
export const sendStopTracking = command("mount/tracking", { mode: 4 });
export const sendStopGuiding = command("guider/stop");
export const sendCloseShutter = command("dome/close");
export const sendCloseCover = command("flatdevice/set-cover", { closed: true });
export const sendPanelOff = command("flatdevice/set-light", { on: false });

/** -1 takes the profile's ramp; leaving it out would mean none. */
export const sendWarm = command("camera/warm", { minutes: -1 });

// It answers only when the driver has.
const CONNECT_TIMEOUT_MS = 90_000;

/** Drops the device first, even mid-exposure, so it is only for one that reads disconnected. */
export const sendConnect = (nina: NinaClient, device: Device): Promise<string> =>
  nina.command(`equipment/${DEVICE_WIRE[device].route}/connect`, { timeoutMs: CONNECT_TIMEOUT_MS });
