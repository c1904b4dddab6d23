// What one change_target means: which stored changes go and come, and which line of PLAN.md is edited. It is pure.
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { MINUTE_MS } from "../base/time.ts";
import { lineText, nameOf, objectKey, readOneLine, textOf, wishesNamed } from "../planner/changes.ts";
import type { Decider, TargetChange } from "../store/decisions.ts";
import type { ListEdit } from "../wishlist/edit.ts";
import { printWish } from "../wishlist/print.ts";
import { isMeantToRest, type Wish, type Wishlist } from "../wishlist/types.ts";
import { placeLine, putOnHold, takeOffHold, type WrittenList } from "./line-edits.ts";

const MOST_NAMED = 15;

export interface ChangeRequest {
  action: "add" | "set" | "skip" | "now" | "restore";
  name: string;
  line?: string | null;
  until?: "tonight" | "always" | null;
  minutes?: number | null;
  reason?: string | null;
}

export interface Situation extends WrittenList {
  by: Decider;
  nowMs: number;
  /** PLAN.md as it is written, and as it stands for tonight. */
  written: Wishlist;
  tonights: Wishlist;
  changes: TargetChange[];
}

export interface Effect {
  /** As its line has it. */
  name: string;
  drop: TargetChange[];
  add: TargetChange[];
  edits: ListEdit[];
  /** A new line, which has to be checked against the rig, with the one that it replaces. */
  line?: { wish: Wish; replaces?: Wish; notes: string[] };
  text: string;
}

/** Lines that rest count only where there is no other. */
function linesOf({ wishes }: Wishlist, name: string): Wish[] {
  const number = /^line (\d+)$/i.exec(name)?.[1];
  if (number) return wishes.filter(({ line }) => line === Number(number));
  const active = wishesNamed(
    wishes.filter((wish) => !isMeantToRest(wish)),
    name,
  );
  return active.length > 0 ? active : wishesNamed(wishes, name);
}

function notListed(name: string, { wishes }: Wishlist): UserError {
  const names = wishes.slice(0, MOST_NAMED).map((wish) => quote(nameOf(wish), 30));
  const listed =
    names.length > 0 ? `It has ${names.join(", ")}${wishes.length > MOST_NAMED ? " and more" : ""}.` : "It is empty.";
  return new UserError(`${quote(name)} is not on the list. ${listed}`);
}

function oneLine(list: Wishlist, name: string): Wish | undefined {
  const [line, other] = linesOf(list, name);
  if (other)
    throw new UserError(
      `${quote(name)} is on lines ${line?.line} and ${other.line}. Name one, as: line ${other.line}.`,
    );
  return line;
}

/** The owner's own words, unless they take several lines. */
const wordsOf = (wish: Wish): string => ((wish.lastLine ?? wish.line) === wish.line && wish.text) || printWish(wish);

function writeLine({ action, name, line, until }: ChangeRequest, situation: Situation, own: TargetChange[]): Effect {
  const { by, reading, written, tonights } = situation;
  const isForTonight = until === "tonight" || (action === "now" && until !== "always");
  const inFile = oneLine(written, name);
  const old = isForTonight ? oneLine(tonights, name) : inFile;
  if (action === "set" && !line) throw new UserError("set needs line: all the words after the name, such as Ha 10h.");
  if (/^line \d+$/i.test(name) && !old) throw notListed(name, written);
  const title = old && (old.target.name || old.planPath) ? nameOf(old) : name;
  const keepsId = old?.id && !/\bid\s*=/i.test(line ?? "") ? `   id=${old.id}` : "";
  const words = `${line ?? ""}${keepsId}`.trim();
  const text = lineText(title, words);
  const { wish, notes } = readOneLine(text, written, reading);
  if (wish.skip) throw new UserError(`Nothing was changed, because ${quote(text)} would be skipped. ${wish.skip}`);
  if (action === "add" && old && !isMeantToRest(old) && printWish(old) !== printWish(wish)) {
    throw new UserError(`It is on the list already, as ${quote(wordsOf(old))}. Use set to rewrite that line.`);
  }
  const effect = { name: nameOf(wish), line: { wish, replaces: old, notes } };
  const lostFrames =
    old?.goals.length && wish.goals.length === 0 ? " It names no frames now, so it gets the defaults." : "";
  const was = old ? ` It was ${quote(wordsOf(old))}.${lostFrames}` : "";
  const change: TargetChange = { action: inFile ? "set" : "add", name: title, line: words || undefined, by };

  if (by === "person" && !isForTonight) {
    const placed = placeLine(text, wish, old, situation);
    const drop = own.filter((earlier) => earlier.action !== "now");
    const inPlace = { ...effect.line, wish: placed.wish };
    return { ...effect, line: inPlace, drop, add: [], edits: [placed.edit], text: `PLAN.md has ${quote(text)}.${was}` };
  }
  if (inFile && !isForTonight) {
    const drop = own.filter(({ reads }) => reads !== undefined);
    const said = `Line ${inFile.line} is read as ${quote(text)} until it is edited.`;
    return { ...effect, drop, add: [{ ...change, reads: textOf(inFile) }], edits: [], text: said };
  }
  const drop = own.filter((earlier) => earlier.date !== undefined && earlier.action !== "now");
  const add = [{ ...change, date: reading.date }];
  return { ...effect, drop, add, edits: [], text: `For tonight the list has ${quote(text)}.${was}` };
}

