import { sleep, type Token } from "../token.ts";
import type { World } from "../world/world.ts";
import type { Container } from "./container.ts";

const NO_TIME_MS = 1000;
const MOST_PASSES = 100;
/** A counted loop whose frames all fail at once runs through its count, and ends by itself. */
const MOST_COUNTED_PASSES = 1000;
const PAUSE_MS = 1000;

/** The pauses given so far to loops that spin. They are not work, so a loop around them can tell that it spins too. */
const pausedMs = new WeakMap<World, number>();

/** Watches one run of a loop. N.I.N.A. never pauses between passes, so a loop with nothing to wait for runs flat out. */
export class SpinWatch {
  private readonly loop: Container;
  private readonly world: World;
  private sinceMs = -Infinity;
  private passes = 0;

  constructor(loop: Container) {
    this.loop = loop;
    this.world = loop.host.world;
  }

  /** Counts a pass that is about to begin, and returns whether the loop spins. */
  countPass(): boolean {
    const workedMs = this.world.clock.nowMs - (pausedMs.get(this.world) ?? 0);
    if (workedMs - this.sinceMs > NO_TIME_MS) {
      this.sinceMs = workedMs;
      this.passes = 0;
    }
    const passes = this.passes++;
    if (passes < MOST_PASSES) return false;
    const isCounted = this.loop.conditions.some((condition) => condition.type.className === "LoopCondition");
    const most = isCounted ? MOST_COUNTED_PASSES : MOST_PASSES;
    if (passes === most) this.world.emit("spin", { container: this.loop.name ?? "", passes });
    return passes >= most;
  }

  /** On a virtual clock, a loop that spins would stop time for good. */
  async letTimePass(token: Token): Promise<void> {
    await sleep(this.world.clock, PAUSE_MS, token);
    pausedMs.set(this.world, (pausedMs.get(this.world) ?? 0) + PAUSE_MS);
  }
}
