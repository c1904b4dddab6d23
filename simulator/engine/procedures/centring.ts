import { foldIntoRange } from "../../rig/accessories.ts";
import { recordCall } from "../../rig/driver.ts";
import type { Solution } from "../../rig/solver.ts";
import { sleep, type Token } from "../../token.ts";
import { separationArcmin, type Equatorial } from "../../world/sky.ts";
import { MINUTE_MS, modulo } from "../../world/units.ts";
import type { Host } from "../host.ts";

export type CentringCause = "instruction" | "drift" | "flip";

const MAX_CORRECTIONS = 10;
const THRESHOLD_ARCMIN = 1;
const ROTATION_TOLERANCE_DEG = 1;

/** A frame that does not solve is tried again, blind. */
export async function solveWithFailover(
  { world }: Host,
  solve: () => Promise<Solution | null>,
): Promise<Solution | null> {
  if (world.scenario.profile.focalLengthMm === null) {
    throw new Error("Plate solve aborted. The telescope's effective focal length must be specified");
  }
  return (await solve()) ?? solve();
}

/** Takes frames until one solves, or the profile's attempts are used up. The mount tracks through the pauses. */
async function captureAndSolve(host: Host, target: Equatorial, token: Token): Promise<Solution | null> {
  const { world, camera, accessories, solver } = host;
  const { attempts, reattemptMinutes } = world.scenario.profile.plateSolve;
  for (let attempt = 1; ; attempt++) {
    await camera.snapshot(world.stepSeconds.solveExposure, token);
    const { filterSlot, connected } = world.state;
    const restoring = connected.filterWheel ? accessories.changeFilter(filterSlot, host.lifetime) : undefined;
    // The wheel moves during the solve, so its error is raised afterwards.
    restoring?.catch(() => undefined);
    token.throwIfCancelled();
    const solution = await solveWithFailover(host, () => solver.solve(target, token));
    await restoring;
    if (solution || attempt >= attempts) return solution;
    await sleep(world.clock, reattemptMinutes * MINUTE_MS, token);
  }
}

/** Where to send a mount that has not taken a sync, so that it lands on the target. */
function aimOff(target: Equatorial, believed: Equatorial, solved: Equatorial): Equatorial {
  return {
    raHours: modulo(target.raHours + believed.raHours - solved.raHours, 24),
    decDeg: target.decDeg + believed.decDeg - solved.decDeg,
  };
}

/** Nothing looks at the token between a solve and its slew, so a centring cancelled in its sync still slews. */
async function solveAndCorrect(host: Host, target: Equatorial, token: Token): Promise<boolean> {
  const { mount, world, journal } = host;
  for (let round = 0; round < MAX_CORRECTIONS; round++) {
    const solved = (await captureAndSolve(host, target, token))?.place;
    if (!solved) return false;
    const before = mount.position();
    if (separationArcmin(solved, target) <= THRESHOLD_ARCMIN) return true;
    const isSynced = (await mount.sync(solved, host.lifetime)) && separationArcmin(mount.position(), before) >= 1 / 60;
    const j2000 = isSynced ? target : aimOff(target, before, solved);
    await mount.slew(world.sky.ofDate(j2000), token, { j2000, correction: true });
  }
  journal.log("ERROR", "CenteringSolver.Center", "Cancelling centering after 10 unsuccessful slew attempts");
  return false;
}

/** Solves and turns the rotator until the frame lies at the angle, or at its opposite. */
export async function solveAndRotate(host: Host, target: Equatorial, angleDeg: number, token: Token): Promise<boolean> {
  const { state, scenario } = host.world;
  const settings = scenario.profile.rotator;
  for (let round = 1; round < MAX_CORRECTIONS; round++) {
    const solution = await captureAndSolve(host, target, token);
    if (!solution) return false;
    state.rotatorSyncDeg = solution.positionAngleDeg - state.rotatorDeg;
    const distanceDeg = foldIntoRange(angleDeg - state.rotatorSyncDeg, settings) - state.rotatorDeg;
    const nearestDeg = modulo(distanceDeg + 90, 180) - 90;
    if (Math.abs(nearestDeg) <= ROTATION_TOLERANCE_DEG) return true;
    await host.accessories.rotate(state.rotatorDeg + (settings.range === "FULL" ? nearestDeg : distanceDeg), token);
  }
  return false;
}

/** Puts the mount on a J2000 place, after `prepare` if that is given. The whole of it is listed as one `center`. */
export function centre(
  host: Host,
  target: Equatorial,
  cause: CentringCause,
  token: Token,
  prepare?: () => Promise<boolean>,
): Promise<boolean> {
  return recordCall(host.world, "center", { cause }, async () => {
    host.solver.beginCentring();
    if (prepare && !(await prepare())) return false;
    return host.inOneCall?.centre?.(token) ?? solveAndCorrect(host, target, token);
  });
}
