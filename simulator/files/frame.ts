import type { PierSide } from "../rig/state.ts";
import type { Statistics } from "../world/optics.ts";
import type { Equatorial } from "../world/sky.ts";

export { GUIDE_ARCSEC_PER_PIXEL } from "../world/optics.ts";

export interface Target {
  name: string;
  /** J2000. */
  place: Equatorial;
  positionAngleDeg: number;
}

export interface ExposureRequest {
  type: string;
  exposureSeconds: number;
  /** -1 stands for the profile's value, here and for `offset`. */
  gain: number;
  offset: number;
  binning: number;
}

/** A downloaded image, and the state of the rig when it began. */
export interface Exposure extends ExposureRequest, Statistics {
  startMs: number;
  filter: string;
  sensorC: number;
  setPointC: number;
  /** The mount's place in the equinox of date. */
  place: Equatorial;
  /** The same as N.I.N.A. records it. */
  placeJ2000: Equatorial;
  altitudeDeg: number;
  azimuthDeg: number;
  pierSide: PierSide | null;
  pointingErrorArcmin: number;
  focuserPosition: number | null;
  focuserC: number;
  /** The mechanical angle. */
  rotatorDeg: number;
  rotatorSkyDeg: number;
}

/** What the sequence adds to an image before it is saved. */
export interface FrameLabel {
  number: number;
  target: Target | undefined;
  sequenceTitle: string;
  /** Limits that the containers around the exposure set, for the referee. */
  limits?: { owner: object; count?: number; minAltitudeDeg?: number; horizonOffsetDeg?: number; isRunning(): boolean };
}

export interface Frame extends Exposure, FrameLabel {
  targetName: string;
  savedMs: number;
  /** The file on this computer. */
  path: string;
}
