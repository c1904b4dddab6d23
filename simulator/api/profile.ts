import { FOCUS_STEP, POINTS_PER_SIDE } from "../engine/procedures/autofocus.ts";
import { TELESCOPE_NAME } from "../files/naming.ts";
import type { Nina } from "../nina.ts";
import type { Device } from "../scenario.ts";
import { FOCUS_EXPOSURE_SECONDS, SOLVE_EXPOSURE_SECONDS } from "../world/steps.ts";
import { pad } from "../world/units.ts";
import { driverOf } from "./device-info.ts";
import type { Routes } from "./route.ts";
import { ApiError } from "./wire.ts";

const DOCUMENTS = "C:\\Users\\observer\\Documents\\N.I.N.A";
const ONE_BY_ONE = { Name: "1x1", X: 1, Y: 1 };

function listProfiles(nina: Nina): { Id: string; Name: string; [key: string]: unknown }[] {
  const { profile } = nina.world.scenario;
  return [profile.name, ...profile.otherProfiles].map((Name, index) => {
    const Id = `00000000-0000-4000-8000-${pad(index + 1, 12)}`;
    return {
      Id,
      LastUsed: nina.world.sky.zone.iso(nina.launchedMs),
      Name,
      Description: "",
      Location: `C:\\Users\\observer\\AppData\\Local\\NINA\\Profiles\\${Id}.profile`,
      IsActive: index === nina.activeProfile,
    };
  });
}

function describeFilter(Name: string, Position: number): object {
  const autofocus = { AutoFocusExposureTime: -1, AutoFocusFilter: false, AutoFocusGain: -1, AutoFocusOffset: -1 };
  return { Name, FocusOffset: 0, Position, ...autofocus, AutoFocusBinning: ONE_BY_ONE };
}

function deviceSettings({ world }: Nina): object {
  const { profile, rig } = world.scenario;
  const named = (device: Device): object => {
    const { id, name } = driverOf(device, world.scenario);
    return { Id: id, LastDeviceName: name };
  };
  return {
    CameraSettings: {
      ...named("camera"),
      PixelSize: rig.camera?.pixelMicrons ?? 3.8,
      BitDepth: 16,
      BayerPattern: "Auto",
      CoolingDuration: 0,
      WarmingDuration: 0,
      Gain: profile.gain,
      Offset: profile.offset,
    },
    TelescopeSettings: {
      ...named("mount"),
      Name: TELESCOPE_NAME,
      MountName: "",
      FocalLength: profile.focalLengthMm ?? NaN,
      FocalRatio: profile.focalRatio ?? NaN,
      SettleTime: profile.mountSettleSeconds,
      NoSync: false,
      TimeSync: true,
      TelescopeLocationSyncDirection: profile.locationSync,
    },
    DomeSettings: {
      ...named("dome"),
      CloseOnUnsafe: profile.dome.closeOnUnsafe,
      ParkMountBeforeShutterMove: profile.dome.parkMountBeforeShutterMove,
      ParkDomeBeforeShutterMove: false,
      RefuseUnsafeShutterMove: profile.dome.refuseUnsafeShutterMove,
      RefuseUnparkWithoutShutterOpen: profile.dome.refuseUnparkWithoutShutterOpen,
    },
    FilterWheelSettings: { ...named("filterWheel"), FilterWheelFilters: world.filters().map(describeFilter) },
    FocuserSettings: {
      ...named("focuser"),
      AutoFocusExposureTime: FOCUS_EXPOSURE_SECONDS,
      AutoFocusInitialOffsetSteps: POINTS_PER_SIDE,
      AutoFocusStepSize: FOCUS_STEP,
      AutoFocusDisableGuiding: profile.autofocusStopsGuiding,
    },
    GuiderSettings: {
      GuiderName: driverOf("guider", world.scenario).id,
      DitherPixels: 5,
      SettleTime: 10,
      SettleTimeout: 40,
    },
    RotatorSettings: {
      ...named("rotator"),
      RangeType: profile.rotator.range,
      RangeStartMechanicalPosition: profile.rotator.rangeStartDeg,
    },
    FlatDeviceSettings: named("flatDevice"),
    SwitchSettings: named("switch"),
    SafetyMonitorSettings: named("safetyMonitor"),
    WeatherDataSettings: {
      ...named("weather"),
      OpenWeatherMapAPIKey: profile.apiKey,
      TheWeatherCompanyAPIKey: profile.apiKey,
      WeatherUndergroundAPIKey: profile.apiKey,
    },
  };
}

