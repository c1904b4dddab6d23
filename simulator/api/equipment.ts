import type { FocusRun } from "../engine/procedures/autofocus.ts";
import type { Nina } from "../nina.ts";
import type { Device } from "../scenario.ts";
import { durationText } from "../world/units.ts";
import { deviceInfo, driverOf } from "./device-info.ts";
import type { Call, Routes } from "./route.ts";
import { ApiError } from "./wire.ts";

const INFO_KEYS: Record<string, Device> = {
  Camera: "camera",
  Dome: "dome",
  FilterWheel: "filterWheel",
  FlatDevice: "flatDevice",
  Focuser: "focuser",
  Guider: "guider",
  Mount: "mount",
  Rotator: "rotator",
  SafetyMonitor: "safetyMonitor",
  Switch: "switch",
  WeatherData: "weather",
};

function need(nina: Nina, device: Device, label: string): void {
  if (!nina.world.state.connected[device]) throw new ApiError(409, `${label} not connected`);
}

function needFreeMount(nina: Nina): void {
  need(nina, "mount", "Mount");
  if (nina.world.state.mount.atPark) throw new ApiError(409, "Mount parked");
}

function needCooler(nina: Nina): void {
  need(nina, "camera", "Camera");
  if (!nina.world.scenario.rig.camera?.cooler) throw new ApiError(409, "Camera has no temperature control");
}

function read({ nina, note }: Call, device: Device): object {
  if (device === "mount") note("readMount");
  return deviceInfo(nina.world, device);
}

function listDevices({ world }: Nina, device: Device): object[] {
  const entry = (Id: string, Name: string, Category: string, Connected: boolean): object => ({
    HasSetupDialog: Category === "ASCOM",
    Id,
    Name,
    DisplayName: Name,
    Category,
    Connected,
    Description: "",
    DriverInfo: "",
    DriverVersion: "",
    SupportedActions: [],
  });
  const none = entry(device === "guider" ? "No_Guider" : "No_Device", "No device", "", false);
  if (!world.scenario.rig[device]) return [none];
  const { id, name } = driverOf(device, world.scenario);
  return world.faults.isAway(device)
    ? [entry(id, `${name} (OFFLINE)`, "OFFLINE", false), none]
    : [none, entry(id, name, "ASCOM", world.state.connected[device])];
}

function deviceRoutes(device: Device): Routes {
  const base = `equipment/${device.toLowerCase()}`;
  return {
    [`${base}/info`]: (call) => read(call, device),
    [`${base}/list-devices`]: ({ nina }) => listDevices(nina, device),
    [`${base}/disconnect`]({ nina }) {
      nina.accessories.disconnect(device);
      return "Disconnected";
    },
    async [`${base}/connect`]({ nina, query }) {
      if (query.has("to") && query.text("to") !== driverOf(device, nina.world.scenario).id)
        throw new Error("No such driver");
      if (!(await nina.accessories.connect(device, nina.lifetime))) throw new ApiError(400, "Failed to connect");
      return "Connected";
    },
  };
}

function focusReport({ world }: Nina, run: FocusRun): object {
  const point = (Position: number, Value: number): object => ({ Position, Value, Error: 0 });
  const best = point(run.position, run.hfr);
  return {
    Version: 2,
    Filter: run.filter,
    AutoFocuserName: "NINA",
    StarDetectorName: "NINA",
    Timestamp: world.sky.zone.iso(run.atMs),
    Temperature: run.temperatureC,
    Method: "STARHFR",
    Fitting: "HYPERBOLIC",
    InitialFocusPoint: point(
      run.fromPosition,
      run.points.find(({ position }) => position === run.fromPosition)?.hfr ?? NaN,
    ),
    CalculatedFocusPoint: best,
    PreviousFocusPoint: best,
    MeasurePoints: run.points.map(({ position, hfr }) => point(position, hfr)),
    Intersections: { HyperbolicMinimum: best },
    Fittings: { Quadratic: "", Hyperbolic: "", Gaussian: "", LeftTrend: "", RightTrend: "" },
    RSquares: { Quadratic: NaN, Hyperbolic: 1, LeftTrend: NaN, RightTrend: NaN },
    BacklashCompensation: { BacklashCompensationModel: "OVERSHOOT", BacklashIN: 0, BacklashOUT: 0 },
    Duration: durationText(world.scenario.durations.autofocus * 1000),
  };
}

