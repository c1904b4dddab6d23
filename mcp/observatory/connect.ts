import { messageOf } from "../base/errors.ts";
import { pollUntil } from "../base/time.ts";
import type { Equipment } from "../model/equipment.ts";
import { type Device, DEVICES, type Profile } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { isFault, type NinaClient } from "../nina/client.ts";
import { sendConnect } from "../nina/commands.ts";
import { readEquipment } from "../nina/equipment.ts";
import { readRig } from "../nina/rig.ts";

// N.I.N.A. refreshes device readings every 2 s.
const SETTLE = { timeoutMs: 4000, everyMs: 250 };

export interface Connection {
  equipment: Equipment;
  /** Still disconnected, each with N.I.N.A.'s reason if it gave one. */
  missing: { device: Device; reason?: string }[];
}

/** Connects those of `wanted` that the profile names and that read disconnected, one at a time. */
export async function connectDevices(
  nina: NinaClient,
  { profile, equipment }: { profile: Profile; equipment: Equipment },
  wanted: readonly Device[] = DEVICES,
): Promise<Connection> {
  const absent = (): Device[] => wanted.filter((device) => profile.has[device] && !equipment[device].connected);
  const reasons = new Map<Device, string>();
  const accepted: Device[] = [];
  for (const device of absent()) {
    try {
      await sendConnect(nina, device);
      accepted.push(device);
    } catch (error) {
      if (!isFault(error, "refused", "slow", "garbled")) throw error;
      reasons.set(device, error.reason || messageOf(error));
      // Later calls would only queue behind this one.
      if (error.fault === "slow") break;
    }
  }
  if (accepted.length + reasons.size > 0) {
    await pollUntil(async () => {
      equipment = await readEquipment(nina);
      return accepted.every((device) => equipment[device].connected);
    }, SETTLE);
  }
  return { equipment, missing: absent().map((device) => ({ device, reason: reasons.get(device) })) };
}

/** The rig, after connecting the devices whose abilities shape a sequence. The sequence connects the rest. */
export async function readConnectedRig(nina: NinaClient): Promise<Rig> {
  const rig = await readRig(nina);
  const { equipment } = await connectDevices(nina, rig, ["mount", "camera", "flat_device"]);
  return { ...rig, equipment };
}
