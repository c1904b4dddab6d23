import { z } from "zod";
import { UserError } from "../base/errors.ts";
import type { Device, Horizon, Profile } from "../model/profile.ts";
import type { NinaClient } from "./client.ts";
import { flag, label, reading } from "./wire.ts";

/** A settings group that an older N.I.N.A. may lack. Keys that are not listed, API keys among them, are dropped. */
const group = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> =>
  z.preprocess((value) => value ?? {}, z.object(shape));

const device = { Id: label };
const isChosen = (id: string | null): boolean => Boolean(id) && id !== "No_Device";

const filterSchema = z.object({ Name: z.string(), Position: z.number(), FocusOffset: reading, AutoFocusFilter: flag });

const wireProfileSchema = z.object({
  Name: z.string(),
  Id: z.string(),
  Description: label,
  AstrometrySettings: z.object({ Latitude: z.number(), Longitude: z.number(), Elevation: reading }),
  TelescopeSettings: group({
    ...device,
    Name: label,
    MountName: label,
    FocalLength: reading,
    FocalRatio: reading,
    TelescopeLocationSyncDirection: label,
  }),
  CameraSettings: group({
    ...device,
    PixelSize: reading,
    Gain: reading,
    Offset: reading,
    CoolingDuration: reading,
    WarmingDuration: reading,
  }),
  FramingAssistantSettings: group({ CameraWidth: reading, CameraHeight: reading }),
  FilterWheelSettings: group({ ...device, FilterWheelFilters: z.array(filterSchema).default([]) }),
  PlateSolveSettings: group({
    PlateSolverType: label,
    BlindSolverType: label,
    NumberOfAttempts: reading,
    ReattemptDelay: reading,
  }),
  ApplicationSettings: group({ LogLevel: label }),
  ImageFileSettings: z.object({
    FilePath: label,
    FilePattern: label,
    FilePatternDARK: label,
    FilePatternFLAT: label,
    FilePatternBIAS: label,
  }),
  MeridianFlipSettings: group({
    MinutesAfterMeridian: reading,
    MaxMinutesAfterMeridian: reading,
    PauseTimeBeforeMeridian: reading,
    SettleTime: reading,
    Recenter: flag,
    UseSideOfPier: z.boolean().catch(true),
    AutoFocusAfterFlip: flag,
  }),
  DomeSettings: group({
    ...device,
    CloseOnUnsafe: flag,
    ParkMountBeforeShutterMove: flag,
    RefuseUnsafeShutterMove: flag,
    RefuseUnparkWithoutShutterOpen: flag,
  }),
  SequenceSettings: group({ StartupSequenceTemplate: label }),
  GuiderSettings: group({ GuiderName: label }),
  FocuserSettings: group(device),
  RotatorSettings: group(device),
  FlatDeviceSettings: group(device),
  SwitchSettings: group(device),
  WeatherDataSettings: group(device),
  SafetyMonitorSettings: group(device),
});

// "PHD2" is what an untouched profile holds; it matches no driver.
const NOT_A_GUIDER = ["", "No_Guider", "Direct_Guider", "PHD2"];

