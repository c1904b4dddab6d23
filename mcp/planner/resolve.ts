import { createHash } from "node:crypto";
import { basename } from "node:path";
import { UserError } from "../base/errors.ts";
import { parsePlan, type Plan } from "../model/plan.ts";
import type { Rig } from "../model/rig.ts";
import type { Position } from "../model/target.ts";
import { listPlanFiles, type PlanFile, readPlanFile } from "../plan/files.ts";
import { type CatalogueObject, exactMatches, lookUp } from "../sky/catalogue.ts";
import { quote } from "../wishlist/scanner.ts";
import type { Wish, WishedLights } from "../wishlist/types.ts";
import { batchSizeFor, calibrationFor, completeLights, fitFilters, type Lights, referenceFilter } from "./defaults.ts";

/** A plan, and its file if it has one yet. */
export interface Resolved {
  plan: Plan;
  path?: string;
}

const SAME_PLACE_DEG = 1 / 60;
const NEARBY_DEG = 3;
// A plan's description records what its line asked for. While the line says the same, the file is the owner's to edit.
const ASKED = /From the wishlist \[(.*?)\]\.(?: |$)/;

function separationDeg(a: Position, b: Position): number {
  const rad = Math.PI / 180;
  const along = Math.cos(a.decDeg * rad) * Math.cos(b.decDeg * rad) * Math.cos((a.raHours - b.raHours) * 15 * rad);
  return Math.acos(Math.min(1, Math.sin(a.decDeg * rad) * Math.sin(b.decDeg * rad) + along)) / rad;
}

/** From the framing alone, so that frames accumulate however the rest of the line changes. */
function framingId(place: Position, object: CatalogueObject | undefined, angleDeg: number | undefined): string {
  const isCentred = object && separationDeg(place, object) < SAME_PLACE_DEG;
  const where = isCentred ? object.name : `${Math.round(place.raHours * 1500)} ${Math.round(place.decDeg * 100)}`;
  const framing = `wishlist ${where} ${Math.round(angleDeg ?? 0) % 180}`;
  return `plan-${createHash("sha1").update(framing).digest("hex").slice(0, 12)}`;
}

function describeAsked(lights: WishedLights[]): string {
  const groups = lights.map(({ filter, exposureSeconds, count, totalSeconds, gain, offset, binning }) => {
    const settings = Object.entries({ gain, offset, bin: binning }).filter(([, value]) => value !== undefined);
    const amounts = [
      exposureSeconds && `${exposureSeconds}s`,
      count && `x ${count}`,
      totalSeconds && `${totalSeconds / 60} min`,
    ];
    return [filter, ...amounts, ...settings.map((setting) => setting.join(" "))].filter(Boolean).join(" ");
  });
  return groups.sort().join(", ") || "defaults";
}

const askedOf = ({ plan }: PlanFile): string | undefined => ASKED.exec(plan.description)?.[1];

const covers = (lights: Lights, wished: WishedLights[]): boolean =>
  wished.every(({ filter, exposureSeconds, count = 1, totalSeconds = 0 }) =>
    lights.some(
      (group) =>
        group.filter_name === (filter ?? group.filter_name) &&
        group.exposure_time_seconds === (exposureSeconds ?? group.exposure_time_seconds) &&
        group.total_count >= Math.max(count, totalSeconds / group.exposure_time_seconds),
    ),
  );

/** The earlier plan with other lights. Its calibration follows them, except where the owner has changed it. */
function revise(earlier: Plan, lights: Lights, record: string): Plan {
  const [before, after] = [calibrationFor(earlier.light_frames), calibrationFor(lights)];
  const follow = <Type extends keyof typeof before>(type: Type): Plan[Type] => {
    const key = (group: object): string =>
      JSON.stringify(group, [
        "gain",
        "offset",
        "binning",
        type === "flat_frames" ? "filter_name" : "exposure_time_seconds",
      ]);
    const has = (groups: object[], group: object): boolean => groups.some((other) => key(other) === key(group));
    const kept = earlier[type].filter((group) => has(after[type], group) || !has(before[type], group));
    return [...kept, ...after[type].filter((group) => !has(before[type], group) && !has(kept, group))] as Plan[Type];
  };
  return {
    ...earlier,
    description: `${record} ${earlier.description.replace(ASKED, "")}`.trim(),
    light_frames: lights,
    flat_frames: follow("flat_frames"),
    dark_frames: follow("dark_frames"),
    bias_frames: follow("bias_frames"),
  };
}

