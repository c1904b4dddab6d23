import { z } from "zod";
import type { Device } from "../model/profile.ts";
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
  SiderealTime: reading,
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

export type WireEquipment = z.infer<typeof equipmentSchema>;

/** Each device's key in `equipment/info` and its name in routes. */
export const DEVICE_WIRE: Record<Device, { key: keyof WireEquipment; route: string }> = {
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
