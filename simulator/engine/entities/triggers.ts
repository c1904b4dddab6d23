import { wireCoordinates } from "../../api/wire.ts";
import { separationArcmin, type Equatorial } from "../../world/sky.ts";
import { fitLine, MINUTE_MS, round } from "../../world/units.ts";
import { define, type TriggerBehaviour } from "../entity.ts";
import { coordinates, integer, number, showCoordinates } from "../fields.ts";
import type { Item } from "../item.ts";
import { followLights } from "../procedures/drift.ts";
import type { Trigger } from "../trigger.ts";
import { isLight } from "./imaging.ts";
import { missing } from "./needs.ts";
import { slewAndCenter } from "./telescope.ts";

/** Whether the work and the next exposure, with half as much again, would run into the nearest flip trigger's limit. */
function isFlipTooClose(self: Trigger, workMs: number, next: Item): boolean {
  const { nowMs } = self.host.world.clock;
  const triggers = self.ancestors().flatMap((container) => container.triggers);
  const flipMs = triggers.find((trigger) => trigger.behaviour.latestFlipMs)?.behaviour.latestFlipMs?.() ?? 0;
  return flipMs > nowMs && nowMs + 1.5 * (workMs + next.estimateMs()) > flipMs;
}

function beforeLights(self: Trigger, isWanted: () => boolean): TriggerBehaviour["isDue"] {
  return (next) => {
    if (!isLight(next) || !isWanted()) return false;
    const work = self.runner?.items[0];
    if (!work) throw new Error("Sequence contains no elements");
    return !isFlipTooClose(self, work.estimateMs(), next);
  };
}

function focusesWhen(self: Trigger, isWanted: () => boolean): TriggerBehaviour {
  return { issues: () => missing(self.host, "camera", "focuser"), isDue: beforeLights(self, isWanted) };
}

export const ditherAfterExposures = define(
  "trigger",
  "Trigger.Guider.DitherAfterExposures",
  "Dither after Exposures",
  { AfterExposures: integer(1) },
  (props, host, self) => {
    const { images } = host.history;
    const progress = (): number => (props.AfterExposures > 0 ? images.length % props.AfterExposures : 0);
    let firedAtCount = 0;
    return {
      issues: () => (props.AfterExposures > 0 ? missing(host, "guider") : []),
      isDue: beforeLights(self, () => firedAtCount < images.length && progress() === 0),
      async run(_, token) {
        if (props.AfterExposures <= 0) return;
        firedAtCount = images.length;
        await self.runner?.run(token);
      },
      summary: () => ({ Exposures: progress(), TargetExposures: props.AfterExposures }),
    };
  },
);

export const restoreGuiding = define("trigger", "Trigger.Guider.RestoreGuiding", "Restore Guiding", {}, (_, host) => ({
  issues: () => missing(host, "guider"),
  isDue: isLight,
}));

export const focusAfterExposures = define(
  "trigger",
  "Trigger.Autofocus.AutofocusAfterExposures",
  "AF After # Exposures",
  { AfterExposures: integer(5) },
  (props, { history }, self) => {
    const count = (): number => history.lightsSinceFocus().length;
    return {
      ...focusesWhen(self, () => count() > 0 && count() % props.AfterExposures === 0),
      summary: () => ({ Exposures: count() % props.AfterExposures || 0, DeltaExposures: props.AfterExposures }),
    };
  },
);

export const focusAfterTime = define(
  "trigger",
  "Trigger.Autofocus.AutofocusAfterTimeTrigger",
  "AF After Time",
  { Amount: number(30) },
  (props, { history, world: { clock } }, self) => {
    let firstBeganMs: number | undefined;
    const minutes = (): number => (clock.nowMs - (history.lastFocus?.atMs ?? firstBeganMs ?? clock.nowMs)) / MINUTE_MS;
    return {
      ...focusesWhen(self, () => minutes() >= props.Amount),
      blockBegan: () => (firstBeganMs ??= clock.nowMs),
      summary: () => ({ DeltaTime: props.Amount, ElapsedTime: round(minutes(), 2) }),
    };
  },
);

