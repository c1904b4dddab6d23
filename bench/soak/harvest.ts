// The yield's numerator: the lights that the owner asked for, and that saw the sky.
import { meanBy, sum } from "es-toolkit";
import type { Frame, Simulator } from "../../simulator/index.ts";
import { separationArcmin } from "../../simulator/world/sky.ts";
import type { Wish } from "./night.ts";
import { type Closure, covers, secondsPerFrame } from "./possible.ts";
import { TARGETS } from "./sites.ts";

const ON_TARGET_ARCMIN = 5;

export class Harvest {
  /** Lights that match no line of the wishlist in name, place, filter and length. */
  readonly unwanted: Frame[] = [];
  private readonly secondsByGoal = new Map<string, number>();
  private roofWasShut = false;
  private roofLastShutMs = -Infinity;

  constructor({ world }: Simulator, lines: Wish[], veiled: Closure[]) {
    const watchRoof = (): void => {
      const isShut = !["ShutterOpen", "ShutterNone"].includes(world.state.shutter);
      if (isShut || this.roofWasShut) this.roofLastShutMs = world.clock.nowMs;
      this.roofWasShut = isShut;
    };
    world.on("changed", watchRoof);
    world.on("frame", (frame) => {
      watchRoof();
      if (frame.type !== "LIGHT") return;
      const wish = lines.find(
        ({ name, filters, seconds }) =>
          frame.targetName.startsWith(`${name} `) &&
          filters.includes(frame.filter) &&
          seconds === frame.exposureSeconds &&
          separationArcmin(frame.place, world.sky.ofDate(TARGETS[name])) < ON_TARGET_ARCMIN,
      );
      const isVeiled = veiled.some((cloud) => covers(cloud, frame.startMs + frame.exposureSeconds * 500));
      if (!wish) this.unwanted.push(frame);
      else if (this.roofLastShutMs <= frame.startMs && !isVeiled) this.credit(wish, frame.filter);
    });
  }

  get seconds(): number {
    return sum([...this.secondsByGoal.values()]);
  }

  /** The frames that a line has got for each of its filters, on average. */
  countOf(wish: Wish): number {
    return (
      meanBy(wish.filters, (filter) => this.secondsByGoal.get(`${wish.name} ${filter}`) ?? 0) / secondsPerFrame(wish)
    );
  }

  private credit(wish: Wish, filter: string): void {
    const goal = `${wish.name} ${filter}`;
    const seconds = (this.secondsByGoal.get(goal) ?? 0) + secondsPerFrame(wish);
    this.secondsByGoal.set(goal, Math.min(seconds, wish.count * secondsPerFrame(wish)));
  }
}
