// What a folder's frames add up to: which targets, and how much of each.
import { groupBy, maxBy, sumBy, uniq } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import type { TimedExposure } from "../../model/goal.ts";
import type { Position } from "../../model/target.ts";
import { nameKey } from "../../sky/catalogue-names.ts";
import { exactMatches } from "../../sky/catalogue.ts";
import type { Had, Wish } from "../../wishlist/types.ts";
import type { Frame, Series } from "../frame.ts";
import { Exposures } from "../merge.ts";
import { separationDeg } from "./counters.ts";
import { type ImportedFolder, importedFrames } from "./stored.ts";

export interface FoundGoal {
  exposure: TimedExposure;
  desired: number;
  accepted: number;
  /** With its grader off, Target Scheduler accepts nothing, and goes by what it has taken. */
  counted: number;
}

/** The wish has no goals of its own that `goals` lacks. */
export interface FoundTarget {
  /** As the source has it. Its line may need another. */
  name: string;
  wish: Wish;
  goals: FoundGoal[];
}

export interface Found {
  /** Exposures of every type, each once. */
  frames: number;
  lights: number;
  ignored: { path: string; reason: string }[];
  targets: FoundTarget[];
}

// Frames this far apart, as a share of the field's shorter side, still overlap almost wholly.
const SAME_FIELD_SHARE = 0.1;
const SAME_FIELD_DEG = 0.1;
const NAMESAKE_DEG = 3;
const TOKEN = / ?[(_]plan-[0-9a-f]{12}-\d+[)_]/;

interface Field {
  at?: Position;
  reachDeg: number;
  /** How many kept lights there are of each exposure, in each series. */
  lights: { series: Series; exposure: TimedExposure; count: number }[];
}

/** `OBJECT` is free text, and many names stand for one target. */
const titleOf = ({ objectName = "" }: Series): string => objectName.replace(TOKEN, "").trim();
const titleKey = (series: Series): string => nameKey(titleOf(series));

function groupByField(bySeries: Map<Series, Map<TimedExposure, number>>): Field[] {
  const fields: Field[] = [];
  // Those without a position come last, to join a field by its name.
  for (const [series, counts] of [...bySeries].sort(([a], [b]) => Number(!a.at) - Number(!b.at))) {
    const { at, optics } = series;
    let field = fields.findLast((other) =>
      at
        ? other.at &&
          Math.abs(at.decDeg - other.at.decDeg) <= other.reachDeg &&
          separationDeg(at, other.at) <= other.reachDeg
        : other.lights.some((light) => titleKey(light.series) === titleKey(series)) && (titleKey(series) || !other.at),
    );
    const reachDeg = optics?.fieldDeg ? SAME_FIELD_SHARE * Math.min(...optics.fieldDeg) : SAME_FIELD_DEG;
    if (!field) fields.push((field = { at, reachDeg, lights: [] }));
    for (const [exposure, count] of counts) field.lights.push({ series, exposure, count });
  }
  return fields;
}

/** The value that most lights have. */
function commonest<T>({ lights }: Field, read: (series: Series) => T | undefined): T | undefined {
  const given = lights.filter(({ series }) => read(series) !== undefined);
  const groups = Object.values(groupBy(given, ({ series }) => JSON.stringify(read(series))));
  const [first] = maxBy(groups, (group) => sumBy(group, ({ count }) => count)) ?? [];
  return first && read(first.series);
}

function toTarget(field: Field): FoundTarget {
  const groups = groupBy(field.lights, ({ exposure }) => `${exposure.seconds}s ${exposure.filter ?? ""}`);
  const goals = Object.values(groups).map((group): FoundGoal => {
    const shared = <Key extends keyof TimedExposure>(key: Key): TimedExposure[Key] | undefined => {
      const values = uniq(group.map(({ exposure }) => exposure[key]));
      return values.length === 1 ? values[0] : undefined;
    };
    const accepted = sumBy(group, ({ count }) => count);
    const settings = { gain: shared("gain"), offset: shared("offset"), binning: shared("binning") };
    return {
      exposure: { filter: shared("filter"), seconds: shared("seconds") ?? 0, ...settings },
      desired: accepted,
      accepted,
      counted: accepted,
    };
  });
  const name = commonest(field, (series) => titleOf(series) || undefined) ?? "Unnamed";
  const target = { name, at: commonest(field, ({ at }) => at), angleDeg: commonest(field, ({ angleDeg }) => angleDeg) };
  // A light with no position serves no pane, so its line has to vouch for it.
  const have = Object.values(groups).flatMap((group): Had[] => {
    const { filter, seconds } = itemAt(group, 0).exposure;
    const frames = sumBy(group, ({ series, count }) => (series.at ? 0 : count));
    return frames > 0 && seconds > 0 ? [{ exposure: { filter, seconds }, amount: { frames } }] : [];
  });
  return { name, wish: wishFor({ target, ...(have.length > 0 && { have }) }, goals), goals };
}

/** A line with no goal would be given the planner's own, so it is put on hold. */
export function wishFor(rest: Omit<Wish, "goals">, goals: FoundGoal[]): Wish {
  const wanted = goals.filter(({ desired, exposure }) => desired > 0 && exposure.seconds > 0);
  return {
    ...(wanted.length === 0 && { skip: "It has no goal.", skipCause: "on hold" }),
    ...rest,
    goals: wanted.map(({ exposure, desired }) => ({ exposure, want: { frames: desired } })),
  };
}

/** A line whose name the catalogue places far from its position is taken for a slip, and skipped. */
function isNamesake({ name, at }: Wish["target"]): boolean {
  const objects = exactMatches(name);
  return objects.length > 0 && objects.every((object) => at && separationDeg(at, object) > NAMESAKE_DEG);
}

/** Lines are told apart by their names. */
export function withOwnNames(targets: FoundTarget[]): FoundTarget[] {
  const seen = new Map<string, number>();
  for (const { wish } of targets) {
    const key = nameKey(wish.target.name);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    if (count > 1) wish.target.name += ` field ${count}`;
    else if (isNamesake(wish.target)) wish.target.name += " field";
  }
  return targets;
}

export function surveyFolders(folders: ImportedFolder[]): Found {
  const found: Found = { frames: 0, lights: 0, ignored: [], targets: [] };
  for (const { dir, ignored } of folders) {
    for (const { name, reason } of ignored) found.ignored.push({ path: dir + name, reason });
  }
  const known = new Exposures();
  const bySeries = new Map<Series, Map<TimedExposure, number>>();
  const count = (frame: Frame): void => {
    const twin = known.twinOf(frame);
    if (twin) return void found.ignored.push({ path: frame.path, reason: `is the same exposure as ${twin.path}` });
    known.add(frame);
    found.frames++;
    if (frame.type !== "light") return;
    found.lights++;
    if (frame.importedVerdict?.keep === false) return;
    const counts = bySeries.get(frame.series) ?? new Map<TimedExposure, number>();
    bySeries.set(frame.series, counts.set(frame.exposure, (counts.get(frame.exposure) ?? 0) + 1));
  };
  importedFrames({ folders }).forEach(count);
  const seconds = ({ goals }: FoundTarget): number => sumBy(goals, (goal) => goal.accepted * goal.exposure.seconds);
  const targets = groupByField(bySeries).map(toTarget);
  found.targets = withOwnNames(targets.sort((a, b) => seconds(b) - seconds(a)));
  return found;
}
