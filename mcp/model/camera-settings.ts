import type { Exposure } from "./exposure.ts";
import type { FrameGroup, FrameType, Plan } from "./plan.ts";

export type CameraSettings = Pick<Exposure, "gain" | "offset" | "binning">;

const EXPOSURE_TOLERANCE_SECONDS = 0.05;

export const sameExposure = (aSeconds: number, bSeconds: number): boolean =>
  Math.abs(aSeconds - bSeconds) < EXPOSURE_TOLERANCE_SECONDS - 1e-9;

/** A setting that either side leaves out agrees with any. */
export function settingsAgree(a: CameraSettings, b: CameraSettings): boolean {
  const agree = (x: number | undefined, y: number | undefined): boolean =>
    x === undefined || y === undefined || x === y;
  return agree(a.gain, b.gain) && agree(a.offset, b.offset) && agree(a.binning, b.binning);
}

/**
 * What a group is shot with, and so what its frames must show to count; undefined leaves it to the camera.
 * What a dark or bias group does not say, it takes from the lights that it serves if they all agree. Darks serve the
 * lights of their exposure, failing that the flats of their exposure, failing that all lights.
 */
export function cameraSettings(plan: Plan, type: FrameType, group: FrameGroup): CameraSettings {
  const { gain, offset, binning } = group;
  if (type === "light" || type === "flat") return { gain, offset, binning };

  const ofExposure = (groups: FrameGroup[]): FrameGroup[] =>
    groups.filter((other) => sameExposure(other.exposure_time_seconds ?? NaN, group.exposure_time_seconds ?? NaN));
  const candidates = [ofExposure(plan.light_frames), ofExposure(plan.flat_frames), plan.light_frames];
  const served = candidates.find((groups) => groups.length > 0) ?? [];
  // A group that gives only its gain serves the lights of that gain.
  const agreeing = served.filter(
    (light) =>
      (gain === undefined || gain === light.gain) &&
      (offset === undefined || offset === light.offset) &&
      (binning === undefined || binning === (light.binning ?? 1)),
  );
  const shared = (key: keyof CameraSettings): number | undefined => {
    const values = new Set((agreeing.length > 0 ? agreeing : served).map((light) => light[key]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return {
    gain: gain ?? shared("gain"),
    offset: offset ?? shared("offset"),
    binning: binning ?? shared("binning") ?? 1,
  };
}
