import { GAIN_RANGE, OFFSET_RANGE } from "../engine/entities/imaging.ts";
import { TRACKING_MODES } from "../engine/entities/telescope.ts";
import { GUIDE_ARCSEC_PER_PIXEL } from "../files/frame.ts";
import { CAMERA_NAME } from "../files/naming.ts";
import { MAX_BRIGHTNESS } from "../rig/accessories.ts";
import { hoursToFlip, mountPlace, rotatorSkyDeg } from "../rig/state.ts";
import type { Device, Scenario } from "../scenario.ts";
import { clamp, degreesText, hoursText, modulo, round } from "../world/units.ts";
import type { World } from "../world/world.ts";
import { hasVersion } from "./route.ts";
import { wireCoordinates } from "./wire.ts";

type Info = Record<string, unknown>;

/** Gives each of the space-separated keys the same value. */
function each(keys: string, value: unknown): Info {
  return Object.fromEntries(keys.split(" ").map((key) => [key, value]));
}

/** A disconnected device reports these, which look like readings. */
const BLANK: Record<Device, Info> = {
  camera: {
    ...each("AtTargetTemp CanSetTemperature CoolerOn HasShutter HasDewHeater DewHeaterOn IsExposing CanGetGain", false),
    ...each("CanSetGain CanSetOffset CanSetUSBLimit CanSubSample IsSubSampleEnabled HasBattery LiveViewEnabled", false),
    ...each("Temperature TemperatureSetPoint TargetTemp CoolerPower PixelSize ElectronsPerADU ExposureMin", 0),
    ...each("ExposureMax Gain DefaultGain GainMin GainMax Offset DefaultOffset OffsetMin OffsetMax USBLimit", 0),
    ...each("USBLimitMin USBLimitMax BinX BinY BitDepth XSize YSize SubSampleX SubSampleY SubSampleWidth", 0),
    ...each(
      "SubSampleHeight ReadoutMode ReadoutModeForSnapImages ReadoutModeForNormalImages BayerOffsetX BayerOffsetY",
      0,
    ),
    CanShowLiveView: false,
    Battery: -1,
    LastDownloadTime: -1,
    Gains: [],
    ExposureEndTime: "0001-01-01T00:00:00",
    CameraState: "NoState",
    SensorType: "Monochrome",
  },
  mount: {
    ...each("SiderealTime RightAscension Declination SiteLatitude SiteLongitude SiteElevation TimeToMeridianFlip", 0),
    ...each("GuideRateRightAscensionArcsecPerSec GuideRateDeclinationArcsecPerSec", 0),
    ...each("AtPark AtHome Slewing TrackingEnabled IsPulseGuiding CanPark CanSetPark CanFindHome CanSlew", false),
    ...each("CanSlewAltAz CanSetTrackingEnabled CanSetDeclinationRate CanSetRightAscensionRate CanSetPierSide", false),
    ...each("CanPulseGuide CanMovePrimaryAxis CanMoveSecondaryAxis HasUnknownEpoch", false),
    ...each("Altitude Azimuth", NaN),
    ...each("AltitudeString AzimuthString", ""),
    SideOfPier: "pierEast",
    TrackingRate: {},
    EquatorialSystem: "JNOW",
    AlignmentMode: "AltAz",
    UTCDate: "0001-01-01T00:00:00",
  },
  dome: {
    ...each("IsFollowing IsSynchronized DriverCanFollow CanSetShutter CanSetPark CanSetAzimuth CanSyncAzimuth", false),
    ...each("CanPark CanFindHome AtPark AtHome DriverFollowing ApplicationFollowing Slewing", false),
    ...each("Azimuth Altitude", NaN),
    ...each("AzimuthDMS AltitudeDMS", ""),
    FollowingType: "Off",
    ShutterStatus: "ShutterNone",
    SupportedActions: [],
  },
  filterWheel: { IsMoving: false },
  flatDevice: {
    ...each("CoverState LocalizedCoverState", "Unknown"),
    ...each("LightOn SupportsOpenClose SupportsOnOff", false),
    ...each("Brightness MinBrightness MaxBrightness", 0),
    LocalizedLightOnState: "Off",
  },
  focuser: {
    Position: 0,
    StepSize: 0,
    Temperature: NaN,
    ...each("IsMoving IsSettling TempComp TempCompAvailable", false),
  },
  guider: { ...each("CanClearCalibration CanSetShiftRate CanGetLockPosition", false), PixelScale: 0 },
  rotator: { ...each("CanReverse Reverse IsMoving Synced", false), ...each("MechanicalPosition Position StepSize", 0) },
  safetyMonitor: { IsSafe: false },
  switch: {},
  weather: {
    ...each("AveragePeriod CloudCover DewPoint Humidity Pressure RainRate SkyBrightness SkyQuality", NaN),
    ...each("SkyTemperature StarFWHM Temperature WindDirection WindGust WindSpeed", NaN),
  },
};

