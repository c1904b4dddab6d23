// What the columns of a table or a CSV mean, and the words of a line that say the same as a cell.
import { quote } from "../base/quote.ts";
import { TARGET_COLUMNS } from "../model/target-columns.ts";
import { doubtStatus, doubtWords, notUnderstood } from "./doubts.ts";
import { Doubt } from "./tokens.ts";

/** Tried in order, on headers as `normaliseHeader` gives them. */
const ROLES = {
  index: /^(?:|no|nr|num|n|index|row)$/,
  name: new RegExp(
    `^(?:${TARGET_COLUMNS.name.join("|")}|(?:target|object|common)_?name|targets|objects|designation|dso|what)$`,
  ),
  ra: /^(?:center_)?(?:ra|r_a|right_?asc\w*?)(?:j?2000|deg)?(?:_(?!dec)|$)/,
  dec: /^(?:center_)?(?:dec|decl|declination|de)(?:j?2000|deg)?(?:_|$)/,
  epoch: /^(?:epoch|equinox)$/,
  angle: new RegExp(`^(?:${TARGET_COLUMNS.angle.join("|")}|angle)(?:_deg(?:rees)?)?$`),
  priority: /^prio/,
  filter: /^(?:filters?|filter_name|palette|channels?)$/,
  have: /^(?:accepted|acquired|have|taken|captured|so_far)(?:_(?:h|hrs?|hours))?$|^(?:h|hrs?|hours)_(?:done|so_far|taken)$/,
  hours:
    /^(?:hours|hrs)(?!_(?:above|visible|up))|^(?:exp|time|total|duration|integration|goal|target).*_(?:h|hrs?|hours?)$/,
  minutes: /^minutes$|^(?:time|total|duration|integration|goal).*_min/,
  exposure: /^(?:exp(?!ir|ect)|sub_?(?:length|exp)|sub$|sub_(?:s|sec|min)|sec(?:s|onds)?$|length)/,
  count: /^(?:count|frames|subs|lights|number(?:_of_\w+)?$|qty|quantity|desired|wanted|total_count)/,
  amount: /^(?:time|total|total_time|duration|integration|integration_time|goal)$/,
  start: /^(?:start|from|begin|after)(?:_(?:time|date|at))?(?:_(?:utc?|local))?$/,
  end: /^(?:end|until|to|stop|before)(?:_(?:time|date|at))?(?:_(?:utc?|local))?$/,
  status: /^(?:status|state|progress)$/,
  done: /^(?:done|finished|completed?|imaged|skip)$/,
  active: /^(?:active|enabled?|include|shoot)$/,
  plan: /^plan(?:_file)?$/,
  notes: /^(?:notes?|remarks?|comments?|description)$/,
  words:
    /^(?:when|window|time_window|night|nights|date|day|details|settings?|value|limits?|constraints?|coordinates|coords|position|ra_dec.*)$/,
  fact: /^(?:(?:object_|target_)?type|kind|class|category|const?|constellation|v?mag|size|surface_b|alternative|other_names|aka|rises?|sets?(?!_?point)|transit|culmination|next_opp|distance|best|season|roi|url|link|image|catalog|rating|difficulty|altitude$)/,
} as const;

export type Role = keyof typeof ROLES | "unknown";

export interface Column {
  header: string;
  key: string;
  role: Role;
  cells: string[];
}

export const BARE = /^[+-]?\d+(?:[.,]\d+)?$/;
export const OTHER_EPOCH = /j_?now|1950|date|apparent|current|j20(?!00)\d\d/;

export const roleOf = (key: string): Role =>
  (Object.entries(ROLES).find(([, pattern]) => pattern.test(key))?.[0] as Role | undefined) ?? "unknown";

const YES = /^(?:x|y|yes|true|1|\[x\]|[✅✓✔☑])$/iu;
const NO = /^(?:n|no|false|0|\[ ?\]|☐)$/iu;
const STILL_OPEN =
  /^(?:to[ -]?do|active|planned|plan|open|new|pending|queued|wanted|ready|started|not started|not done|in[ -]progress|ongoing|wip|partial|incomplete|imaging|next|no|\[ ?\])$/i;
/** Target Scheduler counts 0 as low, 1 as normal and 2 as high. */
const SCHEDULER_PRIORITIES = ["low", "normal", "high"];

export interface TableTraits {
  /** Free text in a Markdown table is the owner's own, and is read as it would be on a line. In a CSV it is not. */
  format: "markdown" | "csv";
  hasSchedulerPriorities: boolean;
  /** Whether a line could give these words bare, as filters. */
  isFilter: (words: string) => boolean;
  /** Another cell of the same row. */
  cell: (role: Role) => string;
}

