// What the devices report. A disconnected device gives believable zeros, so always read `connected` first.

interface Connectable {
  connected: boolean;
}

export interface Mount extends Connectable {
  atPark: boolean;
  atHome: boolean;
  /** Some drivers leave it true while parked, and some leave it false while parking. */
  slewing: boolean;
  tracking: boolean;
  canPark: boolean;
  canHome: boolean;
  isAltAz: boolean;
  /** The half of the sky that its side of the pier is meant for. Not every driver says. */
  looking: "east" | "west" | undefined;
  /** From -12 to 12, and positive past the meridian. */
  hourAngleHours: number | null;
  altitudeDeg: number | null;
  latitudeDeg: number | null;
  longitudeDeg: number | null;
  /** NaN if it has no clock of its own. */
  clockMs: number;
}

export interface Camera extends Connectable {
  name: string | null;
  exposing: boolean;
  hasShutter: boolean;
  hasCooler: boolean;
  coolerOn: boolean;
  /** `[least, most]`, where it can be set. */
  gainRange?: [number, number];
  offsetRange?: [number, number];
  temperatureC: number | null;
  widthPx: number | null;
  heightPx: number | null;
  pixelSizeMicrons: number | null;
}

export type Shutter = "none" | "open" | "closed" | "opening" | "closing" | "error";

/** A dome, or a roof that N.I.N.A. drives as one. */
export interface Dome extends Connectable {
  shutter: Shutter;
}

export interface SafetyMonitor extends Connectable {
  /** A disconnected monitor is unsafe, as it is to the sequence. */
  safe: boolean;
}

export interface Guider extends Connectable {
  active: boolean;
}

export interface FlatDevice extends Connectable {
  hasCover: boolean;
  hasLight: boolean;
  coverClosed: boolean;
  lightOn: boolean;
  minBrightness: number;
  maxBrightness: number;
}

export interface Equipment {
  mount: Mount;
  camera: Camera;
  dome: Dome;
  safety_monitor: SafetyMonitor;
  guider: Guider;
  flat_device: FlatDevice;
  rotator: Connectable & { mechanicalDeg: number | null };
  focuser: Connectable;
  filter_wheel: Connectable;
  switch: Connectable;
  weather: Connectable;
}

/** At rest where it belongs: parked, else at home, else merely still. */
export function mountIsStowed(mount: Mount): boolean {
  if (!mount.connected || mount.tracking) return false;
  if (mount.canPark) return mount.atPark;
  return !mount.slewing && (mount.atHome || !mount.canHome);
}

/** `parked`, `tracking` and so on, for people. */
export function describeMount(mount: Mount): string {
  if (!mount.connected) return "disconnected";
  if (mount.tracking) return mount.slewing && !mount.atPark ? "slewing" : "tracking";
  if (mount.atPark) return "parked";
  if (mount.slewing) return "slewing";
  return mount.atHome ? "at home" : "stopped, not parked";
}

/** True only for a shutter that is known not to be open. A dome may have none. */
export const shutterBlocksSky = ({ connected, shutter }: Dome): boolean =>
  connected && shutter !== "open" && shutter !== "none";
