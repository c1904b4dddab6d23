// From a target and its goals to a plan in the format of plan files.
import { createHash } from "node:crypto";
import { z } from "zod";
import { type Goal, goalsOf, toLightGroup } from "../model/goal.ts";
import { parsePlan, type Plan, type PlanInput } from "../model/plan.ts";
import type { CountingRig } from "../model/rig.ts";
import { separationDeg } from "../sky/panes.ts";
import { parseEntry } from "../store/ledger-file.ts";
import type { RigDefaults, Wish } from "../wishlist/types.ts";
import { batchSizeFor, referenceFilter } from "./defaults.ts";
import type { Located } from "./locate.ts";
import { calibrationFor, reviseCalibration } from "./plan-calibration.ts";

const SAME_PLACE_DEG = 1 / 60;

const hashedId = (text: string): string => `plan-${createHash("sha1").update(text).digest("hex").slice(0, 12)}`;

/** A plan's id from the framing alone, so that frames accumulate however the rest of the line changes. */
export function framingId({ target: { at, angleDeg = 0, comet }, object, panes }: Located, mosaic = ""): string {
  if (comet) return hashedId(`comet ${comet}`);
  const isCentred = object && separationDeg(at, object) < SAME_PLACE_DEG;
  const where = isCentred ? object.name : `${Math.round(at.raHours * 1500)} ${Math.round(at.decDeg * 100)}`;
  const grid = panes.length > 1 ? ` ${panes.length} ${panes.at(-1)?.row} ${mosaic}` : "";
  return hashedId(`wishlist ${where} ${Math.round(angleDeg) % 180}${grid}`);
}

/** `id=` may name a plan's own id, to take over its lights. */
export const idOfWord = (word: string): string =>
  /^plan-[0-9a-f]{12}$/.test(word) ? word : hashedId(`id ${word.toLowerCase()}`);

export const pointingsOf = ({ panes }: Located): PlanInput["pointings"] =>
  panes.map(({ at, angleDeg, label, row, column }) => ({
    ra_hours: at.raHours,
    dec_deg: at.decDeg,
    position_angle_deg: angleDeg,
    ...(panes.length > 1 && { label, row, column }),
  }));

export function newPlan(located: Located, id: string, goals: Goal[], { profile, equipment }: CountingRig): Plan {
  const { target, object } = located;
  return parsePlan({
    target: target.name,
    intent: target.comet ? "comet" : object && object.type !== "other" ? object.type : "wishlist",
    plan_id: id,
    comet: target.comet,
    pointings: pointingsOf(located),
    batch_size: batchSizeFor(goals),
    // A camera that is not connected cannot say, and the sequence leaves out a cooler that turns out not to exist.
    cooler: { on: !equipment?.camera.connected || equipment.camera.hasCooler },
    autofocus: { reference_filter_name: referenceFilter(profile, goals) },
    light_frames: goals.map(toLightGroup),
    ...calibrationFor(goals),
  }).plan;
}

/** The earlier plan with other goals, and with the rest of the owner's edits. */
export function revisedPlan(earlier: Plan, goals: Goal[]): Plan {
  const calibration = reviseCalibration(earlier, calibrationFor(goalsOf(earlier)), calibrationFor(goals));
  return parsePlan({ ...earlier, light_frames: goals.map(toLightGroup), ...calibration }).plan;
}

const defaultsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

/** What `Rig:` and the line set in a plan, as JSON with keys such as `cooler.on`. Undefined for nothing. */
export function describeDefaults({ plan }: RigDefaults, { coolerCelsius }: Wish): string | undefined {
  const cooler = coolerCelsius === undefined ? {} : { cooler: { on: true, setpoint_celsius: coolerCelsius } };
  const entries = Object.entries({ ...plan, ...cooler }).flatMap(([part, value]): [string, unknown][] =>
    typeof value === "object"
      ? Object.entries(value).map(([key, inner]) => [`${part}.${key}`, inner])
      : [[part, value]],
  );
  const given = entries.filter(([, value]) => value !== undefined).sort(([a], [b]) => a.localeCompare(b));
  return given.length > 0 ? JSON.stringify(Object.fromEntries(given)) : undefined;
}

/** Follows the change of defaults from `before` to `after`, except where the owner has edited the plan. */
export function withDefaults(plan: Plan, unedited: Plan, before = "{}", after = "{}"): Plan {
  const [was = {}, now = {}] = [before, after].map((text) => parseEntry(text, defaultsSchema));
  const changed: Record<string, unknown> = { ...plan };
  for (const path of new Set([...Object.keys(was), ...Object.keys(now)])) {
    const [part = "", key] = path.split(".");
    const partOf = (source: object): unknown => (source as Record<string, unknown>)[part];
    const read = (source: object): unknown =>
      key ? (partOf(source) as Record<string, unknown> | undefined)?.[key] : partOf(source);
    if (read(plan) !== (was[path] ?? read(unedited))) continue;
    const value = now[path] ?? read(unedited);
    changed[part] = key ? { ...(partOf(changed) as object), [key]: value } : value;
  }
  return parsePlan(changed).plan;
}
