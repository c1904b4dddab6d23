/** Stands where a piece was taken out, so that its neighbours are never read as one phrase. */
export const GAP = "¦";

export const NUMBER = String.raw`(?:\d+(?:\.\d+|,\d\d?(?![\d]))?|\.\d+)`;

export const toNumber = (text: string): number => Number(text.replace(",", "."));

/** A line from which the understood pieces are taken one by one. What stays in `text` was not understood. */
export class Scanner {
  constructor(public text: string) {}

  /** Removes every match, in any letter case, and returns them in order. */
  take(pattern: string): RegExpExecArray[] {
    const everywhere = new RegExp(pattern, "gi");
    const matches = [...this.text.matchAll(everywhere)];
    if (matches.length > 0) this.text = this.text.replace(everywhere, ` ${GAP} `);
    return matches;
  }
}

const FILLER_WORDS = /\b(?:and|or|at|with|only|please|tonight|the|just|in|for|from|target)\b/gi;

/** The pieces of `text` that still say something, or "" if there are none. */
export function leftover(text: string): string {
  return text
    .split(GAP)
    .map((piece) => piece.replace(/^[\s,;:.|=@)\]-]+|[\s,;:|=@([-]+$/g, "").replace(/^[([]([^()[\]]*)[)\]]$/, "$1"))
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece.replace(FILLER_WORDS, "")))
    .join(" … ");
}