/** Turns wishes into plans, reusing the files of earlier nights. It writes nothing. */
export class PlanResolver {
  private files?: PlanFile[];
  private readonly linesByObject = new Map<CatalogueObject, number>();

  constructor(
    private readonly projectDir: string,
    private readonly rig: Rig,
    wishes: readonly Wish[] = [],
  ) {
    for (const wish of wishes.filter(({ skip, planPath }) => !skip && !planPath)) {
      const [object] = exactMatches(wish.name);
      if (object) this.linesByObject.set(object, (this.linesByObject.get(object) ?? 0) + 1);
    }
  }

  /** Throws a UserError with the reason to skip it. What the owner should know is added to `remarks`. */
  resolve(wish: Wish, remarks: string[]): Resolved {
    return wish.planPath ? this.named(wish, wish.planPath, remarks) : this.derived(wish, remarks);
  }

  private named(wish: Wish, planPath: string, remarks: string[]): Resolved {
    const { plan, path, warnings } = readPlanFile(this.projectDir, planPath);
    remarks.push(...warnings.map((warning) => `${basename(path)}: ${warning}`));
    if (wish.lights.length > 0 || wish.coordinates || wish.positionAngleDeg) {
      remarks.push(`${basename(path)} decides the position and the frames; those given beside it are not used.`);
    }
    const { object } = lookUp(wish.name);
    const isNear = (target: CatalogueObject): boolean =>
      plan.pointings.some(
        ({ ra_hours, dec_deg }) => separationDeg(target, { raHours: ra_hours, decDeg: dec_deg }) < NEARBY_DEG,
      );
    if (object && !isNear(object))
      remarks.push(`${basename(path)} points away from ${object.name}; the plan is followed.`);
    return { plan, path };
  }

  private derived(wish: Wish, remarks: string[]): Resolved {
    const { object: named, problem } = lookUp(wish.name);
    const place = wish.coordinates ?? named;
    if (!place) throw new UserError(problem);
    const apartDeg = named ? separationDeg(place, named) : 0;
    const object = apartDeg < NEARBY_DEG ? named : undefined;
    if (named && !object) {
      remarks.push(
        `The coordinates of ${quote(wish.name)} lie ${apartDeg.toFixed(0)}° from ${named.name}; they are used as given.`,
      );
    }

    const { profile, equipment } = this.rig;
    const id = framingId(place, object, wish.positionAngleDeg);
    const wished = fitFilters(wish.lights, profile, remarks);
    const asked = describeAsked(wished);
    const versions = this.versionsOf(id);
    // Another line for the same object may own the other files.
    const isAlone = !object || (this.linesByObject.get(object) ?? 0) <= 1;
    const stillServes = (file: PlanFile): boolean =>
      (!askedOf(file) || (wished.length === 0 && isAlone)) && covers(file.plan.light_frames, wished);
    const current = versions.findLast((file) => askedOf(file) === asked) ?? versions.findLast(stillServes);
    if (current) {
      remarks.push(...current.warnings.map((warning) => `${basename(current.path)}: ${warning}`));
      return { plan: current.plan, path: current.path };
    }

    const earlier = versions.at(-1)?.plan;
    const lights = completeLights(wished, profile, object?.type, isAlone ? earlier?.light_frames : []);
    const record = `From the wishlist [${asked}].`;
    const fresh = {
      target: wish.name || `RA ${place.raHours.toFixed(3)}h Dec ${place.decDeg.toFixed(2)}`,
      intent: object && object.type !== "other" ? object.type : "wishlist",
      plan_id: id,
      description: record,
      pointings: [{ ra_hours: place.raHours, dec_deg: place.decDeg, position_angle_deg: wish.positionAngleDeg }],
      batch_size: batchSizeFor(lights),
      // A camera that is not connected cannot say, and the sequence leaves out a cooler that turns out not to exist.
      cooler: { on: !equipment.camera.connected || equipment.camera.hasCooler },
      autofocus: { reference_filter_name: referenceFilter(profile, lights) },
      light_frames: lights,
      ...calibrationFor(lights),
    };
    return { plan: parsePlan(earlier ? revise(earlier, lights, record) : fresh).plan };
  }

  /** Oldest first, by the time in their names. */
  private versionsOf(id: string): PlanFile[] {
    const stamp = ({ path }: PlanFile): string => /\d{8}T\d{6}/.exec(basename(path))?.[0] ?? "";
    this.files ??= listPlanFiles(this.projectDir).sort((a, b) => stamp(a).localeCompare(stamp(b)));
    return this.files.filter(({ plan }) => plan.plan_id === id);
  }
}
