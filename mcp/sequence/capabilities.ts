import { UserError } from "../base/errors.ts";
import type { RoofPolicy, Settings } from "../base/settings.ts";
import type { Zone } from "../base/time.ts";
import type { FlipSettings } from "../model/profile.ts";
import type { Rig } from "../model/rig.ts";
import { interlockObjection } from "../model/roof.ts";
import type { Site } from "../model/target.ts";

/** What a sequence may ask of this rig. An instruction for a device that is not there would fail or hang. */
export interface RigCapabilities {
  nowMs: number;
  zone: Zone;
  site: Site;
  /** Of the Advanced API's version. */
  apiMajor: number;
  roof: RoofPolicy;
  /** Why nothing that needs the sky may be loaded. */
  skyObjection: string | undefined;
  flats: Settings["flats"];
  mount: boolean;
  stowsBy: "park" | "home" | "stopping";
  /** Null for a mount that never flips. */
  flip: FlipSettings | null;
  camera: boolean;
  cooler: boolean;
  coolingMinutes: number;
  warmingMinutes: number;
  wheel: boolean;
  focuser: boolean;
  guider: boolean;
  dithers: boolean;
  rotator: boolean;
  monitor: boolean;
  /** `unknown` while the flat device is in the profile but not connected. */
  cover: "yes" | "no" | "unknown";
  panel: "yes" | "no" | "unknown";
  panelBrightness: number;
}

/**
 * The profile says which devices exist, so a monitor that is disconnected right now still guards the night. What a
 * disconnected device can do is unknown, and is assumed where a wrong guess only makes an instruction fail.
 */
export function capabilitiesOf(
  { profile, equipment, nowMs, zone, apiVersion }: Rig,
  settings: Settings,
): RigCapabilities {
  const { has } = profile;
  const { mount, camera, flat_device: flat } = equipment;
  const flatDevice = (supported: boolean): RigCapabilities["cover"] =>
    !has.flat_device ? "no" : !flat.connected ? "unknown" : supported ? "yes" : "no";
  const can: RigCapabilities = {
    nowMs,
    zone,
    site: profile.site,
    apiMajor: Number.parseInt(apiVersion),
    roof: settings.roof,
    skyObjection: interlockObjection(settings.roof, profile),
    flats: settings.flats,
    mount: has.mount,
    stowsBy: !mount.connected || mount.canPark ? "park" : mount.canHome ? "home" : "stopping",
    flip: mount.connected && mount.isAltAz ? null : profile.flip,
    camera: has.camera,
    cooler: has.camera && (!camera.connected || camera.hasCooler),
    coolingMinutes: profile.camera.coolingMinutes,
    warmingMinutes: profile.camera.warmingMinutes,
    wheel: has.filter_wheel,
    focuser: has.focuser,
    guider: has.guider,
    dithers: has.guider || profile.dithersWithMount,
    rotator: has.rotator,
    monitor: has.safety_monitor,
    cover: flatDevice(flat.hasCover),
    panel: flatDevice(flat.hasLight),
    panelBrightness: Math.round((flat.minBrightness + flat.maxBrightness) / 2),
  };
  checkRoof(can, has.dome);
  return can;
}

function checkRoof(can: RigCapabilities, hasDome: boolean): void {
  if (can.roof === "controlled" && !hasDome) {
    throw new UserError("NINA_ROOF is controlled, but the profile names no dome. Choose the roof as N.I.N.A.'s dome.");
  }
  if (can.roof === "controlled" && can.stowsBy !== "park") {
    throw new UserError(
      "NINA_ROOF is controlled, but the mount cannot park, and N.I.N.A. reports homing as done even when it failed. " +
        "The roof could close on the telescope. Give the mount's driver a park position.",
    );
  }
  if (can.roof === "independent" && !can.monitor) {
    throw new UserError(
      "NINA_ROOF is independent, but the profile names no safety monitor, so nothing says when the roof is open. " +
        "Choose a monitor that reads unsafe unless the roof is open.",
    );
  }
}
