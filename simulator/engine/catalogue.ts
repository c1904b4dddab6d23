import * as altitude from "./entities/altitude.ts";
import * as connections from "./entities/connections.ts";
import * as devices from "./entities/devices.ts";
import * as flats from "./entities/flats.ts";
import * as flip from "./entities/flip.ts";
import * as flow from "./entities/flow.ts";
import * as imaging from "./entities/imaging.ts";
import { PROVIDERS, type Provider } from "./entities/providers.ts";
import * as telescope from "./entities/telescope.ts";
import * as time from "./entities/time.ts";
import * as triggers from "./entities/triggers.ts";
import { define, Skipped, type EntityType, type Kind } from "./entity.ts";

const MODULES = [altitude, connections, devices, flats, flip, flow, imaging, telescope, time, triggers];
const TYPES = new Map(
  MODULES.flatMap((module): unknown[] => Object.values(module))
    .filter((value): value is EntityType => typeof value === "object" && value !== null && "behave" in value)
    .map((type) => [type.path, type]),
);

const NOT_MODELLED = new Set([
  "SequenceItem.Camera.DewHeater",
  "SequenceItem.Camera.SetReadoutMode",
  "SequenceItem.Camera.SetUSBLimit",
  "SequenceItem.Connect.SwitchProfile",
  "SequenceItem.Dome.DisableDomeSynchronization",
  "SequenceItem.Dome.EnableDomeSynchronization",
  "SequenceItem.Dome.FindHomeDome",
  "SequenceItem.Dome.ParkDome",
  "SequenceItem.Dome.SlewDomeAzimuth",
  "SequenceItem.Dome.SynchronizeDome",
  "SequenceItem.FlatDevice.TrainedDarkFlatExposure",
  "SequenceItem.Focuser.MoveFocuserAbsolute",
  "SequenceItem.Focuser.MoveFocuserByTemperature",
  "SequenceItem.Focuser.MoveFocuserRelative",
  "SequenceItem.Imaging.TakeSubframeExposure",
  "SequenceItem.Platesolving.SolveAndRotate",
  "SequenceItem.Platesolving.SolveAndSync",
  "SequenceItem.Switch.SetSwitchValue",
  "SequenceItem.Utility.ExternalScript",
  "SequenceItem.Utility.MessageBox",
  "SequenceItem.Utility.SaveSequence",
  "Trigger.Connect.ReconnectOnDownloadFailure",
  "Trigger.Dome.SynchronizeDomeTrigger",
]);

const issues = (): string[] => [
  "Unknown instruction detected! Please double check your sequence and inspect which instructions became invalid. Furthermore validate that everything is up to date.",
];

export const PLACEHOLDERS: Record<Kind, EntityType> = {
  item: define("item", "SequenceItem.UnknownSequenceItem", "", {}, () => ({ issues, run: () => undefined })),
  container: define("container", "Container.UnknownSequenceContainer", "", {}, () => ({
    issues,
    run: () => Promise.reject(new Skipped()),
  })),
  condition: define("condition", "Conditions.UnknownSequenceCondition", "", {}, () => ({ issues, check: () => false })),
  trigger: define("trigger", "Trigger.UnknownSequenceTrigger", "", {}, () => ({ issues, isDue: () => false })),
};

/** The path of a `$type`. N.I.N.A.'s own types also load with no assembly, or with the old name "NINA". */
function pathOf(typeText: string): string {
  const [name = "", assembly] = typeText.split(",").map((part) => part.trim());
  if (assembly === "ninaAPI") return name.startsWith("ninaAPI.") ? name : "";
  if (assembly === "NINA.Plugins.Connector") {
    const className = name.slice(name.lastIndexOf(".") + 1);
    return `${className.startsWith("Reconnect") ? "Trigger" : "SequenceItem"}.Connect.${className}`;
  }
  const isCore = assembly === undefined || /^NINA(\.Sequencer)?$/i.test(assembly);
  return isCore && name.startsWith("NINA.Sequencer.") ? name.slice("NINA.Sequencer.".length) : "";
}

export function findType(typeText: string, kind: Kind): EntityType | "not modelled" | undefined {
  const path = pathOf(typeText);
  if (NOT_MODELLED.has(path)) return "not modelled";
  const type = TYPES.get(path);
  // The containers that a person can drag in are instructions too, so they load without their Strategy.
  const isDraggable = type?.kind === "container" && !/(Area|Root)Container$/.test(path);
  return type?.kind === kind || (kind === "item" && isDraggable) ? type : undefined;
}

export function findProvider(typeText: string): Provider | undefined {
  return PROVIDERS.get(pathOf(typeText).replace("Utility.DateTimeProvider.", ""));
}
