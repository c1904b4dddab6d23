// What a wishlist asks for, apart from how it is written.
import { UserError } from "../base/errors.ts";
import { digest } from "../base/files.ts";
import { nameKey } from "../sky/catalogue-names.ts";
import { parseWishlist } from "./index.ts";
import { printDetails, printFilterSettings } from "./print.ts";
import { isMeantToRest, type Wish } from "./types.ts";

// A fixed night, so that `from December` does not change the digest when the year turns.
const ANY_NIGHT = "2000-01-01";

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

const inKeyOrder = (_key: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** A line that is not understood goes by its words, since the worker may read more in them. */
export const wantedBy = (wish: Wish): string =>
  wish.skip && !isMeantToRest(wish) ? squeezed(wish.text ?? "") : `${nameKey(wish.target.name)} ${printDetails(wish)}`;

/**
 * Comments, remarks, spacing, line ends and lines that are done or on hold do not change it. It never throws for the
 * text's sake: a list that cannot be read goes by its words.
 */
export function wantedDigest(text: string): string {
  try {
    const { wishes, filters, rig, rules, unreadLimits } = parseWishlist(text, [], () => ANY_NIGHT);
    const wanted = wishes.filter((wish) => !isMeantToRest(wish)).map(wantedBy);
    const unread = unreadLimits.map((note) => note.text);
    return digest(JSON.stringify([wanted, filters.map(printFilterSettings), rig, rules, unread], inKeyOrder));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return digest(squeezed(text));
  }
}
