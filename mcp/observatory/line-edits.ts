// Which edit of PLAN.md has a wanted effect with the least change. Each is read back before it is chosen.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.ts";
import { type Reading, textOf } from "../planner/changes.ts";
import { editedText, type ListEdit } from "../wishlist/edit.ts";
import { parseWishlist } from "../wishlist/index.ts";
import { isMeantToRest, type Wish } from "../wishlist/types.ts";

const HOLD_MARK = / *\(on hold\)/;

export interface WrittenList {
  text: string;
  reading: Reading;
}

const readAfter = (edit: ListEdit, { text, reading }: WrittenList): Wish[] =>
  parseWishlist(editedText(text, edit), reading.filters, () => reading.date).wishes;

/**
 * Puts the line `text`, which alone reads as `alone`, in the place of `old`. What stands under the old line stays unless
 * it adds frames or clashes. A line that its heading puts to rest stays too, and the new one is added elsewhere.
 */
export function placeLine(
  text: string,
  alone: Wish,
  old: Wish | undefined,
  list: WrittenList,
): { edit: ListEdit; wish: Wish } {
  const replacements = old ? [{ ...old, lastLine: old.line }, old].map((replace) => ({ replace, text })) : [];
  for (const edit of replacements) {
    const wish = readAfter(edit, list).findLast((one) => !one.skip && textOf(one) === textOf(alone));
    if (wish && isDeepStrictEqual(wish.goals, alone.goals)) return { edit, wish };
  }
  return { edit: old && !isMeantToRest(old) ? { replace: old, text } : { add: [text] }, wish: alone };
}

/** In a table it goes into the name's cell, and otherwise after the last word. */
function withHoldMark(line: string, { text, target }: Wish): string {
  const isRow = text?.includes("|");
  const from = isRow ? Math.max(0, line.indexOf(target.name)) + target.name.length : 0;
  const at = from + line.slice(from).search(isRow ? /\s*(?:[|,;\t]|$)/ : /\s*(?:<!--|$)/);
  return `${line.slice(0, at)} (on hold)${line.slice(at)}`;
}

export function putOnHold(wish: Wish, list: WrittenList): ListEdit {
  const edit = { reword: wish, to: (line: string) => withHoldMark(line, wish) };
  if (readAfter(edit, list).some((one) => one.line === wish.line && isMeantToRest(one))) return edit;
  throw new UserError(`Line ${wish.line} cannot be put on hold as it is written. Take it out by hand.`);
}

/** Nothing for a line that rests for another cause. */
export const takeOffHold = (wish: Wish): ListEdit[] =>
  HOLD_MARK.test(wish.text ?? "") ? [{ reword: wish, to: (line) => line.replace(HOLD_MARK, "") }] : [];
