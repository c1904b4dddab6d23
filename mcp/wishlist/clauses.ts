// Sorts a line's tokens into instructions and remarks, clause by clause.
import { quote } from "../base/quote.ts";
import {
  anyOf,
  CALIBRATION,
  COLOUR,
  DESCRIBES,
  doubtStatus,
  doubtWords,
  NEGATION,
  notUnderstood,
  OBSTACLE,
  PAST_TIME,
  PAST_VERB,
  WISHFUL,
} from "./doubts.ts";
import { Doubt, isAmount, isFrames, isProse, isSaid, textOf, type Token } from "./tokens.ts";

/** Neighbouring tokens that are not acted on. */
export interface Remark {
  tokens: Token[];
  /** It is about the past or stands in quotation marks, so that only a status in it matters. */
  isInert?: boolean;
  /** The token before it in its clause. */
  after?: Token;
}

export interface Sorted {
  /** With the breaks and the glue between them. */
  instructions: Token[];
  remarks: Remark[];
  doubts: Doubt[];
  /** These count only if the line gives no amount of frames. */
  vagueDoubts: Doubt[];
}

/** How far back a word such as "not" reaches. */
const WORDS_THAT_BEAR = 12;
const NO_FILTER = anyOf(
  "if|when|while|but|as|unless|because|until|again|first|last|needs?|maybe|not|no|is|done|skip|to|it|i|we|try|max|min|more|another|add|most|than",
);
const hasField = (token: Token, ...keys: string[]): boolean =>
  token.kind === "fields" && keys.some((key) => key in token.fields);
/** No remark holds one of these by chance. */
const isLabelled = (token: Token): boolean => hasField(token, "at", "planPath", "id", "priority");

/** An unknown word where a filter would stand is taken for one, so that a mistyped filter is refused, not defaulted. */
function withUnknownFilters(clause: Token[]): Token[] {
  const said = clause.filter(isSaid);
  const hasFilter = said.some(({ kind }) => kind === "filter");
  const unknown = said.filter((token, index) => {
    if (token.kind !== "word" || !/^\p{L}/u.test(token.text)) return false;
    const [before, next] = [said[index - 1], said[index + 1]];
    const isFirst =
      (!before || !(isProse(before) || before.kind === "filter")) && next && /exposure|count/.test(next.kind);
    const isLast =
      !(next && (isProse(next) || isFrames(next))) &&
      !hasFilter &&
      before &&
      isAmount(before) &&
      said.some(({ kind }) => kind === "exposure");
    const isBetween = before && isAmount(before) && said[0]?.kind !== "filter";
    const splitsGroup =
      isFirst && before && isAmount(before) && (isBetween || !said[index + 2] || before.kind === "exposure");
    const isOrdinary = [NO_FILTER, CALIBRATION, PAST_VERB, PAST_TIME].some((words) => words.test(token.text));
    return (isFirst || isLast) && !splitsGroup && !isOrdinary && !doubtStatus(token.text) && !doubtWords(token.text);
  });
  return clause.map((token) => (unknown.includes(token) ? { ...token, kind: "filter", names: [token.text] } : token));
}

/** `have` is an instruction only before an amount, where a bare number counts frames. */
function withHave(clause: Token[]): Token[] {
  const said = clause.filter(isSaid);
  const changed = new Map<Token, Token>();
  for (const [index, token] of said.entries()) {
    if (token.kind !== "have") continue;
    const [next, third] = [said[index + 1], said[index + 2]];
    const isCount =
      /^\d+$/.test(next?.text ?? "") &&
      (!third || !isProse(third) || PAST_TIME.test(textOf(said.slice(index + 2, index + 4))));
    if (next && isCount) changed.set(next, { ...next, kind: "count", frames: Number(next.text) });
    else if (!next || !isFrames(next) || !said.slice(index, index + 12).some(isAmount)) {
      changed.set(token, { ...token, kind: "word" });
    }
  }
  return clause.map((token) => changed.get(token) ?? token);
}

/** Where a remark about the past begins and ends, if the clause holds one. */
function pastPart(clause: Token[], sorted: Sorted): [start: number, end: number] | undefined {
  let start = clause.findIndex(isProse);
  const words = textOf(clause.slice(start));
  const [time, verb] = [PAST_TIME.exec(words), PAST_VERB.exec(words)];
  if (start < 0 || !(time ?? verb) || WISHFUL.test(words)) return undefined;

  // In "looked great last year Ha 3h", the remark is over when the frames begin.
  const timeEnd = time && verb && verb.index < time.index ? time.index + time[0].length : Infinity;
  const next = clause.findIndex((token) => token.start - (clause[start]?.start ?? 0) >= timeEnd);
  const resumes = clause[next] && isSaid(clause[next]) && !isProse(clause[next]);
  const end = resumes ? next : clause.length;

  // In "3h last week", the amount belongs to the remark.
  const ownsAmount = (time?.index === 0 || /^(?:was|were)/i.test(words)) && !clause.some(({ kind }) => kind === "have");
  if (ownsAmount)
    start = clause.findLastIndex((token, index) => index < start && isSaid(token) && !isFrames(token)) + 1;

  const part = clause.slice(start, end);
  const readsAsFrames = part.some(isAmount) && part.filter(isFrames).length > 1;
  if (readsAsFrames && (ownsAmount || !time)) sorted.vagueDoubts.push(notUnderstood("frames", textOf(part)));
  const isLimit = (token: Token): boolean => /window|fields/.test(token.kind) && !isLabelled(token);
  if (!time && part.some(isLimit)) sorted.doubts.push(notUnderstood("limit", textOf(part)));
  return [start, end];
}

