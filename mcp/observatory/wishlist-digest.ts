// PLAN.md as two digests, of its text and of what it wants. `wantSame` compares them.
import { digest } from "../base/files.ts";
import { joinDigests, readWishlistText } from "../store/state.ts";
import { wantedDigest } from "../wishlist/wanted.ts";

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

/** The first of the two. It parses nothing, so it cannot hold up a stow. */
export function textDigest(projectDir: string): string {
  const text = readWishlistText(projectDir);
  return text === undefined ? "" : digest(text);
}
