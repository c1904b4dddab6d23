import { z } from "zod";
import type { NinaClient } from "./client.ts";
import type { Device } from "./profile.ts";
import { flag, label, reading, unsignedReading } from "./wire.ts";

// A disconnected device reports believable zeros. Always read `Connected` first.
const common = { Connected: z.boolean(), Name: label, Description: label };
const names = z.array(z.string()).catch([]);

export const mountSchema = z.object({
  ...common,
  AtPark: flag,
  AtHome: flag,
  Slewing: flag,
  TrackingEnabled: flag,
  CanPark: flag,
  CanFindHome: flag,
  CanSlewAltAz: flag,
  AlignmentMode: label,
  EquatorialSystem: label,
  SideOfPier: label,
  TimeToMeridianFlip: reading,
  RightAscension: reading,
  Declination: reading,
  Altitude: reading,
  Azimuth: reading,
  SiteLatitude: reading,
  SiteLongitude: reading,
  UTCDate: label,
});

export const cameraSchema = z.object({
  ...common,
  CameraState: label,
  SensorType: label,
  BayerOffsetX: reading,
  BayerOffsetY: reading,
  XSize: unsignedReading,
  YSize: unsignedReading,
  PixelSize: unsignedReading,
  BitDepth: unsignedReading,
  HasShutter: flag,
  IsExposing: flag,
  ExposureMin: unsignedReading,
  ExposureMax: unsignedReading,
  ExposureEndTime: label,
  Gain: unsignedReading,
  DefaultGain: unsignedReading,
  GainMin: unsignedReading,
  GainMax: unsignedReading,
  CanSetGain: flag,
  ElectronsPerADU: unsignedReading,
  Offset: unsignedReading,
  DefaultOffset: unsignedReading,
  OffsetMin: unsignedReading,
  OffsetMax: unsignedReading,
  CanSetOffset: flag,
  BinX: unsignedReading,
  BinY: unsignedReading,
  BinningModes: z.array(z.object({ Name: z.string() })).catch([]),
  ReadoutMode: unsignedReading,
  ReadoutModes: names,
  Temperature: reading,
  TemperatureSetPoint: reading,
  CanSetTemperature: flag,
  CoolerOn: flag,
  CoolerPower: unsignedReading,
  HasDewHeater: flag,
  DewHeaterOn: flag,
});

export const domeSchema = z.object({
  ...common,
  ShutterStatus: label,
  CanSetShutter: flag,
  AtPark: flag,
  AtHome: flag,
  Slewing: flag,
  IsFollowing: flag,
  IsSynchronized: flag,
  Azimuth: unsignedReading,
});

export const safetyMonitorSchema = z.object({ ...common, IsSafe: flag });

const guideError = z.object({ Pixel: reading, Arcseconds: reading }).optional();
const switchFields = { Id: reading, Name: label, Description: label, Value: reading };

export const equipmentSchema = z.object({
  Mount: mountSchema,
  Camera: cameraSchema,
  Dome: domeSchema,
  SafetyMonitor: safetyMonitorSchema,
  Focuser: z.object({
    ...common,
    Position: unsignedReading,
    StepSize: unsignedReading,
    Temperature: reading,
    IsMoving: flag,
    IsSettling: flag,
    TempComp: flag,
  }),
  FilterWheel: z.object({
    ...common,
    IsMoving: flag,
    SelectedFilter: z.object({ Name: label, Id: unsignedReading }).optional(),
  }),
  Rotator: z.object({ ...common, IsMoving: flag, Synced: flag, Position: reading, MechanicalPosition: reading }),
  Guider: z.object({
    ...common,
    State: label,
    PixelScale: unsignedReading,
    RMSError: z
      .object({ RA: guideError, Dec: guideError, Total: guideError, PeakRA: guideError, PeakDec: guideError })
      .optional(),
  }),
  FlatDevice: z.object({
    ...common,
    CoverState: label,
    LightOn: flag,
    SupportsOpenClose: flag,
    SupportsOnOff: flag,
    Brightness: reading,
    MinBrightness: reading,
    MaxBrightness: reading,
  }),
  Switch: z.object({
    ...common,
    ReadonlySwitches: z.array(z.object(switchFields)).catch([]),
    WritableSwitches: z
      .array(z.object({ ...switchFields, TargetValue: reading, Minimum: reading, Maximum: reading, StepSize: reading }))
      .catch([]),
  }),
  WeatherData: z.object({
    ...common,
    Temperature: reading,
    DewPoint: reading,
    Humidity: unsignedReading,
    Pressure: unsignedReading,
    WindSpeed: unsignedReading,
    WindGust: unsignedReading,
    WindDirection: unsignedReading,
    SkyTemperature: reading,
    SkyQuality: unsignedReading,
    RainRate: unsignedReading,
    CloudCover: unsignedReading,
  }),
});

