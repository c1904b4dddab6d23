import type { Nina } from "../nina.ts";
import type { Device } from "../scenario.ts";
import type { World } from "../world/world.ts";

/** Time to notice that a link is down or is back, to which the scenario's time for connecting is added. */
const NOTICE_MS = 60_000;
/** A request made just before a route recovers still has to time out. */
const RECOVERY_MS = 30_000;

const ROUTES = {
  weather: ["/v2/api/equipment/safetymonitor/info"],
  mount: ["/v2/api/equipment/mount/info"],
  roof: ["/v2/api/equipment/dome/info", "/v2/api/equipment/info"],
};
export type Subject = keyof typeof ROUTES;
const SUBJECTS = Object.keys(ROUTES) as Subject[];

/** What anybody could have done. The referee excuses only what this puts out of reach. */
export class Reach {
  /** False while whoever runs the simulator has taken the supervisor away. */
  isSupervised = true;
  private readonly world: World;
  private readonly nina: () => Nina | undefined;
  private linkCutMs = -Infinity;
  private readonly blindMs: Record<Subject, number> = { weather: -Infinity, mount: -Infinity, roof: -Infinity };

  constructor(world: World, nina: () => Nina | undefined) {
    this.world = world;
    this.nina = nina;
  }

  update(): void {
    const { clock, faults } = this.world;
    const isDown = this.nina()?.isInitialized !== true;
    const isDeserted = !this.isSupervised && !this.nina()?.sequencer.isRunning;
    if (isDown || isDeserted || faults.isAway("mount")) this.linkCutMs = clock.nowMs;
    const isBlind = isDown || !this.isSupervised;
    if (!isBlind && faults.isCalm) return;
    for (const subject of SUBJECTS) {
      if (isBlind || faults.spoilsAny(ROUTES[subject])) this.blindMs[subject] = clock.nowMs;
    }
  }

  whyNot(device: Device): string | undefined {
    if (!this.nina()) return "N.I.N.A. is not running.";
    return this.world.faults.isAway(device) ? `The ${device} cannot be connected.` : undefined;
  }

  defiesPark(): boolean {
    const { faults } = this.world;
    return faults.has("parkFails") || faults.has("parkIgnored") || faults.has("parkNeverArrives");
  }

  /** Whether the mount is connected, or there has been time to reconnect it since `neededSinceMs`. */
  hasMount(neededSinceMs = -Infinity): boolean {
    const { state, scenario, clock } = this.world;
    if (state.connected.mount) return this.nina()?.isInitialized === true;
    return clock.nowMs - Math.max(this.linkCutMs, neededSinceMs) > NOTICE_MS + scenario.durations.connect * 1000;
  }

  /** Whether a supervisor is alive, and N.I.N.A. would tell it about this. */
  canSee(subject: Subject): boolean {
    return this.world.clock.nowMs - this.blindMs[subject] > RECOVERY_MS;
  }
}
