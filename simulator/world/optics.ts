import { mountPlace } from "../rig/state.ts";
import { round } from "./units.ts";
import type { World } from "./world.ts";

export const FULL_SCALE_ADU = 65_535;
export const BIAS_ADU = 500;
export const GUIDE_ARCSEC_PER_PIXEL = 1.65;

const CLOUD_GLOW = 2;
const ADRIFT_ARCSEC = 6;
const HFR_PER_ARCSEC = 0.5;

export interface Statistics {
  meanAdu: number;
  stars: number;
  hfr: number;
  guidingRmsPixels: number;
}

/** The share of white light that the filter in the beam lets through. */
function transmission(world: World): number {
  const name = world.filters()[world.state.filterSlot] ?? "";
  if (/^(dark|blank)/i.test(name)) return 0;
  if (/^(h|ha|h-?alpha|o|oiii|o3|s|sii|s2)\b/i.test(name)) return 1 / 30;
  return /^(r|g|b|red|green|blue)$/i.test(name) ? 1 / 3 : 1;
}

function isUncovered({ state }: World): boolean {
  return ["Open", "NotPresent"].includes(state.cover) && ["ShutterOpen", "ShutterNone"].includes(state.shutter);
}

/** Whether the guide camera, which sits in front of the filters, has a star to follow. */
export function canGuide(world: World): boolean {
  return isUncovered(world) && world.state.mount.tracking;
}

export function seesStars(world: World): boolean {
  const isOvercast = world.faults.all("thinCloud").some(({ transparency }) => transparency === 0);
  return canGuide(world) && transmission(world) > 0 && !world.state.lightOn && !isOvercast;
}

function aduPerSecond(world: World, atMs: number): number {
  const { state, sky } = world;
  const panel = state.lightOn ? 600 * state.brightness * transmission(world) ** 0.6 : 0;
  if (!isUncovered(world)) return panel;
  // Twilight brightens tenfold every 2.8° or so. An unfiltered flat takes 6 s with the Sun at -8°.
  const twilight = 5400 * 10 ** (0.36 * (Math.min(sky.altitudeOf("Sun", atMs), 4) + 8));
  return panel + (3 + twilight) * transmission(world);
}

export function hfrAt(world: World, focuserPosition: number): number {
  const defocus = world.scenario.rig.focuser ? (focuserPosition - world.bestFocus()) / 55 : 0;
  return Math.hypot(1.9, defocus);
}

/** What a frame that began at `startMs` and has just ended shows. */
export function measure(world: World, type: string, seconds: number, startMs: number): Statistics {
  const { state, random, sky } = world;
  const shuttered = world.scenario.rig.camera?.shutter && (type === "DARK" || type === "BIAS");
  const isLight = type === "LIGHT" || type === "SNAPSHOT";
  const transparency = isLight ? (world.faults.strike("thinCloud")?.transparency ?? 1) : 1;
  // Cloud sends the ground's light back.
  const glow = 1 + CLOUD_GLOW * (1 - transparency);
  const signalAdu = shuttered ? 0 : seconds * aduPerSecond(world, startMs + seconds * 500) * glow;
  const meanAdu = round(Math.min(FULL_SCALE_ADU, BIAS_ADU + signalAdu + random()), 4);
  if (!isLight) return { meanAdu, stars: -1, hfr: NaN, guidingRmsPixels: 0 };
  if (!seesStars(world)) return { meanAdu, stars: 0, hfr: 0, guidingRmsPixels: 0 };

  const poor = !state.safe || random() < world.scenario.weather.poorFrameShare;
  const { altitudeDeg } = sky.horizontal(mountPlace(world), startMs);
  const seeing = airmass(altitudeDeg) ** 0.15 * (0.98 + 0.04 * random()) * (poor ? 1.7 : 1);
  const guided = state.guiding && !world.scenario.rig.guider?.dithersOnly;
  const wander = guided ? world.faults.strike("poorGuiding") : undefined;
  // A mount that is meant to be guided drifts without it, and N.I.N.A. then records no error at all.
  const isAdrift = !state.guiding && state.connected.guider && world.faults.has("guidingFails");
  const smear = (wander?.rmsArcsec ?? (isAdrift ? ADRIFT_ARCSEC : 0)) * HFR_PER_ARCSEC;
  const softness = world.faults.strike("softFocus")?.hfrFactor ?? 1;
  const hfr = Math.hypot(hfrAt(world, state.focuserPosition) * seeing * softness, smear);
  const stars = (2400 / hfr) * transmission(world) ** 0.3 * (0.95 + 0.1 * random()) * (poor ? 0.3 : 1) * transparency;
  const usualRmsPixels = guided ? (0.24 + 0.1 * random()) * (poor ? 3.5 : 1) : 0;
  const guidingRmsPixels = Math.max(usualRmsPixels, (wander?.rmsArcsec ?? 0) / GUIDE_ARCSEC_PER_PIXEL);
  return { meanAdu, stars: Math.round(stars), hfr: round(hfr, 4), guidingRmsPixels: round(guidingRmsPixels, 4) };
}

export function airmass(altitudeDeg: number): number {
  return 1 / Math.sin((Math.max(altitudeDeg, 2) * Math.PI) / 180);
}