/** What a line would say for this cell. Undefined if it is not read. */
export function wordsFor(column: Column, cell: string, table: TableTraits): string | undefined {
  const { key, header, role } = column;
  const ifBare = (words: string): string => (BARE.test(cell) ? words : cell);
  const zone = /_utc?$/.test(key) ? " UTC" : "";
  if (!cell) return "";
  switch (role) {
    case "angle":
      return /^[+-]?[0.]+°?$/.test(cell) ? "" : `PA ${/^-[\d.]+°?$/.test(cell) ? 360 + parseFloat(cell) : cell}`;
    case "priority":
      if (table.hasSchedulerPriorities) return `prio ${SCHEDULER_PRIORITIES[Number(cell)]}`;
      return /prio|^p\d|first|filler/i.test(cell) ? cell : `prio ${cell}`;
    case "filter":
      return table.isFilter(cell) ? cell : `filter="${cell.replaceAll('"', "")}"`;
    case "exposure":
      return ifBare(/min/.test(key) ? `${cell} min subs` : `${cell}s`);
    case "count":
      return ifBare(`x ${cell}`);
    case "hours":
      return ifBare(`${cell}h`);
    case "minutes":
      return ifBare(`${cell} min total`);
    case "amount":
      if (BARE.test(cell))
        throw new Doubt("frames", `The column ${quote(header)} has no unit. Write it like ${cell}h.`);
      return /^\d+ ?min\w*$/i.test(cell) ? `${cell} total` : cell;
    case "have":
      if (YES.test(cell) && cell !== "1") return "(done)";
      return NO.test(cell) ? "" : `(have ${/(?:^|_)h(?:rs?|ours)?(?:_|$)/.test(key) ? ifBare(`${cell}h`) : cell})`;
    case "start":
      return `from ${cell}${zone}${table.cell("end") && ` until ${table.cell("end")}${zone}`}`;
    case "end":
      return table.cell("start") ? "" : `until ${cell}${zone}`;
    case "status":
      if (STILL_OPEN.test(cell)) return "";
      if (/^(?:x|y|yes|\[x\]|[✅✓✔☑].*)$/iu.test(cell)) return "(done)";
      throw doubtStatus(cell) ?? notUnderstood("status", `${header}: ${cell}`);
    case "done":
    case "active":
      if (!YES.test(cell) && !NO.test(cell)) throw doubtStatus(cell) ?? notUnderstood("status", `${header}: ${cell}`);
      if (YES.test(cell) === (role === "active")) return "";
      return role === "done" && key !== "skip" ? "(done)" : "(on hold)";
    case "plan":
      return /\.json/i.test(cell) && !/^plan ?=/i.test(cell) ? `plan=${cell}` : cell;
    case "notes":
      return table.format === "csv" ? `"${cell.replaceAll('"', "'")}"` : cell;
    case "words":
      if (OTHER_EPOCH.test(key) && key.startsWith("ra")) throw new Doubt("position", "Give its coordinates in J2000.");
      return cell;
    case "unknown":
      return labelled(column, cell, table);
    case "fact":
      return undefined;
    default:
      return "";
  }
}

/** `Min alt (°) | 40` says what `min alt 40` would, and `Ha (h) | 3` what `Ha 3h` would. */
function labelled(column: Column, cell: string, table: TableTraits): string | undefined {
  const label = column.key.replace(/_(?:deg|degrees|deg_c|c|celsius)$/, "").replaceAll("_", " ");
  const [, filter, hours] = /^(l|r|g|b|rgb|lrgb|ha|oiii|sii|o3|s2|lum)(?: (h|hrs|hours))?$/.exec(label) ?? [];
  if (filter) return `${column.header.trim().slice(0, filter.length)} ${cell}${hours && BARE.test(cell) ? "h" : ""}`;
  if (
    /^(?:temp|set ?point|sensor|due|deadline|by|mosaic|id$)/.test(label) ||
    doubtWords(`${label} ${BARE.test(cell) ? cell : ""}`.trim())
  ) {
    const isLabel =
      label !== "id" && (table.format === "csv" || /^[+\d-]/.test(cell) || /^(?:due|deadline|by)/.test(label));
    if (isLabel)
      return `${label} ${cell}${label.startsWith("moon") && /deg|sep|dist/.test(column.key) && BARE.test(cell) ? "°" : ""}`;
  }
  if (table.format === "markdown" && !BARE.test(cell) && label !== "id") return cell;
  return undefined;
}