export type Equipment = z.infer<typeof equipmentSchema>;
export type Mount = Equipment["Mount"];

/** Each device's key in `equipment/info` and its name in routes. */
export const DEVICE_WIRE: Record<Device, { key: keyof Equipment; route: string }> = {
  mount: { key: "Mount", route: "mount" },
  camera: { key: "Camera", route: "camera" },
  focuser: { key: "Focuser", route: "focuser" },
  guider: { key: "Guider", route: "guider" },
  filter_wheel: { key: "FilterWheel", route: "filterwheel" },
  rotator: { key: "Rotator", route: "rotator" },
  dome: { key: "Dome", route: "dome" },
  weather: { key: "WeatherData", route: "weather" },
  safety_monitor: { key: "SafetyMonitor", route: "safetymonitor" },
  switch: { key: "Switch", route: "switch" },
  flat_device: { key: "FlatDevice", route: "flatdevice" },
};

export const isConnected = (equipment: Equipment, device: Device): boolean =>
  equipment[DEVICE_WIRE[device].key].Connected;

export const readEquipment = (nina: NinaClient): Promise<Equipment> => nina.read("equipment/info", equipmentSchema);

export const readMount = (nina: NinaClient): Promise<Mount> => nina.read("equipment/mount/info", mountSchema);

export const readCamera = (nina: NinaClient): Promise<Equipment["Camera"]> =>
  nina.read("equipment/camera/info", cameraSchema);

export const readDome = (nina: NinaClient): Promise<Equipment["Dome"]> => nina.read("equipment/dome/info", domeSchema);

/** A disconnected monitor counts as unsafe, as it does in the sequence. */
export const monitorIsSafe = (monitor: Equipment["SafetyMonitor"]): boolean => monitor.Connected && monitor.IsSafe;

export const readIsSafe = async (nina: NinaClient): Promise<boolean> =>
  monitorIsSafe(await nina.read("equipment/safetymonitor/info", safetyMonitorSchema));

/** At rest where it belongs: parked, else at home, else merely still. `Slewing` can read true on a parked mount. */
export function mountIsStowed(mount: Mount): boolean {
  if (!mount.Connected || mount.TrackingEnabled) return false;
  if (mount.CanPark) return mount.AtPark;
  return !mount.Slewing && (mount.AtHome || !mount.CanFindHome);
}

/** `parked`, `tracking` and so on, for people. */
export function describeMount(mount: Mount): string {
  if (!mount.Connected) return "disconnected";
  if (mount.TrackingEnabled) return mount.Slewing && !mount.AtPark ? "slewing" : "tracking";
  if (mount.AtPark) return "parked";
  if (mount.Slewing) return "slewing";
  return mount.AtHome ? "at home" : "stopped, not parked";
}

/** True only for a shutter that is known not to be open. A dome may have none. */
export const shutterBlocksSky = (dome: Equipment["Dome"]): boolean =>
  dome.Connected && dome.ShutterStatus !== "ShutterOpen" && dome.ShutterStatus !== "ShutterNone";
