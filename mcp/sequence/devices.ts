// Instructions and triggers that act on equipment.
import type { Exposure, Shots } from "../model/exposure.ts";
import type { Position } from "../model/target.ts";
import { equatorial, horizontal } from "./coordinates.ts";
import { block, flatten, instruction, type Parts, times } from "./flow.ts";
import { type Entity, sequencerType } from "./json.ts";
import { RANGES } from "./ranges.ts";

/** Both leave a connected device alone. */
export const connectAll = instruction("Connect.ConnectAllEquipment");
export const connect = (device: "Mount" | "Camera" | "Dome" | "Flat Panel"): Entity =>
  instruction("Connect.ConnectEquipment", { SelectedDevice: device });

export const park = instruction("Telescope.ParkScope");
export const unpark = instruction("Telescope.UnparkScope");
export const findHome = instruction("Telescope.FindHome");
export const startTracking = instruction("Telescope.SetTracking", { TrackingMode: 0 });
export const stopTracking = instruction("Telescope.SetTracking", { TrackingMode: 5 });

export const slewToAltAz = (altitudeDeg: number, azimuthDeg: number): Entity =>
  instruction("Telescope.SlewScopeToAltAz", { Coordinates: horizontal(altitudeDeg, azimuthDeg) });

export const slewTo = (position: Position): Entity =>
  instruction("Telescope.SlewScopeToRaDec", { Inherited: true, Coordinates: equatorial(position) });

/** N.I.N.A. folds the angle into the profile's range for the rotator. */
export const rotateTo = (mechanicalDeg: number): Entity =>
  instruction("Rotator.MoveRotatorMechanical", { MechanicalPosition: ((mechanicalDeg % 360) + 360) % 360 });

export function centre(position: Position, positionAngleDeg?: number): Entity {
  const target = { Inherited: true, Coordinates: equatorial(position) };
  return positionAngleDeg === undefined
    ? instruction("Platesolving.Center", target)
    : instruction("Platesolving.CenterAndRotate", { PositionAngle: positionAngleDeg, ...target });
}

export const autofocus = instruction("Autofocus.RunAutofocus");
export const startGuiding = instruction("Guider.StartGuiding", { ForceCalibration: false });
export const stopGuiding = instruction("Guider.StopGuiding");

export const openShutter = instruction("Dome.OpenDomeShutter");
export const closeShutter = instruction("Dome.CloseDomeShutter");

export const openCover = instruction("FlatDevice.OpenCover");
export const closeCover = instruction("FlatDevice.CloseCover");
export const panelOff = instruction("FlatDevice.ToggleLight", { OnOff: false });

export const cool = (setpointC: number, rampMinutes: number): Entity =>
  instruction("Camera.CoolCamera", { Temperature: setpointC, Duration: rampMinutes });
export const warm = (rampMinutes: number): Entity => instruction("Camera.WarmCamera", { Duration: rampMinutes });

const equipmentType = (name: string): string => `NINA.Core.Model.Equipment.${name}, NINA.Core`;
const binningMode = (factor: number): object => ({ $type: equipmentType("BinningMode"), X: factor, Y: factor });

/** N.I.N.A. looks the name up in the profile. Position -1 stops it from falling back on another filter's slot. */
export function switchFilter(name: string | undefined): Entity {
  const Filter = name && {
    $type: equipmentType("FilterInfo"),
    _name: name,
    _focusOffset: 0,
    _position: -1,
    _autoFocusExposureTime: -1,
    _autoFocusFilter: false,
    FlatWizardFilterSettings: null,
    _autoFocusBinning: binningMode(1),
    _autoFocusGain: -1,
    _autoFocusOffset: -1,
  };
  return instruction("FilterWheel.SwitchFilter", { Filter: Filter || null });
}

export type ImageType = "LIGHT" | "DARK" | "BIAS" | "FLAT";

const PROFILE_DEFAULT = -1;

