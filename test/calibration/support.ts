import { expect } from "vitest";
import { advanceUntil, withClock } from "../support/nights.ts";
import type { Observatory } from "../support/observatory.ts";

export const evening = (day: number) =>
  `${new Date(Date.UTC(2026, 10, day)).toISOString().slice(0, 10)}T17:00:00-06:00`;

/** One `run_night`, with nothing else alive until its sequence ends. Returns its answer and the frames that it took. */
export async function runAlone(observatory: Observatory, from?: string) {
  const { simulator } = observatory;
  if (from) await observatory.runTo(from);
  const before = simulator.frames.length;
  const { data } = await withClock(observatory, () => observatory.ok("run_night"), 5);
  await advanceUntil(observatory, () => !simulator.isSequenceRunning, 600);
  const frames = simulator.frames.slice(before);
  return { ...data, frames, counts: countKinds(frames) };
}

/** `{ "LIGHT L": 5, "FLAT L 35": 20, "DARK 120": 20, BIAS: 30 }` */
export function countKinds(frames: any[]) {
  const counts: Record<string, number> = {};
  for (const { type, filter, exposureSeconds, rotatorDeg } of frames) {
    const angle = type === "FLAT" && !Number.isNaN(rotatorDeg) && String(Math.round(rotatorDeg));
    const kind = [type, type === "DARK" ? exposureSeconds : type !== "BIAS" && filter, angle].filter(Boolean).join(" ");
    counts[kind] = (counts[kind] ?? 0) + 1;
  }
  return counts;
}

export const lacking = async ({ ok }: Observatory) => (await ok("get_night_status")).data.calibration_lacking;

export const expectNoViolation = ({ simulator }: Observatory) =>
  expect(simulator.referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
