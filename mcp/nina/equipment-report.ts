// N.I.N.A.'s equipment and profile in the shape that the tools publish.
import { toLocalPath } from "../base/paths.ts";
import { fieldOfViewDeg, type Profile } from "../model/profile.ts";
import type { WireEquipment } from "./equipment-wire.ts";

type Info = WireEquipment[keyof WireEquipment];

/** A disconnected device's readings are defaults that look real, so none are given. */
function device<T extends Info>(info: T, details: (info: T) => object): object | null {
  if (!info.Connected && !info.Name) return null;
  return {
    connected: info.Connected,
    name: info.Name,
    description: info.Description,
    ...(info.Connected && details(info)),
  };
}

const mountReport = (mount: WireEquipment["Mount"]): object => ({
  alignment_mode: mount.AlignmentMode,
  can_park: mount.CanPark,
  can_find_home: mount.CanFindHome,
  is_parked: mount.AtPark,
  is_homed: mount.AtHome,
  mount_status: mount.Slewing ? "SLEWING" : mount.TrackingEnabled ? "TRACKING" : "IDLE",
  meridian: { hours_to_flip: mount.TimeToMeridianFlip, side_of_pier: mount.SideOfPier },
  pointing: {
    ra_hours: mount.RightAscension,
    dec_deg: mount.Declination,
    epoch: mount.EquatorialSystem,
    azimuth_deg: mount.Azimuth,
    altitude_deg: mount.Altitude,
  },
});

const cameraReport = (camera: WireEquipment["Camera"]): object => ({
  state: camera.CameraState,
  sensor: {
    sensor_type: camera.SensorType,
    bayer_offset: [camera.BayerOffsetX, camera.BayerOffsetY],
    resolution_px: [camera.XSize, camera.YSize],
    pixel_size_microns: camera.PixelSize,
    bit_depth: camera.BitDepth,
  },
  exposure: {
    is_exposing: camera.IsExposing,
    min_seconds: camera.ExposureMin,
    max_seconds: camera.ExposureMax,
    last_exposure_end: camera.ExposureEndTime,
  },
  gain: {
    current: camera.Gain,
    default: camera.DefaultGain,
    range: [camera.GainMin, camera.GainMax],
    controllable: camera.CanSetGain,
    electrons_per_adu: camera.ElectronsPerADU,
  },
  offset: {
    current: camera.Offset,
    default: camera.DefaultOffset,
    range: [camera.OffsetMin, camera.OffsetMax],
    controllable: camera.CanSetOffset,
  },
  binning: {
    current: camera.BinX && camera.BinY ? `${camera.BinX}x${camera.BinY}` : null,
    supported_modes: camera.BinningModes.map((mode) => mode.Name),
  },
  readout: { current: camera.ReadoutModes[camera.ReadoutMode ?? -1] ?? null, supported_modes: camera.ReadoutModes },
  thermal: {
    temperature_c: camera.Temperature,
    has_cooler: camera.CanSetTemperature,
    cooler_on: camera.CoolerOn,
    target_temperature_c: camera.TemperatureSetPoint,
    cooler_power_pct: camera.CoolerPower,
    has_dew_heater: camera.HasDewHeater,
    dew_heater_on: camera.DewHeaterOn,
  },
});

function guiderReport({ State, PixelScale, RMSError }: WireEquipment["Guider"]): object {
  const error = (axis: keyof NonNullable<typeof RMSError>): object => ({
    arcseconds: RMSError?.[axis]?.Arcseconds ?? null,
    pixel: RMSError?.[axis]?.Pixel ?? null,
  });
  return {
    state: State,
    pixel_scale: PixelScale,
    ra_rms_error: error("RA"),
    dec_rms_error: error("Dec"),
    total_rms_error: error("Total"),
    peak_ra_excursion: error("PeakRA"),
    peak_dec_excursion: error("PeakDec"),
  };
}

const domeReport = (dome: WireEquipment["Dome"]): object => ({
  is_homed: dome.AtHome,
  is_parked: dome.AtPark,
  azimuth_deg: dome.Azimuth,
  shutter_status: dome.ShutterStatus,
  dome_status: dome.Slewing ? "SLEWING" : !dome.IsFollowing ? "IDLE" : dome.IsSynchronized ? "READY" : "SYNCING",
});

