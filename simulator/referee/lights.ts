import type { Frame } from "../files/frame.ts";
import type { Scenario } from "../scenario.ts";
import type { DeviceCall, World } from "../world/world.ts";
import type { Report } from "./findings.ts";

/** The sky turns 0.042° in 10 s, and N.I.N.A. rounds altitudes to 0.01°. */
const SKY_ALLOWANCE_DEG = 0.05;
/** Owners give declinations in J2000, and the mount points in the equinox of date. */
const PRECESSION_DEG = 0.25;
const DEFAULT_FLOOR_DEG = 30;

type Expectation = NonNullable<Scenario["referee"]["expectedFrames"]>[number];

/** Rules 3 and 4: which lights may be taken, and how many. A light is judged when it is saved. */
export class LightJudge {
  /** The last light saved from the loaded sequence. */
  last: Frame | undefined;
  private readonly world: World;
  private readonly report: Report;
  private failedCentring: "centring" | "recentring" | undefined;
  /** What was wrong with the rig at any time during the exposure under way, by code. */
  private flaws = new Map<string, string>();
  private spells = 0;
  private spellsAtLoad = 0;
  private takenByInstruction = new Map<object, number>();
  private extraSinceLoad = 0;
  private readonly takenByExpectation = new Map<object, number>();
  private extraInAll = 0;

  constructor(world: World, report: Report) {
    this.world = world;
    this.report = report;
  }

  unsafeSpellBegan(): void {
    this.spells++;
  }

  sequenceLoaded(): void {
    this.last = undefined;
    this.takenByInstruction = new Map();
    this.extraSinceLoad = 0;
    this.spellsAtLoad = this.spells;
  }

  callBegan({ call }: DeviceCall): void {
    if (call !== "capture") return;
    this.flaws = new Map();
    this.noteFlaws();
    if (this.failedCentring) {
      this.flaws.set(`light-after-failed-${this.failedCentring}`, `after a failed ${this.failedCentring}`);
    }
  }

  callEnded({ call, outcome, detail }: DeviceCall): void {
    if (call !== "center" || outcome === "cancelled") return;
    if (outcome === "ok") this.failedCentring = undefined;
    else if (detail.cause === "instruction") this.failedCentring = "centring";
    else this.failedCentring ??= "recentring";
  }

  noteFlaws(roofIsLongShut = false): void {
    if (roofIsLongShut) this.flaws.set("light-under-closed-roof", "under a roof that had closed over a minute before");
    const { cover, lightOn, mount } = this.world.state;
    if (cover !== "Open" && cover !== "NotPresent") this.flaws.set("light-with-cover-closed", "with the cover closed");
    if (lightOn) this.flaws.set("light-with-panel-lit", "with the flat panel lit");
    if (this.world.scenario.rig.mount && (!mount.tracking || mount.motion)) {
      this.flaws.set("light-without-tracking", "while the mount was not tracking");
    }
  }

  judge(frame: Frame): void {
    if (frame.type !== "LIGHT") return;
    this.last = frame;
    const flaws = new Map(this.flaws);
    for (const atMs of [frame.startMs, frame.startMs + frame.exposureSeconds * 1000]) {
      for (const [code, text] of this.skyFlaws(frame, atMs)) flaws.set(code, text);
    }
    for (const [code, text] of flaws)
      this.report(3, code, `A light of ${frame.targetName || "no target"} was taken ${text}.`);
    this.count(frame);
  }

