import type { Device } from "../../scenario.ts";
import type { Host } from "../host.ts";

const NOT_CONNECTED: Partial<Record<Device, string>> = {
  camera: "Camera not connected",
  filterWheel: "Filterwheel not connected",
  focuser: "Focuser not connected",
  rotator: "Rotator not connected",
  mount: "Telescope not connected",
  guider: "Guider not connected",
  flatDevice: "Flat Device not connected",
  dome: "Dome not connected",
  safetyMonitor: "Safety Monitor is not connected",
};

/** The validation issues for those of the devices that are not connected. */
export function missing(host: Host, ...devices: Device[]): string[] {
  return devices.filter((device) => !host.world.state.connected[device]).map((device) => NOT_CONNECTED[device] ?? "");
}

/** The validation issues for a device that must be connected and able to do something. */
export function unable(host: Host, device: Device, isAble: boolean | undefined, issue: string): string[] {
  if (!host.world.state.connected[device]) return missing(host, device);
  return isAble ? [] : [issue];
}

export async function orFail(succeeded: Promise<boolean>, message: string): Promise<void> {
  if (!(await succeeded)) throw new Error(message);
}