export const profileSchema = wireProfileSchema.transform((wire): Profile => {
  const { TelescopeSettings: telescope, CameraSettings: camera, ImageFileSettings: files } = wire;
  const { MeridianFlipSettings: flip, DomeSettings: dome } = wire;
  const guiderName = wire.GuiderSettings.GuiderName;
  const has: Record<Device, boolean> = {
    mount: telescope.Id ? isChosen(telescope.Id) : Boolean(telescope.MountName || telescope.Name),
    camera: isChosen(camera.Id),
    focuser: isChosen(wire.FocuserSettings.Id),
    guider: !NOT_A_GUIDER.includes(guiderName ?? ""),
    filter_wheel: isChosen(wire.FilterWheelSettings.Id),
    rotator: isChosen(wire.RotatorSettings.Id),
    dome: isChosen(dome.Id),
    weather: isChosen(wire.WeatherDataSettings.Id),
    safety_monitor: isChosen(wire.SafetyMonitorSettings.Id),
    switch: isChosen(wire.SwitchSettings.Id),
    flat_device: isChosen(wire.FlatDeviceSettings.Id),
  };
  return {
    name: wire.Name,
    id: wire.Id,
    description: wire.Description ?? "",
    site: {
      latitudeDeg: wire.AstrometrySettings.Latitude,
      longitudeDeg: wire.AstrometrySettings.Longitude,
      elevationM: wire.AstrometrySettings.Elevation ?? 0,
    },
    has,
    dithersWithMount: guiderName === "Direct_Guider",
    filterWheelId: wire.FilterWheelSettings.Id,
    filters: wire.FilterWheelSettings.FilterWheelFilters.map((filter) => ({
      name: filter.Name,
      position: filter.Position,
      focusOffset: filter.FocusOffset,
      usedForAutofocus: filter.AutoFocusFilter,
    })),
    optics: {
      telescopeName: telescope.Name,
      focalLengthMm: telescope.FocalLength,
      focalRatio: telescope.FocalRatio,
      pixelSizeMicrons: camera.PixelSize,
      widthPx: wire.FramingAssistantSettings.CameraWidth,
      heightPx: wire.FramingAssistantSettings.CameraHeight,
    },
    camera: {
      gain: camera.Gain === -1 ? null : camera.Gain,
      offset: camera.Offset === -1 ? null : camera.Offset,
      coolingMinutes: camera.CoolingDuration ?? 0,
      warmingMinutes: camera.WarmingDuration ?? 0,
    },
    plateSolver: wire.PlateSolveSettings.PlateSolverType,
    blindPlateSolver: wire.PlateSolveSettings.BlindSolverType,
    plateSolve: {
      attempts: wire.PlateSolveSettings.NumberOfAttempts ?? 10,
      reattemptMinutes: wire.PlateSolveSettings.ReattemptDelay ?? 2,
    },
    logLevel: wire.ApplicationSettings.LogLevel,
    rotatorId: wire.RotatorSettings.Id,
    imageDir: files.FilePath ?? "",
    filePatterns: {
      light: files.FilePattern ?? "",
      dark: files.FilePatternDARK?.trim() || files.FilePattern || "",
      flat: files.FilePatternFLAT?.trim() || files.FilePattern || "",
      bias: files.FilePatternBIAS?.trim() || files.FilePattern || "",
    },
    flip: {
      minutesAfterMeridian: flip.MinutesAfterMeridian ?? 5,
      maxMinutesAfterMeridian: flip.MaxMinutesAfterMeridian ?? 10,
      pauseMinutesBeforeMeridian: flip.PauseTimeBeforeMeridian ?? 0,
      settleSeconds: flip.SettleTime ?? 30,
      usesSideOfPier: flip.UseSideOfPier,
      recenters: flip.Recenter,
      refocuses: flip.AutoFocusAfterFlip,
    },
    roofInterlocks: {
      closeOnUnsafe: dome.CloseOnUnsafe,
      parkMountBeforeShutterMove: dome.ParkMountBeforeShutterMove,
      refuseUnsafeShutterMove: dome.RefuseUnsafeShutterMove,
      refuseUnparkWithoutShutterOpen: dome.RefuseUnparkWithoutShutterOpen,
    },
    locationSyncDirection: telescope.TelescopeLocationSyncDirection,
    startupSequenceTemplate: wire.SequenceSettings.StartupSequenceTemplate || null,
  };
});

export const readProfile = (nina: NinaClient): Promise<Profile> =>
  nina.read("profile/show", profileSchema, { query: { active: true } });

export const profileListSchema = z.array(
  z
    .object({ Id: z.string(), Name: z.string(), Description: label, LastUsed: label, IsActive: flag })
    .transform((p) => ({
      profile_id: p.Id,
      profile_name: p.Name,
      description: p.Description ?? "",
      last_used: p.LastUsed,
      active: p.IsActive,
    })),
);

export const listProfiles = (nina: NinaClient): Promise<z.infer<typeof profileListSchema>> =>
  nina.read("profile/show", profileListSchema);

/** N.I.N.A. reports success even when the profile failed to load, so the switch is read back. */
export async function switchProfile(nina: NinaClient, profileId: string): Promise<string> {
  const reply = await nina.command("profile/switch", { query: { profileid: profileId } });
  const active = (await listProfiles(nina)).find((profile) => profile.active);
  if (active?.profile_id.toLowerCase() === profileId.toLowerCase()) return reply;
  throw new UserError(
    `N.I.N.A. accepted the switch, yet "${active?.profile_name}" is still active. ` +
      "Close any other N.I.N.A. that has the profile open, then try again.",
  );
}

export const horizonSchema = z
  .object({ Altitudes: z.array(z.number()), Azimuths: z.array(z.number()) })
  .transform(({ Altitudes, Azimuths }) =>
    Azimuths.map((azimuthDeg, index) => ({ azimuthDeg, altitudeDeg: Altitudes[index] ?? 0 })),
  );

export const readHorizon = (nina: NinaClient): Promise<Horizon> => nina.read("profile/horizon", horizonSchema);
