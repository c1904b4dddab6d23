import { planId } from "../model/plan-id.ts";
import type { Plan } from "../model/plan.ts";
import { tokenReader } from "../model/target-name.ts";
import type { VerdictOf } from "../store/ledger-verdicts.ts";
import { UNKNOWN_FILTER } from "./credit.ts";
import type { Frame } from "./frame.ts";
import { judgeLights } from "./grading.ts";
import { type Light, newLight } from "./lights.ts";
import type { Thresholds } from "./quality.ts";

/** The lights that carry each pointing's token, by index from 0. */
export function lightsByPointing(plan: Plan, frames: Frame[]): Frame[][] {
  const pointingOf = tokenReader(planId(plan));
  const lights = plan.pointings.map((): Frame[] => []);
  for (const frame of frames) {
    if (frame.type === "light") lights[(pointingOf(frame.recordedPath) ?? 0) - 1]?.push(frame);
  }
  return lights;
}

/** Likewise, each judged by the plan's limits and by what a person has said. */
export function judgePlanLights(
  plan: Plan,
  frames: Frame[],
  {
    thresholds,
    verdictOf = () => undefined,
    hasWheel,
  }: { thresholds: Thresholds; verdictOf?: VerdictOf; hasWheel: boolean },
): Light[][] {
  return lightsByPointing(plan, frames).map((own, index) => {
    const token = `${planId(plan)}-${index + 1}`;
    const lights = own.map((frame) => newLight(frame, token, "present"));
    for (const light of lights) {
      // A row drops the space that a filter's name may end in.
      const asked = plan.light_frames.find(({ filter_name }) => filter_name?.trim() === light.filter)?.filter_name;
      light.filter = asked ?? light.filter ?? (hasWheel ? undefined : UNKNOWN_FILTER);
    }
    judgeLights(lights, { rule: "off", thresholds, verdictOf });
    return lights;
  });
}
