import * as device from "./devices.ts";
import { UserError } from "../base/errors.ts";
import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import { CONTAINER, STEP_FINISHED, STEP_STARTING } from "../model/container-names.ts";
import { targetName } from "../model/target-name.ts";
import { findSunCrossingMs, sunAltitudeDeg } from "../sky/ephemeris.ts";
import type { RigCapabilities } from "./capabilities.ts";
import { darks } from "./darks.ts";
import { flats } from "./flats.ts";
import { block, onceWhile, type Parts, pause, waitUntil } from "./flow.ts";
import { type Entity, sequencerType } from "./json.ts";
import { type HandOver, lights, SUNSET_DEG } from "./lights.ts";
import { ifSafe, standStill, stowAndClose, stowMount, stowUnlessQuick, waitProtected } from "./protection.ts";
import { needsSky, pointingOf, positionOf, type Step } from "./step.ts";
import { withTarget } from "./target.ts";

const END_GRACE_SECONDS = 180;

const area = (type: string, name: string, items: Parts, triggers: Parts = []): Entity => ({
  ...block(name, items, [], triggers),
  type: sequencerType(`Container.${type}`),
  expanded: true,
});

/** `between targets` takes over from a sequence that was just stopped. `closed` closes a controlled roof first. */
export type Beginning = "stowed" | "between targets" | "closed";

/** The later step decides for itself whether it can really begin, and stows if it cannot. */
function followsAtOnce(earlier: Step | undefined, later: Step | undefined): boolean {
  if (earlier?.action !== "light" || later?.action !== "light") return false;
  return (later.notBeforeMs ?? -Infinity) <= (earlier.deadlineMs ?? -Infinity);
}

/** A whole night that needs nothing else alive. With no steps, it only stows. */
export function compile(steps: Step[], can: RigCapabilities, marker: string, asked: Beginning = "stowed"): Entity {
  const firstSkyStep = steps.find(needsSky);
  if (firstSkyStep && can.skyObjection) throw new UserError(can.skyObjection);
  const untilEvening = firstSkyStep ? waitForEvening(firstSkyStep, can) : [];
  const [first] = steps;
  const isDue =
    first?.action === "light" && (first.notBeforeMs ?? 0) < can.nowMs + MINUTE_MS && untilEvening.length === 0;
  const beginning = asked === "between targets" && !isDue ? "stowed" : asked;
  const targets = steps.map((step, index) =>
    stepContainer(step, can, step === firstSkyStep ? untilEvening : [], {
      into: index === 0 ? beginning === "between targets" : followsAtOnce(steps[index - 1], step),
      outOf: followsAtOnce(step, steps[index + 1]),
    }),
  );
  return area(
    "SequenceRootContainer",
    "nina-planner",
    [
      area("StartAreaContainer", "Start", [block(marker, [steps.length > 0 && start(can, beginning)])]),
      area("TargetAreaContainer", "Targets", targets),
      area("EndAreaContainer", "End", end(can)),
    ],
    [device.reportFailures],
  );
}

/** The mount is stowed before anything waits. Under an independent roof, that takes the monitor's word first. */
function start(can: RigCapabilities, beginning: Beginning): Parts {
  if (beginning === "between targets") {
    return [device.connect("Mount"), device.stopTracking, stowUnlessQuick(can, [device.connectAll])];
  }
  const mountFirst = [
    can.mount && device.connect("Mount"),
    stowMount(can),
    device.connectAll,
    beginning === "closed" && can.roof === "controlled" && stowAndClose(can),
  ];
  return can.roof === "independent" ? [standStill(can), device.connectAll, stowMount(can)] : mountFirst;
}

/** Nothing here may leave its container on failure, and nothing stands between the mount and its park. */
function end(can: RigCapabilities): Parts {
  const grace = onceWhile(CONTAINER.grace, ifSafe(can), [pause(END_GRACE_SECONDS)]);
  const flatDevice = can.panel !== "no" || can.cover !== "no";
  return [
    can.mount && [device.connect("Mount"), device.stopTracking],
    can.monitor && grace,
    stowAndClose(can),
    flatDevice && device.connect("Flat Panel"),
    can.panel !== "no" && device.panelOff,
    can.cover !== "no" && device.closeCover,
    can.cooler && [device.connect("Camera"), device.warm(can.warmingMinutes)],
  ];
}

/**
 * A dawn deadline counts as past until sunset, so a night begun by day has to wait for that first. One begun in the
 * dark must not: reached after sunrise, the wait would hold everything up until evening.
 */
function waitForEvening(step: Step, { site, nowMs }: RigCapabilities): Parts {
  const lately = nowMs - 10 * MINUTE_MS;
  if (findSunCrossingMs(site, lately, SUNSET_DEG, "setting", DAY_MS) === null) return [];
  // Begun before noon, the wait uses yesterday's sunset and can end a minute or two early.
  const sunset = waitUntil({ event: "Sunset", offsetMinutes: 5 });
  const sunriseMs = findSunCrossingMs(site, lately, SUNSET_DEG, "rising", DAY_MS / 2);
  const scheduledAfterSunrise = step.action === "light" && sunriseMs !== null && (step.notBeforeMs ?? 0) > sunriseMs;
  if (scheduledAfterSunrise) return [waitUntil({ event: "Sunrise", offsetMinutes: 5 }), sunset];
  return [nowMs, lately].some((atMs) => sunAltitudeDeg(site, atMs) > SUNSET_DEG) ? [sunset] : [];
}

function body(step: Step, can: RigCapabilities, handOver: HandOver, ended: Entity): Parts {
  if (step.action === "light") return lights(step, can, handOver, ended);
  return step.action === "flat" ? flats(step, can) : darks(step, can);
}

export const stepKind = (step: Step): string =>
  step.action === "flat" ? `Flats (${step.variant})` : { light: "Lights", dark: "Darks", bias: "Bias" }[step.action];

/** A plan's own calibration is shared between its panes, and carries the name of the first. */
function stepTargetName(step: Step): string | undefined {
  if (step.action === "light") return targetName(step.plan, step.pointingIndex);
  return step.isShared ? undefined : targetName(step.plan, 1);
}

function stepContainer(step: Step, can: RigCapabilities, untilEvening: Parts, handOver: HandOver): Entity {
  const name = stepTargetName(step);
  const label = name ?? "for all targets";
  const ended = (): Entity => device.announce(`${STEP_FINISHED}: ${label}`, can.apiMajor >= 3);
  const items = [
    device.announce(`${STEP_STARTING}: ${label}`, can.apiMajor >= 3),
    waitProtected(can, untilEvening),
    body(step, can, handOver, ended()),
    ended(),
  ];
  const container = { ...block(`${stepKind(step)}: ${label}`, items), expanded: true };
  return name ? withTarget(container, name, positionOf(step), pointingOf(step).position_angle_deg ?? 0) : container;
}
