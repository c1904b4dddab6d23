// What the columns of a table or a CSV mean, and the words of a line that say the same as a cell.
import { quote } from "../base/quote.ts";
import { TARGET_COLUMNS } from "../model/target-columns.ts";
import { HAD, IN_FRAMES, IN_HOURS, IN_MINUTES, withHeaderWords } from "./amount-header.ts";
import { doubtStatus, notUnderstood } from "./doubts.ts";
import { labelled } from "./labelled-cell.ts";
import { BARE, Doubt, toNumber } from "./tokens.ts";

/** Tried in order, on headers as `normaliseHeader` gives them. */
const ROLES = {
  index: /^(?:|no|nr|num|n|index|row)$/,
  name: new RegExp(
    `^(?:${TARGET_COLUMNS.name.join("|")}|(?:target|object|common)_?name|targets|objects|designation|dso|what|messier)$`,
  ),
  /** The minutes, seconds or sign of an angle that has a column for each. */
  part: /^(?:ra|dec?)_?(?:m|min|minutes|s|sec|seconds|sign)$/,
  ra: /^(?:center_)?(?:ra|r_a|right_?asc\w*?)(?:j?2000|deg|h)?(?:_(?!dec)|$)/,
  dec: /^(?:center_)?(?:dec|decl|declination|de)(?:j?2000|deg|d)?(?:_|$)/,
  epoch: /^(?:coord\w*_)?(?:epoch|equinox)$|^(?:coord\w*|reference)_(?:system|frame)$/,
  angle: new RegExp(`^(?:camera_|sky_)?(?:${TARGET_COLUMNS.angle.join("|")}|angle)(?:_deg(?:rees)?)?$`),
  priority: /^prio/,
  filter: /^(?:filters?|filter_name|palette|channels?)$/,
  have: /^(?:accepted|acquired|have|taken|captured|so_far)$/,
  hours:
    /^(?:hours|hrs)(?!_(?:above|visible|up|available|(?:of_)?dark|to_(?:transit|meridian)))|^(?:exp|time|total|duration|integration|goal|target).*_(?:h|hrs?|hours?)$/,
  minutes: /^minutes$|^(?:time|total|duration|integration|goal).*_min/,
  exposure: /^(?:exp(?:os|time|_|$)|sub_?(?:length|exp)|sub$|sub_(?:s|sec|min)|sec(?:s|onds)?$|length)/,
  count:
    /^(?:count(?!r|y)|(?:total_)?(?:frames|subs|lights)|number(?:_of_\w+)?$|qty|quantity|desired|wanted|planned$|total_count|(?:n|num|no)_?(?:of_)?(?:exp|sub|frame|light))/,
  amount:
    /^(?:time|total|total_time|duration|integration|integration_time|total_(?:exp(?:osure)?|integration)(?:_time)?|goal)(?:_s(?:ec(?:onds)?)?)?$/,
  start: /^(?:start|from|begin|after)(?:_(?:time|date|at))?(?:_(?:utc?|local))?$/,
  end: /^(?:end|until|to|stop|before)(?:_(?:time|date|at))?(?:_(?:utc?|local))?$/,
  status: /^(?:\w+_)?(?:status|state)$|^progress$/,
  done: /^(?:is_)?(?:done|finished|completed?|imaged|shot|observed|archived)$/,
  held: /^(?:is_)?(?:skip(?:ped)?|(?:on_)?hold|paused|disabled|inactive|ignored?|excluded?|cancell?ed)$/,
  active: /^(?:is_)?(?:active|enabled?|included?|shoot|to_?do|selected|want|tonight|use)$/,
  plan: /^plan(?:_file)?$/,
  position: /^(?:coordinates|coords|position|ra_dec)(?:_|$)/,
  notes: /^(?:notes?|remarks?|comments?|description)$/,
  words: /^(?:when|window|time_window|night|nights|date|day|months?|details|settings?|value|limits?|constraints?)$/,
  fact: /^(?:(?:object_|target_)?type|kind|class|category|const?|constellation|v?mag|size|surface_b|alternative|other_names|aka|rises?|sets?(?!_?point)|transit|culmination|next_opp|distance|best|season|roi|url|link|image|catalog|rating|difficulty|altitude$|(?:date_)?(?:added|created|modified|updated)|last_(?:imaged|shot|observed|session))/,
} as const;

export type Role = keyof typeof ROLES | "unknown";

