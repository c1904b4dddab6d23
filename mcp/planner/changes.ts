// Lays the stored changes over a wishlist.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { nightDate } from "../base/time.ts";
import type { NinaTime } from "../model/rig.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { exactMatches } from "../sky/catalogue.ts";
import type { TargetChange } from "../store/decisions.ts";
import { readStoredState } from "../store/state.ts";
import { parseWishlist } from "../wishlist/index.ts";
import { emptyWishlist, isMeantToRest, type Wish, type Wishlist } from "../wishlist/types.ts";
import type { NightRequest } from "./request.ts";
import { DEFAULT_WISHLIST, readWishes } from "./wishes.ts";

/** How one line is read: with the rig's filter names, on the night that says which December it means. */
export interface Reading {
  filters: readonly string[];
  date: string;
}

export const nameOf = ({ target, planPath }: Wish): string => target.name || (planPath ?? "unnamed");

/** The same for all names of one object. */
export function objectKey(name: string): string {
  const [object, rival] = exactMatches(name);
  return object && !rival ? object.name : nameKey(name);
}

/** The lines of that name or `id=`; failing that, those of the same object. */
export function wishesNamed(wishes: Wish[], name: string): Wish[] {
  const key = objectKey(name);
  const exact = wishes.filter((wish) => nameKey(nameOf(wish)) === nameKey(name) || wish.id === name);
  if (exact.length > 0) return exact;
  return wishes.filter((wish) => [nameOf(wish), ...(wish.target.synonyms ?? [])].map(objectKey).includes(key));
}

/** A name that the reader would not take whole, such as a loose description, is put in quotation marks. */
export function lineText(name: string, words = ""): string {
  const isWhole = parseWishlist(`- ${name}   ${words}`).wishes[0]?.target.name === name;
  const isLoose = !isWhole && name.includes(" ") && parseWishlist(`- ${name}`).wishes[0]?.target.name === name;
  return `${isLoose ? `"${name}"` : name}   ${words}`.trim();
}

/** Spacing does not count. */
export const textOf = ({ text = "" }: Wish): string => text.replace(/\s+/g, " ").trim();

/** A line by itself, among the list's own filters, with what was not acted on in it. */
export function readOneLine(text: string, list: Wishlist, { filters, date }: Reading): { wish: Wish; notes: string[] } {
  const own = [...list.filters.flatMap(({ name, is }) => [name, is]), list.rig.fitted].flatMap((name) => name ?? []);
  const { wishes, notes } = parseWishlist(`- ${text}`, [...filters, ...own], () => date);
  const [wish, other] = wishes;
  if (wish && !other) return { wish: { ...wish, line: undefined }, notes: notes.map((note) => note.text) };
  throw new UserError(`${quote(text)} is not read as one target. Write it like: M31 L 120s x 30.`);
}

function withLine(list: Wishlist, change: TargetChange, old: Wish | undefined, reading: Reading): Wishlist {
  let wish: Wish;
  try {
    wish = { ...readOneLine(lineText(change.name, change.line), list, reading).wish, line: old?.line };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...list, notes: [...list.notes, { text: `A stored change was left out. ${error.message}` }] };
  }
  if (!old) return { ...list, wishes: [...list.wishes, wish] };
  // It keeps the line's text, by which a reading is known to be in force, and the id that ties it to its frames.
  const changed = { ...wish, id: wish.id ?? old.id, text: old.text };
  const notes = list.notes.filter(({ line }) => line === undefined || line !== old.line);
  return { ...list, notes, wishes: list.wishes.map((one) => (one === old ? changed : one)) };
}

/** The line that a reading is of, unless it has been edited, or moved to where it rests. */
export const lineReadBy = ({ reads }: TargetChange, wishes: Wish[]): Wish | undefined =>
  reads === undefined ? undefined : wishes.find((wish) => textOf(wish) === reads && !isMeantToRest(wish));

/** The worker's readings of loose lines. They hold for every count and every night. */
export function withReadings(list: Wishlist, changes: TargetChange[], reading: Reading): Wishlist {
  return changes.reduce((before, change) => {
    const old = lineReadBy(change, before.wishes);
    return old ? withLine(before, change, old, reading) : before;
  }, list);
}

/** The lines that were added or rewritten for the night of `reading`. */
export function withTonightsLines(list: Wishlist, changes: TargetChange[], reading: Reading): Wishlist {
  return changes
    .filter(({ action, date }) => date === reading.date && (action === "add" || action === "set"))
    .reduce((before, change) => withLine(before, change, wishesNamed(before.wishes, change.name)[0], reading), list);
}

/** PLAN.md with no change laid over it. Empty where there is none. */
export const readWrittenList = (projectDir: string, filters: readonly string[], clock: NinaTime): Wishlist =>
  existsSync(resolve(projectDir, DEFAULT_WISHLIST)) ? readWishes(projectDir, {}, filters, clock) : emptyWishlist();

/** As `readWishes`, with the worker's readings. */
export function readWishesInForce(
  projectDir: string,
  request: NightRequest,
  filters: readonly string[],
  clock: NinaTime,
): Wishlist {
  const reading = { filters, date: nightDate(clock.nowMs, clock.zone) };
  return withReadings(
    readWishes(projectDir, request, filters, clock),
    readStoredState(projectDir).changes ?? [],
    reading,
  );
}
