// One line about a target, with the indented lines that add to it.
import { quote } from "../base/quote.ts";
import { designation, nameKey } from "../sky/catalogue-names.ts";
import { type Sorted, sortTokens } from "./clauses.ts";
import type { Row } from "./columns.ts";
import { doubtPlace, doubtWords, notUnderstood } from "./doubts.ts";
import { readGoals } from "./goals.ts";
import { readFields, readNights, readWindow, remarkOnSharedLimit } from "./limits.ts";
import { couldBeName, doubtOtherName, readName } from "./name.ts";
import { judgeRemarks } from "./remarks.ts";
import { tokenise, type Vocabulary } from "./tokenise.ts";
import { Doubt, fields, isFrames, isProse, textOf, type Token } from "./tokens.ts";
import { type IsoDate, LOWEST_PRIORITY, type Note, type Wish, type WishedTarget } from "./types.ts";

export interface Language {
  vocabulary: Vocabulary;
  /** The night on which a date without a year was first read. The key stands for the target and those words. */
  firstRead: (key: string) => IsoDate;
}

/** A line that has been cut up, and not yet understood. */
export interface Entry {
  targets: WishedTarget[];
  tokens: Token[];
  /** The token that follows the name with nothing between. */
  besideName?: Token;
  doubt?: Doubt;
}

export interface Reading {
  /** All that the line says, for its first target. */
  wish: Wish;
  notes: Note[];
  /** Whether words outside quotation marks were left over. */
  hasProse: boolean;
}