export interface Column {
  header: string;
  key: string;
  role: Role;
  cells: string[];
}

export const OTHER_EPOCH = /j_?now|19\d\d|20(?!00)\d\d|date|apparent|current|eod|topo|fk4/;

export const givesAmount = (role: Role): boolean => /exposure|count|hours|minutes|amount/.test(role);

export function roleOf(key: string): Role {
  // `Frames taken` is no goal.
  const unit = key.replace(HAD, "").replace(/^_/, "");
  if (
    unit !== key &&
    /^(?:total_)?(?:h|hrs?|hours|mins?|minutes|subs|frames|lights|exposures?|time|integration)(?:_(?:h|hrs?|hours|mins?))?$/.test(
      unit,
    )
  )
    return "have";
  return (Object.entries(ROLES).find(([, pattern]) => pattern.test(key))?.[0] as Role | undefined) ?? "unknown";
}

const YES = /^(?:x|y|yes|true|1|\[x\]|[✅✓✔☑])$/iu;
const NO = /^(?:n|no|false|0|\[ ?\]|[☐⬜])$/iu;
const STILL_OPEN =
  /^(?:to[ -]?do|active|planned|plan|open|new|pending|queued|wanted|ready|started|not started|not done|in[ -]progress|ongoing|wip|partial|incomplete|imaging|next|no|0 ?%|\[ ?\]|[☐⬜])$/i;
/** Target Scheduler counts 0 as low, 1 as normal and 2 as high. */
const SCHEDULER_PRIORITIES = ["low", "normal", "high"];

/** `Priority (5 = highest)` */
const OTHER_SCALE = /_(?:[02-9]|\d\d+)_(?:is_)?(?:high|top|best|most)|_1_(?:is_)?(?:low|least)|higher/;
/** A spreadsheet writes `3:30` as `03:30:00`. */
const CLOCK_LENGTH = /^(\d+):([0-5]\d):([0-5]\d)$/;

const DECIMAL_RA = /^\d+\.\d+(?=[\s,;/]+[+-]?\d)/;
const opensInDegrees = (cell: string): boolean => Number(DECIMAL_RA.exec(cell)?.[0]) > 24;

export interface TableTraits {
  /** Free text in a Markdown table is the owner's own, and is read as it would be on a line. In a CSV it is not. */
  format: "markdown" | "csv";
  hasSchedulerPriorities: boolean;
  /** Whether a line could give these words bare, as filters. */
  isFilter: (words: string) => boolean;
  /** Another cell of the same row. */
  cell: (role: Role) => string;
}

const inHours = (cell: string): string =>
  /^\d+:[0-5]\d$/.test(cell) || BARE.test(cell) ? `${cell}h` : cell.replace(/^(\d+:[0-5]\d):00$/, "$1h");

function exposureWords({ key, header, cells }: Column, cell: string, table: TableTraits): string {
  const [, hours, minutes, seconds] = CLOCK_LENGTH.exec(cell)?.map(Number) ?? [];
  if (hours === 0 && minutes !== undefined && seconds !== undefined && table.cell("count"))
    return `${minutes * 60 + seconds}s`;
  if (table.cell("count") && /^[\d.]+ ?m(?:in\w*)?$/i.test(cell)) return `${cell} subs`;
  if (!BARE.test(cell)) return cell;
  if (/_ms$|milli/.test(key)) return `${cell}ms`;
  if (/min|_m$/.test(key)) return table.cell("count") || key.startsWith("sub") ? `${cell} min subs` : `${cell} min`;
  // Nobody's whole list is of such short frames.
  if (!/(?:^|_)s(?:ec\w*)?$/.test(key) && !cells.some((each) => /\d ?s/i.test(each) || toNumber(each) >= 10)) {
    throw new Doubt("frames", `The column ${quote(header)} has no unit. Write it like ${cell}s or ${cell} min subs.`);
  }
  return `${cell}s`;
}

/** A cell of a column that `givesAmount`, with the unit that its header gives. */
function withUnit(column: Column, cell: string, table: TableTraits): string {
  const { key, header, role } = column;
  if (role === "exposure") return exposureWords(column, cell, table);
  if (role === "hours" || (role === "amount" && CLOCK_LENGTH.test(cell))) return inHours(cell);
  if (!BARE.test(cell)) return role === "amount" && /^\d+ ?min\w*$/i.test(cell) ? `${cell} total` : cell;
  if (role === "count") return `x ${cell}`;
  if (role === "minutes") return `${cell} min total`;
  if (/_s(?:ec\w*)?$/.test(key)) return `${toNumber(cell) / 60} min total`;
  throw new Doubt("frames", `The column ${quote(header)} has no unit. Write it like ${cell}h.`);
}