function skip(request: ChangeRequest, situation: Situation, own: TargetChange[]): Effect {
  const { name, until, minutes, reason } = request;
  const { by, nowMs, reading, written, tonights } = situation;
  const inFile = linesOf(written, name);
  if (until === "always" && inFile.length > 0) {
    const edits = inFile.filter((wish) => !isMeantToRest(wish)).map((wish) => putOnHold(wish, situation));
    return {
      name,
      drop: own,
      add: [],
      edits,
      text: `${quote(name)} is on hold in PLAN.md, and keeps its hours. restore takes that back.`,
    };
  }
  if (linesOf(tonights, name).length === 0) throw notListed(name, tonights);
  const untilMs = minutes ? nowMs + minutes * MINUTE_MS : undefined;
  const change: TargetChange = { action: "skip", name, by, date: reading.date, untilMs, reason: reason ?? undefined };
  // A target that is only set aside comes first again afterwards.
  const drop = own.filter(({ action }) => action === "skip" || (action === "now" && !untilMs));
  const text = `${quote(name)} is ${untilMs ? `set aside for ${minutes} min` : "skipped for tonight"}.`;
  return { name, drop, add: [change], edits: [], text };
}

function now(request: ChangeRequest, situation: Situation, own: TargetChange[]): Effect {
  const { by, reading, tonights, changes } = situation;
  const [listed] = linesOf(tonights, request.name);
  if (listed?.skip && !request.line) {
    throw new UserError(`Its line is not shot. ${listed.skip} Restore it, or give line: what to take.`);
  }
  const lined = (!listed || request.line) && writeLine(request, situation, own);
  const { name, drop, add, edits, ...rest } = lined || { name: request.name, drop: [], add: [], edits: [], text: "" };
  const outranked = changes.filter((old) => old.action === "now" || (old.action === "skip" && own.includes(old)));
  return {
    ...rest,
    name,
    drop: [...drop, ...outranked],
    add: [...add, { action: "now", name, by, date: reading.date }],
    edits,
    text: `${quote(name)} comes first. ${rest.text}`.trim(),
  };
}

function restore({ name, until }: ChangeRequest, { by, written }: Situation, own: TargetChange[]): Effect {
  const mayEdit = by === "person" && until !== "tonight";
  const edits = mayEdit ? linesOf(written, name).flatMap(takeOffHold) : [];
  if (own.length === 0 && edits.length === 0) throw new UserError(`No change to ${quote(name)} is in force.`);
  const text = edits.length > 0 ? "is off hold in PLAN.md" : "is as PLAN.md has it again";
  return { name, drop: own, add: [], edits, text: `${quote(name)} ${text}.` };
}

/** A person wins: the worker edits no file, undoes nothing of theirs, and wakes no line that they put to rest. */
function checkWorkerMay({ action, until }: ChangeRequest, { drop }: Effect, line: Wish | undefined): void {
  if (until === "always") throw new UserError("Only a person may edit PLAN.md. Leave out until.");
  const theirs = drop.find((change) => change.by === "person" && !(action === "skip" && change.action === "skip"));
  if (theirs) throw new UserError(`A person decided about ${quote(theirs.name)}, and that stands.`);
  if (line && isMeantToRest(line) && action !== "restore")
    throw new UserError(`The owner does not want it now. ${line.skip}`);
}

export function effectOf(asked: ChangeRequest, situation: Situation): Effect {
  const { action, line, minutes } = asked;
  if (minutes && (action !== "skip" || asked.until === "always"))
    throw new UserError("minutes is only for a skip tonight.");
  if (line && (action === "skip" || action === "restore")) throw new UserError(`${action} takes no line.`);
  const [listed] = linesOf(situation.tonights, asked.name);
  const name = listed ? nameOf(listed) : asked.name;
  // A stored change names its line in a way that lasts. Only an id tells two lines of one name apart.
  const isStored = (action === "skip" && asked.until !== "always") || (action === "now" && !line);
  const request = isStored && listed?.id !== asked.name ? { ...asked, name } : asked;
  const own = situation.changes.filter(
    (change) => objectKey(change.name) === objectKey(name) || change.name === listed?.id,
  );
  const made = { add: writeLine, set: writeLine, skip, now, restore }[action](request, situation, own);
  const effect = made.line ? made : { ...made, name };
  if (situation.by === "person") return effect;
  checkWorkerMay(asked, effect, listed);
  const isSkippedAlready = effect.drop.some((change) => change.by === "person");
  return isSkippedAlready
    ? { ...effect, drop: [], add: [], text: `A person has skipped ${quote(name)} already.` }
    : effect;
}
