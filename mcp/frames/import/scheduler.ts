// From one profile's projects in Target Scheduler to wishes, counters and frames.
import { countBy, groupBy, maxBy, sumBy, uniq } from "es-toolkit";
import { wrap } from "../../base/angles.ts";
import { SECOND_MS } from "../../base/time.ts";
import type { FilterSettings, MoonLimit, Wish, WishedTarget, WishTime } from "../../wishlist/types.ts";
import { toJ2000, yearOf } from "../headers/position.ts";
import { shelveImages } from "./scheduler-images.ts";
import type { Row, SchedulerTables } from "./scheduler-tables.ts";
import type { StoredImport } from "./stored.ts";
import { type Found, type FoundGoal, type FoundTarget, wishFor, withOwnNames } from "./survey.ts";

export interface SchedulerImport extends Omit<Found, "ignored"> {
  stored: Omit<StoredImport, "source">;
  filters: FilterSettings[];
  notes: string[];
}

const ACTIVE = 1;
const [JNOW, B1950, J2050] = [0, 1, 3];
const FIRST_SCHEMA_WITH_POSITION_ANGLES = 6;

interface Planned extends FoundGoal {
  moon?: MoonLimit;
}

function toTarget(row: Row<"target">, schemaVersion: number, savedMs: number): WishedTarget {
  const stated = { raHours: row.ra % 24, decDeg: row.dec };
  const equinoxYear = { [JNOW]: yearOf(savedMs), [B1950]: 1950, [J2050]: 2050 }[row.epochcode];
  const angleDeg = wrap(schemaVersion < FIRST_SCHEMA_WITH_POSITION_ANGLES ? -row.rotation : row.rotation, 360);
  // An angle of 0 is the default, and must not turn a camera that was never meant to turn.
  return {
    name: row.name.trim() || `Target ${row.id}`,
    at: equinoxYear ? toJ2000(stated, equinoxYear) : stated,
    angleDeg: angleDeg || undefined,
  };
}

function moonLimitOf(template: Row<"exposuretemplate">): MoonLimit | undefined {
  const {
    moonavoidanceenabled: isOn,
    moonavoidanceseparation: separationDeg = 60,
    moonavoidancewidth: widthDays,
  } = template;
  if (isOn === undefined) return undefined;
  return isOn ? { separationDeg, widthDays } : { separationDeg: 0 };
}

function toPlanned(plan: Row<"exposureplan">, template: Row<"exposuretemplate">, project: Row<"project">): Planned {
  const setting = (value: number): number | undefined => (value < 0 ? undefined : value);
  return {
    exposure: {
      filter: template.filtername || undefined,
      seconds: plan.exposure > 0 ? plan.exposure : template.defaultexposure,
      gain: setting(template.gain),
      offset: setting(template.offset),
      binning: template.bin > 0 ? template.bin : undefined,
    },
    desired: plan.enabled ? plan.desired : 0,
    accepted: plan.accepted,
    counted: project.enablegrader ? plan.accepted : Math.max(plan.accepted, plan.acquired),
    moon: moonLimitOf(template),
  };
}

function limitsOf(row: Row<"target">, project: Row<"project">): Partial<Wish> {
  const aroundTransit = (sign: number): WishTime => ({ base: "transit", offsetMinutes: sign * project.meridianwindow });
  return {
    // There 2 is the highest, and here 1.
    priority: 3 - Math.max(0, Math.min(2, row.priority < 0 ? project.priority : row.priority)),
    minAltitudeDeg: project.minimumaltitude > 0 ? project.minimumaltitude : undefined,
    maxAltitudeDeg: project.maximumaltitude > 0 && project.maximumaltitude < 90 ? project.maximumaltitude : undefined,
    window: project.meridianwindow > 0 ? [[{ from: aroundTransit(-1), until: aroundTransit(1) }]] : undefined,
    ...((project.state !== ACTIVE || !row.active) && { skip: "It is not active.", skipCause: "on hold" }),
  };
}

const moonKey = ({ moon }: Pick<Planned, "moon">): string => `${moon?.separationDeg} ${moon?.widthDays}`;

