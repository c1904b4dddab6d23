/** Hand-built sequences. They share nothing with the product's compiler. */
type Node = Record<string, any>;

const FOLDERS = {
  Container:
    "SequentialContainer ParallelContainer DeepSkyObjectContainer SequenceRootContainer StartAreaContainer TargetAreaContainer EndAreaContainer",
  Conditions:
    "LoopCondition SafetyMonitorCondition LoopWhileUnsafe TimeCondition TimeSpanCondition AltitudeCondition AboveHorizonCondition SunAltitudeCondition",
  "SequenceItem.Telescope": "ParkScope UnparkScope FindHome SetTracking SlewScopeToAltAz SlewScopeToRaDec",
  "SequenceItem.Utility":
    "Annotation WaitForTime WaitForTimeSpan WaitForAltitude WaitForSunAltitude WaitUntilAboveHorizon MessageBox",
  "SequenceItem.Camera": "CoolCamera WarmCamera",
  "SequenceItem.Imaging": "TakeExposure",
  "SequenceItem.Platesolving": "Center CenterAndRotate",
  "SequenceItem.Autofocus": "RunAutofocus",
  "SequenceItem.Guider": "StartGuiding StopGuiding Dither",
  "SequenceItem.FilterWheel": "SwitchFilter",
  "SequenceItem.Connect": "ConnectAllEquipment ConnectEquipment",
  "SequenceItem.Rotator": "MoveRotatorMechanical",
  "SequenceItem.Dome": "OpenDomeShutter CloseDomeShutter",
  "SequenceItem.FlatDevice":
    "OpenCover CloseCover ToggleLight SetBrightness SkyFlat AutoExposureFlat AutoBrightnessFlat",
  "Trigger.MeridianFlip": "MeridianFlipTrigger",
  "Trigger.Platesolving": "CenterAfterDriftTrigger",
  "Trigger.Guider": "DitherAfterExposures RestoreGuiding",
  "Trigger.Autofocus":
    "AutofocusAfterTimeTrigger AutofocusAfterHFRIncreaseTrigger AutofocusAfterTemperatureChangeTrigger AutofocusAfterFilterChange",
};

export function node(name: string, props: Node = {}): Node {
  if (name.startsWith("Send")) return { $type: `ninaAPI.SequenceItems.${name}, ninaAPI`, ...props };
  const folder = name.endsWith("Provider")
    ? "Utility.DateTimeProvider"
    : Object.entries(FOLDERS).find(([, names]) => names.split(" ").includes(name))![0];
  return { $type: `NINA.Sequencer.${folder}.${name}, NINA.Sequencer`, ...props };
}

export function block(
  Conditions: Node[],
  Items: Node[],
  Triggers: Node[] = [],
  type = "SequentialContainer",
  props = {},
) {
  const Strategy = { $type: "NINA.Sequencer.Container.ExecutionStrategy.SequentialStrategy, NINA.Sequencer" };
  return node(type, { Strategy, ...props, Conditions, Items, Triggers });
}

export const loop = (Iterations: number) => node("LoopCondition", { Iterations });
export const safe = () => node("SafetyMonitorCondition");
export const wait = (Time: number) => node("WaitForTimeSpan", { Time });
export const expose = (ExposureTime: number, props = {}) => node("TakeExposure", { ExposureTime, ...props });
export const filter = (name: string) => node("SwitchFilter", { Filter: { _name: name, _position: -1 } });
export const at = (type: string, provider: string, props = {}) =>
  node(type, { SelectedProvider: node(provider), ...props });
export const trigger = (name: string, runs?: string, props = {}) =>
  node(name, { ...props, TriggerRunner: block([], runs ? [node(runs)] : []) });
export const acquire = () => [node("UnparkScope"), node("Center")];
export const stow = () => [node("ParkScope"), node("WarmCamera")];

export const M31 = { RAHours: 0, RAMinutes: 42, RASeconds: 44, NegativeDec: false, DecDegrees: 41, DecMinutes: 16 };

export function target(
  conditions: Node[],
  items: Node[],
  triggers: Node[] = [],
  TargetName = "M31",
  InputCoordinates: Node = M31,
) {
  return block(conditions, items, triggers, "DeepSkyObjectContainer", { Target: { TargetName, InputCoordinates } });
}

export function flats(type: string, filterName: string, count: number, props = {}) {
  const frames = block([loop(count)], [expose(1, { ImageType: "FLAT" })]);
  const note = node("Annotation");
  const light = (OnOff: boolean) => node("ToggleLight", { OnOff });
  const panel = [
    node("CloseCover"),
    light(true),
    filter(filterName),
    node("SetBrightness", { Brightness: 50 }),
    frames,
    light(false),
    node("OpenCover"),
  ];
  return block([], type === "SkyFlat" ? [note, note, filter(filterName), note, frames] : panel, [], type, props);
}

/** Exactly `count` frames across bad weather: a wait that cannot fit its time span serves as a break. */
export function weatherproof(count: number, seconds: number, triggers: Node[] = []) {
  const span = () => node("TimeSpanCondition", { Hours: 24, Minutes: 0 });
  const must = (name: string) => node(name, { ErrorBehavior: 1 });
  const ready = () =>
    block(
      [span()],
      [
        block([node("LoopWhileUnsafe")], [node("ParkScope"), wait(60)]),
        block([safe(), loop(1)], [must("UnparkScope"), must("Center"), node("StartGuiding"), wait(90_000)]),
        block([safe(), loop(1)], [wait(60)]),
      ],
    );
  const frame = block([span()], [block([safe()], [expose(seconds), wait(90_000)], triggers), ready()]);
  return [ready(), block([loop(count)], [frame])];
}

/** A whole sequence, with the `$id` and `Parent` links that N.I.N.A. needs. */
export function sequence(targets: Node[], end: Node[] = stow(), triggers: Node[] = []): Node {
  let lastId = 0;
  const link = (entity: Node, parent: string | null): Node => {
    const $id = String(++lastId);
    const linked: Node = { $id, ...entity, Parent: parent && { $ref: parent } };
    for (const key of ["Conditions", "Items", "Triggers"]) {
      if (entity[key]) linked[key] = { $values: entity[key].map((child) => link(child, $id)) };
    }
    if (entity.TriggerRunner) linked.TriggerRunner = link(entity.TriggerRunner, null);
    return linked;
  };
  const areas = [
    block([], [], [], "StartAreaContainer"),
    block([], targets, [], "TargetAreaContainer"),
    block([], end, [], "EndAreaContainer"),
  ];
  return link(block([], areas, triggers, "SequenceRootContainer"), null);
}
