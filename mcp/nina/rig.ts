import type { Rig } from "../model/rig.ts";
import { readApiVersion, readTime } from "./application.ts";
import type { NinaClient } from "./client.ts";
import { readEquipment } from "./equipment.ts";
import { readHorizon, readProfile } from "./profile.ts";
import { withSiteZone } from "./site-zone.ts";

export async function readRig(nina: NinaClient): Promise<Rig> {
  const [time, profile, equipment, horizon, apiVersion] = await Promise.all([
    readTime(nina),
    readProfile(nina),
    readEquipment(nina),
    readHorizon(nina),
    readApiVersion(nina),
  ]);
  return { ...withSiteZone(time, profile.site), profile, equipment, horizon, apiVersion };
}