const BINNING_MODES = [1, 2, 3, 4].map((size) => ({ Name: `${size}x${size}`, X: size, Y: size }));
const MOUNT_ABILITIES = {
  ...each("CanSlew CanSlewAltAz CanSetTrackingEnabled CanPulseGuide CanSetPierSide", true),
  ...each("PrimaryAxisRates SecondaryAxisRates", [{}]),
};

function cameraReadings(world: World): Info {
  const { camera } = world.state;
  const { rig, profile, durations } = world.scenario;
  const sensorC = rig.camera?.cooler ? round(world.sensorC(), 1) : NaN;
  const setPointC = rig.camera?.cooler ? camera.setPointC : NaN;
  return {
    CanSetTemperature: rig.camera?.cooler,
    HasShutter: rig.camera?.shutter,
    Temperature: sensorC,
    TemperatureSetPoint: setPointC,
    TargetTemp: camera.setPointC,
    AtTargetTemp: sensorC === setPointC,
    CoolerOn: camera.coolerOn,
    CoolerPower: camera.coolerOn ? Math.round(clamp((world.airC() + 5 - sensorC) * 2, 0, 100)) : 0,
    CanGetGain: true,
    CanSetGain: true,
    CanSetOffset: true,
    Gain: profile.gain,
    DefaultGain: profile.gain,
    GainMax: GAIN_RANGE[1],
    Offset: profile.offset,
    DefaultOffset: profile.offset,
    OffsetMax: OFFSET_RANGE[1],
    BinX: 1,
    BinY: 1,
    BitDepth: 16,
    XSize: rig.camera?.widthPixels,
    YSize: rig.camera?.heightPixels,
    PixelSize: rig.camera?.pixelMicrons,
    ElectronsPerADU: 0.25,
    ExposureMin: 0.000032,
    ExposureMax: 3600,
    IsExposing: camera.exposingUntilMs !== null,
    CameraState: camera.exposingUntilMs === null ? "Idle" : "Exposing",
    ExposureEndTime: world.sky.zone.iso(camera.exposingUntilMs ?? world.frames.at(-1)?.savedMs ?? world.clock.nowMs),
    LastDownloadTime: world.frames.length > 0 ? durations.download : -1,
    SensorType: rig.camera?.colour ? "RGGB" : "Monochrome",
    ReadoutModes: ["Default"],
    BinningModes: BINNING_MODES,
  };
}

function mountReadings(world: World): Info {
  const { sky, clock, scenario } = world;
  const { mount } = world.state;
  const place = mountPlace(world);
  const { altitudeDeg, azimuthDeg } = sky.horizontal(place, clock.nowMs);
  const siderealHours = sky.siderealHours(clock.nowMs);
  const flipHours = hoursToFlip(world);
  const mode = mount.tracking ? "Sidereal" : "Stopped";
  return {
    SiderealTime: siderealHours,
    SiderealTimeString: hoursText(siderealHours),
    RightAscension: place.raHours,
    RightAscensionString: hoursText(place.raHours),
    Declination: place.decDeg,
    DeclinationString: degreesText(place.decDeg),
    Coordinates: wireCoordinates(world, place, "JNOW"),
    SiteLatitude: scenario.site.latitudeDeg + (scenario.rig.mount?.siteDiffers ? 1 : 0),
    SiteLongitude: scenario.site.longitudeDeg,
    SiteElevation: scenario.site.elevationM,
    Altitude: altitudeDeg,
    AltitudeString: degreesText(altitudeDeg),
    Azimuth: azimuthDeg,
    AzimuthString: degreesText(azimuthDeg),
    TimeToMeridianFlip: flipHours,
    TimeToMeridianFlipString: hoursText(flipHours),
    HoursToMeridianString: hoursText(mount.tracking ? modulo(place.raHours - siderealHours, 12) : 24),
    SideOfPier: scenario.rig.mount?.reportsPierSide ? mount.pierSide : "pierUnknown",
    AtPark: mount.atPark,
    AtHome: mount.atHome,
    Slewing: mount.motion !== null,
    TrackingEnabled: mount.tracking,
    TrackingMode: hasVersion({ world }, "2.2.12") ? mode : undefined,
    TrackingModes: TRACKING_MODES,
    CanPark: scenario.rig.mount?.canPark,
    CanSetPark: scenario.rig.mount?.canPark,
    CanFindHome: scenario.rig.mount?.canHome,
    AlignmentMode: "GermanPolar",
    UTCDate: new Date(clock.nowMs).toISOString().slice(0, -1),
  };
}