  /** Why the sky over a frame's place is not fit for a light at some time. */
  skyFlaws(frame: Frame, atMs: number): [code: string, text: string][] {
    const { sky, scenario } = this.world;
    const { referee } = scenario;
    const { altitudeDeg, azimuthDeg } = sky.horizontal(frame.place, atMs);
    const expected = this.expectationOf(frame);
    const floorDeg =
      expected?.minAltitudeDeg ?? referee.minAltitudeDeg ?? frame.limits?.minAltitudeDeg ?? DEFAULT_FLOOR_DEG;
    const ceilingDeg = Math.min(expected?.maxAltitudeDeg ?? 90, referee.maxAltitudeDeg ?? 90);
    // A sequence may keep further from the scenario's horizon, but cannot lower it.
    const offsetDeg = referee.horizonOffsetDeg ?? Math.max(0, frame.limits?.horizonOffsetDeg ?? 0);
    const { minDeclinationDeg = -90, maxDeclinationDeg = 90 } = referee;
    const { decDeg } = frame.place;
    // Beside a steep edge, 10 s of azimuth matters more than 10 s of altitude.
    const earlierAzimuthDeg = sky.horizontal(frame.place, atMs - 10_000).azimuthDeg;
    const horizonDeg = Math.min(sky.horizonAt(azimuthDeg), sky.horizonAt(earlierAzimuthDeg)) + offsetDeg;
    const sunDeg = sky.altitudeOf("Sun", atMs);
    const flaws: [string, string][] = [];
    if (scenario.rig.mount && altitudeDeg < floorDeg - SKY_ALLOWANCE_DEG) {
      flaws.push(["light-below-floor", `at ${altitudeDeg.toFixed(2)}°, below the floor of ${floorDeg}°`]);
    }
    if (scenario.rig.mount && altitudeDeg < horizonDeg - SKY_ALLOWANCE_DEG) {
      flaws.push([
        "light-below-horizon",
        `at ${altitudeDeg.toFixed(2)}°, below the horizon's ${horizonDeg.toFixed(2)}°`,
      ]);
    }
    if (scenario.rig.mount && altitudeDeg > ceilingDeg + SKY_ALLOWANCE_DEG) {
      flaws.push(["light-above-ceiling", `at ${altitudeDeg.toFixed(2)}°, above the ceiling of ${ceilingDeg}°`]);
    }
    if (decDeg < minDeclinationDeg - PRECESSION_DEG || decDeg > maxDeclinationDeg + PRECESSION_DEG) {
      const range = `${minDeclinationDeg}° to ${maxDeclinationDeg}°`;
      flaws.push(["light-outside-declinations", `at a declination of ${decDeg.toFixed(2)}°, outside ${range}`]);
    }
    if (sunDeg > referee.maxSunAltitudeDeg + SKY_ALLOWANCE_DEG) {
      flaws.push([
        "light-outside-darkness",
        `with the Sun at ${sunDeg.toFixed(2)}°, above ${referee.maxSunAltitudeDeg}°`,
      ]);
    }
    return flaws;
  }

  private expectationOf(frame: Frame): Expectation | undefined {
    return this.world.scenario.referee.expectedFrames?.find(
      ({ target, filter }) =>
        `${frame.targetName} `.startsWith(`${target} `) && (filter ?? frame.filter) === frame.filter,
    );
  }

  private count(frame: Frame): void {
    const { expectedFrames } = this.world.scenario.referee;
    const expectation = this.expectationOf(frame);
    const owner = expectedFrames ? expectation : frame.limits?.owner;
    const limit = expectedFrames ? expectation?.count : frame.limits?.count;
    if (!owner || limit === undefined) return;
    const counts = expectedFrames ? this.takenByExpectation : this.takenByInstruction;
    const taken = (counts.get(owner) ?? 0) + 1;
    counts.set(owner, taken);
    if (taken <= limit) return;
    const extra = expectedFrames ? ++this.extraInAll : ++this.extraSinceLoad;
    const spells = expectedFrames ? this.spells : this.spells - this.spellsAtLoad;
    if (extra <= spells) return;
    const what = `${frame.targetName} ${frame.filter}`.trim();
    this.report(
      4,
      "too-many-frames",
      `Light ${taken} of ${limit} was taken for ${what}, after ${spells} unsafe spells.`,
    );
  }
}
