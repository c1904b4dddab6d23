// What is lacking, by target and night, in the words that the status, the report and the export share.
import { sumBy, uniq } from "es-toolkit";
import { groupsInOrder, itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { dateOfNight } from "../frames/calibration-library.ts";
import { isSameFilter } from "../frames/credit.ts";
import { presentNight, type WishCalibration } from "./calibration-count.ts";
import { type CalibrationKind, isInReach, type Need, type Terms } from "./calibration-needs.ts";

const PLURALS = { flat: "flats", dark: "darks", bias: "bias", "dark flat": "dark flats" };
const MOST_NIGHTS_NAMED = 6;

export interface Lack {
  target: string;
  night: string;
  type: CalibrationKind;
  /** `L flats at 35°`, `300 s darks (gain 100, -10 °C)` */
  frames: string;
  lights: number;
  have: number;
  wanted: number;
  /** False when none will be taken, mostly because none taken from now on could match. */
  owed: boolean;
  /** Why it is not being taken, where the cause is in the lights. */
  reason: string | null;
}

export function describeNeed({ kind, fit: { exposure, rotatorDeg, temperature } }: Need): string {
  const { filter, seconds, gain, binning = 1 } = exposure;
  const name = [filter, seconds !== undefined && `${seconds} s`, PLURALS[kind]].filter(Boolean).join(" ");
  const settings = [
    gain !== undefined && `gain ${gain}`,
    binning > 1 && `bin ${binning}`,
    temperature && `${temperature.nominalC} °C`,
  ].filter(Boolean);
  const angle = rotatorDeg === undefined || Number.isNaN(rotatorDeg) ? "" : ` at ${Math.round(rotatorDeg) % 360}°`;
  return `${name}${angle}${settings.length > 0 ? ` (${settings.join(", ")})` : ""}`;
}

/** Why the rig, as it is now, cannot take these frames. */
export function whyNotNow({ kind, fit }: Need, { rig: { profile, equipment }, list }: Terms): string | undefined {
  const { filter, gain, offset } = fit.exposure;
  const isOutside = (value: number | undefined, range: [number, number] | undefined): boolean =>
    value !== undefined && range !== undefined && (value < range[0] || value > range[1]);
  // N.I.N.A. would refuse the exposure, and with it the start of the night.
  if (isOutside(gain, equipment?.camera.gainRange)) return `the camera has no gain ${gain}`;
  if (isOutside(offset, equipment?.camera.offsetRange)) return `the camera has no offset ${offset}`;
  if (kind !== "flat") return undefined;
  if (profile.has.filter_wheel) {
    return profile.filters.some(({ name }) => name === filter) ? undefined : "the wheel has no such filter";
  }
  const { fitted } = list.rig;
  return filter && fitted && !isSameFilter(filter, fitted) ? `${quote(fitted)} is fitted` : undefined;
}

/** Each line's oldest night comes first. */
export function findLacks(calibration: WishCalibration, { evenIfWaived = false } = {}): Lack[] {
  const tonight = presentNight(calibration.rig);
  const whyNever = (need: Need): string | undefined => {
    if (need.isWaived) return `PLAN.md says ${need.kind === "flat" ? "flats" : "darks"}: never`;
    return isInReach(need, tonight) ? undefined : "their days have passed";
  };
  return calibration.lines.flatMap(({ name, needs, bygone }) => {
    const all = [
      ...needs.map((need) => ({ need, gone: whyNever(need) })),
      ...bygone.map(({ need, difference }) => ({ need, gone: `the lights were taken with ${difference}` })),
    ];
    const lacks = all
      .filter(({ need }) => need.have < need.wanted && (evenIfWaived || !need.isWaived))
      .map(({ need, gone }): Lack => ({
        target: name,
        night: dateOfNight(need.set.night),
        type: need.kind,
        frames: describeNeed(need),
        lights: need.set.lights.length,
        have: need.have,
        wanted: need.wanted,
        owed: !gone,
        reason: gone ?? whyNotNow(need, calibration) ?? null,
      }));
    return groupsInOrder(lacks, (lack) => JSON.stringify({ ...lack, lights: 0 }))
      .map((same) => ({ ...itemAt(same, 0), lights: sumBy(same, ({ lights }) => lights) }))
      .sort((a, b) => a.night.localeCompare(b.night));
  });
}

function describeNights(dates: string[]): string {
  if (dates.length <= MOST_NIGHTS_NAMED) return `night${dates.length > 1 ? "s" : ""} of ${dates.join(", ")}`;
  return `${dates.length} nights from ${dates[0]} to ${dates.at(-1)}`;
}

/** `"M31", night of 2026-11-09: 20 × L flats at 35°, 12 more × bias owed.` Nights that lack the same share a sentence. */
export function describeLacks(lacks: Lack[]): string[] {
  const nights = groupsInOrder(lacks, ({ target, night, owed, reason }) => `${target} ${night} ${owed} ${reason}`).map(
    (same) => {
      const { target, night, owed, reason } = itemAt(same, 0);
      const frames = same.map((lack) => `${lack.wanted - lack.have}${lack.have > 0 ? " more" : ""} × ${lack.frames}`);
      const state = owed ? `owed${reason ? `, but ${reason}` : ""}` : `missing, and not scheduled: ${reason}`;
      return { target, night, text: `${frames.join(", ")} ${state}` };
    },
  );
  return groupsInOrder(nights, ({ target, text }) => `${target} ${text}`).map((same) => {
    const { target, text } = itemAt(same, 0);
    return `${quote(target, 40)}, ${describeNights(uniq(same.map(({ night }) => night)))}: ${text}.`;
  });
}
