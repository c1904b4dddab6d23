// Filters: holds each filter's own settings.
import { uniq } from "es-toolkit";
import { quote } from "../base/quote.ts";
import { doubtWords } from "./doubts.ts";
import { type Language, readDetails } from "./line.ts";
import type { Unread } from "./settings-line.ts";
import { isProse, isSaid, textOf, type Token } from "./tokens.ts";
import type { FilterSettings } from "./types.ts";

type Settings = Omit<FilterSettings, "name" | "line">;

const HOW_TO_WRITE = "Write it like OIII 600s gain 100 moon 90° 10d astrobin 4397, or Slot 5 is Ha.";
const LONGEST_EXPOSURE_SECONDS = 3600;

function settingOf(token: Token): Settings | undefined {
  if (token.kind === "exposure" || token.kind === "minutes") {
    return token.seconds > 0 && token.seconds <= LONGEST_EXPOSURE_SECONDS ? { seconds: token.seconds } : undefined;
  }
  // `G2` is more likely a filter's name than a gain.
  if (token.kind === "camera") return token.start > 0 ? { [token.key]: token.value } : undefined;
  if (token.kind !== "fields") return undefined;
  const { moon, astrobinId } = token.fields;
  return moon ? { moon } : astrobinId === undefined ? undefined : { astrobinId };
}

const isAlias = ({ text }: Token): boolean => /^(?:is|=)$/i.test(text);
const endsName = (token: Token): boolean =>
  settingOf(token) !== undefined ||
  isAlias(token) ||
  /^(?::|\||\s+|-|\()$/.test(token.text) ||
  /^(?:moon|gain|offset|astrobin)$/i.test(token.text) ||
  /total|count|window|fault/.test(token.kind);

/** `L, R, G, B`, `LRGB`, `Slot 5` or `"Ha, old"`. */
function namesIn(tokens: Token[]): string[] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (/^(?:[,;&]|and)$/i.test(token.text)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.flatMap((part) => {
    const said = part.filter(isSaid);
    if (said.every(({ kind }) => kind === "filter"))
      return said.flatMap((token) => (token.kind === "filter" ? token.names : []));
    return textOf(part).replace(/^"(.*)"$/, "$1");
  });
}

/** Adds the line's filters to `filters`. A later line adds to an earlier one for the same filter. */
export function readFilters(text: string, line: number, filters: FilterSettings[], language: Language): Unread[] {
  const tokens = readDetails(text, language);
  const upTo = (from: number): number => {
    const isListed = (token: Token, index: number): boolean => !token.text.trim() && tokens[index - 1]?.text === ",";
    const index = tokens.findIndex((token, at) => at > from && endsName(token) && !isListed(token, at));
    return index < 0 ? tokens.length : index;
  };
  const nameEnd = tokens[0] && settingOf(tokens[0]) ? 0 : upTo(0);
  const names = uniq(namesIn(tokens.slice(0, nameEnd)));
  const settings: Settings = {};
  const left: Token[] = [];
  for (let index = nameEnd; index < tokens.length; index++) {
    const token = tokens[index];
    if (!token || (!isAlias(token) && /glue|break/.test(token.kind))) continue;
    let setting = settingOf(token);
    if (isAlias(token) && tokens[index + 1] && !tokens.slice(index + 1, index + 2).some(settingOf)) {
      const end = upTo(index + 1);
      setting = { is: textOf(tokens.slice(index + 1, end)).replace(/[,;]$/, "") };
      index = end - 1;
    } else if (isAlias(token)) continue;
    if (setting && Object.keys(setting).every((key) => !(key in settings))) Object.assign(settings, setting);
    else left.push(token);
  }

  const words = textOf(left);
  const instructs = left.some(
    (token) => token.kind === "number" || !(isProse(token) || /quote|filter/.test(token.kind)),
  );
  const hidesNumber = tokens
    .slice(0, nameEnd)
    .some(
      (token, index) => token.kind === "number" && /^\d\d+$/.test(token.text) && tokens[index - 1]?.kind === "filter",
    );
  if (names.length === 0 || instructs || hidesNumber || doubtWords(textOf(left.filter(isProse)))) {
    return [{ text: `Filter settings not understood: ${quote(text)}. ${HOW_TO_WRITE}`, cause: "limit" }];
  }
  for (const name of names) {
    const earlier = filters.find((filter) => filter.name.toLowerCase() === name.toLowerCase());
    if (earlier) Object.assign(earlier, settings);
    else filters.push({ line, name, ...settings });
  }
  return words ? [{ text: `Not understood: ${quote(words)}`, cause: "unread" }] : [];
}
