import { messageOf, UserError } from "./errors.ts";

// A proper string, which is left alone, or one that a word processor opened with a curly quote.
const STRINGS = /"(?:[^"\\\n]|\\.)*"|[“”„]((?:[^"“”\\\n]|\\.)*)["“”]/g;

/** JSON as people edit it: curly quotes and no-break spaces are put right, and any other slip names its line. */
export function parseTypedJson(text: string): unknown {
  const straightened = text.replace(STRINGS, (whole, curly?: string) => (curly === undefined ? whole : `"${curly}"`));
  const plain = text.replace(/[“”„]/g, '"').replaceAll("\u00a0", " ");
  for (const attempt of [text, straightened, plain]) {
    if (!faultIn(attempt)) return JSON.parse(attempt);
  }
  const reason = faultIn(straightened)?.replace(/( in JSON)? at position [^]*|, (\.\.\.)?"[^]*/, "");
  throw new UserError(`line ${faultLine(straightened)} is not valid JSON (${reason}). Correct it and try again.`);
}

function faultIn(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 gives no position for some faults, so this finds the fewest lines that fail other than by ending early. */
function faultLine(text: string): number {
  const lines = text.trimEnd().split("\n");
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const head = `${lines.slice(0, middle).join("\n")}\n`;
    const fault = faultIn(head) ?? "end of JSON";
    const endsEarly = fault.includes("end of JSON") || Number(/at position (\d+)/.exec(fault)?.[1]) >= head.length;
    if (endsEarly) low = middle + 1;
    else high = middle;
  }
  return low;
}
