// PLAN.md as two digests, of its text and of what it wants. `wantSame` compares them.
import { UserError } from "../base/errors.ts";
import { digest } from "../base/files.ts";
import { joinDigests, readWishlistText } from "../store/state.ts";
import { parseWishlist, type Wish } from "../wishlist/index.ts";

/** Without its place in the file and its remarks. The words of a line that cannot be read may all matter. */
export function essenceOf({ line: _line, lastLine: _lastLine, text, skip, ...wish }: Wish): object {
  return { ...wish, unread: skip && text?.replace(/\s+/g, " ").trim() };
}

function wantedDigest(text: string): string {
  try {
    const { wishes, filters, rig, rules, unreadLimits } = parseWishlist(text);
    const wanted = wishes.filter(({ skipCause }) => skipCause !== "done" && skipCause !== "on hold").map(essenceOf);
    const settings = filters.map(({ line: _line, ...filter }) => filter);
    return digest(JSON.stringify([wanted, settings, rig, rules, unreadLimits.length]));
  } catch (error) {
    // Planning reports it.
    if (error instanceof UserError) return digest(text);
    throw error;
  }
}

// The guard asks every few seconds.
let last: { text: string; digests: string } | undefined;

export function digestsOf(text: string): string {
  if (last?.text !== text) last = { text, digests: joinDigests(digest(text), wantedDigest(text)) };
  return last.digests;
}

/** Empty when there is no such file. */
export function wishlistDigest(projectDir: string): string {
  const text = readWishlistText(projectDir);
  return text === undefined ? "" : digestsOf(text);
}
