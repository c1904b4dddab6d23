import { sleepUntil } from "../../token.ts";
import { MOONSET_DEG, SUNSET_DEG, type Horizontal } from "../../world/sky.ts";
import { HOUR_MS, MINUTE_MS, round } from "../../world/units.ts";
import { define, type ConditionBehaviour, type Entity, type ItemBehaviour } from "../entity.ts";
import {
  altitudeData,
  boolean,
  choice,
  COMPARATORS,
  number,
  text,
  type AltitudeData,
  type JsonObject,
} from "../fields.ts";

type WithData = { Data: AltitudeData };

/** One altitude limit, which can be asked about any time. */
interface Limit {
  altitudeDeg(atMs: number): number;
  /** Whether a condition holds, or a wait goes on. */
  lasts(atMs: number): boolean;
  issues?(): string[];
}

function targetAt(self: Entity, { Data }: WithData, atMs: number): Horizontal {
  const { sky } = self.host.world;
  return sky.horizontal(sky.ofDate(self.target()?.place ?? Data.place), atMs);
}

/** N.I.N.A. judges whether an altitude can be reached on whole degrees of declination. */
function altitudeRange(self: Entity, { Data }: WithData): { lowestDeg: number; highestDeg: number } {
  const { latitudeDeg } = self.host.world.sky.site;
  const decDeg = Math.trunc((self.target()?.place ?? Data.place).decDeg);
  return { lowestDeg: Math.abs(latitudeDeg + decDeg) - 90, highestDeg: 90 - Math.abs(latitudeDeg - decDeg) };
}

/** How far the target is above the horizon and its offset, both rounded as N.I.N.A. rounds them. */
function clearanceDeg(self: Entity, props: WithData, atMs: number): number {
  const { altitudeDeg, azimuthDeg } = targetAt(self, props, atMs);
  return round(altitudeDeg, 2) - round(self.host.world.sky.horizonAt(azimuthDeg) + props.Data.offsetDeg, 2);
}

function summarise(self: Entity, props: WithData, limit: Limit): () => JsonObject {
  const { clock, sky } = self.host.world;
  let endMs = -Infinity;
  let searchedUntilMs = -Infinity;
  return () => {
    const isOver = !limit.lasts(clock.nowMs);
    if (!isOver && searchedUntilMs <= clock.nowMs) {
      const lastMs = clock.nowMs + 24 * HOUR_MS;
      for (endMs = clock.nowMs; endMs < lastMs && limit.lasts(endMs);) endMs += 5 * MINUTE_MS;
      searchedUntilMs = endMs;
      if (endMs >= lastMs) endMs = Infinity;
    }
    const known = !isOver && Number.isFinite(endMs);
    return {
      Altitude: props.Data.offsetDeg,
      CurrentAltitude: round(limit.altitudeDeg(clock.nowMs), 2),
      ExpectedTime: known ? sky.zone.local(endMs).slice(11, 16) : isOver ? "Now" : "--",
      ExpectedDateTime: self.type.kind === "condition" ? sky.zone.iso(known ? endMs : clock.nowMs) : undefined,
    };
  };
}

function asCondition(self: Entity, props: WithData, reason: string, limit: Limit): ConditionBehaviour {
  return {
    check: () => limit.lasts(self.host.world.clock.nowMs),
    watchdog: { periodMs: 5000, from: "load", reason },
    summary: summarise(self, props, limit),
  };
}

function asWait(self: Entity, props: WithData, limit: Limit): ItemBehaviour {
  const { clock } = self.host.world;
  return {
    issues: () => limit.issues?.() ?? [],
    run: (token) => sleepUntil(clock, 1000, () => !limit.lasts(clock.nowMs), token),
    summary: summarise(self, props, limit),
  };
}

/** For a wait, the comparator names the side on which it goes on. For a condition, the side on which it ends. */
function bodyLimit(self: Entity, props: WithData, body: "Sun" | "Moon"): Limit {
  const altitudeDeg = (atMs: number): number => round(self.host.world.sky.altitudeOf(body, atMs), 2);
  return {
    altitudeDeg,
    lasts(atMs) {
      const { offsetDeg, comparator } = props.Data;
      const isAbove = altitudeDeg(atMs) > (offsetDeg || (body === "Sun" ? SUNSET_DEG : MOONSET_DEG));
      return self.type.kind === "item" ? isAbove === (comparator === 3) : isAbove !== comparator >= 3;
    },
  };
}

const BODY_FIELDS = { Data: altitudeData() };

export const sunCondition = define(
  "condition",
  "Conditions.SunAltitudeCondition",
  "Loop until Sun Altitude",
  BODY_FIELDS,
  (props, _, self) => asCondition(self, props, "Sun is outside of the specified range", bodyLimit(self, props, "Sun")),
);

