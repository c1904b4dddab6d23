import { NUMBER, toNumber } from "../tokens.ts";

const COUNTS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const IN_WORDS: Record<string, number> = {
  ...Object.fromEntries(COUNTS.map((word, index) => [word, index + 1])),
  a: 1,
  an: 1,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  forty: 40,
  ninety: 90,
};
const WORD = `(?:${Object.keys(IN_WORDS).join("|")})`;
const HOUR = "(?:hours?|hrs?|h)";
const MINUTE = "(?:minutes?|mins?(?![\\s_]alt)|m)";

export const IN_HOURS = [
  String.raw`\d{1,3}:[0-5]\d ?${HOUR}`,
  String.raw`${NUMBER} ?${HOUR}(?:\s?(?:and )?[0-5]?\d ?${MINUTE}(?!\p{L}| ?[x*] ?\d| (?:subs|exposures|frames))|[0-5]\d)`,
  String.raw`\d{1,2} hours?\s[0-5][05](?= ?(?:$|[,;)]|\s\s|(?:of|each|total)\b))`,
  `(?:${NUMBER} ?|${WORD} )(?:and a half |½ ?)${HOUR}`,
  `half an hour|(?:a )?half hour|½ ?${HOUR}|${WORD} hours?(?: and a half)?`,
  `${NUMBER} ?${HOUR}`,
].join("|");
export const IN_MINUTES = `${NUMBER} ?${MINUTE}|${WORD} min(?:ute)?s?`;
export const DURATION = `(?:${IN_HOURS}|${IN_MINUTES})`;

/** The seconds in text that `DURATION` matched. */
export function durationSeconds(typed = ""): number {
  const text = typed.toLowerCase();
  if (/^(?:a\s+)?half|^½/.test(text)) return 1800;
  const [first, minutes = 0] = (text.match(new RegExp(NUMBER, "g")) ?? []).map((digits) => toNumber(digits));
  const amount = first ?? IN_WORDS[text.split(" ", 1).join("")] ?? NaN;
  if (!/(?<![a-z])h/.test(text)) return amount * 60;
  return (amount + (/half|½/.test(text) ? 0.5 : 0)) * 3600 + minutes * 60;
}
