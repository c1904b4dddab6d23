// Whether two lights come from one rig.
import { fieldOf } from "../model/field.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Optics } from "./frame.ts";

const FOCAL_TOLERANCE = 0.05;
// Wider, because programs trim a sensor's edge differently.
const FIELD_TOLERANCE = 0.1;
/** What a driver calls whichever camera is plugged in. */
const ANY_CAMERA = /camera ?\(\d\)|^ascom|^$/i;

const isNear = (a: number | undefined, b: number | undefined, share: number): boolean =>
  !a || !b || Math.abs(a - b) <= share * b + 1e-9;

/** Programs dress a camera's name differently, but keep its model. Undefined where the names cannot tell. */
function isSameCamera(a = "", b = ""): boolean | undefined {
  if (ANY_CAMERA.test(a) || ANY_CAMERA.test(b)) return undefined;
  const squash = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const model = (name: string): string[] => /(\d{3,})(?:m?([mc]))?/.exec(squash(name))?.slice(1) ?? [];
  const [[numberA, colourA], [numberB, colourB]] = [model(a), model(b)];
  if (numberA && numberB) return numberA === numberB && (!colourA || !colourB || colourA === colourB);
  return squash(a).includes(squash(b)) || squash(b).includes(squash(a));
}

/** What is known to set a light's rig apart from the present one, if anything. */
export function rigDifference(light: Optics, rig: Optics): string | undefined {
  if (!isNear(light.focalLengthMm, rig.focalLengthMm, FOCAL_TOLERANCE)) {
    return `a focal length of ${light.focalLengthMm} mm, and the rig has ${rig.focalLengthMm} mm`;
  }
  const isSame =
    isSameCamera(light.camera, rig.camera) ?? isNear(light.fieldDeg?.[0], rig.fieldDeg?.[0], FIELD_TOLERANCE);
  return isSame ? undefined : `another camera${light.camera ? ` (${light.camera})` : ""}`;
}

/** A camera that is not connected is taken to be the `last` one, if the profile still fits that. */
export function opticsOf(rig: CountingRig, last: Optics | undefined): Optics {
  const camera = rig.equipment?.camera;
  const optics: Optics = {
    camera: (camera?.connected && camera.name) || undefined,
    focalLengthMm: rig.profile.optics.focalLengthMm || undefined,
    fieldDeg: fieldOf(rig) ?? undefined,
  };
  if (!last || rigDifference(last, optics)) return optics;
  return { ...optics, camera: optics.camera ?? last.camera, fieldDeg: optics.fieldDeg ?? last.fieldDeg };
}
