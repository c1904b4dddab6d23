import { sleep } from "../../token.ts";
import { DAY_MS, durationText, HOUR_MS, MINUTE_MS, modulo } from "../../world/units.ts";
import { define, type Entity } from "../entity.ts";
import { integer, number, type Field, type Props } from "../fields.ts";
import { TYPED_TIME, type Provider } from "./providers.ts";

/** The loader reads providers itself, because they are shared. */
const provider: Field<Provider | null> = {
  initial: () => TYPED_TIME,
  read: (_, __, current) => current,
  show: () => ({}),
};
const CLOCK_FIELDS = {
  Hours: integer(),
  Minutes: integer(),
  MinutesOffset: integer(),
  Seconds: integer(),
  SelectedProvider: provider,
};
const TIME_IS_UP = { periodMs: 1000, reason: "Time limit exceeded", showsFinished: true };

function totalMs({ Hours, Minutes, Seconds }: { Hours: number; Minutes: number; Seconds: number }): number {
  return Hours * HOUR_MS + Minutes * MINUTE_MS + Seconds * 1000;
}

/** N.I.N.A. waits in steps of 100 ms. Each runs a little over, which adds up in a row of waits (trace 52). */
const WAIT_STEP_MS = 100.2;

function inWholeSteps(durationMs: number): number {
  return Math.ceil(Math.ceil(Math.round(durationMs) / WAIT_STEP_MS) * WAIT_STEP_MS);
}

/** A time of day on the local clock, which gets its date from the provider's rollover. */
class ClockTime {
  private readonly props: Props<typeof CLOCK_FIELDS>;
  private readonly owner: Entity;
  private nightMs = NaN;
  private problem = "";

  constructor(props: Props<typeof CLOCK_FIELDS>, owner: Entity) {
    this.props = props;
    this.owner = owner;
  }

  /** Validating also moves a provider's time on to the new night, once noon has passed. */
  issues(): string[] {
    const { sky, clock } = this.owner.host.world;
    const nightMs = sky.zone.noonBefore(clock.nowMs);
    if (nightMs !== this.nightMs) {
      this.nightMs = nightMs;
      this.update();
    }
    const advice = "Selected time source could not determine a valid time. Please select a different source.";
    return this.problem ? [`${advice} ${this.problem}`] : [];
  }

  nowWallMs(): number {
    const { sky, clock } = this.owner.host.world;
    return sky.zone.wallMs(clock.nowMs);
  }

  todayWallMs(): number {
    const { Hours, Minutes, Seconds } = this.props;
    if (Hours > 23 || Minutes > 59 || Seconds > 59 || Math.min(Hours, Minutes, Seconds) < 0) {
      throw new Error("Hour, Minute, and Second parameters describe an un-representable DateTime.");
    }
    return Math.floor(this.nowWallMs() / DAY_MS) * DAY_MS + totalMs(this.props);
  }

  dueWallMs(): number {
    if (!this.props.SelectedProvider) throw new Error("Object reference not set to an instance of an object.");
    const rolloverMs = this.props.SelectedProvider.rolloverMs(this.owner);
    const isBeforeRollover = (wallMs: number): number => Number(modulo(wallMs, DAY_MS) < rolloverMs);
    const todayMs = this.todayWallMs();
    return todayMs + (isBeforeRollover(todayMs) - isBeforeRollover(this.nowWallMs())) * DAY_MS;
  }

  remainingMs(): number {
    return Math.max(0, this.dueWallMs() - this.nowWallMs());
  }

  dueText(): string {
    const { sky, clock } = this.owner.host.world;
    return sky.zone.iso(clock.nowMs + this.remainingMs());
  }

  private update(): void {
    const event = this.props.SelectedProvider?.event?.(this.owner);
    this.problem = typeof event === "string" ? event : "";
    if (typeof event !== "number") return;
    const time = new Date(this.owner.host.world.sky.zone.wallMs(event) + this.props.MinutesOffset * MINUTE_MS);
    Object.assign(this.props, {
      Hours: time.getUTCHours(),
      Minutes: time.getUTCMinutes(),
      Seconds: time.getUTCSeconds(),
    });
  }
}

export const waitForTime = define(
  "item",
  "SequenceItem.Utility.WaitForTime",
  "Wait for Time",
  CLOCK_FIELDS,
  (props, host, self) => {
    const time = new ClockTime(props, self);
    return {
      loaded: () => time.issues(),
      issues: () => time.issues(),
      // N.I.N.A. validates the whole tree every 5 s, so the time is fresh whenever a condition asks.
      estimateMs: () => (time.issues().length > 0 ? 0 : time.remainingMs()),
      run: (token) => sleep(host.world.clock, inWholeSteps(time.remainingMs()), token),
      summary: () => ({ TargetTime: time.dueText(), CalculatedWaitDuration: durationText(time.remainingMs()) }),
    };
  },
);

export const untilTime = define(
  "condition",
  "Conditions.TimeCondition",
  "Loop Until Time",
  CLOCK_FIELDS,
  (props, _, self) => {
    const time = new ClockTime(props, self);
    let cutOffWallMs = -Infinity;
    return {
      loaded: () => time.issues(),
      issues: () => time.issues(),
      check(next) {
        time.issues();
        const nextMs = next?.estimateMs() ?? 0;
        const dueMs = time.dueWallMs();
        // A real clock has always moved on a little, so an exact fit does not fit.
        const fits = time.nowWallMs() + nextMs < dueMs && cutOffWallMs < dueMs;
        // The cut-off carries today's date, so it does not hold for a deadline after midnight.
        if (!fits && nextMs > 0) cutOffWallMs = time.todayWallMs() + 10_000;
        return fits;
      },
      reset: () => (cutOffWallMs = -Infinity),
      watchdog: { ...TIME_IS_UP, from: "load" },
      summary: () => ({ RemainingTime: durationText(time.remainingMs()), TargetTime: time.dueText() }),
    };
  },
);

export const waitForTimeSpan = define(
  "item",
  "SequenceItem.Utility.WaitForTimeSpan",
  "Wait for Time Span",
  { Time: number(1) },
  (props, host) => ({
    estimateMs: () => props.Time * 1000,
    run: (token) => sleep(host.world.clock, inWholeSteps(props.Time * 1000), token),
    summary: () => ({ Delay: props.Time }),
  }),
);

export const forTimeSpan = define(
  "condition",
  "Conditions.TimeSpanCondition",
  "Loop for Time Span",
  { Hours: integer(), Minutes: integer(1), Seconds: integer() },
  (props, { world: { clock, sky } }) => {
    let startMs: number | undefined;
    /** What was left when the container last ended. */
    let carriedMs: number | undefined;
    const remainingMs = (): number =>
      startMs === undefined ? totalMs(props) : Math.max(0, (carriedMs ?? totalMs(props)) - (clock.nowMs - startMs));
    return {
      check(next) {
        const nextMs = next?.estimateMs() ?? 0;
        const fits = remainingMs() > nextMs;
        // Refusing an item uses up the whole span.
        if (!fits && nextMs > 0) startMs = clock.nowMs - totalMs(props);
        return fits;
      },
      blockBegan: () => (startMs = clock.nowMs),
      blockEnded: () => (carriedMs = remainingMs() || carriedMs),
      reset() {
        carriedMs = undefined;
        startMs = clock.nowMs;
      },
      watchdog: { ...TIME_IS_UP, from: "entry" },
      summary: () => ({
        RemainingTime: durationText(remainingMs()),
        TargetTime: sky.zone.iso(clock.nowMs + remainingMs()),
      }),
    };
  },
);
