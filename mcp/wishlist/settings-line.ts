// `key: value` lines, as under Rules: and Rig:.
import { nearestName } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { doubtWords } from "./doubts.ts";
import { NUMBER, toNumber } from "./tokens.ts";

/** What could not be acted on. A `limit` keeps the night from starting. */
export interface Unread {
  text: string;
  cause: "limit" | "unread" | "aside";
}

export interface Setting<Key> {
  typed: string;
  /** Absent if the words begin with no known key. */
  key?: Key;
  text: string;
  value: unknown;
  comment?: string;
}

const QUANTITY = new RegExp(
  `^([+-]?${NUMBER})\\s*(?:°\\s?C?|C|%|'|"|px|degrees?|deg|arcmin|arcsec|seconds?|secs?|s|d|days?)?$`,
  "i",
);

function readValue(text: string): unknown {
  const number = QUANTITY.exec(text)?.[1];
  if (number) return toNumber(number);
  if (/^(?:true|yes|on|enabled?)$/i.test(text)) return true;
  return /^(?:false|no|off|none|disabled?)$/i.test(text) ? false : text.toLowerCase();
}

export class SettingReader<Key extends string> {
  private readonly keys: [Key, RegExp][];
  private readonly separator: RegExp;

  /** A space in a spelling stands for any of the marks that people put between words. */
  constructor(spellings: Record<Key, string>) {
    const sources = Object.entries<string>(spellings).map(
      ([key, words]) => [key as Key, `(?:${words.replaceAll(" ", "[ _.-]*")})(?![a-z_])`] as const,
    );
    this.keys = sources.map(([key, source]) => [key, new RegExp(`^${source}`, "i")]);
    this.separator = new RegExp(`[,;]\\s*(?=${sources.map(([, source]) => source).join("|")})`, "i");
  }

  /** The settings of one line, which commas may separate. */
  read(line: string): Setting<Key>[] {
    return line.split(this.separator).map((part) => {
      const typed = part.trim();
      const matches = this.keys.map(([key, pattern]) => ({ key, length: pattern.exec(typed)?.[0].length ?? 0 }));
      const { key, length = 0 } =
        matches.filter((match) => match.length > 0).sort((a, b) => b.length - a.length)[0] ?? {};
      const rest = typed.slice(length).replace(/^\s*[:=|]?\s*/, "");
      const [, valueText = "", comment] = /^(.*?)(?:\s+(?:[#(|]|-\s|\/\/)(.*))?$/.exec(rest) ?? [];
      const text = valueText.replace(/^["']|["'.]+$/g, "").trim();
      return { typed, key, text, value: readValue(text), comment: comment?.replace(/\)$/, "") };
    });
  }

  /** For words that begin with no known key. `looksLikeLimit` is what the caller knows beyond the words themselves. */
  unknown(what: string, typed: string, looksLikeLimit: boolean): Unread {
    const label = typed.replace(/[:=|].*/, "").trim();
    const near =
      label.length >= 4
        ? nearestName(
            label,
            this.keys.map(([key]) => key),
          )
        : undefined;
    const isMistyped = near !== undefined && label !== typed;
    const isLimit = looksLikeLimit || isMistyped || doubtWords(typed.replaceAll("_", " ")) !== undefined;
    return {
      text: `${what} not understood: ${quote(typed)}${near ? ` (did you mean ${near}?)` : ""}.`,
      cause: isLimit ? "limit" : "unread",
    };
  }
}

export const asComment = (comment: string | undefined): Unread[] =>
  comment ? [{ text: `Beside the rule: ${quote(comment)}`, cause: doubtWords(comment) ? "unread" : "aside" }] : [];
