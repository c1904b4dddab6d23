import { type NinaTime, readTime } from "./application.ts";
import type { NinaClient } from "./client.ts";
import { type Equipment, readEquipment } from "./equipment.ts";
import { type Horizon, type Profile, readHorizon, readProfile } from "./profile.ts";
import { withSiteZone } from "./site-zone.ts";

/** Everything that planning needs from N.I.N.A., read once so that one answer rests on one moment. */
export interface Rig extends NinaTime {
  profile: Profile;
  equipment: Equipment;
  horizon: Horizon;
}

export async function readRig(nina: NinaClient): Promise<Rig> {
  const [time, profile, equipment, horizon] = await Promise.all([
    readTime(nina),
    readProfile(nina),
    readEquipment(nina),
    readHorizon(nina),
  ]);
  return { ...withSiteZone(time, profile.site), profile, equipment, horizon };
}
