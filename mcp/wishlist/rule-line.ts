import { describeIssues } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { type Rules, rulesSchema } from "../model/rules.ts";
import { anyOf, PAST_TIME, PAST_VERB } from "./doubts.ts";
import { type Language, readDetails } from "./line.ts";
import { asComment, type Setting, SettingReader, type Unread } from "./settings-line.ts";

type MoonKey = keyof Extract<Rules["moon_avoidance"], object>;
type Key = keyof Rules | MoonKey;

const reader = new SettingReader<Key>({
  min_altitude: "min(?:imum)? (?:alt(?:itude)?|elevation)(?: degrees| deg)?",
  max_altitude: "max(?:imum)? (?:alt(?:itude)?|elevation)(?: degrees| deg)?",
  min_declination: "min(?:imum)? dec(?:lination)?(?: degrees| deg)?",
  max_declination: "max(?:imum)? dec(?:lination)?(?: degrees| deg)?",
  horizon_offset_degrees: "horizon offset(?: degrees| deg)?",
  tie_break: "tie break(?:er)?",
  twilight: "twilight",
  moon_avoidance: "moon avoidance",
  broadband_separation_deg: "broadband separation(?: deg)?",
  broadband_width_days: "broadband width(?: days)?",
  narrowband_separation_deg: "narrowband separation(?: deg)?",
  narrowband_width_days: "narrowband width(?: days)?",
  moon_cost: "moon cost",
  look_ahead: "look ahead",
  season_end: "season ends?",
  reject: "reject",
  flats: "flats",
  darks: "darks",
  forecast: "forecast",
  start_below_cloud: "start below clouds?",
  switch_seconds: "switch seconds",
  frame_overhead_seconds: "frame overhead(?: seconds)?",
  flip_seconds: "flip seconds",
});

/** A night that goes on without one of these harms nothing, so a wrong value is only noted. */
const PREFERENCES = /^(?:tie_break|moon_cost|look_ahead|flats|darks|forecast|\w+_seconds)$/;
/** These also begin ordinary sentences: "Flats are done", "Forecast: clear". */
const ORDINARY_WORDS = /^(?:reject|flats|darks|forecast|twilight|look_ahead|season_end)$/;
const POINTING = /_(?:altitude|declination)$/;
const SECOND_ANGLE = /\d+ ?(?:°|deg\w*)? (?:in|on|to|towards?|when|if|for|after|before|east|west|north|south)\b/i;
const FORBIDS = anyOf(
  "(?:not|never|no|avoid|don't|keep|stay|stop|park|only)\\b.*\\b(?:point|slew|aim|north|south|east|west|pier|tripod|horizon|pole|high|low|wind\\w*|humid\\w*|cloud\\w*|trees?|house)",
);

function valueFor({ key, text, value }: Setting<Key>, language: Language): unknown {
  const isOff = value === false;
  if (key === "flats" || key === "darks") {
    const [, count, isWeeks] = /^(\d+) ?(?:(weeks?)|months?)$/i.exec(text) ?? [];
    if (/^(?:nightly|(?:each|every)[ _-]night)$/i.test(text)) return "every night";
    return isOff ? "never" : count ? Number(count) * (isWeeks ? 7 : 30) : value;
  }
  if (/^none$/i.test(text) && /^max_alt|declination|cloud/.test(key ?? "")) return undefined;
  if (key === "forecast") return isOff ? "off" : text.toLowerCase().replace(/^(open|met)[ _.]?(?=[a-z])/, "$1-");
  if (key?.endsWith("declination") && /^\d+°? ?[NS]$/i.test(text)) return parseInt(text) * (/s$/i.test(text) ? -1 : 1);
  if (key !== "season_end") return value;
  const [date, ...others] = readDetails(`until ${text}`, language, key);
  return date?.kind === "nights" && others.length === 0 ? date.nights.until : value;
}

function parseSetting(
  setting: Setting<Key> & { key: Key },
  rules: Rules,
  language: Language,
): ReturnType<typeof rulesSchema.safeParse> {
  const entry = { [setting.key]: valueFor(setting, language) };
  const moon = typeof rules.moon_avoidance === "object" ? rules.moon_avoidance : {};
  return rulesSchema.safeParse(setting.key in rulesSchema.shape ? entry : { moon_avoidance: { ...moon, ...entry } });
}

/** Whether a line is a rule wherever it stands. */
export function startsWithRule(text: string, language: Language): boolean {
  const [first] = reader.read(text);
  if (!first?.key) return false;
  return !ORDINARY_WORDS.test(first.key) || parseSetting({ ...first, key: first.key }, {}, language).success;
}

/** Adds the line's rules to `rules`. Returns what was left out or needs a word. */
export function readRules(text: string, rules: Rules, language: Language): Unread[] {
  return reader.read(text).flatMap((setting): Unread[] => {
    const { key, typed, comment } = setting;
    if (!key) {
      if (PAST_TIME.test(typed)) return [{ text: `Rule not understood: ${quote(typed)}.`, cause: "unread" }];
      const instructs = readDetails(typed, language).some(({ kind }) => /fields|window|nights|fault|number/.test(kind));
      return [reader.unknown("Rule", typed, instructs || FORBIDS.test(typed))];
    }
    // "max_altitude: 80 (70 in the east)"
    if (POINTING.test(key) && SECOND_ANGLE.test(comment ?? "") && !PAST_VERB.test(comment ?? "")) {
      return [{ text: `Rule not applied: ${quote(typed)}. Give one angle, which holds everywhere.`, cause: "limit" }];
    }
    const parsed = parseSetting({ ...setting, key }, rules, language);
    if (!parsed.success) {
      const cause = PREFERENCES.test(key) ? "unread" : "limit";
      return [{ text: `Rule not applied: ${quote(typed)} (${describeIssues(parsed.error)}).`, cause }];
    }
    const repeats: Unread[] =
      key in rules ? [{ text: `${key} is given again; this one counts.`, cause: "unread" }] : [];
    Object.assign(rules, parsed.data);
    return [...repeats, ...asComment(comment)];
  });
}
