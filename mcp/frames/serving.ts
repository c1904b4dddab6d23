// Which pane a light serves.
import type { Goal } from "../model/goal.ts";
import type { Comet, FieldDeg, Position } from "../model/target.ts";
import { cometPosition } from "../sky/comet-orbit.ts";
import { coveredShare, separationDeg } from "../sky/panes.ts";
import type { Placement } from "../store/ledger-history.ts";
import { affinity, type Lot } from "./credit.ts";
import type { Optics, Series } from "./frame.ts";
import type { Light } from "./lights.ts";
import { rigDifference } from "./optics.ts";

export const LEAST_SHARE = 0.8;
/** Small, so that a rig whose sensor is unknown credits little by position. */
const UNKNOWN_FIELD_DEG: FieldDeg = [0.5, 0.5];
// A mount that is not synced, or that gives positions of date, is this far out on a frame that was centred.
const MOUNT_ERROR_DEG = 2;

export interface Pane {
  token: string;
  /** From 1. */
  pointingIndex: number;
  at: Position;
  angleDeg?: number;
  comet?: Comet;
  /** Other tokens that count as its own. */
  tied?: Set<string>;
  goals: Goal[];
  /** Earlier lights do not count. */
  freshMs: number;
  lights: Light[];
  counters: Lot[];
}

/** What is known of how a light was taken. */
export interface Origin {
  token?: string;
  at?: Position;
  angleDeg?: number;
  optics: Optics;
  comet?: string;
  /** The target's name at the time. */
  name?: string;
  /** For a comet's position. */
  startMs: number;
}

export function originOf(
  series: Series,
  token: string | undefined,
  placed: Placement | undefined,
  startMs: number,
): Origin {
  const isAsPlaced = placed && (!series.at || separationDeg(series.at, placed.at) <= MOUNT_ERROR_DEG);
  return {
    token,
    at: isAsPlaced ? placed.at : series.at,
    angleDeg: placed?.angleDeg ?? series.angleDeg,
    optics: {
      camera: series.optics?.camera ?? placed?.optics.camera,
      focalLengthMm: series.optics?.focalLengthMm ?? placed?.optics.focalLengthMm,
      fieldDeg: series.optics?.fieldDeg ?? placed?.optics.fieldDeg,
    },
    comet: placed?.comet,
    name: placed?.target ?? series.objectName,
    startMs,
  };
}

export const carriesToken = ({ token }: Origin, pane: Pane): boolean =>
  token !== undefined && (token === pane.token || pane.tied?.has(token) === true);

export function shareOf(origin: Origin, pane: Pane, rig: Optics): number {
  if (!origin.at) return 0;
  const fieldDeg = rig.fieldDeg ?? origin.optics.fieldDeg ?? UNKNOWN_FIELD_DEG;
  const at = pane.comet ? cometPosition(pane.comet, origin.startMs) : pane.at;
  const taken = { at: origin.at, angleDeg: origin.angleDeg, fieldDeg: origin.optics.fieldDeg ?? fieldDeg };
  return coveredShare({ at, angleDeg: pane.angleDeg, fieldDeg }, taken);
}

/** A light is of another part of the sky once the pane's middle may lie outside it. */
export function isSameSky({ at, optics }: Origin, pane: Pane, rig: Optics): boolean {
  const fieldDeg = rig.fieldDeg ?? optics.fieldDeg ?? UNKNOWN_FIELD_DEG;
  return !at || Boolean(pane.comet) || separationDeg(at, pane.at) <= Math.min(...fieldDeg) / 2;
}

function namesComet({ comet, name = "" }: Origin, { designation }: Comet): boolean {
  const words = (text: string): string =>
    text
      .toUpperCase()
      .split(/[^A-Z0-9]+|(?<=[A-Z])(?=\d)|(?<=\d)(?=[A-Z])/)
      .join(" ");
  return comet === designation || ` ${words(name)} `.includes(` ${words(designation)} `);
}

/** Above 1 for a token, else the share of the pane that it covers; 0 if it does not serve the pane. */
function claimOn(origin: Origin, pane: Pane, rig: Optics): number {
  if (carriesToken(origin, pane) && isSameSky(origin, pane, rig)) return origin.token === pane.token ? 3 : 2;
  if (pane.comet && namesComet(origin, pane.comet)) return 2;
  // A field that a comet was followed across is no picture of that field, and the other way round.
  if (origin.comet || (pane.comet && origin.token)) return 0;
  const share = shareOf(origin, pane, rig);
  return share >= LEAST_SHARE - 1e-9 ? Math.round(share * 1000) / 1000 : 0;
}

/** The panes that a light could serve, in ranks of equal claim, the best first. */
export function rankPanes(origin: Origin, panes: Pane[], rig: Optics): Pane[][] {
  if (rigDifference(origin.optics, rig)) return [];
  const ranks = new Map<number, Pane[]>();
  for (const pane of panes) {
    const claim = claimOn(origin, pane, rig);
    if (claim > 0) ranks.set(claim, [...(ranks.get(claim) ?? []), pane]);
  }
  return [...ranks].sort(([a], [b]) => b - a).map(([, equals]) => equals);
}

/** The best pane that has a goal for the light. */
export function choosePane(light: Light, ranks: Pane[][]): Pane | undefined {
  for (const panes of ranks) {
    let [chosen, best]: [Pane | undefined, number] = [undefined, 0];
    for (const pane of panes) {
      if (light.frame.startMs < pane.freshMs) continue;
      for (const goal of pane.goals) {
        const fit = affinity(goal, light.filter, light.frame.exposure);
        if (fit > best) [chosen, best] = [pane, fit];
      }
    }
    if (chosen) return chosen;
  }
  return undefined;
}
