import type { Site } from "./target.ts";

export const DEVICES = [
  "mount",
  "camera",
  "focuser",
  "guider",
  "filter_wheel",
  "rotator",
  "dome",
  "weather",
  "safety_monitor",
  "switch",
  "flat_device",
] as const;
export type Device = (typeof DEVICES)[number];

export interface FlipSettings {
  minutesAfterMeridian: number;
  maxMinutesAfterMeridian: number;
  pauseMinutesBeforeMeridian: number;
  settleSeconds: number;
  usesSideOfPier: boolean;
  recenters: boolean;
  refocuses: boolean;
}

/** The settings of N.I.N.A.'s active profile that matter here. Its API keys are not among them. */
export interface Profile {
  name: string;
  id: string;
  description: string;
  site: Site;
  has: Record<Device, boolean>;
  /** N.I.N.A.'s "Direct Guider" dithers with the mount and does not guide. */
  dithersWithMount: boolean;
  filterWheelId: string | null;
  rotatorId: string | null;
  filters: { name: string; position: number; focusOffset: number | null; usedForAutofocus: boolean }[];
  optics: {
    telescopeName: string | null;
    focalLengthMm: number | null;
    focalRatio: number | null;
    pixelSizeMicrons: number | null;
    widthPx: number | null;
    heightPx: number | null;
  };
  camera: { gain: number | null; offset: number | null; coolingMinutes: number; warmingMinutes: number };
  plateSolver: string | null;
  blindPlateSolver: string | null;
  plateSolve: { attempts: number; reattemptMinutes: number };
  logLevel: string | null;
  /** As Windows has it; see `toLocalPath`. */
  imageDir: string;
  /** The pattern in force for each type of frame. */
  filePatterns: Record<"light" | "dark" | "flat" | "bias", string>;
  flip: FlipSettings;
  roofInterlocks: {
    closeOnUnsafe: boolean;
    parkMountBeforeShutterMove: boolean;
    refuseUnsafeShutterMove: boolean;
    refuseUnparkWithoutShutterOpen: boolean;
  };
  locationSyncDirection: string | null;
  startupSequenceTemplate: string | null;
}

/** Points with azimuth ascending from 0 to 360, or none. */
export type Horizon = { azimuthDeg: number; altitudeDeg: number }[];

/** `[width, height]`, or null while the profile lacks a focal length, pixel size or sensor size. */
export function fieldOfViewDeg({ optics }: Profile): [number, number] | null {
  const { focalLengthMm, pixelSizeMicrons, widthPx, heightPx } = optics;
  if (!focalLengthMm || !pixelSizeMicrons || !widthPx || !heightPx) return null;
  const sideDeg = (px: number): number => (360 / Math.PI) * Math.atan((px * pixelSizeMicrons) / 2000 / focalLengthMm);
  return [sideDeg(widthPx), sideDeg(heightPx)];
}
