import { describeIssues, nearestName } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { type Rules, rulesSchema } from "../model/rules.ts";
import { NUMBER, toNumber } from "./scanner.ts";

const KEYS: Partial<Record<keyof Rules, string>> = {
  min_altitude: "min(?:imum)? alt(?:itude)?",
  max_altitude: "max(?:imum)? alt(?:itude)?",
  horizon_offset_degrees: "horizon offset(?: degrees| deg)?",
  tie_break: "tie break(?:er)?",
  twilight: "twilight",
  moon_avoidance: "moon avoidance",
  switch_seconds: "switch seconds",
  frame_overhead_seconds: "frame overhead(?: seconds)?",
  flip_seconds: "flip seconds",
};
const MOON_KEY = "(?:broad|narrow)band_(?:separation_deg|width_days)";

const loosely = (words: string): string => words.replaceAll(" ", "[ _.-]*");
const ANY_KEY = `(?:${[...Object.values(KEYS).map(loosely), MOON_KEY].join("|")})(?![a-z_])`;

export const startsWithRule = (text: string): boolean => new RegExp(`^${ANY_KEY}`, "i").test(text);

function readValue(text: string): unknown {
  const [, number] =
    new RegExp(String.raw`^(-?${NUMBER})\s*(?:°|degrees?|deg|seconds?|secs?|s|days?)?$`, "i").exec(text) ?? [];
  if (number) return toNumber(number);
  if (/^(?:true|yes|on|enabled?)$/i.test(text)) return true;
  return /^(?:false|no|off|none|disabled?)$/i.test(text) ? false : text.toLowerCase();
}

/** Adds the line's rules to `rules`. Returns a remark for each part that was left out or needs a word. */
export function readRules(text: string, rules: Rules): string[] {
  return text.split(new RegExp(String.raw`[,;]\s*(?=${ANY_KEY})`, "i")).flatMap((part) => {
    const [, typedKey, rest = ""] = new RegExp(String.raw`^(${ANY_KEY})\s*[:=]?\s*(.*)$`, "i").exec(part.trim()) ?? [];
    if (!typedKey) {
      const near = nearestName(part.replace(/[:=].*/, "").trim(), Object.keys(KEYS));
      return [`Rule not understood: ${quote(part)}${near ? ` (did you mean ${near}?)` : ""}`];
    }
    const [, valueText = "", comment] = /^(.*?)(?:\s+(?:[#(]|-\s|\/\/)(.*))?$/.exec(rest) ?? [];
    const value = readValue(valueText.replace(/^["']|["'.]+$/g, "").trim());
    const key = Object.entries(KEYS).find(([, words]) => new RegExp(`^${loosely(words)}$`, "i").test(typedKey))?.[0];
    const moon = typeof rules.moon_avoidance === "object" ? rules.moon_avoidance : {};
    const parsed = rulesSchema.safeParse(
      key ? { [key]: value } : { moon_avoidance: { ...moon, [typedKey.toLowerCase()]: value } },
    );
    if (!parsed.success) return [`Rule not applied: ${quote(part)} (${describeIssues(parsed.error)})`];
    const repeated = key !== undefined && key in rules;
    Object.assign(rules, parsed.data);
    return [
      ...(repeated ? [`${key} is given again; this one counts.`] : []),
      ...(comment ? [`Beside the rule: ${quote(comment.replace(/\)$/, ""))}`] : []),
    ];
  });
}
