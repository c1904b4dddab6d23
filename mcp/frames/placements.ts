// Rows may lack a position, a camera or a filter, so a light of ours is placed by how its token was being shot.
import type { Plan } from "../model/plan.ts";
import { separationDeg } from "../sky/panes.ts";
import type { History, Placement } from "../store/ledger-history.ts";
import type { Optics } from "./frame.ts";
import { rigDifference } from "./optics.ts";

const SAME_PLACE_DEG = 1 / 60;

export type Setting = Pick<Placement, "sinceMs" | "fitted"> & { optics: Optics };

export const tokenOf = (plan: Plan, pointingIndex: number): string => `${plan.plan_id}-${pointingIndex}`;

export const placementsOf = (plan: Plan, setting: Setting): Placement[] =>
  plan.pointings.map(({ ra_hours, dec_deg, position_angle_deg }, index) => ({
    kind: "placement",
    token: tokenOf(plan, index + 1),
    target: plan.target,
    at: { raHours: ra_hours, decDeg: dec_deg },
    angleDeg: position_angle_deg ?? undefined,
    comet: plan.comet,
    ...setting,
  }));

/** Whether it says anything that the token's last placement does not. */
export function isNews(history: History, next: Placement): boolean {
  const last = history.placements.get(next.token)?.at(-1);
  return (
    !last ||
    (!next.comet && separationDeg(last.at, next.at) > SAME_PLACE_DEG) ||
    last.angleDeg !== next.angleDeg ||
    last.fitted !== next.fitted ||
    Boolean(next.optics.camera && !last.optics.camera) ||
    rigDifference(last.optics, next.optics) !== undefined
  );
}

/** The first stands for all that came before it too. */
export function placementAt(placements: Placement[] | undefined, atMs: number): Placement | undefined {
  return placements?.findLast(({ sinceMs }) => sinceMs <= atMs) ?? placements?.[0];
}

export function lastOptics({ placements }: History): Optics | undefined {
  const latest = [...placements.values()].flatMap((list) => list.at(-1) ?? []);
  return latest.sort((a, b) => a.sinceMs - b.sinceMs).at(-1)?.optics;
}
