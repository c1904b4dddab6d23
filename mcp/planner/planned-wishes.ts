// Each wish with its plan, and with what its lights leave to do. Status, season, report and export all count here.
import { once, sumBy } from "es-toolkit";
import { UserError } from "../base/errors.ts";
import { itemAt } from "../base/lists.ts";
import { nightDate, parseTime } from "../base/time.ts";
import type { Context } from "../context.ts";
import { type Archive, readArchive } from "../frames/archive.ts";
import { type Counting, panesOf, serveCounters, serveLights, type Unused } from "../frames/count.ts";
import { type Judging, judgeLights } from "../frames/grading.ts";
import { gatherLights, type Light, mayCount, tokenFinder } from "../frames/lights.ts";
import { opticsOf } from "../frames/optics.ts";
import { lastOptics } from "../frames/placements.ts";
import { countPlanLights, type LightCount, progressFrom } from "../frames/progress.ts";
import { type Thresholds, thresholdsFor } from "../frames/quality.ts";
import type { Pane } from "../frames/serving.ts";
import type { GoalTally } from "../frames/tally.ts";
import type { CountingRig } from "../model/rig.ts";
import { planIdIn } from "../model/target-name.ts";
import type { PlanFile } from "../plan/files.ts";
import { withLedger } from "../store/ledger-file.ts";
import { History } from "../store/ledger-history.ts";
import { readVerdicts } from "../store/ledger-verdicts.ts";
import { readStoredState } from "../store/state.ts";
import type { Note, Wish, Wishlist } from "../wishlist/types.ts";
import { calibrateLine, groupCounter, openCalibration, type WishCalibration } from "./calibration-count.ts";
import { withTonightsLines } from "./changes.ts";
import { wheelFilters } from "./defaults.ts";
import { filterNotes } from "./wheel.ts";
import type { Located } from "./locate.ts";
import {
  archivedNotes,
  emptiedNotices,
  type Loss,
  raise,
  type Subject,
  subjectOf,
  termsNotice,
  unusedNotices,
} from "./notices.ts";
import { PlanResolver, type ResolvedPlan } from "./resolve.ts";
import { placeTokens, type TargetToSave, tieTokens } from "./saving.ts";
import { filterNamer, holdFailing, holdUnfitted, tallyPanes } from "./wish-goals.ts";
import { readOwnersList, resolveLines, type WishLine } from "./wish-lines.ts";

export interface PlannedWish {
  wish: Wish;
  target: TargetToSave;
  /** By pointing, then in the order of the plan's `light_frames`. */
  panes: GoalTally[][];
  /** All that were credited to it, rejected ones too, oldest first. */
  lights: Light[];
  /** Absent for a line that names a plan file. */
  located?: Located;
}

/** A line of the wishlist. One that is on hold or done still has its hours; one that cannot be read has none. */
export interface CountedWish extends Omit<PlannedWish, "target"> {
  name: string;
  target?: TargetToSave;
  /** Why it must not be shot. */
  skip?: string;
}

export interface WishCount {
  /** One for each wish, in order. */
  lines: CountedWish[];
  notes: Note[];
  /** Lights that count for no line, each with the name that it was taken under. */
  others(): { light: Light; name?: string }[];
  calibration: WishCalibration;
}

export interface CountOptions {
  /** By default it is read now. */
  archive?: Archive;
  /** In place of the plans' own quality limits. */
  thresholds?: Thresholds;
}

/** The lines that may be shot. */
export const shootable = (lines: CountedWish[]): PlannedWish[] =>
  lines.flatMap(({ target, skip, ...line }) => (target && !skip ? [{ ...line, target }] : []));

export interface Entry extends WishLine, Subject {
  resolved: ResolvedPlan;
  /** It is a line of PLAN.md, and not of a preview or a request. Only those leave a trace in the ledger. */
  isOwn: boolean;
}

type Stray = Unused & { entry?: Entry };

const wishKey = ({ target, goals, planPath, id, have, freshSince }: Wish): string =>
  JSON.stringify([target, goals, planPath, id, have, freshSince]);

/** A PLAN.md that cannot be read must not stop the count of another list. */
function ownersListIfReadable(context: Context, rig: CountingRig): Wishlist | undefined {
  try {
    return readOwnersList(context, rig);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    context.log(`count: ${error.message}`);
    return undefined;
  }
}

