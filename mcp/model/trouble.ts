// Trouble that a running sequence does not notice, or retries without end. Event names are the same in every language
// of N.I.N.A., so no text is read.
import { takeRightWhile } from "es-toolkit";
import { HOUR_MS, MINUTE_MS } from "../base/time.ts";
import { type MeasuredFrame, type TrendLight, withBaselines } from "./trend.ts";

export interface Trouble {
  kind: "centring" | "stars" | "guiding" | "focus";
  /** Its first and its latest sign. */
  sinceMs: number;
  lastMs: number;
  /** One sentence. */
  text: string;
}

export interface TroubleSigns {
  nowMs: number;
  /** N.I.N.A.'s histories, oldest first. */
  events: { name: string; atMs: number }[];
  frames: MeasuredFrame[];
  hasGuider: boolean;
}

/** A centring that runs out of time is cancelled and raises no failure. Each try shows by one of these instead. */
const TRIES = new Set(["MOUNT-UNPARKED", "MOUNT-CENTER", "ERROR-PLATESOLVE"]);
const INTERRUPTIONS = new Set([
  "SAFETY-CHANGED",
  "MOUNT-PARKED",
  "MOUNT-HOMED",
  "SEQUENCE-STARTING",
  "SEQUENCE-FINISHED",
]);
const ON_TARGET = new Set(["IMAGE-SAVE", "AUTOFOCUS-STARTING", "GUIDER-START"]);

/** Whether `findTroubles` takes any notice of an event. */
export const isSignOfTrouble = (name: string): boolean =>
  [TRIES, INTERRUPTIONS, ON_TARGET].some((names) => names.has(name)) ||
  name === "AUTOFOCUS-FINISHED" ||
  name === "SEQUENCE-ENTITY-FAILED";

/** Two whole tries, of three minutes and a pause each. */
const CENTRING_MS = 8 * MINUTE_MS;
const BETWEEN_TRIES_MS = 6 * MINUTE_MS;

const LIGHTS_IN_A_ROW = 3;
const COLLAPSED_STARS_SHARE = 1 / 3;
const SOFT_HFR_FACTOR = 1.5;
/** Guiding is either well under this or has lost its star. */
const LOST_RMS_ARCSEC = 3;
const FAILED_AUTOFOCUSES = 2;
/** With no sign of it for this long, it is history. */
const STALE_MS = HOUR_MS;

const minutes = (ms: number): number => Math.round(ms / MINUTE_MS);

function centring({ events, nowMs }: TroubleSigns): Trouble | undefined {
  const tries = takeRightWhile(events, ({ name }) => !INTERRUPTIONS.has(name) && !ON_TARGET.has(name))
    .filter(({ name }) => TRIES.has(name))
    .map(({ atMs }) => atMs);
  const sinceMs = tries.findLast((atMs, index) => atMs - (tries[index - 1] ?? -Infinity) > BETWEEN_TRIES_MS);
  const lastMs = tries.at(-1);
  if (sinceMs === undefined || lastMs === undefined) return undefined;
  if (lastMs - sinceMs < CENTRING_MS || nowMs - lastMs > BETWEEN_TRIES_MS) return undefined;
  const text = `Centring has been failing for ${minutes(nowMs - sinceMs)} min, and no frames are being taken.`;
  return { kind: "centring", sinceMs, lastMs, text };
}

function lightsInARow(
  kind: Trouble["kind"],
  lights: TrendLight[],
  isBad: (light: TrendLight) => boolean,
  describe: (count: number, last: TrendLight) => string,
): Trouble | undefined {
  const bad = takeRightWhile(lights, isBad);
  const [first, last] = [bad[0], bad.at(-1)];
  if (!first || !last || bad.length < LIGHTS_IN_A_ROW) return undefined;
  return { kind, sinceMs: first.savedAtMs, lastMs: last.savedAtMs, text: describe(bad.length, last) };
}

