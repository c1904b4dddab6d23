import { messageOf } from "../base/errors.ts";
import { pollUntil } from "../base/time.ts";
import type { Equipment } from "../model/equipment.ts";
import { type Device, DEVICES, type Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import { sendConnect } from "../nina/commands.ts";
import { readEquipment, readIsConnected } from "../nina/equipment.ts";
import { readRig } from "../nina/rig.ts";

// N.I.N.A. refreshes device readings every 2 s.
const SETTLE = { timeoutMs: 4000, everyMs: 250 };

/** Still disconnected, with N.I.N.A.'s reason if it gave one. */
export interface Missing {
  device: Device;
  reason?: string;
}

// A second connect would queue behind the first, and then disconnect the device.
const underWay = new WeakMap<NinaClient, Map<Device, Promise<Missing | undefined>>>();

async function connectOnce(nina: NinaClient, device: Device): Promise<Missing | undefined> {
  let reason: string | undefined;
  const note = (error: unknown): false => {
    if (!isFault(error, "refused", "slow", "garbled")) throw error;
    reason ??= error.reason || messageOf(error);
    return false;
  };
  // After a lost reply the device may be connected all the same.
  const accepted = await sendConnect(nina, device).then(() => true, note);
  const isConnected = (): Promise<boolean> => readIsConnected(nina, device).catch(note);
  return (await (accepted ? pollUntil(isConnected, SETTLE) : isConnected())) ? undefined : { device, reason };
}

/** Connects a device that reads disconnected, and reads it back. */
export function connectDevice(nina: NinaClient, device: Device): Promise<Missing | undefined> {
  const connects = underWay.get(nina) ?? new Map<Device, Promise<Missing | undefined>>();
  const connecting = connects.get(device) ?? connectOnce(nina, device).finally(() => connects.delete(device));
  underWay.set(nina, connects.set(device, connecting));
  return connecting;
}

/** Connects those of `wanted` that the profile names and that read disconnected, one at a time. */
export async function connectDevices(
  nina: NinaClient,
  { profile, equipment }: { profile: Profile; equipment: Equipment },
  wanted: readonly Device[] = DEVICES,
): Promise<{ equipment: Equipment; missing: Missing[] }> {
  const absent = wanted.filter((device) => profile.has[device] && !equipment[device].connected);
  const missing: Missing[] = [];
  for (const device of absent) {
    const failure = await connectDevice(nina, device);
    if (failure) missing.push(failure);
  }
  return { equipment: absent.length > 0 ? await readEquipment(nina) : equipment, missing };
}

/** The rig, after connecting the devices whose abilities shape a sequence. The sequence connects the rest. */
export async function readConnectedRig(nina: NinaClient): Promise<Rig> {
  const rig = await readRig(nina);
  const { equipment } = await connectDevices(nina, rig, ["mount", "camera", "flat_device"]);
  return { ...rig, equipment };
}
