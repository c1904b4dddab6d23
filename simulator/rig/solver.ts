import type { Exposure } from "../files/frame.ts";
import type { Fault } from "../scenario.ts";
import type { Token } from "../token.ts";
import { seesStars } from "../world/optics.ts";
import { type Equatorial, separationArcmin } from "../world/sky.ts";
import { modulo } from "../world/units.ts";
import { Driver } from "./driver.ts";
import { mountPlace, pointingErrorArcmin } from "./state.ts";

export interface Solution {
  /** J2000. */
  place: Equatorial;
  positionAngleDeg: number;
}

const BACKGROUND_SOLVE_SECONDS = 4;

/** Moves a place along its meridian: northwards, unless the pole is in the way. */
export function offBy({ raHours, decDeg }: Equatorial, arcmin: number): Equatorial {
  const northDeg = decDeg + arcmin / 60;
  return { raHours, decDeg: northDeg <= 90 ? northDeg : decDeg - arcmin / 60 };
}

/** The plate solver, which tells where the telescope truly points. */
export class Solver extends Driver {
  /** The fault that has picked the centring under way by its number. */
  private spoiler: Fault | undefined;

  beginCentring(): void {
    this.spoiler = this.world.faults.strike("centringFails");
  }

  /** Solves the frame that has just been taken. The true sky needs no hint. */
  solve(_hint: Equatorial, token: Token): Promise<Solution | null> {
    const { world, state } = this;
    const isSpoilt = world.faults.all("centringFails").some((fault) => fault === this.spoiler || !fault.nth);
    const solution =
      isSpoilt || state.mount.motion || !seesStars(world) || this.isBarren(mountPlace(world))
        ? null
        : this.solutionFor(mountPlace(world), pointingErrorArcmin(world));
    return this.run("solve", world.stepSeconds.solve, solution, token);
  }

  solveLight(light: Exposure, _hint: Equatorial, token: Token): Promise<Solution | null> {
    const solution =
      light.stars > 0 && !this.isBarren(light.place) ? this.solutionFor(light.place, light.pointingErrorArcmin) : null;
    return this.run("driftSolve", BACKGROUND_SOLVE_SECONDS, solution, token);
  }

  private isBarren(believed: Equatorial): boolean {
    const { faults, sky } = this.world;
    const fault = faults
      .all("fieldWillNotSolve")
      .find((field) => separationArcmin(field, sky.toJ2000(believed)) <= field.radiusDeg * 60);
    if (fault) faults.struck.add(fault);
    return fault !== undefined;
  }

  /** Crossing the pier turns the frame upside down on the sky. */
  private solutionFor(believed: Equatorial, errorArcmin: number): Solution {
    const { rotatorDeg, mount } = this.state;
    return {
      place: offBy(this.world.sky.toJ2000(believed), errorArcmin),
      positionAngleDeg: modulo(rotatorDeg + (mount.pierSide === "pierEast" ? 180 : 0), 360),
    };
  }

  private async run(name: string, seconds: number, solution: Solution | null, token: Token): Promise<Solution | null> {
    await this.call(name, {}, async () => {
      await this.wait(seconds, token);
      return solution !== null;
    });
    if (!solution) {
      this.journal.log("ERROR", "ASTAPSolver.ReadResult", "ASTAP - Plate solve failed.");
      this.journal.emit("ERROR-PLATESOLVE");
    }
    return solution;
  }
}