/** Filters just before prose are part of it: "blue core", "Ha is weak". */
function filtersInProse(clause: Token[]): Set<Token> {
  const found = new Set<Token>();
  let run: Token[] = [];
  for (const token of clause.filter(isSaid)) {
    if (isFrames(token)) {
      run.push(token);
      continue;
    }
    const trailing = run.slice(run.findLastIndex(({ kind }) => kind !== "filter") + 1);
    const needsThem = run.some(isAmount) && run[0]?.kind !== "filter";
    if (isProse(token) && !needsThem && !/^(?:if|when|unless)$/i.test(token.text))
      for (const filter of trailing) found.add(filter);
    run = [];
  }
  return found;
}

/** Whether an instruction still holds with `prose` before it in its clause. It may add a doubt. */
function holdsAfter(prose: Token[], token: Token, sorted: Sorted): boolean {
  if (isFrames(token)) return false;
  if (token.kind === "fault" || token.kind === "quote") return true;
  const before = textOf(prose);
  if (hasField(token, "priority")) return !NEGATION.test(textOf(prose.slice(-3)));
  if (isLabelled(token)) return true;
  const words = textOf([...prose, token]);
  const isReversed = NEGATION.test(before) || OBSTACLE.test(before);
  if (token.kind === "window" && isReversed) {
    sorted.doubts.push(
      new Doubt(
        "time",
        `It is unclear when ${quote(words)} allows it. Give the hours that you do want, like before 02:00.`,
      ),
    );
  }
  const standsAlone =
    token.kind === "window" || token.kind === "camera" || hasField(token, "minAltitudeDeg", "angleDeg");
  if (standsAlone && !isReversed) return true;
  const describes = DESCRIBES.test(before) && !isReversed;
  if (describes && hasField(token, "filler")) return true;
  if (!describes || !(token.kind === "nights" || hasField(token, "isMosaic", "endless"))) {
    sorted.doubts.push(
      notUnderstood(token.kind === "nights" ? "time" : hasField(token, "isMosaic") ? "position" : "limit", words),
    );
  }
  return false;
}

function sortClause(typed: Token[], sorted: Sorted): void {
  const clause = withUnknownFilters(withHave(typed));
  const [pastStart, pastEnd] = pastPart(clause, sorted) ?? [0, 0];
  // "green cast last time" is all remark, where "RGB looked great last year" may still ask for RGB.
  const isColour = COLOUR.test(clause[pastStart - 1]?.text ?? "");
  const inProse = filtersInProse(clause.slice(0, pastEnd > 0 ? pastStart + Number(isColour) : undefined));
  let remark: Remark | undefined;
  let glue: Token[] = [];
  let last: Token | undefined;
  for (const [index, token] of clause.entries()) {
    const isPast = index >= pastStart && index < pastEnd && !isLabelled(token) && token.kind !== "quote";
    if (!isSaid(token)) {
      (remark?.tokens ?? glue).push(token);
      if (!remark || /^or$/i.test(token.text)) sorted.instructions.push(token);
      continue;
    }
    // The words between two times may tie them together.
    if (remark?.after?.kind === "window" && token.kind === "window" && !isPast) {
      sorted.doubts.push(notUnderstood("time", textOf([remark.after, ...remark.tokens, token])));
    }
    const isCandidate = !isPast && !isProse(token) && !inProse.has(token);
    if (
      isCandidate &&
      (!remark || remark.isInert || holdsAfter(remark.tokens.slice(-WORDS_THAT_BEAR), token, sorted))
    ) {
      sorted.instructions.push(token);
      [remark, glue, last] = [undefined, [], token];
    } else if (remark && Boolean(remark.isInert) === isPast) remark.tokens.push(token);
    else {
      remark = { tokens: [...glue, token], isInert: isPast, after: last };
      sorted.remarks.push(remark);
      glue = [];
    }
  }
}

/** Only times, priorities and ceilings are read out of a quoted remark, unless all of it is one plain instruction. */
function sortQuote(inner: Token[], sorted: Sorted): void {
  const isWhole = !inner.some((token) => isProse(token) || isFrames(token) || /camera|fault/.test(token.kind));
  if (isWhole) return void sorted.instructions.push(...inner);
  const counts = (token: Token, before?: Token): boolean =>
    /window|glue|break/.test(token.kind) ||
    hasField(token, "priority") ||
    (hasField(token, "maxAltitudeDeg") && (before?.kind ?? "break") === "break") ||
    (token.kind === "fault" && token.cause === "time");
  const part = sortTokens(
    inner.map((token, index) => (counts(token, inner[index - 1]) ? token : { ...token, kind: "word" })),
  );
  sorted.instructions.push(...part.instructions);
  sorted.doubts.push(...part.doubts, ...part.remarks.flatMap(({ tokens }) => doubtStatus(textOf(tokens)) ?? []));
}

export function sortTokens(tokens: Token[]): Sorted {
  const sorted: Sorted = { instructions: [], remarks: [], doubts: [], vagueDoubts: [] };
  let start = 0;
  for (let end = 0; end <= tokens.length; end++) {
    const token = tokens[end];
    if (token && token.kind !== "break" && token.kind !== "quote") continue;
    sortClause(tokens.slice(start, end), sorted);
    start = end + 1;
    if (!token) break;
    sorted.instructions.push({ ...token, kind: "break" });
    if (token.kind === "quote") sortQuote(token.inner, sorted);
  }
  return sorted;
}
