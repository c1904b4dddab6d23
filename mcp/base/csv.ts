import { CsvError, type Info, type Options, parse } from "csv-parse/sync";
import { UserError } from "./errors.ts";

export interface TableRow {
  /** From 1, as an editor counts. */
  line: number;
  /** Trimmed, by normalised header. A cell that a short row lacks is absent. */
  cells: Record<string, string | undefined>;
  /** Trimmed, in the order of the columns. */
  values: string[];
  /** The row holds more values than the header names, so its cells may have slipped. */
  overflows: boolean;
}

export interface Table {
  /** As typed. */
  headers: string[];
  /** The headers, normalised. */
  columns: string[];
  rows: TableRow[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_SEARCH_LINES = 50;
// Exports leave the seconds mark bare: 2hr 39' 12"
const TOLERANT: Options = { relax_quotes: true, relax_column_count: true, ltrim: true, record_delimiter: "\n" };

/** `Position Angle (East)` is `position_angle_east`. */
export function normaliseHeader(text: string): string {
  return text
    .toLowerCase()
    .replace(/[°º]/g, " deg")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "");
}

/**
 * The table under the first line that `isHeader` accepts, or undefined if there is none. Titles above it, blank rows,
 * comments and repeats of the header are passed over. Commas, semicolons, tabs or bars may separate the cells.
 */
export function readTable(text: string, isHeader: (columns: string[]) => boolean): Table | undefined {
  const lines = text.split(/\r*\n|\r/);
  for (const [index, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const headers = headerCells(line, delimiter);
      const columns = headers.map(normaliseHeader);
      if (!isHeader(columns)) continue;
      return { headers, columns, rows: readRows(lines.slice(index + 1).join("\n"), index + 1, columns, delimiter) };
    }
  }
  return undefined;
}

/** The first of `names` that the row fills. */
export function cellOf(row: TableRow, names: readonly string[]): string | undefined {
  return names.map((name) => row.cells[name]).find(Boolean);
}

function headerCells(line: string, delimiter: string): string[] {
  try {
    return parse(line, { ...TOLERANT, delimiter })[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A title may hold any punctuation, and is then simply not the header.
    return [];
  }
}

function readRows(body: string, linesAbove: number, columns: string[], delimiter: string): TableRow[] {
  const rows: TableRow[] = [];
  let line = linesAbove + 1;
  const keep = (record: string[], { lines }: Pick<Info, "lines">): null => {
    const values = record.map((value) => value.trim());
    const isFiller =
      values.every((value) => /^([-=:]*|```\w*)$/.test(value)) ||
      (values[0]?.startsWith("#") && !values.slice(2).some(Boolean)) ||
      values.every((value, index) => normaliseHeader(value) === (columns[index] ?? ""));
    if (!isFiller) {
      // Reversed, so that the first of two columns with one name wins.
      const cells = Object.fromEntries(columns.map((name, index) => [name, values[index]]).reverse());
      rows.push({ line, cells, values, overflows: values.slice(columns.length).some(Boolean) });
    }
    line = linesAbove + lines + 1;
    return null;
  };
  try {
    parse(body, { ...TOLERANT, delimiter, on_record: keep });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(`line ${line}: a quoted cell is not closed properly. Correct its quotation marks.`);
  }
  return rows;
}
