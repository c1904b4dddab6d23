import { minBy } from "es-toolkit";
import { recordCall } from "../../rig/driver.ts";
import { CANCELLED, sleep, Token } from "../../token.ts";
import { MINUTE_MS, round } from "../../world/units.ts";
import { messageOf } from "../entity.ts";
import type { Host } from "../host.ts";

interface Point {
  position: number;
  hfr: number;
}

export interface FocusRun extends Point {
  atMs: number;
  filter: string;
  temperatureC: number;
  fromPosition: number;
  points: Point[];
}

export const FOCUS_STEP = 60;
export const POINTS_PER_SIDE = 4;
const MAX_POINTS = 10 * POINTS_PER_SIDE;
const ORIGIN = "AutoFocusVM.StartAutoFocus";

/** The sharpest point, and how many on either side are clearly worse or show no stars. */
function shapeOf(points: Point[]): { best: Point | undefined; inner: number; outer: number } {
  const best = minBy(
    points.filter(({ hfr }) => hfr > 0),
    ({ hfr }) => hfr,
  );
  const count = (side: number): number =>
    points.filter(
      ({ position, hfr }) =>
        best && Math.sign(position - best.position) === side && (hfr === 0 || hfr > best.hfr + 0.1),
    ).length;
  return { best, inner: count(-1), outer: count(1) };
}

/** The square of a hyperbola is a parabola, so three points give its lowest one. */
function vertexOf(points: Point[], best: Point): number | undefined {
  const [inner, outer] = [-1, 1].map((side) => points.find((p) => p.position === best.position + side * FOCUS_STEP));
  if (!inner?.hfr || !outer?.hfr) return undefined;
  const [a, b, c] = [inner.hfr ** 2, best.hfr ** 2, outer.hfr ** 2];
  return Math.round(best.position + (FOCUS_STEP * (a - c)) / (2 * (a - 2 * b + c)));
}

/** Starts outside and steps inwards, then adds points to whichever side of the curve lacks them. */
async function measureCurve(host: Host, fromPosition: number, token: Token): Promise<Point[]> {
  const { world, camera, journal } = host;
  const points: Point[] = [];
  const measureAt = async (position: number): Promise<void> => {
    await camera.moveFocuser(position, token);
    token.throwIfCancelled();
    const hfr = round(await camera.snapshot(world.stepSeconds.focusExposure, token), 4);
    token.throwIfCancelled();
    points.push({ position, hfr });
    journal.emit("AUTOFOCUS-POINT-ADDED", { Position: position, HFR: hfr });
  };
  for (let step = POINTS_PER_SIDE; step >= 0; step--) await measureAt(fromPosition + step * FOCUS_STEP);
  while (points.length <= MAX_POINTS) {
    const { best, inner, outer } = shapeOf(points);
    if (!best || Math.min(inner, outer) >= POINTS_PER_SIDE) break;
    const side = inner < POINTS_PER_SIDE ? -1 : 1;
    const edge = (side < 0 ? Math.min : Math.max)(...points.map(({ position }) => position));
    if (edge !== world.state.focuserPosition) await camera.moveFocuser(edge, token);
    await measureAt(edge + side * FOCUS_STEP);
  }
  return points;
}

async function findFocus(host: Host, fromPosition: number, token: Token): Promise<boolean> {
  const { world, camera, journal } = host;
  const points = await measureCurve(host, fromPosition, token);
  const { best } = shapeOf(points);
  const position = best && vertexOf(points, best);
  if (world.faults.strike("autofocusFails") || position === undefined) {
    journal.log("WARNING", ORIGIN, "Potentially bad auto-focus. Restoring original focus position.");
    await camera.moveFocuser(fromPosition, token);
    return false;
  }
  await camera.moveFocuser(position, token);
  const hfr = await camera.snapshot(world.stepSeconds.focusExposure, token);
  token.throwIfCancelled();
  const conditions = { atMs: world.clock.nowMs, filter: world.filterName(), temperatureC: world.focuserC() };
  host.history.lastFocusRun = { ...conditions, fromPosition, position, hfr, points };
  journal.emit("AUTOFOCUS-FINISHED");
  return true;
}

/** Waits a minute at most. The guider goes on trying after that. */
async function resumeGuiding({ world, accessories, lifetime }: Host): Promise<void> {
  const patience = new Token(lifetime);
  try {
    await Promise.race([accessories.startGuiding(lifetime), sleep(world.clock, MINUTE_MS, patience)]);
  } finally {
    patience.cancel();
    patience.release();
  }
}

/** Whatever ends a run, the focuser, the filter and the guider are put back first, and that cannot be cancelled. */
async function focusAndCleanUp(host: Host, afterFlip: boolean, token: Token): Promise<boolean> {
  const { world, camera, accessories, journal, lifetime } = host;
  const { focuserPosition, filterSlot } = world.state;
  const logFailure = (error: unknown): void => {
    if (error === CANCELLED) journal.log("WARNING", ORIGIN, "AutoFocus cancelled");
    else journal.log("ERROR", ORIGIN, `Failure during AutoFocus - ${messageOf(error)}`);
  };
  let wasGuiding = false;
  let isFocused = false;
  journal.emit("AUTOFOCUS-STARTING");
  try {
    if (world.scenario.profile.autofocusStopsGuiding) wasGuiding = await accessories.stopGuiding(token);
    if (afterFlip && world.faults.strike("autofocusHangsAtFlip")) await sleep(world.clock, Infinity, token);
    isFocused = await findFocus(host, focuserPosition, token);
  } catch (error) {
    logFailure(error);
  }
  if (!isFocused) await camera.moveFocuser(focuserPosition, lifetime).catch(logFailure);
  if (world.state.connected.filterWheel) await accessories.changeFilter(filterSlot, lifetime).catch(logFailure);
  if (wasGuiding) await resumeGuiding(host);
  if (!isFocused) token.throwIfCancelled();
  return isFocused;
}

/** One run, listed as one `autofocus`. As in N.I.N.A., a cancelled run reports failure and does not throw. */
export async function runAutofocus(host: Host, afterFlip: boolean, token: Token): Promise<boolean> {
  const inOneCall = host.inOneCall?.autofocus;
  const run = (): Promise<boolean> => inOneCall?.(token) ?? focusAndCleanUp(host, afterFlip, token);
  try {
    return await recordCall(host.world, "autofocus", { afterFlip }, run);
  } catch (error) {
    if (error !== CANCELLED || inOneCall) throw error;
    return false;
  }
}