/** What was meant for no line is held only to its own plan file's limits, and to what a person has said. */
function judgeStrays({ origin, entry, lights }: Partial<Stray>, files: PlanFile[], judging: Judging): void {
  const id = planIdIn(origin?.token ?? "");
  const plan = entry?.resolved.plan ?? files.findLast((file) => file.plan.plan_id === id)?.plan;
  judgeLights(lights ?? [], {
    ...judging,
    rule: entry ? judging.rule : "off",
    thresholds: plan ? thresholdsFor(plan) : {},
  });
}

function countEntry(entry: Entry, list: Wishlist, rig: CountingRig, counting: Counting, judging: Judging): LightCount {
  const { panes, resolved } = entry;
  const thresholds = thresholdsFor(resolved.plan, judging.thresholds);
  for (const pane of panes) judgeLights(pane.lights, { ...judging, thresholds });
  entry.lights = ([] as Light[])
    .concat(...panes.map(({ lights }) => lights))
    .sort((a, b) => a.frame.startMs - b.frame.startMs);
  const tallies = tallyPanes(entry, panes, counting.nameFilter);
  if (list.rig.fitted && !rig.profile.has.filter_wheel) holdUnfitted(tallies.flat(), list.rig.fitted);
  const onDisk = ({ lights, token }: Pane): Light[] =>
    lights.filter((light) => light.token === token && light.file === "present");
  return { frames: panes.map((pane) => onDisk(pane).map(({ frame }) => frame)), panes: tallies, thresholds };
}