function stars(lights: TrendLight[]): Trouble | undefined {
  // A rig that has never counted a star may not be counting them.
  const countsStars = lights.some((light) => light.stars);
  const hasCollapsed = ({ stars: count, baseline }: TrendLight): boolean =>
    count !== null && (baseline ? count < baseline.stars * COLLAPSED_STARS_SHARE : count === 0 && countsStars);
  return lightsInARow("stars", lights, hasCollapsed, (count, { stars: last, baseline }) => {
    const usual = baseline ? `, against the usual ${Math.round(baseline.stars)}` : "";
    return `The star count has collapsed in the last ${count} lights: ${last} stars${usual}.`;
  });
}

function guiding({ events, hasGuider }: TroubleSigns, lights: TrendLight[]): Trouble | undefined {
  // A guider that only dithers reports no error either, but it starts when it is asked to.
  const failedToStart = ({ savedAtMs }: TrendLight): boolean =>
    events.findLast(
      ({ name, atMs }) => atMs < savedAtMs && (name === "GUIDER-START" || name === "SEQUENCE-ENTITY-FAILED"),
    )?.name === "SEQUENCE-ENTITY-FAILED";
  const isLost = (light: TrendLight): boolean =>
    light.guidingRmsArcsec === null ? hasGuider && failedToStart(light) : light.guidingRmsArcsec > LOST_RMS_ARCSEC;
  return lightsInARow("guiding", lights, isLost, (count, { guidingRmsArcsec }) =>
    guidingRmsArcsec === null
      ? `Guiding does not start, and the last ${count} lights were unguided.`
      : `Guiding is poor in the last ${count} lights: an error of ${guidingRmsArcsec} arcsec.`,
  );
}

/** N.I.N.A. reports an autofocus as finished only if it worked. One that the weather or a stop cut short proves nothing. */
function autofocus({ events }: TroubleSigns): Trouble | undefined {
  const failuresMs: number[] = [];
  let isUnderWay = false;
  for (const { name, atMs } of takeRightWhile(events, (event) => event.name !== "AUTOFOCUS-FINISHED")) {
    const hasMovedOn = ON_TARGET.has(name) || name === "SEQUENCE-ENTITY-FAILED";
    if (isUnderWay && hasMovedOn) failuresMs.push(atMs);
    if (hasMovedOn || INTERRUPTIONS.has(name)) isUnderWay = name === "AUTOFOCUS-STARTING";
  }
  const [sinceMs, lastMs] = [failuresMs[0], failuresMs.at(-1)];
  if (sinceMs === undefined || lastMs === undefined || failuresMs.length < FAILED_AUTOFOCUSES) return undefined;
  // Every frame since has been taken with the focus that they left.
  const lastFrameMs = events.findLast(({ name }) => name === "IMAGE-SAVE")?.atMs ?? 0;
  return {
    kind: "focus",
    sinceMs,
    lastMs: Math.max(lastMs, lastFrameMs),
    text: `Autofocus has failed ${failuresMs.length} times running.`,
  };
}

function softFocus(lights: TrendLight[]): Trouble | undefined {
  const isSoft = ({ hfr, baseline }: TrendLight): boolean =>
    !!hfr && !!baseline && hfr > baseline.hfr * SOFT_HFR_FACTOR;
  return lightsInARow("focus", lights, isSoft, (count, { hfr, baseline }) => {
    return `Focus is soft in the last ${count} lights: HFR ${hfr?.toFixed(1)}, against the usual ${baseline?.hfr.toFixed(1)}.`;
  });
}

/** What is going wrong at present, the gravest first. A symptom of another trouble is left out. */
export function findTroubles(signs: TroubleSigns): Trouble[] {
  const lights = withBaselines(signs.frames);
  const recent = (trouble: Trouble | undefined): Trouble | undefined =>
    trouble && signs.nowMs - trouble.lastMs <= STALE_MS ? trouble : undefined;
  const noStars = recent(stars(lights));
  const noGuiding = recent(guiding(signs, lights));
  const noFocus = recent(autofocus(signs)) ?? (noGuiding ? undefined : recent(softFocus(lights)));
  return [centring(signs), ...(noStars ? [noStars] : [noGuiding, noFocus])].filter((trouble) => trouble !== undefined);
}