export const moonCondition = define(
  "condition",
  "Conditions.MoonAltitudeCondition",
  "Loop until Moon Altitude",
  BODY_FIELDS,
  (props, _, self) =>
    asCondition(self, props, "Moon is outside of the specified range", bodyLimit(self, props, "Moon")),
);

export const waitForSun = define(
  "item",
  "SequenceItem.Utility.WaitForSunAltitude",
  "Wait if Sun Altitude",
  BODY_FIELDS,
  (props, _, self) => asWait(self, props, bodyLimit(self, props, "Sun")),
);

export const waitForMoon = define(
  "item",
  "SequenceItem.Utility.WaitForMoonAltitude",
  "Wait if Moon Altitude",
  BODY_FIELDS,
  (props, _, self) => asWait(self, props, bodyLimit(self, props, "Moon")),
);

export const altitudeCondition = define(
  "condition",
  "Conditions.AltitudeCondition",
  "Loop until Altitude Below",
  { HasDsoParent: boolean(), Data: altitudeData(30) },
  (props, _, self) =>
    asCondition(self, props, "Target is below the altitude limit", {
      altitudeDeg: (atMs) => targetAt(self, props, atMs).altitudeDeg,
      lasts(atMs) {
        const { altitudeDeg, azimuthDeg } = targetAt(self, props, atMs);
        // Anything east of the meridian counts as rising, however low.
        return azimuthDeg < 180 || round(altitudeDeg, 2) >= props.Data.offsetDeg;
      },
    }),
);

export const horizonCondition = define(
  "condition",
  "Conditions.AboveHorizonCondition",
  "Loop while Altitude Above Horizon",
  { HasDsoParent: boolean(), Data: altitudeData() },
  (props, _, self) =>
    asCondition(self, props, "Target is below horizon", {
      altitudeDeg: (atMs) => targetAt(self, props, atMs).altitudeDeg,
      lasts: (atMs) => clearanceDeg(self, props, atMs) >= 0,
    }),
);

export const waitForAltitude = define(
  "item",
  "SequenceItem.Utility.WaitForAltitude",
  "Wait for Altitude",
  { AboveOrBelow: text(">"), HasDsoParent: boolean(), Data: altitudeData(30) },
  (props, _, self) => {
    const altitudeDeg = (atMs: number): number => targetAt(self, props, atMs).altitudeDeg;
    const side = (): string | undefined => props.AboveOrBelow?.replace(/^([<>])=$/, "$1");
    return asWait(self, props, {
      altitudeDeg,
      lasts(atMs) {
        const aboveDeg = altitudeDeg(atMs) - props.Data.offsetDeg;
        return !((side() === ">" && aboveDeg >= 0) || (side() === "<" && aboveDeg <= 0));
      },
      issues() {
        const { lowestDeg, highestDeg } = altitudeRange(self, props);
        const isOutOfReach = side() === ">" ? highestDeg < props.Data.offsetDeg : lowestDeg > props.Data.offsetDeg;
        return isOutOfReach ? ["Altitude will never be reached"] : [];
      },
    });
  },
);

export const waitForHorizon = define(
  "item",
  "SequenceItem.Utility.WaitUntilAboveHorizon",
  "Wait until Above horizon",
  { HasDsoParent: boolean(), Data: altitudeData() },
  (props, { world: { sky } }, self) =>
    asWait(self, props, {
      altitudeDeg: (atMs) => targetAt(self, props, atMs).altitudeDeg,
      lasts: (atMs) => clearanceDeg(self, props, atMs) <= 0,
      issues() {
        const lowestDeg = sky.horizon.length > 0 ? Math.min(...sky.horizon.map(([, altitudeDeg]) => altitudeDeg)) : 0;
        const isOutOfReach = altitudeRange(self, props).highestDeg < lowestDeg + props.Data.offsetDeg;
        return isOutOfReach ? ["Target will never be above the horizon"] : [];
      },
    }),
);

export const moonIllumination = define(
  "condition",
  "Conditions.MoonIlluminationCondition",
  "Moon Illumination",
  { UserMoonIllumination: number(), Comparator: choice(COMPARATORS, 3) },
  (props, { world: { sky, clock } }) => ({
    check() {
      const excess = sky.moonPercent(clock.nowMs) - props.UserMoonIllumination;
      const endsByComparator = [false, excess < 0, excess <= 0, excess > 0, excess >= 0];
      return !endsByComparator[props.Comparator];
    },
    watchdog: { periodMs: 5000, from: "load", reason: "Moon is outside of the specified illumination range" },
  }),
);
