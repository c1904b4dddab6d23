import { readTable } from "../base/csv.ts";
import { roleOf } from "./cells.ts";
import { Columns, type Row } from "./columns.ts";
import { objectsNamed } from "./known.ts";
import { type Language, namesFilters, readDetails, readEntry, understand, withRow } from "./line.ts";
import { plainText } from "./markdown.ts";
import { Doubt } from "./tokens.ts";
import { checkTargetCount, emptyWishlist, type WishedTarget, WISHLIST_LIMITS, type Wishlist } from "./types.ts";

function isHeader(keys: string[]): boolean {
  const roles = keys.map(roleOf);
  const isKnown = (role: string): boolean => !/name|unknown|index/.test(role);
  // "Targets, best first" is a sentence.
  const namesOnly = keys.length > 1 && roles[0] === "name" && !/^(?:targets|objects|what)$/.test(keys[0] ?? "");
  return roles.includes("name") && (roles.some(isKnown) || namesOnly);
}

/** The cell is the whole name, which may be that of a pair or a comet. */
function targetOf({ name, at }: Row, language: Language): WishedTarget {
  if (at || objectsNamed(name).length > 0) return { name };
  const { targets, tokens, doubt } = readEntry(name, language);
  return targets[0] && targets.length === 1 && !doubt && tokens.every(({ text }) => !text) ? targets[0] : { name };
}

/** A list from Telescopius, Target Scheduler or a spreadsheet; undefined if the text has no such header. */
export function readCsvList(text: string, language: Language): Wishlist | undefined {
  const table = readTable(text, isHeader);
  if (!table) return undefined;
  checkTargetCount(table.rows.length);
  const cells = table.rows.map(({ values }) =>
    values.map((value) => plainText(value.slice(0, WISHLIST_LIMITS.lineCharacters))),
  );
  const columns = new Columns(table.headers, cells, "csv");
  const list = emptyWishlist();
  for (const [index, { line, overflows }] of table.rows.entries()) {
    const row = columns.read(index, (words) => namesFilters(words, language));
    if (row.words.length > 2 * WISHLIST_LIMITS.lineCharacters) {
      Object.assign(row, { words: "", doubt: new Doubt("frames", "The row is too long to read. Shorten its cells.") });
    }
    if (overflows) {
      row.doubt = new Doubt("position", "The row has more cells than the header. Quote any cell that holds a comma.");
    }
    const tokens = readDetails(row.words, language, row.name, line);
    const { wish, notes } = understand(withRow({ targets: [targetOf(row, language)], tokens }, row));
    list.wishes.push({ line, text: [row.name, row.words].filter(Boolean).join(" | "), ...wish });
    list.notes.push(...notes);
  }
  list.notes.unshift(...columns.notes, ...columns.unreadColumns());
  return list;
}