/** What a line would say for this cell. Undefined if it is not read. */
export function wordsFor(column: Column, cell: string, table: TableTraits): string | undefined {
  const { key, header, role } = column;
  const ifBare = (words: string): string => (BARE.test(cell) ? words : cell);
  const zone = /_utc?$/.test(key) ? " UTC" : "";
  const clock = (role: Role): string => `${table.cell(role).replace(/(?<=\d:\d\d):00\b/, "")}${zone}`;
  // Where some rows are ticked as wanted, the others are not.
  if (!cell) return role === "active" && column.cells.some((each) => YES.test(each)) ? "(on hold)" : "";
  if (givesAmount(role) && /^#|^[^\d\s]+$/.test(cell) && !table.isFilter(cell)) {
    if (/^(?:default|auto)$/i.test(cell)) return "";
    throw notUnderstood("frames", `${header}: ${cell}`);
  }
  switch (role) {
    case "angle":
      return /^[+-]?[0.]+°?$/.test(cell) ? "" : `PA ${/^-[\d.]+°?$/.test(cell) ? 360 + parseFloat(cell) : cell}`;
    case "priority":
      if (table.hasSchedulerPriorities) return `prio ${SCHEDULER_PRIORITIES[Number(cell)]}`;
      if (OTHER_SCALE.test(key)) {
        throw new Doubt(
          "limit",
          `The column ${quote(header)} counts the other way. Number it so that 1 is the highest.`,
        );
      }
      return /prio|^p\d|first|filler/i.test(cell) ? cell : `prio ${cell}`;
    case "filter":
      return table.isFilter(cell) ? cell : `filter="${cell.replaceAll('"', "")}"`;
    case "exposure":
    case "count":
    case "hours":
    case "minutes":
    case "amount":
      return withHeaderWords(column, withUnit(column, cell, table));
    case "have":
      if (YES.test(cell) && cell !== "1") return "(done)";
      if (NO.test(cell)) return "";
      if (IN_HOURS.test(key)) return `(have ${inHours(cell)})`;
      if (IN_MINUTES.test(key)) return `(have ${ifBare(`${cell} min total`)})`;
      if (IN_FRAMES.test(key)) return `(have ${cell})`;
      // A bare number is in the goal's unit.
      return `(have ${table.cell("hours") && !table.cell("count") ? ifBare(`${cell}h`) : cell})`;
    case "start":
      return `from ${clock("start")}${table.cell("end") && ` until ${clock("end")}`}`;
    case "end":
      return table.cell("start") ? "" : `until ${clock("end")}`;
    case "status":
      if (STILL_OPEN.test(cell.replace(/\.$/, ""))) return "";
      if (/^(?:x|y|yes|100 ?%|\[x\]|[✅✓✔☑].*)$/iu.test(cell)) return "(done)";
      throw doubtStatus(cell) ?? notUnderstood("status", `${header}: ${cell}`);
    case "done":
    case "held":
    case "active":
      if (!YES.test(cell) && !NO.test(cell)) throw doubtStatus(cell) ?? notUnderstood("status", `${header}: ${cell}`);
      if (YES.test(cell) === (role === "active")) return "";
      return role === "done" ? "(done)" : "(on hold)";
    case "plan":
      return /\.json/i.test(cell) && !/^plan ?=/i.test(cell) ? `plan=${cell}` : cell;
    case "notes":
      return table.format === "csv" ? `"${cell.replaceAll('"', "'")}"` : cell;
    case "words":
      if (!key.startsWith("month")) return cell;
      return /^in\b/i.test(cell) ? cell : `in ${cell}`;
    case "position":
      if (OTHER_EPOCH.test(key)) throw new Doubt("position", "Give its coordinates in J2000.");
      return /deg/.test(key) || column.cells.some(opensInDegrees) ? cell.replace(DECIMAL_RA, "$&°") : cell;
    case "unknown":
      return labelled(column, cell, table.format);
    case "fact":
      return key === "altitude" && /^[<>≤≥]|above|below/i.test(cell) ? `altitude ${cell}` : undefined;
    default:
      return "";
  }
}
