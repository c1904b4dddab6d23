// The one count: a single pass over all lights gives each to at most one pane of one line.
import { Frame, type Optics, type Series } from "./frame.ts";
import type { Goal } from "../model/goal.ts";
import type { Plan } from "../model/plan.ts";
import type { Comet } from "../model/target.ts";
import type { History, Placement } from "../store/ledger-history.ts";
import type { Counter } from "./archive.ts";
import type { Lot } from "./credit.ts";
import { type Light, mayCount, newLight } from "./lights.ts";
import { placementAt, tokenOf } from "./placements.ts";
import { choosePane, type Origin, originOf, type Pane, rankPanes } from "./serving.ts";

export interface Claim {
  plan: Plan;
  goals: Goal[];
  comet?: Comet;
  freshMs: number;
}

export const panesOf = ({ plan, goals, comet, freshMs }: Claim, history: History): Pane[] =>
  plan.pointings.map(({ ra_hours, dec_deg, position_angle_deg }, index) => ({
    token: tokenOf(plan, index + 1),
    pointingIndex: index + 1,
    at: { raHours: ra_hours, decDeg: dec_deg },
    angleDeg: position_angle_deg ?? undefined,
    comet,
    tied: history.ties.get(tokenOf(plan, index + 1)),
    goals,
    freshMs,
    lights: [],
    counters: [],
  }));

/** Lights of one origin that count towards nothing. `pane` is the one that they serve, if it has no goal for them. */
export interface Unused {
  origin: Origin;
  pane?: Pane;
  lights: Light[];
}

export interface Counting {
  /** Where two have an equal claim, the first is served. */
  panes: Pane[];
  history: History;
  optics: Optics;
  nameFilter: (name: string | undefined) => string | undefined;
}

interface Source extends Unused {
  ranks: Pane[][];
}

function keyOf({ token, at, angleDeg = NaN, optics, name, startMs }: Origin, hasComet: boolean): string {
  const place = at && `${Math.round(at.raHours * 15_000)} ${Math.round(at.decDeg * 1000)}`;
  const rig = `${optics.camera} ${optics.focalLengthMm} ${optics.fieldDeg?.join()}`;
  return `${token} ${place} ${Math.round(angleDeg)} ${rig} ${name} ${hasComet && !token ? startMs : ""}`;
}

/** Fills each pane's `lights`, and returns what is left over. */
export function serveLights(lights: Light[], { panes, history, optics, nameFilter }: Counting): Unused[] {
  const hasComet = panes.some(({ comet }) => comet);
  const sources = new Map<string, Source>();
  // Lights come folder by folder, so most are of the same origin as the one before.
  let last: { series: Series; token?: string; placed?: Placement; source: Source } | undefined;
  for (const light of lights) {
    if (!mayCount(light)) continue;
    const { token, frame } = light;
    const placed = token === undefined ? undefined : placementAt(history.placements.get(token), frame.startMs);
    if (last?.series !== frame.series || last.token !== token || last.placed !== placed) {
      const origin = originOf(frame.series, token, placed, frame.startMs);
      const key = keyOf(origin, hasComet);
      const ranks = sources.get(key)?.ranks ?? rankPanes(origin, panes, optics);
      const source = sources.get(key) ?? { origin, ranks, pane: ranks[0]?.[0], lights: [] };
      sources.set(key, source);
      last = { series: frame.series, token, placed, source };
    }
    light.filter = nameFilter(frame.exposure.filter ?? placed?.fitted);
    const pane = choosePane(light, last.source.ranks);
    light.pointingIndex = pane?.pointingIndex ?? 0;
    (pane ?? last.source).lights.push(light);
  }
  return [...sources.values()].filter((source) => source.lights.length > 0);
}

/** Target Scheduler's counts of frames that are not on disk. They have no date, so `fresh` leaves them out. */
export function serveCounters(counters: Counter[], { panes, optics, nameFilter }: Counting): void {
  for (const { name, at, angleDeg, exposure, frames } of counters) {
    const light = newLight(new Frame("light", "", 0, exposure, { dir: "" }), undefined, "archived");
    light.filter = nameFilter(exposure.filter);
    const lot: Lot = { filter: light.filter, exposure, frames, isRejected: false };
    choosePane(light, rankPanes({ name, at, angleDeg, optics: {}, startMs: Date.now() }, panes, optics))?.counters.push(
      lot,
    );
  }
}