/** A quoted remark with none of these asks for nothing, so it raises no alarm and wakes no worker. */
const ASKS =
  /\b(?:if|unless|when(?:ever)?|while|once|until|before|after|only|except|avoid|prefer\w*|please|must|should|use|try|keep|wait|skip|never|do not|don't)\b/i;
const IF_TIME = /\bif (?:there(?: is|'s) )?(?:any |enough )?time\b|\btime permit|\b(?:filler|backup|fallback)\b/i;
const COMMENTED_OUT = /^(?:\/\/|#(?!\s?\d)|;|%|--)/;
/** These sort a list, and are no nickname of the object after them. */
const LABEL = /^(?:tonight|backup|fallback)(?: targets?)?: */i;
const ANY_NIGHT = "2000-01-01";

const givesPlace = (token: Token): boolean =>
  token.kind === "fields"
    ? Boolean(token.fields.at ?? token.fields.planPath)
    : token.kind === "fault" && token.cause === "position";

/** What follows a name, or a line that has none. */
export function readDetails(text: string, { vocabulary, firstRead }: Language, name = "", line?: number): Token[] {
  const tokens = tokenise(text, vocabulary, (words) =>
    firstRead(`${nameKey(name)} ${words.toLowerCase().replace(/\s+/g, " ")}`),
  );
  return tokens.map((token) => ({ ...token, line }));
}

/** Whether the words are filters and nothing else, or frames that name them. */
export const namesFilters = (words: string, language: Language): boolean =>
  readDetails(words, language).every((token) => !isProse(token));

/** Adds what a table's row gives apart from its words. */
export function withRow(entry: Entry, { at, doubt }: Row): Entry {
  const position: Token[] = at
    ? [
        { kind: "break", text: "", start: 0 },
        { ...fields({ at }), text: "", start: 0 },
      ]
    : [];
  return { ...entry, tokens: [...entry.tokens, ...position], doubt: doubt ?? entry.doubt };
}

/** A time, a priority or a mark may stand before the name. A line that opens with its place need have no name. */
function nameStart(tokens: Token[], text: string, hasPlace: boolean): number {
  let before: "nothing" | "instruction" | "place" = "nothing";
  for (const token of tokens) {
    const { kind, start } = token;
    if (!/[\p{L}\p{N}]/u.test(token.text) || (kind === "glue" && before !== "nothing" && text[start - 1] !== "("))
      continue;
    const isInstruction = /fields|window|nights|fault/.test(kind) && !(hasPlace && couldBeName(token));
    if (isInstruction) {
      if (before !== "place") before = givesPlace(token) ? "place" : "instruction";
    } else if (before === "place" && (kind !== "word" || text[start - 1] === "(")) return text.length;
    else return hasPlace && text[start - 1] === "<" ? start - 1 : start;
  }
  return text.length;
}

export function readEntry(text: string, language: Language, line?: number, row?: Row): Entry {
  const cut = (part: string): Token[] => tokenise(part, language.vocabulary, () => ANY_NIGHT);
  const all = cut(text);
  const hasPlace = Boolean(row?.at) || row?.doubt?.about === "position" || all.some(givesPlace);
  let start = nameStart(all, text, hasPlace);
  if (!hasPlace) start += LABEL.exec(text.slice(start))?.[0].length ?? 0;
  const before = text.slice(0, start);
  start += /^(?:image|shoot|target:?)\s+/i.exec(text.slice(start))?.[0].length ?? 0;

  const { targets, end, doubt } = readName(text.slice(start), hasPlace, cut);
  const name = targets[0]?.name;
  const after = readDetails(text.slice(start + end), language, name, line);
  const entry: Entry = {
    targets,
    tokens: [...readDetails(before, language, name, line), { kind: "break", text: "", start: 0 }, ...after],
    besideName: after[0],
    doubt: COMMENTED_OUT.test(text) ? new Doubt("on hold", "It is commented out.") : doubt,
  };
  return row ? withRow(entry, row) : entry;
}

/** The words of each line that were not acted on, as they were typed. */
function notedWords(
  { tokens }: Entry,
  { remarks }: Sorted,
): { line?: number; words: string; isQuoted?: boolean; isPartly?: boolean }[] {
  const placeOf = ({ line, start, text }: Token): string => `${line} ${start} ${text}`;
  const unread = new Set(remarks.flatMap((remark) => remark.tokens.map(placeOf)));
  const noted: ReturnType<typeof notedWords> = [];
  let run: Token[] = [];
  const close = (): void => {
    const words = textOf(run)
      .replace(/^[\s,;:.|=@)\]-]+|[\s,;:|=@([-]+$/g, "")
      .replace(/^([^(]*)\)$/, "$1");
    // "already" after `have` adds nothing.
    if (words && !/^(?:already|so far)$/i.test(words)) noted.push({ line: run[0]?.line, words });
    run = [];
  };
  for (const token of tokens) {
    if (run.length > 0 && token.line !== run[0]?.line) close();
    if (unread.has(placeOf(token)) || (token.kind === "break" && run.length > 0)) run.push(token);
    else close();
    if (
      token.kind !== "quote" ||
      !token.inner.some((inner) => isProse(inner) || isFrames(inner) || /camera|fault/.test(inner.kind))
    )
      continue;
    const isPartly = token.inner.some(
      (inner) => inner.kind === "window" || (inner.kind === "fields" && "maxAltitudeDeg" in inner.fields),
    );
    noted.push({ line: token.line, words: textOf(token.inner), isQuoted: true, isPartly });
  }
  close();
  return noted;
}

function doubtNames({ targets, besideName }: Entry, { remarks, instructions }: Sorted, wish: Wish): Doubt[] {
  const besides = remarks.flatMap(({ tokens, isInert }) => {
    if (isInert) return [];
    const words = textOf(tokens);
    const followsName = tokens[0] === besideName;
    const isNumber = followsName && tokens[0]?.kind === "number" && !doubtWords(words);
    const moves = followsName && !wish.target.at && !/^near|^next/i.test(words) ? doubtPlace(words) : undefined;
    return doubtOtherName(words, wish.target, followsName) ?? moves ?? (isNumber ? notUnderstood("frames", words) : []);
  });
  const second = instructions.find(
    (token) => token.kind === "filter" && /^[^bB]\D*\d/.test(token.text) && designation(token.text),
  );
  if (second) besides.push(notUnderstood("name", second.text));
  if (targets.length > 1 && (wish.target.at ?? wish.planPath ?? wish.id)) {
    besides.push(notUnderstood("name", targets.map(({ name }) => name).join(", ")));
  }
  return besides;
}

/**
 * What is not understood becomes a note; what would change the target, the frames or the hours if it were
 * understood sets `skip` instead.
 */
export function understand(entry: Entry): Reading {
  const sorted = sortTokens(entry.tokens);
  const { instructions } = sorted;
  // The first doubt is the one that is told, so a value that is plainly wrong comes before leftovers.
  const doubts: Doubt[] = entry.doubt ? [entry.doubt] : [];
  const late: Doubt[] = [];
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Doubt)) throw error;
      late.push(error);
      return undefined;
    }
  };

  const { at, angleDeg, isMosaic, grid, overlapPercent, astrobinId, ...single } = readFields(instructions, doubts);
  const panes = isMosaic && !single.planPath ? grid && grid.columns * grid.rows : 1;
  const wish: Wish = {
    target: { name: "", ...entry.targets[0], at, angleDeg },
    mosaic: isMosaic && !single.planPath ? { ...grid, overlapPercent } : undefined,
    goals: [],
    ...attempt(() => readGoals(instructions, panes)),
    priority: undefined,
    ...single,
    window: attempt(() => readWindow(instructions)),
    nights: attempt(() => readNights(instructions)),
  };
  const hasAmount = wish.goals.some(({ want }) => want) || Boolean(wish.planPath);
  // With an amount, "all night" only says when.
  wish.endless = (wish.endless ?? wish.filler) && !hasAmount ? true : undefined;

  judgeRemarks(sorted, new Set(wish.goals.flatMap(({ exposure }) => exposure.filter?.toLowerCase() ?? [])));
  const shared = attempt(() => remarkOnSharedLimit(instructions));
  doubts.push(...doubtNames(entry, sorted, wish), ...sorted.doubts, ...late, ...(hasAmount ? [] : sorted.vagueDoubts));
  if (astrobinId !== undefined)
    doubts.push(new Doubt("frames", "An AstroBin id belongs to a filter. Put it under Filters:."));
  const doubt = doubts.find(({ about }) => about === "done" || about === "on hold") ?? doubts[0];
  if (doubt) Object.assign(wish, { skip: doubt.message, skipCause: doubt.about });

  const noted = notedWords(entry, sorted);
  const notes = (doubt ? [] : noted).map(({ line, words, isQuoted, isPartly }): Note => {
    if (IF_TIME.test(words) && wish.priority === undefined) {
      wish.priority = LOWEST_PRIORITY;
      return { line, text: `${quote(words)} is taken to mean the lowest priority.` };
    }
    return {
      line,
      text: `${isPartly ? "Only partly understood" : "Not understood"}: ${quote(words)}`,
      cause: isQuoted && !isPartly && !ASKS.test(words) ? "aside" : "unread",
    };
  });
  if (shared && !doubt)
    notes.push({ line: instructions.find(({ line }) => line)?.line, text: shared, cause: "unread" });
  return { wish, notes, hasProse: noted.some(({ isQuoted, words }) => !isQuoted && !LABEL.test(`${words}:`)) };
}
