// What is left of each picture's season, and the words for why it gets time tonight or can wait.
import { sumBy } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Rules } from "../../model/rules.ts";
import { parseTieBreak } from "../../model/tie-break.ts";
import type { Block } from "../../schedule/index.ts";
import { moonResponse } from "../../sky/moon-avoidance.ts";
import type { Line } from "../lines.ts";
import type { Chances } from "./chances.ts";
import type { Standing } from "./prices.ts";
import type { Climate } from "./types.ts";

const ENDING_DAYS = 42;
/** A picture that needs more than this share of the clear hours open to it is short of time. */
const TIGHT_SHARE = 1 / 3;
const NEARLY_DONE = 0.75;

export interface Prospect {
  /** The last night before it is out of reach for weeks, or the season ends. Null if no night serves it. */
  lastChance: string | null;
  /** What speaks for giving it time now. */
  why: string[];
  /** Why it is passed over. */
  whyNot?: string;
}

function period(days: number): string {
  if (days < 1) return "night";
  if (days < 13) return `${Math.round(days) + 1} nights`;
  return days < 70 ? `${Math.round(days / 7)} weeks` : `${Math.round(days / 30.4)} months`;
}

export function prospects(
  { pictures, needs, lastChances, nights }: Chances,
  standing: Standing,
  climate: Climate,
): Prospect[] {
  const open = needs.map(({ picture }) => ({ hours: 0, untilMs: lastChances[picture]?.dark.endMs ?? 0 }));
  for (const { slot, hours, cell } of nights.flatMap(({ chances }) => chances)) {
    if (slot.endMs <= standing.nowMs) continue;
    for (const need of cell.needs) {
      const one = itemAt(open, need);
      if (slot.startMs < one.untilMs) one.hours += hours;
    }
  }

  return pictures.map(({ endless }, picture): Prospect => {
    const own = [...needs.keys()].filter((need) => itemAt(needs, need).picture === picture);
    const left = own.map((need) => itemAt(standing.hoursLeft, need));
    // The largest share of its open, clear hours that one of its needs must get.
    const strain = Math.max(...own.map((need, at) => itemAt(left, at) / (climate.share * itemAt(open, need).hours)));
    const last = lastChances[picture];
    const days = last ? (last.dark.startMs - standing.nowMs) / DAY_MS : Infinity;
    const why = [
      days <= ENDING_DAYS && `last ${period(days)} of its season`,
      !endless &&
        strain > TIGHT_SHARE &&
        strain <= 1 &&
        `it needs ${Math.round(strain * 100)}% of the clear hours left to it`,
    ].filter((text) => text !== false);
    const canWait =
      last && days > ENDING_DAYS && strain <= TIGHT_SHARE && `It can wait: it has ${period(days)} of its season left.`;
    const whyNot =
      strain > 1 && !endless ? "Its season has too few clear hours left to finish it." : canWait || undefined;
    return { lastChance: last?.date ?? null, why, whyNot };
  });
}

interface Choice {
  line: Line;
  /** Absent without look-ahead. */
  prospect?: Prospect;
  rules: Rules;
  block: Block;
  /** The night's date. */
  date: string;
  /** The forecast expects it to be clearer than the rest of the night. */
  isInClearHours: boolean;
}

/** A few words on why a block has its time. */
export function whyTonight(choice: Choice): string {
  const { line, prospect, rules, block, date, isInClearHours } = choice;
  const { wish, candidates } = line;
  if (wish.filler) return "a filler, in time that nothing else can use";
  if (parseTieBreak(rules.tie_break ?? "").keys.length > 0) return "next by tie_break";
  const shot = itemAt(candidates, 0).groups.filter((_, group) => itemAt(block.counts, group) > 0);
  const bands = new Set(shot.map(({ filterName }) => moonResponse(filterName, rules).band));
  const heedsMoon = rules.moon_avoidance !== false && bands.size === 1;
  const tallies = line.panes.flat();
  const done =
    1 - sumBy(tallies, ({ remaining }) => remaining.seconds) / sumBy(tallies, ({ wanted }) => wanted.seconds);
  const why = [
    ...(wish.finishFirst ? ["finish first"] : []),
    ...(prospect && wish.by && wish.by >= date ? [`due by ${wish.by}`] : []),
    ...(prospect?.why ?? []),
    ...(prospect && !wish.endless && done >= NEARLY_DONE ? [`${Math.min(99, Math.round(done * 100))}% done`] : []),
    ...(heedsMoon && bands.has("narrowband") && block.moonlitShare > 0.5 ? ["narrowband under the Moon"] : []),
    ...(heedsMoon && bands.has("broadband") && block.moonlitShare < 0.5
      ? ["moonless hours, which broadband needs"]
      : []),
    ...(isInClearHours ? ["the clearer hours of the forecast"] : []),
  ];
  return why.join("; ") || "the best use of these hours by priority and altitude";
}
