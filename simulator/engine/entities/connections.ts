import { DEVICES, type Device } from "../../scenario.ts";
import { define } from "../entity.ts";
import { text } from "../fields.ts";
import type { Host } from "../host.ts";

const LABELS: Record<Device, string> = {
  camera: "Camera",
  filterWheel: "Filter Wheel",
  focuser: "Focuser",
  rotator: "Rotator",
  mount: "Mount",
  guider: "Guider",
  switch: "Switch",
  flatDevice: "Flat Panel",
  weather: "Weather",
  dome: "Dome",
  safetyMonitor: "Safety Monitor",
};
const FIELDS = { SelectedDevice: text("Camera") };

function deviceNamed(label: string | null): Device {
  const device = label === "Telescope" ? "mount" : DEVICES.find((candidate) => LABELS[candidate] === label);
  if (!device) throw new Error("Object reference not set to an instance of an object.");
  return device;
}

function notInProfile(host: Host, label: string | null): string[] {
  const device = DEVICES.find((candidate) => LABELS[candidate] === label);
  if (!device || host.world.scenario.rig[device]) return [];
  return [
    `There is no device id stored in the profile for the ${label}. Make sure to manually connect a ${label} once, so that a device id for a ${label} is stored in the profile.`,
  ];
}

/** Connecting takes no token in N.I.N.A., so a cancelled instruction still tries every device. */
async function connect(host: Host, devices: Device[]): Promise<void> {
  const failures: string[] = [];
  for (const device of devices) {
    if (host.world.state.connected[device] || (await host.accessories.connect(device, host.lifetime))) continue;
    failures.push(`Failed to connect to ${LABELS[device]}`);
  }
  if (failures.length > 0) throw new Error(failures.join(", "));
}

export const connectAll = define(
  "item",
  "SequenceItem.Connect.ConnectAllEquipment",
  "Connect All Equipment",
  {},
  (_, host) => ({
    issues: () => [],
    run: () =>
      connect(
        host,
        DEVICES.filter((device) => host.world.scenario.rig[device]),
      ),
  }),
);

export const connectOne = define(
  "item",
  "SequenceItem.Connect.ConnectEquipment",
  "Connect Equipment",
  FIELDS,
  (props, host) => ({
    issues: () => notInProfile(host, props.SelectedDevice),
    run: () => connect(host, [deviceNamed(props.SelectedDevice)]),
  }),
);

export const disconnectAll = define(
  "item",
  "SequenceItem.Connect.DisconnectAllEquipment",
  "Disconnect All Equipment",
  {},
  (_, host) => ({
    run() {
      for (const device of DEVICES) if (host.world.state.connected[device]) host.accessories.disconnect(device);
    },
  }),
);

export const disconnectOne = define(
  "item",
  "SequenceItem.Connect.DisconnectEquipment",
  "Disconnect Equipment",
  FIELDS,
  (props, host) => ({
    run: () => host.accessories.disconnect(deviceNamed(props.SelectedDevice)),
  }),
);

export const reconnect = define(
  "trigger",
  "Trigger.Connect.ReconnectTrigger",
  "Reconnect Equipment",
  FIELDS,
  (props, host, self) => ({
    issues() {
      const misplaced =
        "The Reconnect Equipment Trigger should not be put into the global trigger section, but rather into specific sections where reconnection should be attempted";
      return [...(self.parent?.isRoot ? [misplaced] : []), ...notInProfile(host, props.SelectedDevice)];
    },
    isDue: () => !host.world.state.connected[deviceNamed(props.SelectedDevice)],
  }),
);
