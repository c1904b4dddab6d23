import { fieldOfViewDeg } from "./profile.ts";
import type { CountingRig } from "./rig.ts";
import type { FieldDeg } from "./target.ts";

/** Null while it is unknown. A connected camera knows its sensor better than the profile does. */
export function fieldOf({ profile, equipment }: Pick<CountingRig, "profile" | "equipment">): FieldDeg | null {
  if (!equipment?.camera.connected) return fieldOfViewDeg(profile);
  const { widthPx, heightPx, pixelSizeMicrons } = equipment.camera;
  const optics = { ...profile.optics, widthPx, heightPx, pixelSizeMicrons };
  return fieldOfViewDeg({ ...profile, optics }) ?? fieldOfViewDeg(profile);
}