function activeProfile(nina: Nina): object {
  const { profile, site, rig } = nina.world.scenario;
  const { Name, Description, Id, LastUsed } = listProfiles(nina)[nina.activeProfile]!;
  const hasHorizon = nina.world.sky.horizon.length > 0;
  const unused = "ColorSchema FlatWizard Image Planetarium SnapShotControl Alpaca ImageHistory".split(" ");
  return {
    Name,
    Description,
    Id,
    LastUsed,
    ...deviceSettings(nina),
    ...Object.fromEntries(unused.map((group) => [`${group}Settings`, {}])),
    FramingAssistantSettings: { CameraWidth: rig.camera?.widthPixels, CameraHeight: rig.camera?.heightPixels },
    ApplicationSettings: { Culture: "en-GB", DevicePollingInterval: 2, PageSize: 50, LogLevel: profile.logLevel },
    AstrometrySettings: {
      Latitude: site.latitudeDeg,
      Longitude: site.longitudeDeg,
      Elevation: site.elevationM,
      HorizonFilePath: hasHorizon ? `${DOCUMENTS}\\horizon.hrz` : "",
      Horizon: hasHorizon ? {} : null,
      Observer: "",
      Observatory: "",
      Site: "",
    },
    ImageFileSettings: {
      FilePath: nina.images.ninaFolder,
      FilePattern: profile.filePattern,
      FilePatternDARK: profile.filePatternDark,
      FilePatternFLAT: profile.filePatternFlat,
      FilePatternBIAS: profile.filePatternBias,
      FileType: profile.fileType,
      FITSUseLegacyWriter: !profile.cfitsio,
      FITSCompressionType: "NONE",
      FITSAddFzExtension: true,
      TIFFCompressionType: "NONE",
      XISFCompressionType: "NONE",
      XISFChecksumType: "SHA256",
      XISFByteShuffling: false,
    },
    MeridianFlipSettings: {
      MinutesAfterMeridian: profile.flip.minutesAfterMeridian,
      MaxMinutesAfterMeridian: profile.flip.maxMinutesAfterMeridian,
      PauseTimeBeforeMeridian: profile.flip.pauseMinutesBeforeMeridian,
      Recenter: profile.flip.recenter,
      SettleTime: profile.flip.settleSeconds,
      UseSideOfPier: profile.flip.useSideOfPier,
      AutoFocusAfterFlip: profile.flip.autofocusAfterFlip,
      RotateImageAfterFlip: false,
    },
    PlateSolveSettings: {
      PlateSolverType: "ASTAP",
      BlindSolverType: "ASTAP",
      BlindFailoverEnabled: true,
      ExposureTime: SOLVE_EXPOSURE_SECONDS,
      Gain: -1,
      Binning: 1,
      Threshold: 1,
      RotationTolerance: 1,
      SearchRadius: 30,
      NumberOfAttempts: profile.plateSolve.attempts,
      ReattemptDelay: profile.plateSolve.reattemptMinutes,
      ASTAPLocation: "C:\\Program Files\\astap\\astap.exe",
      AstrometryAPIKey: profile.apiKey,
      PinPointAllSkyApiKey: profile.apiKey,
    },
    SequenceSettings: {
      DefaultSequenceFolder: DOCUMENTS,
      StartupSequenceTemplate: profile.startupTemplate ? `${DOCUMENTS}\\startup.json` : "",
    },
  };
}

export const profileRoutes: Routes = {
  "profile/show": ({ nina, query }) => (query.flag("active") ? activeProfile(nina) : listProfiles(nina)),
  "profile/switch"({ nina, query }) {
    const id = query.text("profileid").toLowerCase();
    if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id)) throw new Error("Not a GUID");
    const index = listProfiles(nina).findIndex((profile) => profile.Id === id);
    if (index < 0) throw new ApiError(400, "No profile with specified id found!");
    nina.activeProfile = index;
    nina.journal.emit("PROFILE-CHANGED");
    return "Successfully switched profile";
  },
  "profile/horizon"({ nina }) {
    const { horizon } = nina.world.sky;
    return {
      Altitudes: horizon.map(([, altitudeDeg]) => altitudeDeg),
      Azimuths: horizon.map(([azimuthDeg]) => azimuthDeg),
    };
  },
};