export const expose = (type: ImageType, exposure: Exposure): Entity =>
  instruction("Imaging.TakeExposure", {
    ExposureTime: type === "BIAS" ? 0 : (exposure.seconds ?? 0),
    Gain: exposure.gain ?? PROFILE_DEFAULT,
    Offset: exposure.offset ?? PROFILE_DEFAULT,
    Binning: binningMode(exposure.binning ?? 1),
    ImageType: type,
    ExposureCount: 0,
  });

/** N.I.N.A. fetches these instructions' children by position, and picks the exposure time itself. */
function flatComposite(name: string, properties: Entity["properties"], title: string, items: Entity[]): Entity {
  return { role: "composite", type: sequencerType(`SequenceItem.FlatDevice.${name}`), name: title, properties, items };
}

const flatLoop = ({ exposure, count }: Shots): Entity =>
  block("Flats", [expose("FLAT", { ...exposure, seconds: 0 })], [times(count)]);

const HALF_FULL = { HistogramTargetPercentage: 0.5, HistogramTolerancePercentage: 0.1 };

export function skyFlats(title: string, shots: Shots, filterName: string | undefined, maxSeconds = 10): Entity {
  const unused = instruction("Utility.Annotation", { Text: "" });
  const search = { MinExposure: 0, MaxExposure: maxSeconds, ...HALF_FULL };
  const noDither = { ShouldDither: false, DitherPixels: 0, DitherSettleTime: 0 };
  const items = [unused, unused, switchFilter(filterName), unused, flatLoop(shots)];
  return flatComposite("SkyFlat", { ...search, ...noDither }, title, items);
}

export function panelFlats(title: string, shots: Shots, filterName: string | undefined, brightness: number): Entity {
  return flatComposite(
    "AutoExposureFlat",
    { KeepPanelClosed: true, MinExposure: 0, MaxExposure: 30, ...HALF_FULL },
    title,
    [
      closeCover,
      instruction("FlatDevice.ToggleLight", { OnOff: true }),
      switchFilter(filterName),
      instruction("FlatDevice.SetBrightness", { Brightness: brightness }),
      flatLoop(shots),
      panelOff,
      openCover,
    ],
  );
}

const trigger = (name: string, runs: Parts, properties?: Entity["properties"]): Entity => ({
  role: "trigger",
  type: sequencerType(`Trigger.${name}`),
  properties,
  items: flatten(runs),
});

export const flipAtMeridian = trigger("MeridianFlip.MeridianFlipTrigger", []);
export const restoreGuiding = trigger("Guider.RestoreGuiding", [startGuiding]);
export const ditherEvery = (frames: number): Entity =>
  trigger("Guider.DitherAfterExposures", [instruction("Guider.Dither")], {
    AfterExposures: Math.min(frames, RANGES.mostFramesPerDither),
  });

export const focusOnFilterChange = trigger("Autofocus.AutofocusAfterFilterChange", [autofocus]);
export const focusEvery = (frames: number): Entity =>
  trigger("Autofocus.AutofocusAfterExposures", [autofocus], { AfterExposures: frames });
export const focusOnTemperature = (changeC: number): Entity =>
  trigger("Autofocus.AutofocusAfterTemperatureChangeTrigger", [autofocus], { Amount: changeC });

/** N.I.N.A. ignores a sample under 3 and would use 10. */
export const focusOnHfrRise = (percent: number, sampleFrames: number): Entity =>
  trigger("Autofocus.AutofocusAfterHFRIncreaseTrigger", [autofocus], {
    Amount: Math.max(percent, RANGES.leastHfrRisePercent),
    SampleSize: Math.max(3, sampleFrames),
  });

const apiType = (name: string): string => `ninaAPI.SequenceItems.${name}, ninaAPI`;

/** The Advanced API 3.0 reads `MessageDefinition`. Each version ignores the other's key. */
export const announce = (message: string, withDefinition: boolean): Entity => ({
  role: "instruction",
  type: apiType("SendEventInstruction"),
  properties: { Message: message, ...(withDefinition && { MessageDefinition: message }) },
});

/** Without it, a failed instruction raises no event. */
export const reportFailures: Entity = { role: "trigger", type: apiType("SendErrorTrigger") };
