// An hour once taken is never lost in silence. These are the words for each way in which one can stop counting.
import { sumBy, uniq } from "es-toolkit";
import { digest } from "../base/files.ts";
import { groupsInOrder, itemAt } from "../base/lists.ts";
import { quote } from "../base/quote.ts";
import { DAY_MS, nightDate } from "../base/time.ts";
import type { Unused } from "../frames/count.ts";
import type { Optics } from "../frames/frame.ts";
import { FILE_MISSING } from "../frames/grading.ts";
import type { Light } from "../frames/lights.ts";
import { rigDifference } from "../frames/optics.ts";
import { carriesToken, isSameSky, LEAST_SHARE, type Pane, shareOf } from "../frames/serving.ts";
import type { NinaTime } from "../model/rig.ts";
import { planIdIn } from "../model/target-name.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import { separationDeg } from "../sky/panes.ts";
import type { History, Notice } from "../store/ledger-history.ts";
import type { Note } from "../wishlist/types.ts";

const SHOWN_MS = 7 * DAY_MS;
/** Less overlap than this makes a light a neighbour's, and not this target's from before a move. */
const RELATED_SHARE = 0.3;

/** Every archive has a few test frames, and an import must not send an alert for each target's. */
const SLIGHT_SECONDS = 2 * 3600;
const MOST_KINDS = 4;
const OTHER_SETTINGS =
  "a goal in frames takes only its own length and settings. To count them, give the goal in hours.";

export interface Loss extends Notice {
  /** It is worth a note, but no alert. */
  isSlight?: boolean;
}

/** As much of a line as its notices need. */
export interface Subject {
  name: string;
  panes: Pane[];
  lights: Light[];
}

const secondsOf = (lights: Light[]): number => sumBy(lights, ({ frame }) => frame.exposure.seconds);

export const hoursText = (seconds: number): string =>
  seconds < 3600 ? `${Math.max(Math.round(seconds / 60), 1)} min` : `${Number((seconds / 3600).toFixed(1))} h`;

const amountText = (lights: Light[]): string =>
  `${hoursText(secondsOf(lights))} (${lights.length} light${lights.length === 1 ? "" : "s"})`;

/** A notice is raised once, for an alert, and stays among the notes for a week. */
export function raise(history: History, { id, text, isSlight }: Loss, nowMs: number, folders?: string[]): boolean {
  if (isSlight && !history.told.has(id)) history.add({ kind: "told", id });
  if (!history.notices.has(id)) history.add({ kind: "notice", id, text, atMs: nowMs, folders });
  return nowMs - (history.notices.get(id)?.atMs ?? nowMs) < SHOWN_MS;
}

const objectKey = (name: string): string => exactMatches(name)[0]?.name ?? nameKey(name);

/** The line that lights which count for nothing were meant for. Those of a target that has left the list have none. */
export function subjectOf<Line extends Subject>(
  { origin, pane }: Unused,
  subjects: Line[],
  optics: Optics,
): Line | undefined {
  const withPane = (test: (pane: Pane) => boolean): Line | undefined => subjects.find(({ panes }) => panes.some(test));
  if (pane) return withPane((own) => own === pane);
  const key = origin.name && objectKey(origin.name);
  return (
    withPane((own) => carriesToken(origin, own)) ??
    subjects.find(({ name }) => objectKey(name) === key) ??
    withPane((own) => shareOf(origin, own, optics) > RELATED_SHARE)
  );
}

/** The cause and the remedy. */
function whyNoPane({ origin }: Unused, { panes }: Subject, optics: Optics): string {
  const have = 'add "have" with their filter and hours to the line';
  const difference = rigDifference(origin.optics, optics);
  if (difference) return `they were taken with ${difference}. To count them anyway, ${have}.`;
  const { at, angleDeg, token } = origin;
  if (!at) return `their position is not known. To count them, ${have}.`;
  const nearest = itemAt(
    panes.toSorted((a, b) => separationDeg(a.at, at) - separationDeg(b.at, at)),
    0,
  );
  const id = planIdIn(token ?? "");
  const canTie =
    panes.length === 1 && token === `${id}-1` && /^plan-[0-9a-f]{12}$/.test(id) && isSameSky(origin, nearest, optics);
  const place = `RA ${at.raHours.toFixed(4)}h Dec ${at.decDeg.toFixed(3)}${angleDeg ? ` PA ${Math.round(angleDeg)}` : ""}`;
  return (
    `they cover ${Math.floor(shareOf(origin, nearest, optics) * 100)} % of its field, and ${LEAST_SHARE * 100} % is ` +
    `needed. To count them, go back to ${place}, or ${canTie ? `add id=${id} to the line` : have}.`
  );
}

function whyNoGoal({ frame, filter }: Light, { goals, freshMs }: Pane): string {
  if (frame.startMs < freshMs) return 'they are from before its "fresh since" date. To count them, take that out.';
  const ofFilter = goals.some(({ exposure }) => !filter || (exposure.filter ?? filter) === filter);
  if (!ofFilter) return `the line asks for no ${quote(filter ?? "")}. To count them, add that filter to it.`;
  return OTHER_SETTINGS;
}

function describeExposure({ frame, filter }: Light): string {
  const { seconds, gain } = frame.exposure;
  return `${filter ? `${filter} ` : ""}${Math.round(seconds * 10) / 10} s${gain === undefined ? "" : ` at gain ${gain}`}`;
}

