// A table or a CSV as lines. Units, epochs and scales are decided for a whole column.
import { normaliseHeader } from "../base/csv.ts";
import { quote } from "../base/quote.ts";
import { TARGET_COLUMNS } from "../model/target-columns.ts";
import type { Position } from "../model/target.ts";
import { BARE, type Column, OTHER_EPOCH, type Role, roleOf, type TableTraits, wordsFor } from "./cells.ts";
import { readCoordinates } from "./coordinates.ts";
import { Doubt } from "./tokens.ts";
import type { Note } from "./types.ts";

export interface Row {
  name: string;
  at?: Position;
  /** All the other cells. */
  words: string;
  doubt?: Doubt;
}

const EMPTY = /^(?:-*|n\/a)$/i;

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
  private readonly isRaInDegrees: boolean;
  private readonly hasSchedulerPriorities: boolean;
  private readonly unread = new Set<Column>();

  constructor(
    headers: string[],
    rows: string[][],
    private readonly format: TableTraits["format"],
  ) {
    this.columns = headers.map((header, index) => {
      const cells = rows.map((row) => row[index]?.trim() ?? "").map((cell) => (EMPTY.test(cell) ? "" : cell));
      const key = normaliseHeader(header);
      const role = roleOf(key);
      return {
        header,
        key,
        cells,
        role: role === "index" && !cells.every((cell) => /^\d*\.?$/.test(cell)) ? "unknown" : role,
      };
    });
    const nameRank = ({ key }: Column): number => (TARGET_COLUMNS.name as readonly string[]).indexOf(key) >>> 0;
    this.names = keepBest(this.columns, "name", nameRank);
    const unnamed = this.names.length === 0 && this.columns.find(({ role }) => role !== "index");
    if (unnamed && /unknown|fact/.test(unnamed.role)) this.names.push(Object.assign(unnamed, { role: "name" }));
    for (const role of ["ra", "dec"] as const) {
      keepBest(this.columns, role, ({ key }) => (OTHER_EPOCH.test(key) ? 2 : /2000|deg/.test(key) ? 0 : 1));
    }
    // Beside a transit time, it is how high the object gets.
    if (this.columns.some(({ key }) => key.startsWith("transit"))) {
      for (const column of this.columns) if (/^max.*alt/.test(column.key)) column.role = "fact";
    }

    const { key = "", cells: ras = [] } = this.column("ra") ?? {};
    const looksLikeDegrees =
      !/_h(?:ours|rs)?$/.test(key) &&
      ras.every((cell) => !cell || BARE.test(cell)) &&
      ras.some((cell) => parseFloat(cell.replace(",", ".")) > 24);
    this.isRaInDegrees = /deg/.test(key) || looksLikeDegrees;
    if (looksLikeDegrees && !/deg/.test(key))
      this.aside("The RA column has values over 24, so all of it is read as degrees.");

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

  private position(row: number): Position | undefined {
    const [ra, dec, epoch] = [this.cell("ra", row), this.cell("dec", row), this.cell("epoch", row)];
    if (!ra && !dec) return undefined;
    const isOther = this.columns.some(({ role, key }) => (role === "ra" || role === "dec") && OTHER_EPOCH.test(key));
    if (isOther || !/^(?:j? ?2000(?:\.0+)?|icrs|)$/i.test(epoch))
      throw new Doubt("position", "Give its coordinates in J2000.");
    const isDegrees = (this.isRaInDegrees && BARE.test(ra)) || /^0\d\d\.\d+$/.test(ra);
    return readCoordinates(isDegrees ? `${ra}°` : ra, dec);
  }

  read(index: number, isFilter: TableTraits["isFilter"]): Row {
    const row: Row = { name: this.names.map(({ cells }) => cells[index]).find(Boolean) ?? "", words: "" };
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
        if (words === undefined) this.unread.add(column);
        return words;
      }),
    );
    row.words = cells.filter(Boolean).join(" | ");
    row.at = attempt(() => this.position(index));
    return row;
  }

  /** Call it after the rows have been read. */
  unreadColumns(): Omit<Note, "line">[] {
    return (["fact", "unknown"] as const).flatMap((role) => {
      const headers = [...this.unread].filter((column) => column.role === role).map(({ header }) => quote(header, 40));
      if (headers.length === 0) return [];
      const named = headers.slice(0, 20).join(", ") + (headers.length > 20 ? " and more" : "");
      return role === "fact"
        ? { text: `These columns describe the objects, and are not acted on: ${named}.`, cause: "aside" }
        : { text: `These columns are not understood, and are not read: ${named}.`, cause: "unread" };
    });
  }
}
