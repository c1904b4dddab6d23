// The 80-byte cards of one header in a FITS file.
import type { Keywords, Opening } from "./opening.ts";

const BLOCK_BYTES = 2880;
const CARD_BYTES = 80;
/** A card's name and its `=`, in whole words. */
const NAME_BYTES = 12;
/** Enough for every filter and length of a night. */
const SERIES_KEPT = 24;
const [SPACE, QUOTE, SLASH, EQUALS] = Buffer.from(" '/=");

export interface Wanted {
  /** Keywords that are the same in all the frames of a series. */
  steady: readonly string[];
  /** Those that change from frame to frame. */
  varying: readonly string[];
}

interface Card {
  name: string;
  isVarying: boolean;
  at: number;
}

const wordsOf = (bytes: Buffer): Int32Array => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);

/** A card's name as a small number, so that no string is made of it. Two names may share one. */
const nameCode = (first: number, second: number): number =>
  (Math.imul(first, 16_777_619) + Math.imul(second, 40_503)) >> 1;

/** Trimmed and without its quotes. */
function valueOf(bytes: Buffer, card: number): string {
  const end = card + CARD_BYTES;
  let from = card + 9;
  while (from < end && bytes[from] === SPACE) from++;
  let to = from;
  if (bytes[from] !== QUOTE) {
    while (to < end && bytes[to] !== SPACE && bytes[to] !== SLASH) to++;
    return bytes.toString("latin1", from, to);
  }
  let hasQuote = false;
  for (to++; to < end; to++) {
    if (bytes[to] !== QUOTE) continue;
    if (bytes[to + 1] !== QUOTE) break;
    hasQuote = true;
    to++;
  }
  const value = bytes.toString("latin1", from + 1, to).trim();
  return hasQuote ? value.replaceAll("''", "'") : value;
}

/**
 * A header that differs from a recent one only in varying keywords gets that one's `Keywords`, with those values
 * replaced. So a result holds only until the next is read, and what follows from the steady keywords is worked out once.
 */
export class CardReader {
  readonly #wanted = new Map<number, { name: string; isVarying: boolean; first: number; second: number }>();
  readonly #recent: { likeness: Buffer; keywords: Keywords }[] = [];

  constructor({ steady, varying }: Wanted) {
    for (const name of ["END", "HISTORY", ...steady, ...varying]) {
      const [first = 0, second = 0] = wordsOf(Buffer.from(name.padEnd(8)));
      this.#wanted.set(nameCode(first, second), { name, isVarying: varying.includes(name), first, second });
    }
  }

  /** The header that begins at `start`, and where its data begins. */
  read(opening: Opening, start: number): [Keywords, number] {
    const [cards, end] = this.#find(opening, start);
    const { bytes } = opening;
    const likeness = likenessOf(bytes, cards);
    const known = likeness && this.#recent.findLast((other) => likeness.equals(other.likeness))?.keywords;
    const keywords = known ?? { values: new Map(), history: "", isCut: false };
    // Backwards, so that the first of two cards with one name holds.
    for (const { name, isVarying, at } of cards.reverse()) {
      if (known && !isVarying) continue;
      if (name === "HISTORY")
        keywords.history = `${bytes.toString("latin1", at + 8, at + CARD_BYTES).trim()}\n${keywords.history}`;
      else if (bytes[at + 8] === EQUALS) keywords.values.set(name, valueOf(bytes, at));
    }
    if (likeness && !known && this.#recent.push({ likeness: Buffer.from(likeness), keywords }) > SERIES_KEPT)
      this.#recent.shift();
    return [keywords, Math.ceil(end / BLOCK_BYTES) * BLOCK_BYTES];
  }

  #find(opening: Opening, start: number): [cards: Card[], end: number] {
    const cards: Card[] = [];
    let words = wordsOf(opening.bytes);
    for (let at = start; ; at += CARD_BYTES) {
      if (at + CARD_BYTES > 4 * words.length) words = wordsOf(opening.need(at + CARD_BYTES));
      const first = words[at >> 2] ?? 0;
      const second = words[(at >> 2) + 1] ?? 0;
      const wanted = this.#wanted.get(nameCode(first, second));
      if (wanted?.first !== first || wanted.second !== second) continue;
      if (wanted.name === "END") return [cards, at + CARD_BYTES];
      cards.push({ name: wanted.name, isVarying: wanted.isVarying, at });
    }
  }
}

const scratch = Buffer.alloc(4 * BLOCK_BYTES);
const scratchWords = wordsOf(scratch);

/** The steady cards, and the names of the others. A long history, as a master has, is not worth comparing. */
function likenessOf(bytes: Buffer, cards: Card[]): Buffer | undefined {
  if (cards.length * CARD_BYTES > scratch.length) return undefined;
  const words = wordsOf(bytes);
  let length = 0;
  for (const { isVarying, at } of cards) {
    const end = (at + (isVarying ? NAME_BYTES : CARD_BYTES)) >> 2;
    for (let word = at >> 2; word < end; word++) scratchWords[length++] = words[word] ?? 0;
  }
  return scratch.subarray(0, 4 * length);
}