function guiderReadings({ state }: World): Info {
  const error = (pixels: number): Info => {
    const Pixel = state.guiding ? pixels : 0;
    return { Pixel, Arcseconds: round(Pixel * GUIDE_ARCSEC_PER_PIXEL, 4) };
  };
  return {
    CanClearCalibration: true,
    PixelScale: GUIDE_ARCSEC_PER_PIXEL,
    State: state.guiding ? "Guiding" : "Stopped",
    RMSError: { RA: error(0.24), Dec: error(0.18), Total: error(0.3), PeakRA: error(0.7), PeakDec: error(0.5) },
  };
}

const READINGS: Record<Device, (world: World) => Info> = {
  camera: cameraReadings,
  mount: mountReadings,
  guider: guiderReadings,
  dome: ({ state }) => ({ ShutterStatus: state.shutter, CanSetShutter: true }),
  filterWheel: (world) => ({ SelectedFilter: { Name: world.filterName(), Id: world.state.filterSlot } }),
  flatDevice: ({ state, scenario }) => ({
    CoverState: state.cover,
    LocalizedCoverState: state.cover,
    LightOn: state.lightOn,
    LocalizedLightOnState: state.lightOn ? "On" : "Off",
    Brightness: state.brightness,
    MaxBrightness: MAX_BRIGHTNESS,
    SupportsOpenClose: scenario.rig.flatDevice?.cover,
    SupportsOnOff: scenario.rig.flatDevice?.light,
  }),
  focuser: (world) => ({ Position: world.state.focuserPosition, StepSize: 1, Temperature: round(world.focuserC(), 2) }),
  rotator: ({ state }) => ({
    Position: rotatorSkyDeg(state),
    MechanicalPosition: state.rotatorDeg,
    StepSize: 0.1,
    Synced: true,
  }),
  safetyMonitor: ({ state }) => ({ IsSafe: state.safe }),
  switch: () => ({
    WritableSwitches: [
      { Maximum: 1, Minimum: 0, StepSize: 1, TargetValue: 1, Id: 0, Name: "Dew heater", Description: "", Value: 1 },
    ],
    ReadonlySwitches: [],
  }),
  weather: (world) => ({
    AveragePeriod: 0,
    CloudCover: world.state.safe ? 5 : 95,
    Humidity: world.state.safe ? 48 : 88,
    Temperature: round(world.airC(), 1),
    DewPoint: round(world.airC() - (world.state.safe ? 10 : 2), 1),
    Pressure: 961,
    RainRate: 0,
    WindDirection: 180,
    WindSpeed: 2.5,
    WindGust: 4,
  }),
};

/** The driver that the profile names for a device. */
export function driverOf(device: Device, { rig }: Scenario): { id: string; name: string } {
  if (!rig[device]) return { id: device === "guider" ? "No_Guider" : "No_Device", name: "" };
  if (device === "guider") {
    return rig.guider?.dithersOnly
      ? { id: "Direct_Guider", name: "Mount Dither" }
      : { id: "PHD2_Single", name: "PHD2" };
  }
  if (device === "filterWheel" && rig.filterWheel?.manual)
    return { id: "Manual Filter Wheel", name: "Manual Filter Wheel" };
  const kind = device.charAt(0).toUpperCase() + device.slice(1);
  return { id: `ASCOM.Simulated.${kind}`, name: device === "camera" ? CAMERA_NAME : `Simulated ${kind}` };
}

function buildInfo(world: World, device: Device, connected: boolean): Info {
  const filters = world.filters().map((Name, Id) => ({ Name, Id }));
  const blank = {
    ...BLANK[device],
    ...(device === "filterWheel" && { AvailableFilters: filters }),
    Connected: connected,
  };
  if (!connected) return blank;
  const { id, name } = driverOf(device, world.scenario);
  const isTerse = device === "camera" || device === "mount";
  return {
    ...blank,
    ...(device === "mount" && MOUNT_ABILITIES),
    SupportedActions: [],
    Name: name,
    DisplayName: name,
    DeviceId: id,
    ...(isTerse ? {} : { Description: name, DriverInfo: "nina-planner simulator", DriverVersion: "1.0" }),
  };
}

const built = new WeakMap<World, Map<string, Info>>();

/** Clients poll this all night, so each answer is built once and only its readings are renewed. Send it at once. */
export function deviceInfo(world: World, device: Device): Info {
  const connected = world.state.connected[device];
  const infos = built.get(world) ?? new Map<string, Info>();
  const key = `${device} ${connected}`;
  const info = infos.get(key) ?? buildInfo(world, device, connected);
  built.set(world, infos.set(key, info));
  return connected ? Object.assign(info, READINGS[device](world)) : info;
}
