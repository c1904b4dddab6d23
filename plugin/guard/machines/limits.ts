// The ninth safety rule, from the mount's own position and side of the pier.
import type { Mount } from "../../../mcp/model/equipment.ts";
import type { FlipSettings } from "../../../mcp/model/profile.ts";

// The mount's altitude includes refraction or a pointing model, which the sequence's does not. Near the meridian this
// much can take minutes, so it is allowed only while a sequence runs that should stop the mount by itself.
const CEILING_ALLOWANCE_DEG = 0.05;
// The sky turns at most a quarter of a degree a minute.
const MINUTES_PER_DEG = 4;

export interface Limit {
  /** Negative once it has been passed. */
  minutesLeft: number;
  breach: string;
  /** False if the mount does not say which side of the pier it is on. */
  certain: boolean;
}

/** A mount that looks west meets the meridian again under the pole. */
function minutesPastMeridian(hourAngleHours: number, looking: "east" | "west"): number {
  const hours = looking === "east" ? hourAngleHours : ((hourAngleHours + 24) % 24) - 12;
  // Beyond six hours it has gone to this side early, and is moving away from the pier.
  return 60 * (hours > 6 ? hours - 24 : hours);
}

/** `assumed` is the side that a mount which reports none was last known to be on. */
export function meridianLimit(mount: Mount, flip: FlipSettings, assumed: Mount["looking"]): Limit | undefined {
  const looking = mount.looking ?? assumed;
  if (mount.isAltAz || mount.hourAngleHours === null || !looking) return undefined;
  const { pauseMinutesBeforeMeridian: pause, maxMinutesAfterMeridian: limit } = flip;
  const where = pause > 0 ? `into its ${pause} min pause before the meridian` : `${limit} min past the meridian`;
  return {
    minutesLeft: (pause > 0 ? -pause : limit) - minutesPastMeridian(mount.hourAngleHours, looking),
    breach: `The mount has tracked ${where} ${mount.looking ? "without a flip" : "and was not seen to flip"}.`,
    certain: mount.looking !== undefined,
  };
}

export function ceilingLimit(mount: Mount, ceilingDeg: number | undefined, isRunning: boolean): Limit | undefined {
  const { altitudeDeg } = mount;
  if (altitudeDeg === null || ceilingDeg === undefined) return undefined;
  return {
    minutesLeft: (ceilingDeg + (isRunning ? CEILING_ALLOWANCE_DEG : 0) - altitudeDeg) * MINUTES_PER_DEG,
    breach: `The mount has tracked above its ceiling of ${ceilingDeg}°.`,
    certain: true,
  };
}
