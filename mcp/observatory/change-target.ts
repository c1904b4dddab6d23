// change_target: checks a change, stores it, and makes the night follow.
import { UserError } from "../base/errors.ts";
import { userPath } from "../base/paths.ts";
import { quote } from "../base/quote.ts";
import { isoUtc, MINUTE_MS, nightDate } from "../base/time.ts";
import type { ToolContext } from "../context.ts";
import { fetchArchive } from "../frames/archive.ts";
import type { CountingRig, Rig } from "../model/rig.ts";
import { NinaError } from "../nina/client.ts";
import { readRig } from "../nina/rig.ts";
import { readWishesInForce, readWrittenList, withReadings, withTonightsLines } from "../planner/changes.ts";
import { wheelFilters } from "../planner/defaults.ts";
import type { NightPlan, NightRequest } from "../planner/index.ts";
import { countWishes } from "../planner/planned-wishes.ts";
import { planSteered, tonightOf } from "../planner/steered.ts";
import { DEFAULT_WISHLIST } from "../planner/wishes.ts";
import { changesFor, type TargetChange } from "../store/decisions.ts";
import { recordEvent } from "../store/events.ts";
import { recallRig } from "../store/evidence.ts";
import { applyChanges, changeState, type StateChange } from "../store/state-changes.ts";
import { readStoredState } from "../store/state.ts";
import { editedText, editList, type ListFile, openList } from "../wishlist/edit.ts";
import { printWish } from "../wishlist/print.ts";
import { tryToNote } from "./bookkeeping.ts";
import type { NightRun } from "./follow-plan.ts";
import { deciderOf, noticeEnding, readNightHold } from "./hold.ts";
import { describeNewPlan, describeShare, reasonFor, runningVisit, type Visit } from "./night-change.ts";
import { describeNightHold } from "./night-hold.ts";
import { isBare, standingRequest } from "./night-request.ts";
import { runNight } from "./run-night.ts";
import { readSequenceStatus, type SequenceStatus } from "./sequence-status.ts";
import { replan } from "./steer.ts";
import { type ChangeRequest, type Effect, effectOf, type Situation } from "./target-change.ts";
import { digestsOf, wishlistDigest } from "./wishlist-digest.ts";

/** No line of a file has this number. */
const NEW_LINE = 0;

export interface ChangeCall extends Omit<ChangeRequest, "name"> {
  /** Without one, the running target. */
  name?: string | null;
  only_if_another?: boolean | null;
}

export interface ChangeResult {
  target: string;
  /** `stored` when no night of ours runs that could follow it. */
  outcome: NightRun["outcome"] | "stored";
  summary: string;
  plan?: NightPlan;
}

interface Live {
  rig: Rig;
  status: SequenceStatus;
}

/** The list can be changed while N.I.N.A. is off, against the rig as it was last seen. */
async function look(context: ToolContext): Promise<{ rig: CountingRig; live?: Live }> {
  try {
    const [rig, status] = await Promise.all([readRig(context.nina), readSequenceStatus(context)]);
    // A stop that nobody has noticed yet came before this edit, and must outlast it.
    await noticeEnding(context, status, rig);
    await fetchArchive(context, rig);
    return { rig, live: { rig, status } };
  } catch (error) {
    const rig = error instanceof NinaError && recallRig(context.projectDir);
    if (!rig) throw error;
    context.log(`change_target: ${error.message}`);
    return { rig };
  }
}

function runningTarget(status: SequenceStatus | undefined): string {
  const name = status?.state === "running" ? status.ours?.steps[status.stepIndex ?? 0]?.target : undefined;
  if (name) return name;
  throw new UserError("No target is running. Give its name.");
}

function situationOf(context: ToolContext, rig: CountingRig, request: NightRequest, { text }: ListFile): Situation {
  const { projectDir } = context;
  const reading = { filters: wheelFilters(rig.profile), date: tonightOf(rig) };
  const changes = changesFor(readStoredState(projectDir).changes, reading.date);
  const written = readWrittenList(projectDir, reading.filters, rig);
  const asked = isBare(request)
    ? withReadings(written, changes, reading)
    : readWishesInForce(projectDir, request, reading.filters, rig);
  const tonights = withTonightsLines(asked, changes, reading);
  return { by: deciderOf(context), nowMs: rig.nowMs, text, reading, written, tonights, changes };
}

/** How the line was understood, and what hours it costs. It throws for one that this rig would skip. */
function checkLine(context: ToolContext, rig: CountingRig, { line }: Effect, { written }: Situation): string[] {
  if (!line) return [];
  const { wish, replaces, notes } = line;
  const others = written.wishes.filter((other) => other.line !== replaces?.line);
  const numbered = { ...wish, line: replaces?.line ?? NEW_LINE };
  const count = countWishes(context, rig, { ...written, wishes: [...others, numbered] });
  const skip = count.lines.at(-1)?.skip;
  if (skip) throw new UserError(`Nothing was changed, because that line would be skipped. ${skip}`);
  const remarks = count.notes.filter((note) => note.line === numbered.line).map(({ text }) => text);
  return [`Understood as ${quote(printWish(wish))}.`, ...notes, ...remarks];
}

