// A table or a CSV as lines. Units, epochs and scales are decided for a whole column.
import { normaliseHeader } from "../base/csv.ts";
import { quote } from "../base/quote.ts";
import { TARGET_COLUMNS } from "../model/target-columns.ts";
import type { Position } from "../model/target.ts";
import { designation } from "../sky/catalogue-names.ts";
import { REMAINING } from "./amount-header.ts";
import { type Column, givesAmount, OTHER_EPOCH, type Role, roleOf, type TableTraits, wordsFor } from "./cells.ts";
import { notUnderstood } from "./doubts.ts";
import { PositionColumns } from "./position-columns.ts";
import { BARE, Doubt, toNumber } from "./tokens.ts";
import type { Note } from "./types.ts";

export interface Row {
  name: string;
  at?: Position;
  /** All the other cells. */
  words: string;
  doubt?: Doubt;
}

const EMPTY = /^(?:-*|n\/a)$/i;

const SUM_ROW = /^(?:(?:grand |sub)?totals?|sum):?$/i;
const NUMBER_COLUMN = /catalog|designation|name|object|target|^(?:id|dso|number|ngc|ic|m|messier|sh2)$/;

/** Without the forms that spreadsheets give to numbers. */
function plainCell(cell: string, role: Role): string {
  if (EMPTY.test(cell)) return role === "part" && cell === "-" ? cell : "";
  if (role === "name") return cell;
  if (/^[+-]?\d(?:[.,]\d+)?e[+-]?\d\d?$/i.test(cell)) return String(toNumber(cell));
  if (role === "count" && /^\d{1,3}[,. ]\d{3}$/.test(cell)) return cell.replace(/\D/, "");
  return cell.replace(/(?<=^(?:0|[+-]?[1-9]\d*))[.,]00?$/, "");
}

/** Catalogues keep the declination's sign in a column of its own: `DE-`, `N/S`. */
const givesSign = (header: string, cells: string[]): boolean =>
  /^(?:dec?|(?:dec?_)?(?:sign|n_?s|hemi\w*|dir\w*))$/.test(normaliseHeader(header)) &&
  cells.some(Boolean) &&
  cells.every((cell) => /^(?:[-+NS]|north|south)?$/i.test(cell));

/** Some headers mean one thing over marks or row numbers, and another over amounts. */
function roleByCells(column: Column, columns: Column[]): Role {
  const { role, key, cells } = column;
  const isAmount = (cell: string): boolean =>
    BARE.test(cell) ? toNumber(cell) > 1 : /^[\d.,]+ ?(?:h|min)/i.test(cell);
  if (role === "done" && cells.some(isAmount)) return "have";
  // Beside the goal, what remains is worked out from it.
  const isGoal = (other: Column): boolean =>
    givesAmount(other.role) && other.role !== "exposure" && !REMAINING.test(other.key);
  if (REMAINING.test(key) && columns.some(isGoal)) return "fact";
  if (key === "frame" && cells.some((cell) => /^(?:fk[45]|icrs)$/i.test(cell))) return "epoch";
  if (role !== "index") return role;
  if (!cells.every((cell) => /^\d*\.?$/.test(cell))) return "unknown";
  const before = columns.slice(0, columns.indexOf(column));
  if (!before.some((other) => other.role === "name")) return role;
  return columns.some((other) => other.role === "exposure") &&
    !columns.some((other) => other.role === "count") &&
    column.header
    ? "count"
    : "unknown";
}

/** Where several columns give one thing, the best is read, and the others are taken for facts. */
function keepBest(columns: Column[], role: Role, rank: (column: Column) => number): Column[] {
  const ranked = columns.filter((column) => column.role === role).sort((a, b) => rank(a) - rank(b));
  for (const column of ranked.slice(1)) column.role = "fact";
  return ranked;
}

export class Columns {
  readonly notes: Omit<Note, "line">[] = [];
  private readonly columns: Column[];
  private readonly names: Column[];
  private readonly positions: PositionColumns;
  private readonly hasSchedulerPriorities: boolean;
  private readonly numbering = new Set<Column>();
  private readonly unread = new Set<Column>();

