import { quote } from "../../base/quote.ts";
import { type Answer, ANSWER_LIMIT } from "../../model/answer.ts";
import { describeLacks } from "../../planner/calibration-lacks.ts";
import { listWithin } from "../status-text.ts";
import type { Exported } from "./index.ts";

/** `isWhole` lifts the limit on the text's length, for a person at a shell. */
export function exportAnswer(
  { target, path, lights, missing, notes, advice, csv }: Exported,
  isWhole: boolean,
): Answer {
  const part = (lines: string[]): string => listWithin(lines, isWhole ? Infinity : ANSWER_LIMIT / 5, "\n");
  const lacks = describeLacks(missing).map((text) => `- ${text}`);
  const text = [
    `${lights} kept light(s) of ${quote(target)} are in ${path}`,
    part(notes),
    lacks.length > 0 && part(["Calibration that is lacking:", ...lacks]),
    part(advice),
    csv && (isWhole || csv.length < ANSWER_LIMIT / 4) && `\n${csv}`,
  ];
  return { text: text.filter(Boolean).join("\n"), data: { path, lights, missing, notes } };
}