function editPlan({ projectDir }: ToolContext, rig: CountingRig, file: ListFile, { edits }: Effect): void {
  edits.reduce((before, edit) => {
    const [from, to] = [wishlistDigest(projectDir), digestsOf(editedText(before.text, edit))];
    changeState(projectDir, { kind: "editing", date: nightDate(rig.nowMs, rig.zone), from, to });
    const after = editList(before, edit);
    changeState(projectDir, { kind: "edited", from, to });
    return after;
  }, file);
}

/** What is left of the night once the running visit is over. */
async function planAfter(context: ToolContext, rig: Rig, request: NightRequest, visit: Visit): Promise<NightPlan> {
  const { changes = [], pause } = readStoredState(context.projectDir);
  const done: TargetChange = { action: "skip", name: visit.target, by: "worker", date: tonightOf(rig) };
  // From dawn itself, it would be the next night that is planned.
  const rest: NightRequest = { ...request, start: isoUtc(visit.endMs - MINUTE_MS), timesStand: true };
  return (await planSteered(context, rig, rest, { pause, changes: visit.isLast ? [...changes, done] : changes })).plan;
}

export async function changeTarget(call: ChangeCall, stopCount: number, context: ToolContext): Promise<ChangeResult> {
  const { projectDir } = context;
  const { rig, live } = await look(context);
  const request = (): NightRequest =>
    standingRequest(readStoredState(projectDir), nightDate(rig.nowMs, rig.zone), wishlistDigest(projectDir));
  const preview = async (on: Rig, ...changes: StateChange[]): Promise<NightPlan> =>
    (await planSteered(context, on, request(), applyChanges(readStoredState(projectDir), changes))).plan;

  if (!call.name && call.action !== "skip") throw new UserError(`${call.action} needs the target's name.`);
  const file = openList(userPath(projectDir, DEFAULT_WISHLIST));
  const situation = situationOf(context, rig, request(), file);
  const effect = effectOf({ ...call, name: call.name || runningTarget(live?.status) }, situation);
  const { name: target, add } = effect;
  const understood = checkLine(context, rig, effect, situation);
  const lapsed = (readStoredState(projectDir).changes ?? []).filter(
    ({ date }) => date && date < situation.reading.date,
  );
  const change = { kind: "targets-changed", drop: [...effect.drop, ...lapsed], add } as const satisfies StateChange;

  if (live && call.action === "now" && effect.edits.length === 0) {
    const { plan, first } = await planSteered(context, live.rig, request(), {
      changes: applyChanges(readStoredState(projectDir), [change]).changes,
    });
    if (!first)
      throw new UserError(`Nothing was changed. ${quote(target)} cannot be imaged tonight. ${reasonFor(plan, target)}`);
  }
  if (live && call.only_if_another) {
    const backMs = add[0]?.untilMs ?? Infinity;
    const isUsed = (await preview(live.rig, change)).blocks.some(
      (block) => block.target.name !== target && block.startMs < backMs,
    );
    if (!isUsed)
      return {
        target,
        outcome: "unchanged",
        summary: `Nothing else could use the time, so ${quote(target)} keeps it.`,
      };
  }

  editPlan(context, rig, file, effect);
  changeState(projectDir, change);
  const text = [effect.text, call.reason].filter(Boolean).join(" ");
  const author = situation.by === "worker" ? "worker" : "console";
  tryToNote(context, () => recordEvent(projectDir, { kind: "note", atMs: rig.nowMs, author, text }, rig.zone));

  const result = (
    outcome: ChangeResult["outcome"],
    night: (string | false | undefined)[],
    plan?: NightPlan,
  ): ChangeResult => ({
    target,
    outcome,
    summary: [[effect.text, ...understood].join(" "), ...night].filter(Boolean).join("\n"),
    plan,
  });
  if (!live) return result("stored", ["N.I.N.A. is unreachable, so the night was not planned."]);
  try {
    const { state, ours } = live.status;
    const run =
      call.action === "now"
        ? await runNight({}, { asks: "now", stopCount }, context)
        : state === "running" && ours?.kind === "night" && (await replan(context));
    const kept = run && run.kept;
    // The sequence may have gone on to its next target while the night was being planned.
    const visit =
      kept === "until target ends" ? runningVisit(projectDir, await readSequenceStatus(context)) : undefined;
    const plan =
      (run && run.plan) || (await (visit ? planAfter(context, live.rig, request(), visit) : preview(live.rig)));
    const hold = (!run || kept) && readNightHold(projectDir, rig);
    const night = [
      call.action !== "skip" && target !== visit?.target && describeShare(plan, target),
      describeNewPlan(plan, live.status, target, visit),
      kept === "stands" && "The running sequence needs no change.",
      run && !kept && run.summary,
      hold && describeNightHold(hold, rig.zone),
      !run && state === "running" && "The running sequence was not loaded by run_night, so it goes on as it is.",
    ];
    return result(run ? run.outcome : "stored", night, plan);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return result("stored", [`That is kept, but the night could NOT follow it: ${error.message}`]);
  }
}
