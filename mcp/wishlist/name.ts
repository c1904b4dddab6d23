// Where the name at the start of a line ends, and whether it names one object, a pair or several targets.
import { designation, splitFamily } from "../sky/catalogue-names.ts";
import { objectsNamed } from "./known.ts";
import { anyOf, doubtPlace, doubtStatus, doubtWords, NEGATION, notUnderstood } from "./doubts.ts";
import { type Doubt, isAmount, isFrames, isProse, isSaid, type Token } from "./tokens.ts";
import type { WishedTarget } from "./types.ts";

export interface Named {
  /** Several for `M31, M33, M45`. */
  targets: WishedTarget[];
  /** Where the rest of the line begins. */
  end: number;
  doubt?: Doubt;
}

type Tokeniser = (text: string) => Token[];

const LONGEST_NAME_WORDS = 10;
const MOST_NAMES = 20;
const LOOK_AHEAD_CHARACTERS = 40;
const COMET =
  /^(?:comet\s+)?(?:[CPDAX]\/\d{4}\s?[A-Z]{1,2}\d{0,3}(?:-[A-Z])?|[CP] ?20\d\d ?[A-Z]\d{1,2}|\d{1,4}[PDI](?:-[A-Z])?(?:\/\p{L}[\p{L}'-]*)?)(?![\p{L}\d])/iu;
const DISCOVERER = /^\s(?:\(\p{Lu}[\p{L}' -]{1,40}\)|\p{Lu}[\p{L}-]{3,40}(?=\s|,|$))/u;
const JOINER =
  /^\s*(?:(?<pair>[&+]|,?\s*(?:and|plus)\s)|(?<list>[,;])|(?<slash>\/)|(?<open>[(["])|[-:=]|aka\s|(?<=\s))\s*/i;
const PLACE_FOLLOWS = /^[\s,:(@-]*(?:\||plan\b|r\.?a\b|\d+(?:h ?\d+m|:\d+:|\.\d+°?[\s,]+[+-]?\d+\.| \d+ \d))/i;
const PROSE_START = anyOf(
  "^(?:if|when|while|only|for|with|please|tonight|in|but|as|at|unless|because|until|again|first|last|needs?|maybe|not|is|and|or|done|skip|to|it|i|we)",
);
/** Each is also the short name of an object, but beside another name it only says where that one is. */
const CONSTELLATION = anyOf(
  "^(?:andromeda|orion|hercules|triangulum|sculptor|perseus|pegasus|fornax|carina|vela|coma|virgo|leo|circinus|cetus|draco|phoenix|sagittarius|antlia|pavo|norma|hydra|aquarius|tucana)$",
);

const isNumbered = (name: string): boolean => designation(name) !== undefined;
const isSameObject = (a: string, b: string): boolean =>
  objectsNamed(a).some((object) => objectsNamed(b).includes(object));
const catalogueOf = (name: string): string | undefined => designation(name)?.replace(/\d+[A-Z]?$/, "");

/** Whether the words after a name cannot be more of it. "Orion Belt" must not become the Orion Nebula. */
function endsName(rest: string, tokenise: Tokeniser): boolean {
  if (/^(?:\s*$|\s\s|\s*[^\s\p{L}\p{N}])/u.test(rest)) return true;
  const [first, second] = tokenise(rest.trim().slice(0, LOOK_AHEAD_CHARACTERS));
  if (!first || first.kind !== "word") return true;
  return PROSE_START.test(first.text) || Boolean(doubtStatus(first.text) ?? (second && isAmount(second)));
}

/** The longest run of opening words that is a catalogue number, or that the catalogue knows. */
function knownName(text: string): string | undefined {
  // No name runs on into quotation marks or frames.
  const opening = text.slice(0, 120).replace(/(?:"|\s\d+(?:[smh]\b|x\d)).*/i, "");
  const words = [...opening.matchAll(/[^\s,;:|(&+/"-]+/g)].slice(0, LONGEST_NAME_WORDS);
  const known = words
    .map((word) => text.slice(0, word.index + word[0].length))
    .filter((name) => /[\p{L}\p{N}][).!?]*$/u.test(name) && !/\([^)]*$/.test(name))
    .filter((name) => objectsNamed(name).length > 0 || (isNumbered(name) && !/^-\d/.test(text.slice(name.length))));
  // "NGC 4656 B 120s" is the galaxy in blue, though there is an NGC 4656B.
  const beforeLetter = known.find((name) =>
    (isNumbered(name) ? /^ +(?:[rgb]\b|a \p{L})/iu : /^ +a \p{L}/u).test(text.slice(name.length)),
  );
  const name = beforeLetter ?? known.findLast((each) => objectsNamed(each).length > 0) ?? known[0];
  return name?.includes("(") ? name : name?.replace(/\)[.!?]*$/, "");
}

/** Beside a position any words may be the name, even these: `Veil mosaic 1`, `Friday field`. */
export const couldBeName = ({ kind, text }: Token): boolean =>
  /^\p{L}+$/u.test(text) && (kind === "nights" || /mosaic/i.test(text));

/** The opening words, up to the first thing that is no part of a name. */
function freeName(text: string, tokens: Token[], hasPlace: boolean): string {
  const said = tokens.filter((token) => isSaid(token) || token.text === ":");
  let end = text.length;
  // From the right, so that each filter knows whether an amount or the end follows its run.
  let filtersEnd = true;
  for (const token of said.toReversed()) {
    const { kind, start } = token;
    const isWordy = hasPlace && (couldBeName(token) || (start === 0 && /^g\d/i.test(token.text)));
    const isStop = kind === "break" ? !/^[.!?)\]]/.test(token.text) : kind === "glue" && text[start + 1] === " ";
    const isInstruction = !isProse(token) && !isFrames(token) && !/break|glue/.test(kind) && !isWordy;
    const isInWord = /[\p{L}\d]/u.test(text[start - 1] ?? "") && kind !== "break" && kind !== "glue";
    // The B of "Field B RA 5h …" is no filter.
    const isLetter =
      hasPlace &&
      token.text.length === 1 &&
      PLACE_FOLLOWS.test(text.slice(start + 1)) &&
      objectsNamed(text.slice(0, start)).length === 0;
    const ends: boolean =
      !isInWord && (isStop || isInstruction || isAmount(token) || (kind === "filter" && filtersEnd && !isLetter));
    if (ends && (start > 0 || isInstruction)) end = start;
    filtersEnd = ends;
  }
  return text.slice(0, end);
}

const tidy = (name: string): string => name.trimEnd().replace(/(?:[\s.!?:@-]|\s(?:at|in|with|for))+$/i, "");

/** A name that is joined to the one before it, if there is one. */
function nextName(
  text: string,
  previous: string,
  tokenise: Tokeniser,
): { name: string; how: string; length: number } | undefined {
  const joiner = JOINER.exec(text);
  if (!joiner) return undefined;
  const { pair, list, slash, open } = joiner.groups ?? {};
  const rest = text.slice(joiner[0].length);
  // "M81/82"
  const bare =
    (pair ?? slash) && isNumbered(previous)
      ? /^\d+(?=$|[\s,/&+])(?!\s?(?:x|h|s|m|min|hours?|frames|subs)\b)/i.exec(rest)?.[0]
      : undefined;
  const typed = bare ?? knownName(rest);
  if (!typed || typed.startsWith(">")) return undefined;
  const name = bare ? previous.replace(/\d+$/, bare) : typed;
  const after = rest.slice(typed.length);
  const closer = open ? /^\s*[)\]"]/.exec(after)?.[0] : "";
  const [first] = tokenise(rest.slice(0, LOOK_AHEAD_CHARACTERS));
  const isInstruction =
    first && !isProse(first) && isSaid(first) && (first.text.length >= typed.length || /^b\s/i.test(typed));
  const isScenery = CONSTELLATION.test(name) || (!pair && !list && objectsNamed(name)[0]?.type === "star");
  const isEnded =
    endsName(after, tokenise) || (isNumbered(name) && (Boolean(pair) || isNumbered(knownName(after.trim()) ?? "")));
  if (
    closer === undefined ||
    isInstruction ||
    (isScenery && !pair && !(list && isSameObject(name, previous))) ||
    !isEnded
  )
    return undefined;

  const isOther = objectsNamed(previous).length > 0 && !isSameObject(name, previous);
  const isSibling = isOther && !open && isNumbered(name) && catalogueOf(name) === catalogueOf(previous);
  const how = list && isOther ? "list" : pair || (slash && isOther) || isSibling ? "pair" : "synonym";
  return { name, how, length: joiner[0].length + typed.length + closer.length };
}

function withFurtherNames(text: string, first: string, tokenise: Tokeniser): Named {
  const entries = [{ start: 0, end: first.length, names: [tidy(first)], isPair: false }];
  let count = 1;
  for (let entry = entries[0]; entry; entry = entries.at(-1)) {
    const next = nextName(text.slice(entry.end), entry.names.at(-1) ?? "", tokenise);
    if (!next || ++count > MOST_NAMES) break;
    const end = entry.end + next.length;
    // "M31, M33 and M45" is still a list.
    if (
      next.how === "list" ||
      (next.how === "pair" && entries.length > 1 && /^,?\s*and\s/i.test(text.slice(entry.end)))
    ) {
      entries.push({ start: end - next.name.length, end, names: [next.name], isPair: false });
    } else {
      const isNew = !entry.names.some((name) => isSameObject(name, next.name));
      if (!entry.isPair || next.how === "pair" || isNew) entry.names.push(next.name);
      Object.assign(entry, { end, isPair: entry.isPair || next.how === "pair" });
    }
  }
  const targets = entries.map(({ start, end, names, isPair }): WishedTarget => {
    const typed = tidy(text.slice(start, end)).replace(/\s+/g, " ");
    if (names.length === 1) return { name: tidy(text.slice(start, end)) };
    if (!isPair) return { name: typed.replace(/"(.*)"/, "($1)"), synonyms: names };
    const isSpelt = /&|\+| and /i.test(typed) && names.every((name) => typed.includes(name));
    return { name: isSpelt ? typed : names.join(" & "), members: names };
  });
  return { targets, end: entries.at(-1)?.end ?? 0 };
}

/** Words that the catalogue does not know may be a nickname, or may say something about the object that follows. */
function doubtNickname(name: string, hasPlace: boolean): Doubt | undefined {
  const words = name.split(" ");
  const status = doubtStatus(name) ?? (hasPlace ? undefined : doubtStatus(words[0] ?? ""));
  if (hasPlace) return status?.about === "done" || /\b(?:done|cancell?ed|hold)$/i.test(name) ? status : undefined;
  const doubt = doubtWords(name);
  const isRuledOut = NEGATION.test(words[0] ?? "") ? notUnderstood("status", name) : undefined;
  return status ?? isRuledOut ?? doubtPlace(name) ?? (doubt?.about === "position" ? doubt : undefined);
}

/** `text` begins with the name. `hasPlace` says that the line gives a position or a plan, so any name will do. */
export function readName(text: string, hasPlace: boolean, tokenise: Tokeniser): Named {
  const [quoted, , inner] = /^(["'])(.+?)\1(?!\w)/.exec(text) ?? [];
  if (quoted && inner) {
    const { targets, end } = readName(inner.replace(/^["']+/, ""), hasPlace, tokenise);
    return {
      targets: end === inner.length && targets.length === 1 ? targets : [{ name: inner.trim() }],
      end: quoted.length,
    };
  }
  const comet = hasPlace ? undefined : COMET.exec(text)?.[0];
  if (comet) {
    const discoverer = DISCOVERER.exec(text.slice(comet.length))?.[0] ?? "";
    const name =
      comet +
      (tokenise(discoverer.trim()).every((token) => /word|break/.test(token.kind)) &&
      !doubtStatus(discoverer.replace(/^\s\(?|\)$/g, "")) &&
      !PROSE_START.test(discoverer.trim()) &&
      (discoverer.includes("(") || !/[PDI]\/\p{L}/iu.test(comet))
        ? discoverer
        : "");
    return { targets: [{ name, comet: name.replace(/^comet\s+/i, "") }], end: name.length };
  }

  const known = knownName(text);
  const rest = text.slice(known?.length);
  const isEnded =
    known &&
    (isNumbered(known) || splitFamily(known).family || endsName(rest, tokenise) || nextName(rest, known, tokenise));
  const free = isEnded && !hasPlace ? "" : freeName(text, tokenise(text), hasPlace);
  if (isEnded && known.length >= tidy(free).length) return withFurtherNames(text, known, tokenise);

  const name = tidy(free);
  const doubt = doubtNickname(name, hasPlace);
  if (!hasPlace && /^comet\s/i.test(name))
    return { targets: [{ name, comet: name.slice(6).trim() }], end: free.length, doubt };
  const named = name && !hasPlace ? withFurtherNames(text, name, tokenise) : undefined;
  return { ...(named && named.end > name.length ? named : { targets: [{ name }], end: free.length }), doubt };
}

/** Whether a remark names another object as if it were the target, or a second one. */
export function doubtOtherName(words: string, target: WishedTarget, followsName: boolean): Doubt | undefined {
  const [own] = objectsNamed(target.name);
  const isOther = (name: string): boolean =>
    objectsNamed(name).some((object) => object !== own) && !isSameObject(name, target.name);
  const numbers = (words.match(/\b(?:sh ?2|[a-z]{1,9})[ -]?\d+/gi) ?? []).filter(
    (name) => isNumbered(name) && isOther(name),
  );
  if (!own || target.at || numbers.length === 0) return undefined;
  const isWhole = isNumbered(words.replace(/^(?:then|and|or|also|plus|[&+])\s*/i, ""));
  const isJoined = followsName && /[&+]|\b(?:and|or)\b/i.test(words) && !/^(?:with|incl|near)/i.test(words);
  // A nickname is often shared, and a number beside it says which object is meant.
  const isFar = (name: string): boolean =>
    objectsNamed(name).every(
      ({ raHours, decDeg }) => Math.abs(decDeg - own.decDeg) > 3 || Math.abs(raHours - own.raHours) > 0.5,
    );
  const corrects = !/\d/.test(target.name) && numbers.some(isFar) && !/\b(?:than|like|after|before|not)\b/i.test(words);
  return isWhole || isJoined || corrects ? notUnderstood("name", words) : undefined;
}
