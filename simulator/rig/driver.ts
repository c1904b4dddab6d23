import type { Journal } from "../journal.ts";
import type { Scenario } from "../scenario.ts";
import { CANCELLED, sleep, type Token } from "../token.ts";
import type { DeviceCall, World } from "../world/world.ts";
import type { RigState } from "./state.ts";

/** Lists a call in the world's log for as long as `work` takes. A result of false counts as a failure. */
export async function recordCall<T>(
  world: World,
  name: string,
  detail: Record<string, unknown>,
  work: () => Promise<T>,
): Promise<T> {
  const call: DeviceCall = { call: name, atMs: world.clock.nowMs, detail };
  world.calls.push(call);
  world.emit("callBegan", call);
  try {
    const result = await work();
    call.outcome = result === false ? "failed" : "ok";
    return result;
  } catch (error) {
    call.outcome = error === CANCELLED ? "cancelled" : "failed";
    throw error;
  } finally {
    call.untilMs = world.clock.nowMs;
    world.emit("callEnded", call);
  }
}

/** N.I.N.A.'s side of a device. It lasts as long as the process, while the hardware's state lasts longer. */
export abstract class Driver {
  protected readonly world: World;
  protected readonly journal: Journal;
  protected readonly state: RigState;
  protected readonly scenario: Scenario;

  constructor(world: World, journal: Journal) {
    this.world = world;
    this.journal = journal;
    this.state = world.state;
    this.scenario = world.scenario;
  }

  protected call<T>(name: string, detail: Record<string, unknown>, work: () => Promise<T>): Promise<T> {
    return this.journal.open ? recordCall(this.world, name, detail, work) : Promise.reject(CANCELLED);
  }

  protected wait(seconds: number, token: Token): Promise<void> {
    return sleep(this.world.clock, seconds * 1000, token);
  }
}
