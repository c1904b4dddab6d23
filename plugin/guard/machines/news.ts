// What the owner should hear although nothing has failed: the night's course, a hold, and what a count has found.
import { clockTime, MINUTE_MS } from "../../../mcp/base/time.ts";
import { describeMount, mountIsStowed } from "../../../mcp/model/equipment.ts";
import { describeNightHold, isAskedFor } from "../../../mcp/observatory/night-hold.ts";
import { WORKER_RAN } from "../../events/kinds.ts";
import { type Action, alert, decided, type Decision, start } from "../actions.ts";
import { current, holdOf, isDark, isRunning, isUnsafe, latest, ourSequenceRuns, outcomeOf } from "../snapshot.ts";
import { type Snapshot, storedState, wishesKey } from "../snapshot.ts";
import { PROBE_AFTER_MINUTES } from "./trouble.ts";

const NOTICES_EVERY_MS = 5 * MINUTE_MS;
const REVIEW_RETRY_MS = 10 * MINUTE_MS;
const AT_DUSK_MS = 10 * MINUTE_MS;
const MAX_BLOCKS = 8;
const MAX_LINES = 5;

export interface NewsState {
  /** The last night that was seen free of any hold after dusk. Whoever stops that one knows what it costs. */
  freeOn?: string;
  /** The wishes that were last looked over for dropped lines. */
  reviewed?: string;
  reviewAfterMs: number;
  dropped?: { date: string; targets: string[] };
  noticesDueMs: number;
  /** A disk that refuses to mark them as told offers them again. */
  noticeIds: string[];
}

export const NEWS_AT_START: NewsState = { reviewAfterMs: 0, noticesDueMs: 0, noticeIds: [] };

function courseOfNight(snapshot: Snapshot): (Action | false)[] {
  const { blocks, zone, date } = snapshot;
  const sequence = latest(snapshot.sequence);
  if (!ourSequenceRuns(snapshot) || !sequence?.ours) return [];
  const schedule = blocks
    .slice(0, MAX_BLOCKS)
    .map(({ target, startMs, endMs }) => `${target} ${clockTime(startMs, zone)}-${clockTime(endMs, zone)}`);
  const more = blocks.length > MAX_BLOCKS ? ` and ${blocks.length - MAX_BLOCKS} more` : "";
  const mount = current(snapshot.mount);
  const wantsSky = sequence.ours.steps[sequence.stepIndex ?? -1]?.lights === true && isDark(snapshot);
  const isSheltering = wantsSky && isUnsafe(snapshot) && mount !== undefined && mountIsStowed(mount);
  return [
    sequence.ours.kind === "night" &&
      blocks.length > 0 &&
      alert("night-started", `${schedule.join(", ")}${more}.`, date),
    isSheltering &&
      alert(
        "sheltering",
        `Conditions are unsafe. The mount is ${describeMount(mount)}, and the night resumes by itself.`,
      ),
  ];
}

function watchHold(state: NewsState, snapshot: Snapshot): Decision<NewsState> {
  const { date, zone, now, day } = snapshot;
  const stored = current(snapshot.stored);
  const wishlist = current(snapshot.wishlist);
  if (!stored || !day || wishlist === undefined || !isDark(snapshot)) return decided(state);
  const hold = holdOf(snapshot);
  // The owner cannot know of the worker's, whenever it comes. The guard's own short pauses have their alarms.
  const isUnknown = hold?.by === "worker" && day.dawnMs - now.ninaMs > PROBE_AFTER_MINUTES * MINUTE_MS;
  // A pause that ends tonight costs what was asked for, and a doubt has an alarm of its own.
  const costsNight = hold && (hold.kind === "pause" ? hold.untilMs >= day.dawnMs : !("doubt" in hold && hold.doubt));
  const wasImaging = stored.night?.date === date && now.ninaMs > day.duskMs + AT_DUSK_MS;
  if (!costsNight || (!isUnknown && (wasImaging || state.freeOn === date))) return decided({ ...state, freeOn: date });
  const isWanted = wishlist !== "" || isAskedFor(stored, date);
  const isInUse = isRunning(snapshot) && !ourSequenceRuns(snapshot);
  return decided(state, isWanted && !isInUse && alert("held", `It is dark. ${describeNightHold(hold, zone)}`));
}

function describeDropped(dropped: { text: string }[]): string {
  const more = dropped.length > MAX_LINES ? [`And ${dropped.length - MAX_LINES} more: see nina-planner tonight.`] : [];
  return [...dropped.slice(0, MAX_LINES).map(({ text }) => text), ...more].join("\n");
}

/** Each evening and after each edit, looks for lines that will not be imaged because they were not understood. */
function reviewLines(before: NewsState, snapshot: Snapshot): Decision<NewsState> {
  const { now, day, date } = snapshot;
  const review = outcomeOf(snapshot, "review-lines");
  if (review) {
    const { dropped } = review;
    if (!dropped) return decided({ ...before, reviewed: undefined, reviewAfterMs: now.ninaMs + REVIEW_RETRY_MS });
    const targets = dropped.map(({ target }) => target);
    const known = before.dropped?.date === date ? before.dropped.targets : [];
    const isNews = targets.some((target) => !known.includes(target));
    const alarm = isNews && alert("line-dropped", describeDropped(dropped), targets.join());
    return decided({ ...before, dropped: { date, targets }, noticesDueMs: 0 }, alarm);
  }
  const reviewed = `${date} ${wishesKey(snapshot)}`;
  const isTonights = storedState(snapshot).request?.date === date || (day !== undefined && now.ninaMs >= day.eveningMs);
  const isDue = isTonights && reviewed !== before.reviewed && now.ninaMs >= before.reviewAfterMs;
  const isFree = !snapshot.busy.includes("news") && !snapshot.busy.includes("night") && snapshot.mount.known;
  if (!isDue || !isFree || !current(snapshot.wishlist) || !current(snapshot.stored)) return decided(before);
  return decided({ ...before, reviewed }, start({ job: "review-lines" }));
}

function passOnNotices(before: NewsState, snapshot: Snapshot): Decision<NewsState> {
  const { ninaMs } = snapshot.now;
  const notices = (outcomeOf(snapshot, "take-notices")?.notices ?? []).filter(
    ({ id }) => !before.noticeIds.includes(id),
  );
  const noticeIds = [...before.noticeIds, ...notices.map(({ id }) => id)];
  const dueMs = snapshot.events.includes(WORKER_RAN) || outcomeOf(snapshot, "report") ? 0 : before.noticesDueMs;
  const takes = ninaMs >= dueMs && !snapshot.busy.includes("notices") && snapshot.stored.known;
  return decided(
    { ...before, noticeIds, noticesDueMs: takes ? ninaMs + NOTICES_EVERY_MS : dueMs },
    ...notices.map(({ id, text, byWorker }) => (byWorker ? alert("worker", text) : alert("notice", text, id))),
    takes && start({ job: "take-notices" }),
  );
}

export function decideNews(before: NewsState, snapshot: Snapshot): Decision<NewsState> {
  const hold = watchHold(before, snapshot);
  const review = reviewLines(hold.state, snapshot);
  const notices = passOnNotices(review.state, snapshot);
  return decided(notices.state, ...courseOfNight(snapshot), ...hold.actions, ...review.actions, ...notices.actions);
}
