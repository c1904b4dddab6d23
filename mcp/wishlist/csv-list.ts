import { readTable } from "../base/csv.ts";
import { roleOf } from "./cells.ts";
import { Columns, type Row } from "./columns.ts";
import { objectsNamed } from "./known.ts";
import { type Entry, type Language, namesFilters, readDetails, readEntry, understand, withRow } from "./line.ts";
import { plainText } from "./markdown.ts";
import { Doubt } from "./tokens.ts";
import { checkTargetCount, emptyWishlist, WISHLIST_LIMITS, type Wishlist } from "./types.ts";

function isHeader(keys: string[]): boolean {
  const roles = keys.map(roleOf);
  const isKnown = (role: string): boolean => !/name|unknown|index/.test(role);
  // "Targets, best first" is a sentence.
  const namesOnly = keys.length > 1 && roles[0] === "name" && !/^(?:targets|objects|what)$/.test(keys[0] ?? "");
  // "RA 5h35m, Dec -5" is a line.
  const givesPlaces = roles.includes("ra") && roles.includes("dec") && !keys.some((key) => /^(?:ra|dec)_\d/.test(key));
  return givesPlaces || (roles.includes("name") && (roles.some(isKnown) || namesOnly));
}

/** Without a position, a name's cell is read as a line is: it may name a pair or a comet, or say more. */
function entryOf({ name, at, doubt }: Row, language: Language, line: number): Entry {
  const entry = at || doubt || objectsNamed(name).length > 0 ? undefined : readEntry(name, language, line);
  return entry?.targets.length === 1 && entry.targets[0]?.name ? entry : { targets: [{ name }], tokens: [] };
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
    if (!row.name && !row.words && !row.at && !row.doubt) continue;
    if (row.words.length > 2 * WISHLIST_LIMITS.lineCharacters) {
      Object.assign(row, { words: "", doubt: new Doubt("frames", "The row is too long to read. Shorten its cells.") });
    }
    if (overflows) {
      row.doubt = new Doubt("position", "The row has more cells than the header. Quote any cell that holds a comma.");
    }
    const entry = entryOf(row, language, line);
    entry.tokens.push(...readDetails(`| ${row.words}`, language, row.name, line));
    const { wish, notes } = understand(withRow(entry, row));
    list.wishes.push({ line, text: [row.name, row.words].filter(Boolean).join(" | "), ...wish });
    list.notes.push(...notes);
  }
  list.notes.unshift(...columns.notes, ...columns.unreadColumns());
  return list;
}