export const equipmentRoutes: Routes = {
  ...Object.assign({}, ...Object.values(INFO_KEYS).map(deviceRoutes)),
  "equipment/info": (call) =>
    Object.fromEntries(Object.entries(INFO_KEYS).map(([key, device]) => [key, read(call, device)])),

  "equipment/mount/park"({ nina, note }) {
    need(nina, "mount", "Mount");
    if (nina.world.state.mount.atPark) return "Mount already parked";
    note("park");
    nina.background(null, (token) => nina.mount.park(token));
    return "Parking";
  },
  "equipment/mount/slew/stop"({ nina }) {
    need(nina, "mount", "Mount");
    nina.mount.stopSlew();
    return "Stopped slew";
  },
  "equipment/mount/unpark"({ nina }) {
    need(nina, "mount", "Mount");
    if (!nina.world.state.mount.atPark) return "Mount not parked";
    nina.background(null, (token) => nina.mount.unpark(token));
    return "Unparking";
  },
  "equipment/mount/home"({ nina, note }) {
    needFreeMount(nina);
    if (nina.world.state.mount.atHome) return "Mount already homed";
    note("park");
    nina.background(null, (token) => nina.mount.findHome(token));
    return "Homing";
  },
  async "equipment/mount/tracking"({ nina, query }) {
    const mode = query.integer("mode");
    needFreeMount(nina);
    if (mode < 0 || mode > 5) throw new ApiError(400, "Invalid tracking mode");
    await nina.mount.setTracking(mode < 4);
    return "Tracking mode changed";
  },

  "equipment/camera/warm"({ nina, query }) {
    const [minutes, cancel] = [query.number("minutes"), query.flag("cancel")];
    needCooler(nina);
    nina.background("cooler", cancel ? undefined : (token) => nina.camera.warm(minutes, token));
    return cancel ? "Warming canceled" : "Warming started";
  },
  "equipment/camera/cool"({ nina, query }) {
    const [targetC, minutes, cancel] = [query.number("temperature"), query.number("minutes"), query.flag("cancel")];
    needCooler(nina);
    nina.background("cooler", cancel ? undefined : (token) => nina.camera.cool(targetC, minutes, token));
    return cancel ? "Cooling canceled" : "Cooling started";
  },

  "equipment/dome/open"({ nina }) {
    need(nina, "dome", "Dome");
    if (nina.world.state.shutter.startsWith("ShutterOpen")) return "Shutter already open";
    nina.background("dome", (token) => nina.dome.open(token));
    return "Shutter opening";
  },
  "equipment/dome/close"({ nina }) {
    need(nina, "dome", "Dome");
    if (nina.world.state.shutter.startsWith("ShutterClos")) return "Shutter already closed";
    nina.background("dome", (token) => nina.dome.close(token));
    return "Shutter closing";
  },

  "equipment/flatdevice/set-cover"({ nina, query }) {
    const closed = query.flag("closed");
    need(nina, "flatDevice", "Flatdevice");
    nina.background("cover", (token) => nina.accessories.setCover(closed, token));
    return "Flatdevice cover set";
  },
  async "equipment/flatdevice/set-light"({ nina, query }) {
    const lightOn = query.flag("on");
    need(nina, "flatDevice", "Flatdevice");
    if (nina.world.scenario.rig.flatDevice?.light) await nina.accessories.setLight(lightOn, nina.lifetime);
    return "Flatdevice light set";
  },
  async "equipment/guider/stop"({ nina }) {
    need(nina, "guider", "Guider");
    await nina.accessories.stopGuiding(nina.lifetime);
    return "Guiding stopped";
  },
  "equipment/focuser/last-af"({ nina }) {
    if (!nina.history.lastFocusRun) throw new ApiError(500, "No AF available");
    return focusReport(nina, nina.history.lastFocusRun);
  },
};
