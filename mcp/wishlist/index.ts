import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { hostZone, nightDate } from "../base/time.ts";
import { readCsvList } from "./csv-list.ts";
import { readDocument } from "./document.ts";
import { type Language, readDetails, understand } from "./line.ts";
import { plainText } from "./markdown.ts";
import { readSkyList } from "./skylist.ts";
import { vocabularyFor } from "./tokenise.ts";
import { checkTargetCount, type TimeWindow, type Wishlist } from "./types.ts";

export type { Note, Wish, Wishlist } from "./types.ts";

const tonight = (): string => nightDate(Date.now(), hostZone);

function readAnyFormat(text: string, language: Language): Wishlist {
  // Bars and bullets belong to Markdown, whose tables may have the same headers.
  const isMarkdown = /^[ \t]{0,40}(?:[-*+] |\d{1,4}\. |\||:?-{3,}:? ?\|)/m.test(text);
  return readSkyList(text) ?? (isMarkdown ? undefined : readCsvList(text, language)) ?? readDocument(text, language);
}

/**
 * Loose Markdown, a target list in CSV, or a SkySafari list. `profileFilters` lets filters with unusual names be told
 * from prose. It throws only for a list that is past a limit or is not text.
 */
export function parseWishlist(
  text: string,
  profileFilters: readonly string[] = [],
  firstRead: Language["firstRead"] = tonight,
): Wishlist {
  if (text.includes("\0")) throw new UserError("This is not UTF-8 text. Save it again as UTF-8.");
  const read = (filters: readonly string[]): Wishlist =>
    readAnyFormat(text, { vocabulary: vocabularyFor(filters), firstRead });
  let list = read(profileFilters);
  // The list may name filters of its own, further down than the lines that use them.
  const own = [...list.filters.flatMap(({ name, is }) => [name, is]), list.rig.fitted].filter(
    (name) => name !== undefined,
  );
  const unusual = own.filter(
    (name) => !profileFilters.includes(name) && name.length <= 40 && !/^(?:[LRGB]|Ha|OIII|SII)$/.test(name),
  );
  if (unusual.length > 0) list = read([...profileFilters, ...unusual.slice(0, 50)]);
  checkTargetCount(list.wishes.length);
  return list;
}

/** A time window alone, in the words that a line would use. */
export function parseTimeWindow(text: string): TimeWindow {
  const tokens = readDetails(plainText(text), { vocabulary: vocabularyFor([]), firstRead: tonight });
  const { wish } = understand({ targets: [], tokens });
  const words = tokens.flatMap((token) => (token.kind === "quote" ? token.inner : token));
  if (wish.window && !wish.skip && words.every(({ kind }) => /window|glue|break/.test(kind))) return wish.window;
  throw new UserError(`Its window ${quote(text)} is not understood. Write it like "22:00-01:00" or "after midnight".`);
}
