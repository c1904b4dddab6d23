// A remark that looks like an instruction is a doubt.
import type { Remark, Sorted } from "./clauses.ts";
import {
  anyOf,
  COLOUR,
  doubtSpelling,
  doubtStatus,
  doubtWords,
  NEGATION,
  notUnderstood,
  OBSTACLE,
  VAGUE_FRAMES,
} from "./doubts.ts";
import { Doubt, isAmount, isFrames, isSaid, textOf } from "./tokens.ts";

const CONDITION = /^(?:if|when|unless|while|because|since|as|so)$/i;
const WEIGHS = /^(?:double|twice|triple|half|mostly|mainly|extra)$/i;
const SHARES = anyOf("^(?:for |in )?(?:(?:per|every) \\S+|both|all (?:three|four|of them)|\\S+ times|twice)$");
const ABOUT_LIGHT = anyOf(
  "is|are|looks?|shows?|has|regions?|shells?|halo|signal|data|rich|emission|jets?|arc|knots|clouds?|filaments|nebula\\w*|palette",
  "faint|strong|weak|bright|lots|plenty|full|nice|lovely|beautiful",
);

function doubtFilters({ tokens }: Remark, goalFilters: Set<string>): Doubt | undefined {
  const words = textOf(tokens);
  const said = tokens.filter(isSaid);
  for (const [index, token] of said.entries()) {
    if (token.kind !== "filter") continue;
    if (/^(?:no|not|without|except|skip|minus)$/i.test(said[index - 1]?.text ?? "") && !/^clear$/i.test(token.text)) {
      return new Doubt("frames", "It rules out a filter. Name the filters that you do want instead.");
    }
    if (WEIGHS.test(said[index - 1]?.text ?? "") && !COLOUR.test(token.text)) return notUnderstood("frames", words);
    if (/^(?:half of|weight(?:ed)?|heavy|emphasis)\b/i.test(words)) return notUnderstood("frames", words);
    if (/^than$/i.test(said[index - 1]?.text ?? "") && /^(?:more|less) /i.test(words))
      return notUnderstood("frames", words);
    const isKnown = token.names.every((name) => goalFilters.has(name.toLowerCase()));
    if (!isKnown && !COLOUR.test(token.text) && !ABOUT_LIGHT.test(words)) return notUnderstood("frames", words);
  }
  return undefined;
}

/** A number is harmless as a year, or where it counts something ordinary: "for my 3 kids". */
function hasLooseNumber({ tokens, after }: Remark): boolean {
  const said = tokens.filter(isSaid);
  return said.some(({ kind, text }, index) => {
    if (kind !== "number") return false;
    if (index === 0 && after) return true;
    if (/^\d+(?:st|nd|rd|th)$/i.test(text) || (/^(?:1[6-9]|20)\d\d$/.test(text) && said.length > 1)) return false;
    const isLabel = /^(?:ngc|ic|m|abell|arp|ldn|lbn|vdb|top|number|attempt|take|try|round|part)$/i.test(
      said[index - 1]?.text ?? "",
    );
    // "with the RedCat 51"
    const isModel =
      /^(?:with|us(?:e|ing)|on) (?:the|my) /i.test(textOf(tokens)) && /^\p{Lu}/u.test(said[index - 1]?.text ?? "");
    return !isModel && (!/^[\d.,]+$/.test(text) || (said[index + 1]?.kind !== "word" && !isLabel));
  });
}

/** Adds the doubts that the remarks raise. `goalFilters` are those that the line asks for, in lower case. */
export function judgeRemarks(sorted: Sorted, goalFilters: Set<string>): void {
  for (const remark of sorted.remarks) {
    const { tokens, after, isInert } = remark;
    const words = textOf(tokens);
    const status = doubtStatus(words);
    // "Ha done" and "L 10h (3h done)" are not the whole target.
    const isSecond =
      after && isAmount(after) && sorted.instructions.filter(({ kind }) => kind === after.kind).length > 1;
    const isPartly = status?.about === "done" && after && (after.kind === "filter" || isSecond);
    if (status) sorted.doubts.push(isPartly ? notUnderstood("status", `${after.text} ${words}`) : status);
    if (status || isInert) continue;

    const plain = textOf(tokens.filter(({ kind }) => !/fact|nights|fields/.test(kind)));
    const sharesOut =
      after && isFrames(after) && (SHARES.test(words) || tokens.some(({ kind }) => /each|per pane|in all/.test(kind)));
    // "3h more" is on top of what there is, and a goal is the whole.
    const addsOn = after && isAmount(after) && /^(?:more|extra|additional)$/i.test(words);
    const opening = tokens.find(isSaid)?.text ?? "";
    const takesBack =
      after &&
      /window|nights/.test(after.kind) &&
      !CONDITION.test(opening) &&
      (NEGATION.test(words) || OBSTACLE.test(words));
    const hasFrames =
      sharesOut ||
      addsOn ||
      tokens.some((token) => isAmount(token) || token.kind === "ratio") ||
      hasLooseNumber(remark);
    const doubt =
      doubtWords(plain) ??
      doubtSpelling(plain) ??
      doubtFilters(remark, goalFilters) ??
      (hasFrames ? notUnderstood("frames", words) : undefined) ??
      (takesBack ? notUnderstood("time", `${after.text} ${words}`) : undefined);
    if (doubt) sorted.doubts.push(doubt);
    else if (VAGUE_FRAMES.test(plain)) sorted.vagueDoubts.push(notUnderstood("frames", words));
  }
}
