import type { Exposure } from "../../files/frame.ts";
import { sleep, type Token } from "../../token.ts";
import type { Container } from "../container.ts";
import { define, propsOf, type ContainerBehaviour } from "../entity.ts";
import { boolean, integer, number } from "../fields.ts";
import type { Item } from "../item.ts";
import { setBrightness, switchFilter } from "./devices.ts";
import { FlatRun, isWellExposed, SearchFailed } from "./flat-search.ts";
import { requestOf } from "./imaging.ts";
import { SkyFlatTimes } from "./sky-flat-times.ts";

const HISTOGRAM = { HistogramTargetPercentage: number(0.5), HistogramTolerancePercentage: number(0.1) };
const EXPOSURE_RANGE = { MinExposure: number(0), MaxExposure: number(10) };
const PANEL = { KeepPanelClosed: boolean() };

function exposureOf(self: Container): Item | undefined {
  const frames = self.items[4];
  return frames?.isContainer() ? frames.items[0] : undefined;
}

function flatComposite(self: Container, run: (token: Token) => Promise<void>): ContainerBehaviour {
  return {
    composite: true,
    run,
    issues: () => [exposureOf(self), self.items[2]].flatMap((item) => item?.allIssues() ?? []),
  };
}

/** However a composite with a search ends, it then waits half a second. */
function searchingComposite(self: Container, work: (run: FlatRun, token: Token) => Promise<void>): ContainerBehaviour {
  return flatComposite(self, async (token) => {
    try {
      await work(new FlatRun(self, token), token);
    } finally {
      await sleep(self.host.world.clock, 500, self.host.lifetime);
    }
  });
}

/** Its children are only settings and never run, so no trigger fires and no condition is checked. */
export const skyFlat = define(
  "container",
  "SequenceItem.FlatDevice.SkyFlat",
  "Twilight Sky Flats",
  { ...EXPOSURE_RANGE, ...HISTOGRAM, ShouldDither: boolean(), DitherPixels: number(), DitherSettleTime: number() },
  (props, { world, journal }, self) =>
    searchingComposite(self, async (run) => {
      const search = async (firstSeconds?: number): Promise<SkyFlatTimes> =>
        new SkyFlatTimes(world, props, await run.findTime(props, firstSeconds), run.isLinear);
      run.counter.CompletedIterations = 0;
      let times = await search();
      run.counter.CompletedIterations = 1;
      for (let index = 1; index < run.counter.Iterations; index++) {
        run.counter.CompletedIterations++;
        const seconds = times.next(run.isLinear);
        if (seconds > props.MaxExposure || seconds < props.MinExposure) {
          const limit =
            seconds > props.MaxExposure ? `longer than ${props.MaxExposure}` : `shorter than ${props.MinExposure}`;
          return journal.log("WARNING", "SkyFlat.TakeSkyFlats", `Predicted exposure ${seconds} is ${limit} - Stopping`);
        }
        const exposure = await run.shoot(seconds);
        if (isWellExposed(exposure, props)) {
          run.save(exposure, index);
          times.add(exposure);
        } else times = await search(seconds);
      }
    }),
);

/** Skips the steps that the device cannot do, and the reopening when it is not wanted. */
function preparePanelSteps(self: Container, keepClosed: boolean): void {
  for (const position of [0, 1, 3, 5, 6]) {
    const step = self.items[position];
    if (step?.allIssues().length || (position === 6 && keepClosed)) step?.skip();
    else step?.reset();
  }
}

/** A search that fails switches the light off. One that is interrupted leaves it on. */
function panelSearch(
  self: Container,
  props: { KeepPanelClosed: boolean },
  firstSteps: number[],
  search: (run: FlatRun, token: Token) => Promise<Exposure>,
): ContainerBehaviour {
  return searchingComposite(self, async (run, token) => {
    preparePanelSteps(self, props.KeepPanelClosed);
    for (const position of firstSteps) await self.items[position]?.run(token);
    run.counter.CompletedIterations = 0;
    try {
      await search(run, token);
    } catch (error) {
      if (error instanceof SearchFailed) await self.items[5]?.run(token);
      throw error;
    }
    run.counter.CompletedIterations = 1;
    run.settings.ExposureCount = 1;
    await self.runChildren(token);
  });
}

export const autoExposureFlat = define(
  "container",
  "SequenceItem.FlatDevice.AutoExposureFlat",
  "Auto Exposure Flat",
  { ...PANEL, ...EXPOSURE_RANGE, ...HISTOGRAM },
  (props, _, self) => panelSearch(self, props, [0, 1, 3], (run) => run.findTime(props)),
);

export const autoBrightnessFlat = define(
  "container",
  "SequenceItem.FlatDevice.AutoBrightnessFlat",
  "Auto Brightness Flat",
  { ...PANEL, MinBrightness: integer(20), MaxBrightness: integer(100), ...HISTOGRAM },
  (props, _, self) =>
    panelSearch(self, props, [0, 1], (run, token) =>
      run.findBrightness(props, [props.MinBrightness, props.MaxBrightness], async (brightness) => {
        const step = self.items[3];
        propsOf(setBrightness, step).Brightness = brightness;
        step?.reset();
        await step?.run(token);
      }),
    ),
);

function trainedSetting(filterStep: Item | undefined): { brightness: number; seconds: number } | undefined {
  const { Filter } = propsOf(switchFilter, filterStep);
  return filterStep?.host.world.scenario.profile.trainedFlats.find((entry) => entry.filter === (Filter.name ?? ""));
}

export const trainedFlat = define(
  "container",
  "SequenceItem.FlatDevice.TrainedFlatExposure",
  "Trained Flat Exposure",
  PANEL,
  (props, _, self) => ({
    ...flatComposite(self, async (token) => {
      const run = new FlatRun(self, token);
      const trained = trainedSetting(self.items[2]);
      if (!trained) throw new Error("Object reference not set to an instance of an object.");
      propsOf(setBrightness, self.items[3]).Brightness = trained.brightness;
      run.settings.ExposureTime = trained.seconds;
      preparePanelSteps(self, props.KeepPanelClosed);
      await self.runChildren(token);
    }),
    warnings() {
      if (trainedSetting(self.items[2])) return [];
      const { name } = propsOf(switchFilter, self.items[2]).Filter;
      const { gain, binning } = requestOf(exposureOf(self));
      const settings = `filter ${name ?? ""}, gain ${gain < 0 ? self.host.world.scenario.profile.gain : gain}, binning ${binning}x${binning}`;
      return [`No trained exposure value was found for the combination of ${settings}`];
    },
  }),
);
