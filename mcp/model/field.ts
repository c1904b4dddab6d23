import { fieldOfViewDeg } from "./profile.ts";
import type { Rig } from "./rig.ts";
import type { FieldDeg } from "./target.ts";

/** Null while it is unknown. A connected camera knows its sensor better than the profile does. */
export function fieldOf({ profile, equipment: { camera } }: Pick<Rig, "profile" | "equipment">): FieldDeg | null {
  const sensor = { widthPx: camera.widthPx, heightPx: camera.heightPx, pixelSizeMicrons: camera.pixelSizeMicrons };
  const measured = camera.connected && fieldOfViewDeg({ ...profile, optics: { ...profile.optics, ...sensor } });
  return measured || fieldOfViewDeg(profile);
}
