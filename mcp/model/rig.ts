import type { Zone } from "../base/time.ts";
import type { Equipment } from "./equipment.ts";
import type { Horizon, Profile } from "./profile.ts";

/** N.I.N.A.'s clock, which is the one "now" of the observatory. */
export interface NinaTime {
  nowMs: number;
  zone: Zone;
}

/** Everything that planning needs from N.I.N.A., read once so that one answer rests on one moment. */
export interface Rig extends NinaTime {
  profile: Profile;
  equipment: Equipment;
  horizon: Horizon;
  apiVersion: string;
}

/** As much of a `Rig` as counting needs. Without the camera, each frame's own set point says whether it was cooled. */
export interface CountingRig extends NinaTime {
  profile: Profile;
  equipment?: Pick<Equipment, "camera">;
}
