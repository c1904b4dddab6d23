// Rig: holds what every plan of this rig starts from.
import { merge } from "es-toolkit";
import { describeIssues } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { planSchema } from "../model/plan.ts";
import { asComment, type Setting, SettingReader, type Unread } from "./settings-line.ts";
import { NUMBER, toNumber } from "./tokens.ts";
import type { RigDefaults } from "./types.ts";

/** Each key of a plan file, with the plainer words for it. */
const PLAN_KEYS = {
  batch_size: "batch(?: size)?",
  "cooler.setpoint_celsius": "cooler|cooling|(?:cooler )?set point(?: celsius)?|(?:sensor )?temp(?:erature)?",
  "guiding.dither_every_n_exposures": "dither(?:ing)?(?: every n exposures)?",
  "guiding.check_drift_every_n_exposures": "(?:check drift|drift check)(?: every n exposures)?",
  "guiding.max_drift_arcmin": "(?:max )?drift(?: arcmin)?",
  "autofocus.every_n_exposures": "(?:auto focus|re focus)(?: every n exposures)?|every n exposures",
  "autofocus.reference_filter_name": "(?:auto )?focus filter|(?:auto focus )?reference filter(?: name)?",
  "autofocus.threshold_celsius": "auto focus temp(?:erature)?|(?:auto focus )?threshold celsius",
  "autofocus.hfr_increase_threshold_percent": "auto focus hfr|(?:auto focus )?hfr increase(?: threshold percent)?",
  "autofocus.hfr_increase_sample_size": "(?:auto focus )?hfr (?:increase )?sample size",
  "quality.max_hfr": "max hfr",
  "quality.max_hfr_st_dev": "max hfr st dev",
  "quality.min_detected_stars": "min (?:detected )?stars",
  "quality.max_guiding_rms_arcsec": "max (?:guiding )?rms(?: arcsec)?",
};
type PlanKey = keyof typeof PLAN_KEYS;

const reader = new SettingReader({
  fitted: "fitted(?: filter)?|filter fitted",
  dark_flats: "dark flats|flat darks",
  quality: "quality(?: limits)?",
  ...PLAN_KEYS,
});

const EVERY = new RegExp(`^(?:every |after |of )?(\\d+)(?:st|nd|rd|th)?(?: (?:frames?|subs?|exposures?|lights?))?$`);
const N = `(${NUMBER})`;
/** What may follow `autofocus:`, `drift:` and `quality:`, with commas between. */
const PARTS: Record<string, [RegExp, PlanKey][]> = {
  "autofocus.every_n_exposures": [
    [EVERY, "autofocus.every_n_exposures"],
    [new RegExp(`^(?:every |temp\\w* )?${N} ?(?:° ?c?|c|degrees?)$`), "autofocus.threshold_celsius"],
    [new RegExp(`^(?:hfr ?)?\\+?${N} ?%(?: hfr)?$`), "autofocus.hfr_increase_threshold_percent"],
  ],
  "guiding.max_drift_arcmin": [
    [new RegExp(`^${N} ?(?:'|arcmin)?$`), "guiding.max_drift_arcmin"],
    [EVERY, "guiding.check_drift_every_n_exposures"],
  ],
  quality: [
    [new RegExp(`^(?:max )?hfr ?<? ?${N}$`), "quality.max_hfr"],
    [new RegExp(`^(?:min )?stars ?>? ?${N}$`), "quality.min_detected_stars"],
    [new RegExp(`^(?:max )?rms ?<? ?${N}(?:"| arcsec)?$`), "quality.max_guiding_rms_arcsec"],
  ],
};

/** The plan's keys that a setting gives, or undefined if its value has no such form. */
function planValues({ key = "", text, value }: Setting<string>): [string, unknown][] | undefined {
  const forms = PARTS[key];
  if (forms) {
    const parts = text
      .toLowerCase()
      .replace(/\s+/g, " ")
      .split(/, |; ?| or | and |(?<=['\d]) (?=every)/);
    const values = parts.flatMap((part): [string, unknown][] => {
      const [pattern, planKey] = forms.find(([form]) => form.test(part.trim())) ?? [];
      return planKey ? [[planKey, toNumber(pattern?.exec(part.trim())?.[1])]] : [];
    });
    return values.length === parts.length ? values : undefined;
  }
  if (key.startsWith("cooler")) {
    return typeof value === "boolean"
      ? [["cooler.on", value]]
      : [
          ["cooler.on", true],
          [key, value],
        ];
  }
  if (key.endsWith("filter_name")) return [[key, text]];
  if (key.includes("dither") && (value === false || value === "never")) return [[key, 0]];
  if (key === "batch_size" && value === "all") return [[key, 0]];
  const count = /^every (?:frame|sub|exposure)$/i.test(text) ? "1" : EVERY.exec(text.toLowerCase())?.[1];
  return [[key, count ? Number(count) : value]];
}

const planDefaultsSchema = planSchema.pick({
  batch_size: true,
  cooler: true,
  autofocus: true,
  guiding: true,
  quality: true,
});

/** Returns why not, if the setting cannot be applied. */
function apply(setting: Setting<string>, rig: RigDefaults): string | undefined {
  const { key, text, value } = setting;
  if (key === "fitted") {
    if (!text) return "expected a filter's name, or none";
    rig.fitted = value === false ? undefined : text;
  } else if (key === "dark_flats") {
    if (typeof value !== "boolean") return "expected yes or no";
    rig.darkFlats = value;
  } else {
    const values = planValues(setting);
    if (!values) return "write it like autofocus: every 10, 1°C, hfr +15%; drift: 1.5', every 6; or max_hfr: 3";
    const plan = {};
    for (const [path, given] of values)
      merge(plan, path.split(".").reduceRight((inner, name) => ({ [name]: inner }), given) as object);
    const { error } = planDefaultsSchema.safeParse(plan);
    if (error) return describeIssues(error);
    rig.plan = merge(rig.plan ?? {}, plan);
  }
  return undefined;
}

export const startsWithRigSetting = (text: string): boolean => reader.read(text)[0]?.key !== undefined;

/** Adds the line's settings to `rig`. A description of the equipment is only noted. */
export function readRig(text: string, rig: RigDefaults): Unread[] {
  return reader.read(text).flatMap((setting): Unread[] => {
    const { key, typed, comment } = setting;
    if (/^(?:gain|offset|bin(?:ning)?)\b/i.test(typed)) {
      return [{ text: `${quote(typed)} belongs under Filters:, like L, R, G, B gain 100.`, cause: "limit" }];
    }
    if (!key) return [reader.unknown("Setting", typed, false)];
    const problem = apply(setting, rig);
    return problem
      ? [{ text: `Setting not applied: ${quote(typed)} (${problem}).`, cause: "limit" }]
      : asComment(comment);
  });
}
