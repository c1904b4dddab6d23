import type { ExposureRequest, FrameLabel, Target } from "../../files/frame.ts";
import type { Container } from "../container.ts";
import { define, propsOf, type ContainerBehaviour, type Entity } from "../entity.ts";
import { binning, integer, number, text } from "../fields.ts";
import type { Item } from "../item.ts";
import { altitudeCondition, horizonCondition } from "./altitude.ts";
import { switchFilter } from "./devices.ts";
import { loop } from "./flow.ts";
import { missing } from "./needs.ts";

export const GAIN_RANGE = [0, 700] as const;
export const OFFSET_RANGE = [0, 240] as const;

/** A target numbers its lights by their settings. */
const lightsByTarget = new WeakMap<Target, Map<string, number>>();

function rangeIssues(name: string, value: number, [low, high]: readonly [number, number]): string[] {
  if (value < 0 || (value >= low && value <= high)) return [];
  return [`Invalid ${name}. The ${name} has to be set between ${low} and ${high} but is set to ${value}`];
}

export function requestOf(exposure: Item | undefined): ExposureRequest {
  const props = propsOf(takeExposure, exposure);
  const { ImageType, ExposureTime, Gain, Offset, Binning } = props;
  return { type: ImageType ?? "", exposureSeconds: ExposureTime, gain: Gain, offset: Offset, binning: Binning.X };
}

export function labelFor(entity: Entity, number: number): FrameLabel {
  return { number, target: entity.target(), sequenceTitle: entity.root()?.name ?? "" };
}

function limitsAround(exposure: Item): FrameLabel["limits"] {
  const conditions = exposure.ancestors().flatMap((container) => container.conditions);
  const counts = conditions.filter((entity) => entity.is(loop)).map((entity) => propsOf(loop, entity).Iterations);
  const offsetOf = (type: typeof altitudeCondition): number | undefined => {
    const condition = conditions.find((entity) => entity.is(type));
    return condition && propsOf(type, condition).Data.offsetDeg;
  };
  const targetContainer = exposure.ancestors().find((container) => container.behaviour.target);
  return {
    owner: exposure,
    // A loop that is edited to no passes still ends the pass that is under way.
    count: counts.length > 0 ? counts.reduce((product, count) => product * Math.max(1, count), 1) : undefined,
    minAltitudeDeg: offsetOf(altitudeCondition),
    horizonOffsetDeg: offsetOf(horizonCondition),
    isRunning: () => targetContainer?.status === "RUNNING",
  };
}

function nextLightNumber(target: Target, settings: string): number {
  const counts = lightsByTarget.get(target) ?? new Map<string, number>();
  const number = counts.get(settings) ?? 0;
  lightsByTarget.set(target, counts.set(settings, number + 1));
  return number;
}

const EXPOSURE_FIELDS = {
  ExposureTime: number(),
  Gain: integer(-1),
  Offset: integer(-1),
  Binning: binning,
  ImageType: text("LIGHT"),
  ExposureCount: integer(),
};

export const takeExposure: ReturnType<typeof define<"item", typeof EXPOSURE_FIELDS>> = define(
  "item",
  "SequenceItem.Imaging.TakeExposure",
  "Take Exposure",
  EXPOSURE_FIELDS,
  (props, host, self) => ({
    loaded() {
      if (props.ImageType === "DARKFLAT") props.ImageType = "DARK";
    },
    issues() {
      const issues = host.world.state.connected.camera
        ? [...rangeIssues("Gain", props.Gain, GAIN_RANGE), ...rangeIssues("Offset", props.Offset, OFFSET_RANGE)]
        : missing(host, "camera");
      const noFolder =
        "The folder that is specified inside the Image File Settings to save images to was not found. Please validate the folder specified in the Image File Settings.";
      return host.images.folderExists() ? issues : [...issues, noFolder];
    },
    estimateMs: () => props.ExposureTime * 1000,
    async run(token) {
      const exposure = await host.camera.capture(requestOf(self), token);
      const target = self.target();
      const settings = [
        exposure.filter,
        exposure.exposureSeconds,
        exposure.gain,
        exposure.offset,
        exposure.binning,
      ].join();
      const number = target && exposure.type === "LIGHT" ? nextLightNumber(target, settings) : props.ExposureCount;
      host.history.add(exposure);
      host.images.save(exposure, { ...labelFor(self, number), limits: limitsAround(self) });
      props.ExposureCount++;
    },
    summary() {
      const { ImageType, Binning, ...rest } = props;
      return { ...rest, Type: ImageType, Binning: { Name: `${Binning.X}x${Binning.Y}`, ...Binning } };
    },
  }),
);

export function isLight(item: Item): boolean {
  return item.is(takeExposure) && item.props.ImageType === "LIGHT";
}

/** A composite that loops over the exposure at `position`. */
function exposureLoop(self: Container, position: number): ContainerBehaviour {
  return {
    composite: true,
    estimateMs: () => requestOf(self.items[position]).exposureSeconds * 1000,
    issues: () => self.items[position]?.allIssues() ?? [],
    summary: () => ({
      ...self.items[position]?.behaviour.summary?.(),
      Iterations: propsOf(loop, self.conditions[0]).Iterations,
    }),
  };
}

export const takeMany = define(
  "container",
  "SequenceItem.Imaging.TakeManyExposures",
  "Take Many Exposures",
  {},
  (_, __, self) => exposureLoop(self, 0),
);

export const smartExposure = define(
  "container",
  "SequenceItem.Imaging.SmartExposure",
  "Smart Exposure",
  {},
  (_, __, self) => {
    const base = exposureLoop(self, 1);
    return {
      ...base,
      issues: () => [self.items[1], self.items[0], self.triggers[0]].flatMap((entity) => entity?.allIssues() ?? []),
      run(token) {
        propsOf(switchFilter, self.items[0]);
        self.items[0]?.reset();
        return self.runChildren(token);
      },
      summary() {
        const dither = self.triggers[0]?.behaviour.summary?.();
        return {
          ...base.summary?.(),
          ...self.items[0]?.behaviour.summary?.(),
          CompletedIterations: propsOf(loop, self.conditions[0]).CompletedIterations,
          DitherProgressExposures: dither?.Exposures,
          DitherTargetExposures: dither?.TargetExposures,
        };
      },
    };
  },
);
