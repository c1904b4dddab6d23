import type { z } from "zod";
import { parseTime } from "../base/time.ts";
import type { Camera, Dome, Equipment, FlatDevice, Guider, Mount, SafetyMonitor, Shutter } from "../model/equipment.ts";
import type { Device } from "../model/profile.ts";
import type { NinaClient } from "./client.ts";
import { DEVICE_WIRE, equipmentSchema, type WireEquipment } from "./equipment-wire.ts";

// ASCOM's pierWest is the side for a target east of the meridian.
const PIER_SIDES: Record<string, Mount["looking"]> = { pierWest: "east", pierEast: "west" };

const SHUTTERS: Record<string, Shutter> = {
  ShutterNone: "none",
  ShutterOpen: "open",
  ShutterClosed: "closed",
  ShutterOpening: "opening",
  ShutterClosing: "closing",
};

const toMount = (wire: WireEquipment["Mount"]): Mount => ({
  connected: wire.Connected,
  atPark: wire.AtPark,
  atHome: wire.AtHome,
  slewing: wire.Slewing,
  tracking: wire.TrackingEnabled,
  canPark: wire.CanPark,
  canHome: wire.CanFindHome,
  isAltAz: wire.AlignmentMode === "AltAz",
  looking: PIER_SIDES[wire.SideOfPier ?? ""],
  hourAngleHours:
    wire.SiderealTime === null || wire.RightAscension === null
      ? null
      : ((wire.SiderealTime - wire.RightAscension + 36) % 24) - 12,
  altitudeDeg: wire.Altitude,
  latitudeDeg: wire.SiteLatitude,
  longitudeDeg: wire.SiteLongitude,
  clockMs: parseTime(wire.UTCDate ?? "", () => 0),
});

const toCamera = (wire: WireEquipment["Camera"]): Camera => ({
  connected: wire.Connected,
  name: wire.Name,
  exposing: wire.IsExposing,
  hasShutter: wire.HasShutter,
  hasCooler: wire.CanSetTemperature,
  coolerOn: wire.CoolerOn,
  gainRange: wire.CanSetGain ? [wire.GainMin ?? 0, wire.GainMax ?? Number.MAX_SAFE_INTEGER] : undefined,
  offsetRange: wire.CanSetOffset ? [wire.OffsetMin ?? 0, wire.OffsetMax ?? Number.MAX_SAFE_INTEGER] : undefined,
  temperatureC: wire.Temperature,
  widthPx: wire.XSize,
  heightPx: wire.YSize,
  pixelSizeMicrons: wire.PixelSize,
});

const toDome = (wire: WireEquipment["Dome"]): Dome => ({
  connected: wire.Connected,
  shutter: SHUTTERS[wire.ShutterStatus ?? ""] ?? "error",
});

const toMonitor = (wire: WireEquipment["SafetyMonitor"]): SafetyMonitor => ({
  connected: wire.Connected,
  safe: wire.Connected && wire.IsSafe,
});

const toGuider = (wire: WireEquipment["Guider"]): Guider => ({
  connected: wire.Connected,
  active: wire.Connected && wire.State !== "Stopped",
});

const toFlatDevice = (wire: WireEquipment["FlatDevice"]): FlatDevice => ({
  connected: wire.Connected,
  hasCover: wire.SupportsOpenClose,
  hasLight: wire.SupportsOnOff,
  coverClosed: wire.CoverState === "Closed",
  lightOn: wire.LightOn,
  minBrightness: wire.MinBrightness ?? 0,
  maxBrightness: wire.MaxBrightness ?? 0,
});

/** Every field of every device, for the tool that publishes them. */
export const readWireEquipment = (nina: NinaClient): Promise<WireEquipment> =>
  nina.read("equipment/info", equipmentSchema);

/** One device that throws fails this whole route, so nothing that protects the mount may depend on it. */
export async function readEquipment(nina: NinaClient): Promise<Equipment> {
  const wire = await readWireEquipment(nina);
  return {
    mount: toMount(wire.Mount),
    camera: toCamera(wire.Camera),
    dome: toDome(wire.Dome),
    safety_monitor: toMonitor(wire.SafetyMonitor),
    guider: toGuider(wire.Guider),
    flat_device: toFlatDevice(wire.FlatDevice),
    rotator: { connected: wire.Rotator.Connected, mechanicalDeg: wire.Rotator.MechanicalPosition },
    focuser: { connected: wire.Focuser.Connected },
    filter_wheel: { connected: wire.FilterWheel.Connected },
    switch: { connected: wire.Switch.Connected },
    weather: { connected: wire.WeatherData.Connected },
  };
}

/** Reads one device by its own route. `timeoutMs` shortens the wait for a reply. */
export type DeviceReader<T> = (nina: NinaClient, timeoutMs?: number) => Promise<T>;

const reader =
  <Wire, T>(device: Device, schema: z.ZodType<Wire>, toModel: (wire: Wire) => T): DeviceReader<T> =>
  async (nina, timeoutMs) =>
    toModel(await nina.read(`equipment/${DEVICE_WIRE[device].route}/info`, schema, { timeoutMs }));

const { shape } = equipmentSchema;
export const readMount = reader("mount", shape.Mount, toMount);
export const readCamera = reader("camera", shape.Camera, toCamera);
export const readDome = reader("dome", shape.Dome, toDome);
export const readMonitor = reader("safety_monitor", shape.SafetyMonitor, toMonitor);
export const readGuider = reader("guider", shape.Guider, toGuider);
export const readFlatDevice = reader("flat_device", shape.FlatDevice, toFlatDevice);

const connectionSchema = shape.SafetyMonitor.pick({ Connected: true });

export const readIsConnected = (nina: NinaClient, device: Device): Promise<boolean> =>
  reader(device, connectionSchema, ({ Connected }) => Connected)(nina);