/** It changes nothing but the ledger. */
export function countWishes(context: Context, rig: CountingRig, list: Wishlist, options: CountOptions = {}): WishCount {
  const { projectDir, settings } = context;
  const { archive = readArchive(context, rig), thresholds = {} } = options;
  if (archive.failure) throw new UserError(archive.failure);
  const problems = new Set<string>();
  const history = new History(projectDir);
  withLedger(problems, () => history.load());
  const resolver = new PlanResolver(projectDir, rig, list.wishes, { ...list, cameraAngleDeg: settings.cameraAngleDeg });
  const lines = resolveLines(context, rig, list.wishes, resolver);

  const owners = ownersListIfReadable(context, rig);
  const terms = ({ rig: defaults, rules }: Wishlist): string => JSON.stringify([defaults, rules.reject]);
  const isAsWritten =
    owners && terms(owners) === terms(list) && Object.values(thresholds).every((limit) => limit == null);
  const ownKeys = new Set(isAsWritten ? owners.wishes.map(wishKey) : []);
  // A plan file that comes only in a request counts by its token alone.
  const isPlain = ({ line, planPath }: Wish): boolean =>
    line === undefined && Boolean(planPath) && !owners?.wishes.some((wish) => wish.planPath === planPath);
  const entries = lines.flatMap((line): Entry[] => {
    const { wish, resolved } = line;
    if (!resolved || isPlain(wish)) return [];
    const freshMs = wish.freshSince ? parseTime(`${wish.freshSince}T12:00`, rig.zone) : -Infinity;
    const panes = panesOf({ ...resolved, comet: resolved.located?.comet, freshMs }, history);
    return [Object.assign(line, { resolved, panes, lights: [], isOwn: ownKeys.has(wishKey(wish)) })];
  });

  const plans = [...resolver.files, ...entries.map(({ resolved }) => resolved)].map(({ plan }) => plan);
  const placedIds = [...history.placements.keys()].map(planIdIn);
  const lights = gatherLights(
    context,
    archive,
    tokenFinder([...plans.map(({ plan_id }) => plan_id), ...placedIds]),
    problems,
  );
  const optics = opticsOf(rig, lastOptics(history));
  const savings = placeTokens({
    entries,
    files: resolver.files,
    lights,
    history,
    rig,
    optics,
    fitted: list.rig.fitted,
  });
  const panes = entries
    .toSorted((a, b) => Number(Boolean(a.skip)) - Number(Boolean(b.skip)))
    .flatMap((entry) => entry.panes);
  const counting: Counting = { panes, history, optics, nameFilter: filterNamer(rig, list, panes) };
  for (const pane of rig.profile.has.filter_wheel ? [] : panes) {
    // Two lines may spell the fitted filter differently.
    pane.goals = pane.goals.map(({ exposure, want }) => ({
      exposure: { ...exposure, filter: exposure.filter && counting.nameFilter(exposure.filter) },
      want,
    }));
  }
  const unused = serveLights(lights, counting).map((source) => ({
    ...source,
    entry: subjectOf(source, entries, optics),
  }));
  serveCounters(archive.counters, counting);
  const judging: Judging = { rule: list.rules.reject, thresholds, verdictOf: readVerdicts(projectDir) };
  for (const source of unused.filter(({ entry }) => entry)) judgeStrays(source, resolver.files, judging);
  // They may be most of the archive, and planning has no use for them.
  const others = once(() => {
    const sources: Partial<Stray>[] = [...unused, { lights: lights.filter((light) => !mayCount(light)) }];
    for (const source of sources.filter(({ entry }) => !entry)) judgeStrays(source, resolver.files, judging);
    return sources.flatMap(({ origin, lights: own = [] }) =>
      own.map((light) => ({ light, name: origin?.name ?? light.frame.objectName })),
    );
  });

  const notes: Note[] = filterNotes(rig.profile, list);
  const tell = ({ wish: { line }, isOwn }: Entry, notice: Loss): void => {
    if (!isOwn || raise(history, notice, rig.nowMs)) notes.push({ line, text: notice.text });
  };
  const calibration = openCalibration(archive.frames, counting, { list, rig });
  const warnings = new Set<string>();
  const counted = lines.map((line): CountedWish => {
    const { wish, name, resolved, remarks } = line;
    const result: CountedWish = { wish, name, skip: line.skip, panes: [], lights: [], located: resolved?.located };
    const entry = entries.find((known) => known === line);
    try {
      if (!resolved) return result;
      const { plan, path } = resolved;
      const count = entry
        ? countEntry(entry, list, rig, counting, judging)
        : countPlanLights(plan, archive, rig, thresholds, judging.verdictOf);
      result.lights = entry?.lights ?? [];
      if (entry && !entry.skip)
        for (const notice of holdFailing(name, count.panes.flat(), entry.lights, rig)) tell(entry, notice);
      const strays = unused.filter((source) => source.entry === entry);
      const own = entry && calibrateLine(entry, strays, calibration);
      if (own) calibration.lines.push(own);
      const progress = progressFrom(plan, archive, rig, count, own && { groups: groupCounter(own, calibration) });
      Object.assign(result, {
        panes: count.panes,
        target: { name, plan, path, progress, ...(entry && savings.get(entry)) },
      });
      const news = line.skip ? [] : (progress.warnings ?? []).filter((warning) => !warnings.has(warning));
      for (const warning of news) warnings.add(warning);
      remarks.push(...news);
      if (entry?.isOwn) {
        tieTokens(entry, history);
        const key = [plan.plan_id, ...itemAt(count.panes, 0).map(({ goal }) => goal.exposure.filter)].join(" ");
        const keptSeconds = Math.round(sumBy(count.panes.flat(), ({ kept }) => kept.seconds));
        const loss = termsNotice(history, key, name, [wish.have, judging.rule, plan.quality], keptSeconds);
        if (loss) tell(entry, loss);
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      result.skip ??= error.message;
    } finally {
      notes.push(...remarks.map((text) => ({ line: wish.line, text })));
    }
    return result;
  });

  // A request for one filter is not meant to count the others.
  for (const entry of entries.filter(({ wish }) => !wish.skip && wish.line !== undefined)) {
    const own = unused.filter((source) => source.entry === entry);
    const losses = [...unusedNotices(own, entry, optics, Boolean(entry.wish.have)), ...emptiedNotices(entry, rig)];
    for (const loss of losses) tell(entry, loss);
  }
  notes.push(
    ...archivedNotes(
      entries.filter(({ isOwn }) => isOwn),
      history,
      rig,
    ),
  );
  withLedger(problems, () => history.save());
  return { lines: counted, notes: [...notes, ...[...problems].map((text) => ({ text }))], others, calibration };
}

/** The count of PLAN.md, if there is one, and of the targets that were added for the night of `date`. */
export function countOwnersList(
  context: Context,
  rig: CountingRig,
  { date = nightDate(rig.nowMs, rig.zone), ...options }: CountOptions & { date?: string } = {},
): WishCount {
  const added = (readStoredState(context.projectDir).changes ?? []).filter(({ action }) => action === "add");
  const list = withTonightsLines(readOwnersList(context, rig), added, { filters: wheelFilters(rig.profile), date });
  return countWishes(context, rig, list, options);
}