function switchReport({ ReadonlySwitches, WritableSwitches }: WireEquipment["Switch"]): object {
  const common = ({ Id, Name, Description, Value }: (typeof ReadonlySwitches)[number]): object => ({
    id: Id,
    name: Name,
    description: Description,
    value: Value,
  });
  return {
    writable_switches: WritableSwitches.map((one) => ({
      ...common(one),
      target_value: one.TargetValue,
      minimum: one.Minimum,
      maximum: one.Maximum,
      step_size: one.StepSize,
      is_on: one.Value === null ? null : one.Value > (one.Minimum ?? 0),
    })),
    readonly_switches: ReadonlySwitches.map(common),
  };
}

const weatherReport = (weather: WireEquipment["WeatherData"]): object => ({
  temperature_c: weather.Temperature,
  dew_point_c: weather.DewPoint,
  humidity_pct: weather.Humidity,
  pressure_hpa: weather.Pressure,
  wind_speed_mps: weather.WindSpeed,
  wind_gust_mps: weather.WindGust,
  wind_direction_deg: weather.WindDirection,
  sky_temperature_c: weather.SkyTemperature,
  sky_quality_mpsas: weather.SkyQuality,
  rain_rate_mm_per_hr: weather.RainRate,
  cloud_cover_pct: weather.CloudCover,
});

export function equipmentReport(equipment: WireEquipment): object {
  return {
    mount: device(equipment.Mount, mountReport),
    camera: device(equipment.Camera, cameraReport),
    focuser: device(equipment.Focuser, (focuser) => ({
      is_moving: focuser.IsMoving,
      is_settling: focuser.IsSettling,
      position: focuser.Position,
      temperature_c: focuser.Temperature,
      step_size_microns: focuser.StepSize,
      temp_comp: focuser.TempComp,
    })),
    filter_wheel: device(equipment.FilterWheel, (wheel) => ({
      is_moving: wheel.IsMoving,
      position: wheel.SelectedFilter?.Id ?? null,
      filter_name: wheel.SelectedFilter?.Name ?? null,
    })),
    rotator: device(equipment.Rotator, (rotator) => ({
      is_moving: rotator.IsMoving,
      is_synced: rotator.Synced,
      position_deg: rotator.Position,
      mechanical_position_deg: rotator.MechanicalPosition,
    })),
    guider: device(equipment.Guider, guiderReport),
    safety_monitor: device(equipment.SafetyMonitor, (monitor) => ({ is_safe: monitor.IsSafe })),
    dome: device(equipment.Dome, domeReport),
    switch: device(equipment.Switch, switchReport),
    weather: device(equipment.WeatherData, weatherReport),
    flat_device: device(equipment.FlatDevice, (flat) => ({
      cover_state: flat.CoverState,
      light_on: flat.LightOn,
      brightness: flat.Brightness,
    })),
  };
}

export function profileReport(profile: Profile, driveMount: string | undefined): object {
  const { site, optics } = profile;
  return {
    profile_name: profile.name,
    profile_id: profile.id,
    description: profile.description,
    site: { latitude_deg: site.latitudeDeg, longitude_deg: site.longitudeDeg, elevation_m: site.elevationM },
    optics: {
      telescope_name: optics.telescopeName,
      focal_length_mm: optics.focalLengthMm,
      focal_ratio: optics.focalRatio,
      pixel_size_microns: optics.pixelSizeMicrons,
      default_gain: profile.camera.gain,
      camera_xsize_px: optics.widthPx,
      camera_ysize_px: optics.heightPx,
      field_of_view_deg: fieldOfViewDeg(profile)?.map((deg) => Number(deg.toFixed(4))) ?? null,
    },
    filters: profile.filters.map(({ name, position, focusOffset }) => ({ name, position, focus_offset: focusOffset })),
    plate_solver: profile.plateSolver,
    blind_plate_solver: profile.blindPlateSolver,
    image_save_path: profile.imageDir,
    local_image_save_path: toLocalPath(profile.imageDir, driveMount),
    file_pattern: profile.filePatterns.light,
    equipment: Object.fromEntries(Object.entries(profile.has).map(([name, has]) => [`has_${name}`, has])),
  };
}
