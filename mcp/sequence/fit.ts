import { UserError } from "../errors.ts";
import type { Rig } from "../nina/rig.ts";
import type { RoofPolicy, Settings } from "../settings.ts";
import type { Site } from "../sky/ephemeris.ts";
import type { Zone } from "../time.ts";

/** What a sequence may ask of this rig. An instruction for a device that is not there would fail or hang. */
export interface Fit {
  nowMs: number;
  zone: Zone;
  site: Site;
  roof: RoofPolicy;
  flats: Settings["flats"];
  mount: boolean;
  stowsBy: "park" | "home" | "stopping";
  flips: boolean;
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
export function fitRig({ profile, equipment, nowMs, zone }: Rig, settings: Settings): Fit {
  const { has } = profile;
  const { Mount: mount, Camera: camera, FlatDevice: flat } = equipment;
  const flatDevice = (supported: boolean): Fit["cover"] =>
    !has.flat_device ? "no" : !flat.Connected ? "unknown" : supported ? "yes" : "no";
  const fit: Fit = {
    nowMs,
    zone,
    site: profile.site,
    roof: settings.roof,
    flats: settings.flats,
    mount: has.mount,
    stowsBy: !mount.Connected || mount.CanPark ? "park" : mount.CanFindHome ? "home" : "stopping",
    flips: !mount.Connected || mount.AlignmentMode !== "AltAz",
    camera: has.camera,
    cooler: has.camera && (!camera.Connected || camera.CanSetTemperature),
    coolingMinutes: profile.camera.coolingMinutes,
    warmingMinutes: profile.camera.warmingMinutes,
    wheel: has.filter_wheel,
    focuser: has.focuser,
    guider: has.guider,
    dithers: has.guider || profile.dithersWithMount,
    rotator: has.rotator,
    monitor: has.safety_monitor,
    cover: flatDevice(flat.SupportsOpenClose),
    panel: flatDevice(flat.SupportsOnOff),
    panelBrightness: Math.round(((flat.MinBrightness ?? 0) + (flat.MaxBrightness ?? 0)) / 2),
  };
  checkRoof(fit, has.dome);
  return fit;
}

function checkRoof(fit: Fit, hasDome: boolean): void {
  if (fit.roof === "controlled" && !hasDome) {
    throw new UserError("NINA_ROOF is controlled, but the profile names no dome. Choose the roof as N.I.N.A.'s dome.");
  }
  if (fit.roof === "controlled" && fit.stowsBy !== "park") {
    throw new UserError(
      "NINA_ROOF is controlled, but the mount cannot park, and N.I.N.A. reports homing as done even when it failed. " +
        "The roof could close on the telescope. Give the mount's driver a park position.",
    );
  }
  if (fit.roof === "independent" && !fit.monitor) {
    throw new UserError(
      "NINA_ROOF is independent, but the profile names no safety monitor, so nothing says when the roof is open. " +
        "Choose a monitor that reads unsafe unless the roof is open.",
    );
  }
}
