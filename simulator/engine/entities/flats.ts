import type { Exposure } from "../../files/frame.ts";
import { CANCELLED, type Token } from "../../token.ts";
import { FULL_SCALE_ADU } from "../../world/optics.ts";
import { fitLine } from "../../world/units.ts";
import type { Container } from "../container.ts";
import { define, propsOf, type ContainerBehaviour } from "../entity.ts";
import { boolean, integer, number } from "../fields.ts";
import type { Item } from "../item.ts";
import { setBrightness, switchFilter } from "./devices.ts";
import { FlatRun, isWellExposed, type Histogram } from "./flat-search.ts";
import { requestOf } from "./imaging.ts";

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

/** The time that would have given the wanted level. */
function idealSeconds(exposure: Exposure, histogram: Histogram): number {
  return (exposure.exposureSeconds * histogram.HistogramTargetPercentage * FULL_SCALE_ADU) / exposure.meanAdu;
}

/** Twilight changes exponentially, so the last five frames give the rate. */
function predictSeconds(shots: { atMs: number; seconds: number }[], nowMs: number): number {
  const last = shots.at(-1)!;
  const { slope } = fitLine(shots.slice(-5).map(({ atMs, seconds }) => [(atMs - nowMs) / 1000, Math.log(seconds)]));
  let seconds = last.seconds;
  for (let pass = 0; pass < 4; pass++)
    seconds = last.seconds * Math.exp(slope * ((nowMs - last.atMs) / 1000 + seconds));
  return seconds;
}

/** Its children are only settings and never run, so no trigger fires and no condition is checked. */
export const skyFlat = define(
  "container",
  "SequenceItem.FlatDevice.SkyFlat",
  "Twilight Sky Flats",
  { ...EXPOSURE_RANGE, ...HISTOGRAM, ShouldDither: boolean(), DitherPixels: number(), DitherSettleTime: number() },
  (props, { world: { clock }, journal }, self) =>
    flatComposite(self, async (token) => {
      const run = new FlatRun(self, token);
      const search = async (firstSeconds?: number): Promise<number> => {
        const hit = await run.search(
          props,
          [props.MinExposure, props.MaxExposure],
          (time) => run.shoot(time),
          firstSeconds,
        );
        run.settings.ExposureTime = hit.exposureSeconds;
        return idealSeconds(hit, props);
      };
      run.counter.CompletedIterations = 0;
      let seconds = await search();
      let shots: { atMs: number; seconds: number }[] = [];
      run.counter.CompletedIterations = 1;
      for (let index = 1; index < run.counter.Iterations; index++) {
        run.counter.CompletedIterations++;
        if (seconds > props.MaxExposure || seconds < props.MinExposure) {
          const limit =
            seconds > props.MaxExposure ? `longer than ${props.MaxExposure}` : `shorter than ${props.MinExposure}`;
          return journal.log("WARNING", "SkyFlat.TakeSkyFlats", `Predicted exposure ${seconds} is ${limit} - Stopping`);
        }
        const exposure = await run.shoot(seconds);
        if (isWellExposed(exposure, props)) {
          run.save(exposure, index);
          shots.push({ atMs: clock.nowMs, seconds: idealSeconds(exposure, props) });
          seconds = predictSeconds(shots, clock.nowMs);
        } else {
          shots = [];
          seconds = await search(seconds);
        }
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
async function searchThenShoot(
  self: Container,
  keepClosed: boolean,
  token: Token,
  search: (run: FlatRun) => Promise<Exposure>,
): Promise<void> {
  const run = new FlatRun(self, token);
  preparePanelSteps(self, keepClosed);
  for (const position of [0, 1, 3]) await self.items[position]?.run(token);
  run.counter.CompletedIterations = 0;
  try {
    run.settings.ExposureTime = (await search(run)).exposureSeconds;
  } catch (error) {
    if (error !== CANCELLED) await self.items[5]?.run(token);
    throw error;
  }
  run.counter.CompletedIterations = 1;
  run.settings.ExposureCount = 1;
  await self.runChildren(token);
}

export const autoExposureFlat = define(
  "container",
  "SequenceItem.FlatDevice.AutoExposureFlat",
  "Auto Exposure Flat",
  { ...PANEL, ...EXPOSURE_RANGE, ...HISTOGRAM },
  (props, _, self) =>
    flatComposite(self, (token) =>
      searchThenShoot(self, props.KeepPanelClosed, token, (run) =>
        run.search(props, [props.MinExposure, props.MaxExposure], (seconds) => run.shoot(seconds)),
      ),
    ),
);

export const autoBrightnessFlat = define(
  "container",
  "SequenceItem.FlatDevice.AutoBrightnessFlat",
  "Auto Brightness Flat",
  { ...PANEL, MinBrightness: integer(20), MaxBrightness: integer(100), ...HISTOGRAM },
  (props, host, self) =>
    flatComposite(self, (token) =>
      searchThenShoot(self, props.KeepPanelClosed, token, (run) =>
        run.search(props, [props.MinBrightness, props.MaxBrightness], async (brightness) => {
          propsOf(setBrightness, self.items[3]).Brightness = Math.round(brightness);
          await host.accessories.setBrightness(Math.round(brightness));
          return run.shoot(run.settings.ExposureTime);
        }),
      ),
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