  constructor(
    headers: string[],
    rows: string[][],
    private readonly format: TableTraits["format"],
  ) {
    const counted = rows.map((row) => (row.slice(0, 2).some((cell) => SUM_ROW.test(cell.trim())) ? [] : row));
    if (counted.some((row) => row.length === 0)) this.aside("The row of totals is not read.");
    this.columns = headers.map((header, index) => {
      const isSign = givesSign(
        header,
        counted.map((row) => row[index]?.trim() ?? ""),
      );
      const key = isSign ? "dec_sign" : normaliseHeader(header);
      const role = roleOf(key);
      return { header, key, role, cells: counted.map((row) => plainCell(row[index]?.trim() ?? "", role)) };
    });
    for (const column of this.columns) column.role = roleByCells(column, this.columns);
    const nameRank = ({ key }: Column): number => (TARGET_COLUMNS.name as readonly string[]).indexOf(key) >>> 0;
    this.names = keepBest(this.columns, "name", nameRank);
    const unnamed = this.names.length === 0 && this.columns.find(({ role }) => role !== "index");
    if (unnamed && /unknown|fact/.test(unnamed.role)) this.names.push(Object.assign(unnamed, { role: "name" }));
    for (const role of ["ra", "dec"] as const) {
      keepBest(this.columns, role, ({ key }) => (OTHER_EPOCH.test(key) ? 2 : /2000|deg/.test(key) ? 0 : 1));
    }
    // Beside a transit time, they are how high the object gets and where the Moon is.
    if (this.columns.some(({ key }) => key.startsWith("transit"))) {
      for (const column of this.columns) if (/^max.*alt|^moon/.test(column.key)) column.role = "fact";
    }

    this.positions = new PositionColumns(this.columns, this.names[0]?.cells ?? []);
    if (this.positions.remark) this.aside(this.positions.remark);

    const priorities = this.column("priority")?.cells ?? [];
    const isScheduler = priorities.includes("0") || this.columns.some((column) => column.key === "desired");
    this.hasSchedulerPriorities =
      isScheduler && priorities.some(Boolean) && priorities.every((cell) => /^[012]?$/.test(cell));
    if (this.hasSchedulerPriorities)
      this.aside("The priorities are read as Target Scheduler's: 2 is high, 1 normal and 0 low.");
  }

  private aside(text: string): void {
    this.notes.push({ text, cause: "aside" });
  }

  private column(role: Role): Column | undefined {
    return this.columns.find((column) => column.role === role);
  }

  private cell(role: Role, row: number): string {
    return this.column(role)?.cells[row] ?? "";
  }

  /** A nickname is often shared, so a catalogue number in another column goes beside it, as it would on a line. */
  private name(row: number): string {
    const { key = "", cells = [] } = this.names.find((column) => column.cells[row]) ?? {};
    const typed = cells[row] ?? "";
    // `Messier | 31`
    const name = (/^\d+$/.test(typed) && designation(`${key} ${typed}`)) || typed;
    if (!name || /\d/.test(name) || this.cell("ra", row)) return name;
    for (const column of this.columns.filter(({ key }) => NUMBER_COLUMN.test(key))) {
      const number = designation(column.cells[row] ?? "") ?? designation(`${column.key} ${column.cells[row]}`);
      if (!number) continue;
      this.numbering.add(column);
      return `${name} (${number})`;
    }
    return name;
  }

  /** An unknown column after the filter or the exposure may be the count or the time that the table otherwise lacks. */
  private mayGiveAmount(column: Column): boolean {
    const before = this.columns.slice(0, this.columns.indexOf(column));
    return (
      column.role === "unknown" &&
      !/^(?:id|rank|order|score|year)$/.test(column.key) &&
      before.some(({ role }) => role === "filter" || role === "exposure") &&
      !this.columns.some(({ role }) => givesAmount(role) && role !== "exposure")
    );
  }

  read(index: number, isFilter: TableTraits["isFilter"]): Row {
    const row: Row = { name: this.name(index), words: "" };
    // The row of totals, which an `Active` column would otherwise put on hold.
    if (this.columns.every(({ cells }) => !cells[index])) return row;
    const attempt = <T>(read: () => T): T | undefined => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof Doubt)) throw error;
        row.doubt ??= error;
        return undefined;
      }
    };
    // What is already had comes last, so that it does not come between the parts of the goal.
    const ordered = this.columns.toSorted((a, b) => Number(a.role === "have") - Number(b.role === "have"));
    const { format, hasSchedulerPriorities } = this;
    const traits = { format, hasSchedulerPriorities, isFilter, cell: (role: Role) => this.cell(role, index) };
    const cells = ordered.map((column) =>
      attempt(() => {
        const words = wordsFor(column, column.cells[index] ?? "", traits);
        if (words !== undefined) return words;
        const cell = column.cells[index] ?? "";
        if (this.mayGiveAmount(column) && BARE.test(cell)) throw notUnderstood("frames", `${column.header}: ${cell}`);
        this.unread.add(column);
        return undefined;
      }),
    );
    row.words = cells.filter(Boolean).join(" | ");
    row.at = attempt(() => this.positions.at(index));
    if (
      !row.name &&
      !row.at &&
      row.words &&
      this.names.length > 0 &&
      !this.column("position") &&
      !this.column("plan")
    ) {
      row.doubt ??= new Doubt("name", "The row names no target. Repeat the name on each of its rows.");
    }
    return row;
  }

  /** Call it after the rows have been read. */
  unreadColumns(): Omit<Note, "line">[] {
    return (["fact", "unknown"] as const).flatMap((role) => {
      const headers = [...this.unread]
        .filter((column) => column.role === role && !this.numbering.has(column))
        .map(({ header }) => quote(header, 40));
      if (headers.length === 0) return [];
      const named = headers.slice(0, 20).join(", ") + (headers.length > 20 ? " and more" : "");
      return role === "fact"
        ? { text: `These columns describe the objects, and are not acted on: ${named}.`, cause: "aside" }
        : { text: `These columns are not understood, and are not read: ${named}.`, cause: "unread" };
    });
  }
}
