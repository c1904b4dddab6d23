import { readTable } from "../base/csv.ts";
import { roleOf } from "./cells.ts";
import { Columns } from "./columns.ts";
import { type Language, namesFilters, readDetails, understand, withRow } from "./line.ts";
import { plainText } from "./markdown.ts";
import { Doubt } from "./tokens.ts";
import { checkTargetCount, emptyWishlist, WISHLIST_LIMITS, type Wishlist } from "./types.ts";

function isHeader(keys: string[]): boolean {
  const roles = keys.map(roleOf);
  const isKnown = (role: string): boolean => !/name|unknown|index/.test(role);
  const namesOnly = keys.length > 1 && /^(?:name|object|designation|catalog\w*)$/.test(keys[0] ?? "");
  return roles.includes("name") && (roles.some(isKnown) || namesOnly);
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
    const { wish, notes } = understand(withRow({ targets: [{ name: row.name }], tokens }, row));
    list.wishes.push({ line, text: [row.name, row.words].filter(Boolean).join(" | "), ...wish });
    list.notes.push(...notes);
  }
  list.notes.unshift(...columns.notes, ...columns.unreadColumns());
  return list;
}
