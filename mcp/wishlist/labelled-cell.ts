// A cell under a header that has no role of its own: `Min alt (°) | 40` says what `min alt 40` would.
import { quote } from "../base/quote.ts";
import { filterInHeader, HAD } from "./amount-header.ts";
import { anyOf, doubtStatus, doubtWords, notUnderstood } from "./doubts.ts";
import { BARE, Doubt } from "./tokens.ts";
import type { SkipCause } from "./types.ts";

/** Headers that give an instruction in a form that no line has. */
const UNREADABLE: [SkipCause, RegExp][] = [
  ["frames", anyOf("remaining|left|needed|to go|subs|frames|exp(?:osures?)?|filters?")],
  ["position", anyOf("panels|panes|tiles|rows|columns")],
  ["limit", anyOf("ceiling|floor|horizon|cooling")],
  ["time", anyOf("^(?:start|end|stop|from|until|earliest|latest)")],
];

const FILTER_COLUMN = /^(.+?)(?:_(?:(h|hrs|hours)|(min|mins|minutes)|(subs|frames|count)))?$/;

/** `Ha (h) | 3`, `OIII subs | 20`, `L | 60x120s`, `Ha hours done | 2`. Undefined if the header names no filter. */
function filterCell({ header, key }: { header: string; key: string }, cell: string): string | undefined {
  const [, name = "", hours, minutes, frames] = FILTER_COLUMN.exec(key.replace(HAD, "").replace(/^_/, "")) ?? [];
  const filter = filterInHeader(name.replaceAll("_", " "));
  if (!filter) return undefined;
  if (/^(?:0 ?h?|no?|false)$/i.test(cell)) return "";
  const unit = hours ? `${cell}h` : minutes ? `${cell} min total` : frames && `x ${cell}`;
  const amount = (BARE.test(cell) && unit) || cell;
  if (BARE.test(amount) && !HAD.test(key)) {
    throw new Doubt("frames", `The column ${quote(header)} has no unit. Call it ${filter} hours or ${filter} subs.`);
  }
  if (!HAD.test(key)) return `${filter} ${amount}`;
  if (BARE.test(amount) || !/\d/.test(amount)) throw notUnderstood("status", `${header}: ${cell}`);
  return `(have ${filter} ${amount})`;
}

/** Undefined if the cell is not read. Free text in Markdown is the owner's own, and is read as on a line. */
export function labelled(
  { header, key }: { header: string; key: string },
  cell: string,
  format: "markdown" | "csv",
): string | undefined {
  const label = key.replace(/_(?:deg|degrees|deg_?c|c|celsius)$/, "").replaceAll("_", " ");
  const ofFilter = filterCell({ header, key }, cell);
  if (ofFilter !== undefined) return ofFilter;
  if (label === "id") return undefined;
  if (label === "mosaic" && /^(?:no?|false|none|1 ?x ?1)$/i.test(cell)) return "";
  if (/^(?:panels|panes|tiles)$/.test(label) && /^(?:1|\d+ ?x ?\d+)$/i.test(cell))
    return /^1(?: ?x ?1)?$/i.test(cell) ? "" : `${cell} mosaic`;
  if (label === "mosaic" && /^(?:y|yes|true)$/i.test(cell)) return label;
  const isBare = BARE.test(cell);
  if (/^(?:due|deadline|by)/.test(label)) return `by ${cell}`;
  if (/^moon (?:sep|dist|avoid)/.test(label) || key.startsWith("moon_deg")) return `moon ${cell}${isBare ? "°" : ""}`;
  const about = UNREADABLE.find(([, pattern]) => pattern.test(label))?.[0];
  const instructs =
    /^(?:temp|set ?point|sensor temp|mosaic)/.test(label) || doubtWords(isBare ? `${label} ${cell}` : label);
  if (instructs && (format === "csv" || /^[+\d-]/.test(cell))) return `${label} ${cell}`;
  if (format === "markdown" && !isBare && !/^\d\d?:\d\d/.test(cell)) return cell;
  if (about) throw notUnderstood(about, `${header}: ${cell}`);
  // "No" under an unknown header may answer anything.
  const status = cell.length > 3 ? doubtStatus(cell) : undefined;
  if (status) throw status;
  return undefined;
}