/** For one line, its lights that count towards nothing. */
export function unusedNotices(unused: Unused[], subject: Subject, optics: Optics, hasHave: boolean): Loss[] {
  const losses = unused.flatMap((source) => {
    const kept = source.lights.filter(({ rejection }) => !rejection);
    const { pane, origin } = source;
    // "have" is the remedy for lights with no position, so a line that has it has heard.
    if (kept.length === 0 || (hasHave && !pane && !origin.at)) return [];
    if (!pane) return [{ lights: kept, why: whyNoPane(source, subject, optics) }];
    const kinds = groupsInOrder(kept, (light) => `${light.frame.startMs < pane.freshMs} ${describeExposure(light)}`);
    return kinds.map((lights) => ({ lights, why: whyNoGoal(itemAt(lights, 0), pane) }));
  });
  // Sources that differ only in their figures share a notice.
  return groupsInOrder(losses, ({ why }) => why.replace(/[\d.]+/g, "")).map((same) => {
    const { why } = itemAt(same, 0);
    const lights = same.flatMap((loss) => loss.lights);
    const kinds = uniq(same.map((loss) => describeExposure(itemAt(loss.lights, 0))));
    const taken = `they are ${kinds.slice(0, MOST_KINDS).join(", ")}${kinds.length > MOST_KINDS ? " and others" : ""}, and `;
    const text = `${amountText(lights)} of ${quote(subject.name)} do not count: ${why === OTHER_SETTINGS ? taken : ""}${why}`;
    const isSlight = secondsOf(lights) < SLIGHT_SECONDS && lights.every(({ token }) => !token);
    return { id: `unused-${digest(text)}`, text, isSlight };
  });
}

/** Files that were moved out of their folder may have been archived too, but they count as rejected. */
export function emptiedNotices({ name, lights }: Subject, { zone }: NinaTime): Notice[] {
  const missing = lights.filter(({ rejection }) => rejection === FILE_MISSING);
  if (missing.length < 2) return [];
  const inUse = new Set(lights.flatMap(({ file, frame }) => (file === "missing" ? [] : frame.series.dir)));
  return groupsInOrder(missing, ({ frame }) => frame.series.dir).flatMap((own) => {
    const { series, startMs } = itemAt(own, 0).frame;
    if (own.length < 2 || inUse.has(series.dir)) return [];
    const text =
      `${amountText(own)} of ${quote(name)} have left ${series.dir}, and count as rejected. If you archived them: ` +
      `nina-planner keep ${name} --night ${nightDate(startMs, zone)}`;
    return [{ id: `emptied-${digest(series.dir)}`, text }];
  });
}

/** One notice for all the folders that have gone since the last. */
export function archivedNotes(subjects: Subject[], history: History, { nowMs, zone }: NinaTime): Note[] {
  const gone = subjects.flatMap(({ name, lights }) =>
    lights.filter(({ file, rejection }) => file === "archived" && !rejection).map((light) => ({ name, light })),
  );
  const folderOf = ({ light }: (typeof gone)[number]): string => light.frame.series.dir;
  const known = new Set([...history.notices.values()].flatMap(({ folders = [] }) => folders));
  const fresh = gone.filter((entry) => !known.has(folderOf(entry)));
  if (fresh.length > 0) {
    const folders = uniq(fresh.map(folderOf));
    const { name, light } = itemAt(fresh, 0);
    const others = folders.length > 1 ? `, and ${folders.length - 1} more` : "";
    const names = uniq(fresh.map((entry) => quote(entry.name)));
    const text =
      `${amountText(fresh.map((entry) => entry.light))} of ${names.slice(0, 3).join(", ")}` +
      `${names.length > 3 ? " and others" : ""} still count: their folder has gone, which is taken as archiving. To drop ` +
      `a ruined night and take it again: nina-planner reject ${name} --night ${nightDate(light.frame.startMs, zone)} ` +
      `(it was ${folders[0]}${others}).`;
    raise(history, { id: `archived-${digest(folders.sort().join())}`, text }, nowMs, folders);
  }
  const stillGone = new Set(gone.map(folderOf));
  return [...history.notices.values()]
    .filter((notice) => notice.folders?.some((folder) => stillGone.has(folder)) && raise(history, notice, nowMs))
    .map(({ text }) => ({ text }));
}

/** What a change of `have`, `reject` or the quality limits has cost a line. It keeps the line's account. */
export function termsNotice(
  history: History,
  key: string,
  name: string,
  terms: unknown,
  keptSeconds: number,
): Notice | undefined {
  const [last, now] = [history.accounts.get(key), digest(JSON.stringify(terms))];
  if (last ? last.terms === now && last.keptSeconds === keptSeconds : keptSeconds === 0) return last?.loss;
  let loss = last?.terms === now ? last.loss : undefined;
  if (last && last.terms !== now && keptSeconds < last.keptSeconds - 1) {
    const text =
      `${quote(name)} has ${hoursText(last.keptSeconds - keptSeconds)} less since its "have", the reject rule or its ` +
      `quality limits changed. To get that back, undo the edit; "nina-planner frames ${name} --rejected" lists what is rejected.`;
    loss = { id: `terms-${digest(text + now)}`, text };
  }
  history.add({ kind: "account", key, terms: now, keptSeconds, loss });
  return loss;
}
