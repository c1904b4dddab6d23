import { hostZone } from "../base/time.ts";
import type { CountingRig } from "../model/rig.ts";
import { readTime } from "../nina/application.ts";
import { type NinaClient, NinaError } from "../nina/client.ts";
import { readCamera } from "../nina/equipment.ts";
import { readProfile } from "../nina/profile.ts";
import { withSiteZone } from "../nina/site-zone.ts";

/** Only the profile is essential. The host's clock stands in for N.I.N.A.'s, and the frames speak for the camera. */
export async function readCountingRig(nina: NinaClient): Promise<CountingRig> {
  const profile = await readProfile(nina);
  const [time, camera] = await Promise.all([readTime(nina).catch(logNinaError), readCamera(nina).catch(logNinaError)]);
  const clock = time ? withSiteZone(time, profile.site) : { nowMs: Date.now(), zone: hostZone };
  return { profile, ...clock, equipment: camera && { camera } };
}

function logNinaError(error: unknown): undefined {
  if (!(error instanceof NinaError)) throw error;
  console.error(`nina-planner counts frames without one of N.I.N.A.'s readings: ${error.message}`);
}