export const focusAfterTemperature = define(
  "trigger",
  "Trigger.Autofocus.AutofocusAfterTemperatureChangeTrigger",
  "AF After Temperature Change",
  { Amount: number(5) },
  (props, { history, world }, self) => {
    let initialC = NaN;
    let changeC = 0;
    return {
      ...focusesWhen(self, () => {
        if (history.images.length === 0 || Number.isNaN(world.focuserC())) return false;
        if (Number.isNaN(initialC)) initialC = world.focuserC();
        changeC = Math.abs((history.lastFocus?.temperatureC ?? initialC) - world.focuserC());
        return changeC >= props.Amount;
      }),
      runBegan: () => (initialC = world.focuserC()),
      summary: () => ({ DeltaTemperature: round(changeC, 2), TargetTemperature: props.Amount }),
    };
  },
);

export const focusAfterHfr = define(
  "trigger",
  "Trigger.Autofocus.AutofocusAfterHFRIncreaseTrigger",
  "AF After HFR Increase",
  { Amount: number(5), SampleSize: integer(10, (size) => size >= 3) },
  (props, { history, world }, self) => {
    let bestHfr = 0;
    let risePercent = 0;
    return {
      ...focusesWhen(self, () => {
        const lights = history
          .lightsSinceFocus()
          .filter((light) => light.hfr > 0 && light.filter === world.filterName());
        const sample = lights.slice(-props.SampleSize);
        bestHfr = lights.length > 0 ? Math.min(...lights.map((light) => light.hfr)) : 0;
        risePercent = 0;
        if (sample.length < 3) return false;
        const trendHfr = fitLine(sample.map((light, index) => [index, light.hfr])).at(sample.length - 1);
        risePercent = round((trendHfr / bestHfr - 1) * 100, 2);
        return risePercent > props.Amount;
      }),
      summary: () => ({
        HFRTrendPercentage: risePercent,
        OriginalHFR: bestHfr,
        SampleSize: props.SampleSize,
        DeltaHFR: props.Amount,
      }),
    };
  },
);

export const focusAfterFilterChange = define(
  "trigger",
  "Trigger.Autofocus.AutofocusAfterFilterChange",
  "AF After Filter Change",
  {},
  (_, host, self) => {
    let lastSeen = "";
    return {
      ...focusesWhen(self, () => {
        const focusedWith = host.history.lastFocus?.filter ?? lastSeen;
        lastSeen = host.world.filterName();
        return focusedWith !== "" && focusedWith !== lastSeen;
      }),
      issues: () => missing(host, "camera", "focuser", "filterWheel"),
      blockBegan: () => (lastSeen = host.world.filterName()),
    };
  },
);

export const centerAfterDrift = define(
  "trigger",
  "Trigger.Platesolving.CenterAfterDriftTrigger",
  "Center After Drift",
  { Coordinates: coordinates, DistanceArcMinutes: number(10, (value) => value > 0), AfterExposures: integer(1) },
  (props, host, self) => {
    const { world } = host;
    let driftArcmin = 0;
    let stopFollowing: (() => void) | undefined;
    const measure = (solved: Equatorial): void => void (driftArcmin = separationArcmin(solved, props.Coordinates));
    return {
      loaded: () => (props.Coordinates = self.target()?.place ?? props.Coordinates),
      issues: () => [...missing(host, "camera", "mount"), ...(self.target() ? [] : ["No target set"])],
      blockBegan: () => (stopFollowing = followLights(host, props.Coordinates, props.AfterExposures, measure)),
      blockEnded: () => stopFollowing?.(),
      isDue: (next) =>
        isLight(next) && driftArcmin >= props.DistanceArcMinutes && !isFlipTooClose(self, MINUTE_MS, next),
      async run(_, token) {
        await slewAndCenter(host, props.Coordinates, "drift", token);
        driftArcmin = 0;
      },
      summary: () => ({
        Drift: driftArcmin,
        TargetDrift: props.DistanceArcMinutes,
        Coordinates: {
          Coordinates: wireCoordinates(world, props.Coordinates, "J2000"),
          ...showCoordinates(props.Coordinates),
        },
      }),
    };
  },
);