/** Each filter gets the limit that most of its plans have. */
function filterLimits(plans: Planned[]): FilterSettings[] {
  const byFilter = groupBy(plans, ({ exposure }) => exposure.filter ?? "");
  return Object.entries(byFilter).flatMap(([name, own]) => {
    const counts = countBy(own, moonKey);
    const moon = maxBy(own, (plan) => counts[moonKey(plan)] ?? 0)?.moon;
    return name && moon ? [{ name, moon }] : [];
  });
}

export function readProfileProjects(
  tables: SchedulerTables,
  profileId: string,
  { savedMs, driveMount }: { savedMs: number; driveMount?: string },
): SchedulerImport {
  const projects = new Map(tables.project.filter((row) => row.profileid === profileId).map((row) => [row.id, row]));
  const templates = new Map(tables.exposuretemplate.map((row) => [row.id, row]));
  const plansByTarget = groupBy(tables.exposureplan, ({ targetid }) => targetid);
  const notes =
    tables.badRows.length > 0
      ? [`${tables.badRows.length} row(s) could not be read: ${tables.badRows.slice(0, 5).join(", ")}.`]
      : [];

  const own = tables.target.flatMap((row) => {
    const project = projects.get(row.projectid);
    if (!project) return [];
    const plans = (plansByTarget[row.id] ?? []).flatMap((plan) => {
      const template = templates.get(plan.exposuretemplateid);
      if (!template) notes.push(`One of the plans of ${row.name} has lost its template, and was left out.`);
      return template ? [toPlanned(plan, template, project)] : [];
    });
    return [{ row, project, plans, target: toTarget(row, tables.schemaVersion, savedMs) }];
  });

  // Older rows name no profile, and their project may have been deleted.
  const profileOf = new Map(tables.project.map((row) => [row.id, row.profileid]));
  const images = tables.acquiredimage.filter(
    (row) => (row.profileid || (profileOf.get(row.projectid) ?? profileId)) === profileId,
  );
  const { folders, unreadRows } = shelveImages(
    images,
    new Map(own.map(({ row, target }) => [row.id, { ...target }])),
    driveMount,
  );
  if (unreadRows > 0) notes.push(`${unreadRows} of its list of images could not be read.`);
  const untilMs = images.reduce(
    (latest, { acquireddate }) => Math.max(latest, (acquireddate + 1) * SECOND_MS),
    savedMs,
  );
  const counters = own.flatMap(({ target: { name, at, angleDeg }, plans }) =>
    plans.flatMap(({ exposure, counted }) =>
      at && counted > 0 ? [{ name, at, angleDeg, exposure, frames: counted, untilMs }] : [],
    ),
  );

  const filters = filterLimits(own.flatMap(({ plans }) => plans));
  const usual = new Map(filters.map(({ name, moon }) => [name, moon && moonKey({ moon })]));
  const mixed: string[] = [];
  const targets = own.map(({ row, project, plans, target }): FoundTarget => {
    const isUsual = plans.every((plan) => usual.get(plan.exposure.filter ?? "") === moonKey(plan));
    const isUniform = uniq(plans.map(moonKey)).length === 1;
    if (!isUsual && !isUniform) mixed.push(target.name);
    const moon = !isUsual && isUniform ? plans[0]?.moon : undefined;
    return { name: target.name, wish: wishFor({ target, moon, ...limitsOf(row, project) }, plans), goals: plans };
  });
  if (mixed.length > 0) {
    notes.push(
      `${mixed.length} target(s), such as ${mixed[0]}, had other Moon settings for a filter than most. They get those under Filters.`,
    );
  }
  const horizon = [...projects.values()].find(
    ({ usecustomhorizon, horizonoffset }) => usecustomhorizon && horizonoffset,
  );
  if (horizon)
    notes.push(
      `A horizon offset of ${horizon.horizonoffset}° was not carried over. For all targets, horizon_offset_degrees under Rules takes up to 10°; for one, raise its "above".`,
    );

  const frames = sumBy(folders, ({ names }) => names.length);
  return { frames, lights: frames, targets: withOwnNames(targets), filters, notes, stored: { folders, counters } };
}
