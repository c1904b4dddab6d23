import { MINUTE_MS } from "../../world/units.ts";
import { define, Skipped, type ItemBehaviour } from "../entity.ts";
import { boolean, filter, integer, number } from "../fields.ts";
import type { Host } from "../host.ts";
import { runAutofocus } from "../procedures/autofocus.ts";
import { missing, orFail, unable } from "./needs.ts";

/** From the default profile: 10 points of 4 s and 2 s settling, and the guider's settle timeout. */
const AUTOFOCUS_ESTIMATE_MS = 60_000;
const DITHER_ESTIMATE_MS = 40_000;

function needsCooler(host: Host): string[] {
  const issue = "Camera does not have a cooler and is unable to set a temperature";
  return unable(host, "camera", host.world.scenario.rig.camera?.cooler, issue);
}

function needsLight(host: Host): string[] {
  return unable(
    host,
    "flatDevice",
    host.world.scenario.rig.flatDevice?.light,
    "Flat device cannot control brightness!",
  );
}

function movesCover(host: Host, closed: boolean): ItemBehaviour {
  const issue = "The flat device does not support opening or closing the cover";
  return {
    issues: () => unable(host, "flatDevice", host.world.scenario.rig.flatDevice?.cover, issue),
    run: (token) => orFail(host.accessories.setCover(closed, token), `Failed to ${closed ? "close" : "open"} cover.`),
  };
}

export const coolCamera = define(
  "item",
  "SequenceItem.Camera.CoolCamera",
  "Cool Camera",
  { Temperature: number(), Duration: number() },
  (props, host) => ({
    issues: () => needsCooler(host),
    estimateMs: () => (props.Duration > 0 ? props.Duration : 1) * MINUTE_MS,
    run: (token) =>
      orFail(host.camera.cool(props.Temperature, props.Duration, token), "Could not reach target temperature"),
    summary: () => ({ Temperature: props.Temperature, MinCoolingTime: props.Duration }),
  }),
);

export const warmCamera = define(
  "item",
  "SequenceItem.Camera.WarmCamera",
  "Warm Camera",
  { Duration: number() },
  (props, host) => ({
    issues: () => needsCooler(host),
    estimateMs: () => (props.Duration > 0 ? props.Duration : 1) * MINUTE_MS,
    run: (token) => host.camera.warm(props.Duration, token),
    summary: () => ({ MinWarmingTime: props.Duration }),
  }),
);

export const switchFilter = define(
  "item",
  "SequenceItem.FilterWheel.SwitchFilter",
  "Switch Filter",
  { Filter: filter },
  (props, host) => ({
    /** Matches by name, then silently by position. */
    loaded() {
      const names = host.world.filters();
      const { name, position, given } = props.Filter;
      const slot = name !== null && names.includes(name) ? names.indexOf(name) : position;
      props.Filter = { name: names[slot] ?? null, position: slot, given: given && slot in names };
    },
    issues: () => (props.Filter.given ? missing(host, "filterWheel") : []),
    run(token) {
      if (!props.Filter.given) throw new Skipped();
      return host.accessories.changeFilter(props.Filter.position, token);
    },
    summary: () => ({ Filter: props.Filter.given ? props.Filter.name : "Current" }),
  }),
);

export const autofocus = define(
  "item",
  "SequenceItem.Autofocus.RunAutofocus",
  "Run Autofocus",
  {},
  (_, host, self) => ({
    issues: () => missing(host, "camera", "focuser"),
    estimateMs: () => Math.min(10, self.attempts) * AUTOFOCUS_ESTIMATE_MS,
    async run(token) {
      const isFocused = await runAutofocus(host, false, token);
      token.throwIfCancelled();
      if (!isFocused) throw new Error("Autofocus failed to run");
      host.history.noteFocus(host.world);
    },
  }),
);

export const moveRotator = define(
  "item",
  "SequenceItem.Rotator.MoveRotatorMechanical",
  "Rotate by mechanical angle",
  { MechanicalPosition: number() },
  (props, host) => ({
    issues: () => missing(host, "rotator"),
    run: (token) => host.accessories.rotate(props.MechanicalPosition, token),
  }),
);

export const startGuiding = define(
  "item",
  "SequenceItem.Guider.StartGuiding",
  "Start Guiding",
  { ForceCalibration: boolean() },
  (props, host) => ({
    issues: () => missing(host, "guider"),
    run: (token) => orFail(host.accessories.startGuiding(token), "Failed to start guiding"),
    summary: () => ({ ...props }),
  }),
);

export const stopGuiding = define("item", "SequenceItem.Guider.StopGuiding", "Stop Guiding", {}, (_, host) => ({
  issues: () => missing(host, "guider"),
  run: (token) => host.accessories.stopGuiding(token),
}));

export const dither = define("item", "SequenceItem.Guider.Dither", "Dither", {}, (_, host) => ({
  issues: () => missing(host, "guider"),
  estimateMs: () => DITHER_ESTIMATE_MS,
  run: (token) => host.accessories.dither(token),
}));

export const openCover = define("item", "SequenceItem.FlatDevice.OpenCover", "Open Flat Panel Cover", {}, (_, host) =>
  movesCover(host, false),
);

export const closeCover = define(
  "item",
  "SequenceItem.FlatDevice.CloseCover",
  "Close Flat Panel Cover",
  {},
  (_, host) => movesCover(host, true),
);

export const toggleLight = define(
  "item",
  "SequenceItem.FlatDevice.ToggleLight",
  "Toggle Light",
  { OnOff: boolean() },
  (props, host) => ({
    issues: () => needsLight(host),
    run: (token) => host.accessories.setLight(props.OnOff, token),
  }),
);

export const setBrightness = define(
  "item",
  "SequenceItem.FlatDevice.SetBrightness",
  "Set Brightness",
  { Brightness: integer() },
  (props, host) => ({
    issues: () => needsLight(host),
    run: (token) => host.accessories.setBrightness(props.Brightness, token),
  }),
);

export const openShutter = define("item", "SequenceItem.Dome.OpenDomeShutter", "Open Dome Shutter", {}, (_, host) => ({
  issues: () => missing(host, "dome"),
  run: (token) => orFail(host.dome.open(token), "Failed to open dome shutter."),
}));

export const closeShutter = define(
  "item",
  "SequenceItem.Dome.CloseDomeShutter",
  "Close Dome Shutter",
  {},
  (_, host) => ({
    issues: () => missing(host, "dome"),
    run: (token) => orFail(host.dome.close(token), "Failed to close dome shutter."),
  }),
);
