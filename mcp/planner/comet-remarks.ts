// What can spoil a comet's frames: elements that have aged, and its motion during an exposure.
import { DAY_MS } from "../base/time.ts";
import { FETCH_COMETS } from "../feeds/comets.ts";
import type { Goal } from "../model/goal.ts";
import type { CountingRig } from "../model/rig.ts";
import type { Comet } from "../model/target.ts";
import { cometMotion } from "../sky/comet-orbit.ts";

/** The Minor Planet Center's file is renewed daily, with elements for about that day. */
const OLD_ELEMENTS_DAYS = 120;
/** Seeing hides this much, and so do two pixels. */
const LEAST_BLUR_ARCSEC = 3;
const ARCSEC_PER_MICRON_MM = 206.265;

export function oldElementsRemark({ name, epochMs }: Comet, atMs: number): string | undefined {
  if (epochMs === undefined)
    return `The elements of ${name} have no date, and may be far out. Check its place in the first frames.`;
  const days = Math.round(Math.abs(atMs - epochMs) / DAY_MS);
  if (days <= OLD_ELEMENTS_DAYS) return undefined;
  const age = atMs > epochMs ? `are ${days} days old` : `are for a date ${days} days later`;
  return `The elements of ${name} ${age}, and may put it outside the field. ${FETCH_COMETS} afresh.`;
}

/** The mount tracks the stars, so the comet trails in a longer frame. */
export function longestSharpSeconds(comet: Comet, { profile: { optics }, nowMs }: CountingRig): number {
  const { pixelSizeMicrons, focalLengthMm } = optics;
  const pixelArcsec = pixelSizeMicrons && focalLengthMm ? (ARCSEC_PER_MICRON_MM * pixelSizeMicrons) / focalLengthMm : 0;
  const blurArcsec = Math.max(LEAST_BLUR_ARCSEC, 2 * pixelArcsec);
  return Math.max(1, Math.floor((blurArcsec / cometMotion(comet, nowMs).arcsecPerHour) * 3600));
}

export function trailingRemarks(comet: Comet, goals: Goal[], rig: CountingRig): string[] {
  const seconds = Math.max(...goals.map(({ exposure }) => exposure.seconds));
  const sharpSeconds = longestSharpSeconds(comet, rig);
  if (seconds <= sharpSeconds) return [];
  const trailArcsec = Math.round((cometMotion(comet, rig.nowMs).arcsecPerHour * seconds) / 3600);
  return [
    `${comet.name} trails by ${trailArcsec}″ in ${seconds} s, because the mount tracks the stars. Frames of up to ${sharpSeconds} s keep it sharp.`,
  ];
}
