import { itemAt } from "../base/lists.ts";
import type { Zone } from "../base/time.ts";
import type { Frame } from "./frame.ts";
import { type Layout, readHeader, releasedLayouts, splitRow } from "./layout.ts";
import { COUNTED_COLUMN, CUT_SHORT, FrameMaker, type RowResult } from "./row-frames.ts";

export interface MetadataFile {
  kind: "images" | "weather" | "other";
  rows: Frame[];
  /** `line 7 is cut short` */
  faults: string[];
}

const HEADER_SEARCH_LINES = 30;
const MOST_FAULTS = 20;

export const splitLines = (text: string): string[] => text.split(text.includes("\n") ? "\n" : "\r");

/** The first header among a file's opening lines. */
export function findHeader(lines: string[]): (ReturnType<typeof readHeader> & { index: number }) | undefined {
  for (const [index, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    const header = readHeader(line);
    if (header) return { ...header, index };
  }
  return undefined;
}

/** Told of each row that gives a frame. */
type OnRow = (row: string, layout: Layout) => void;

/** The rows of a Session Metadata CSV. A damaged row costs only itself. */
export function parseMetadataFile(text: string, csvPath: string, zone: Zone, onRow?: OnRow): MetadataFile {
  const lines = splitLines(text.replaceAll("\0", ""));
  const header = findHeader(lines);
  const file: MetadataFile = { kind: header?.kind ?? "other", rows: [], faults: [] };
  if (header?.kind !== "images") return file;

  const maker = new FrameMaker(csvPath, zone);
  let reader = new RowReader(header.layout, maker, onRow);
  for (let index = header.index + 1; index < lines.length; index++) {
    const line = itemAt(lines, index).trimEnd();
    const isLast = index === lines.length - 1;
    const nextHeader = /^\d/.test(line) ? undefined : readHeader(line);
    if (nextHeader) reader = new RowReader(nextHeader.layout, maker, onRow);
    if (nextHeader || !/\d/.test(line)) continue;

    for (const result of reader.read(line, isLast)) {
      if (typeof result === "object") result.rowIndex = file.rows.push(result) - 1;
      // The last line may be being written at this moment.
      else if (result && !(isLast && result === CUT_SHORT) && file.faults.length < MOST_FAULTS) {
        file.faults.push(`line ${index + 1} ${result}`);
      }
    }
  }
  return file;
}

class RowReader {
  readonly #header: Layout;
  readonly #maker: FrameMaker;
  readonly #onRow: OnRow | undefined;
  readonly #released: Map<number, Layout>;
  /** The delimiter before a cell that holds an absolute path. */
  readonly #beforePath: RegExp;
  /** Matches a whole row with no quotes and captures the counted columns alone, in half the time of a split. */
  readonly #plainRow: RegExp;
  readonly #captureOf: Layout["at"];

  constructor(header: Layout, maker: FrameMaker, onRow: OnRow | undefined) {
    this.#header = header;
    this.#maker = maker;
    this.#onRow = onRow;
    this.#released = releasedLayouts(header.delimiter);
    this.#beforePath = new RegExp(`(?<=\\d)[${header.delimiter}](?="?([A-Za-z]:)?[\\\\/])`, "g");
    const anyCell = `[^${header.delimiter}"]*`;
    const cells = header.columns.map((name) => (COUNTED_COLUMN.test(name) ? `(${anyCell})` : anyCell));
    this.#plainRow = new RegExp(`^${cells.join(`[${header.delimiter}]`)}$`);
    const counted = header.columns.filter((name) => COUNTED_COLUMN.test(name));
    this.#captureOf = Object.fromEntries(counted.map((name, index) => [name, index + 1]));
  }

  /** Usually one result. The plugin appends straight after a row that a crash cut off, which puts two on a line. */
  read(line: string, mayBeUnfinished: boolean): RowResult[] {
    const captures = this.#plainRow.exec(line);
    if (captures) return [this.#toRow(line, this.#header, captures, this.#captureOf, mayBeUnfinished)];

    const join = [...line.matchAll(this.#beforePath)].at(-1)?.index ?? 0;
    if (line.slice(0, join).includes(this.#header.delimiter)) {
      // The second row's exposure number has run into the first row's last cell.
      const first = this.read(line.slice(0, join).replace(/\d+$/, ""), true);
      return [...first, ...this.read(line.slice(join), mayBeUnfinished)];
    }
    const cells = splitRow(line, this.#header.delimiter);
    const layout = this.#layoutFor(cells, mayBeUnfinished);
    return [layout ? this.#toRow(line, layout, cells, layout.at, mayBeUnfinished) : CUT_SHORT];
  }

  #layoutFor(cells: string[], mayBeUnfinished: boolean): Layout | undefined {
    const width = this.#header.columns.length;
    let count = cells.length;
    // A spreadsheet pads every row to the longest.
    while (count > width && cells[count - 1]?.trim() === "") count--;
    if (count === width) return this.#header;
    if (count < width) return mayBeUnfinished ? undefined : this.#released.get(count);
    const widest = Math.max(...this.#released.keys());
    return this.#released.get(mayBeUnfinished && count > widest ? count : Math.min(count, widest));
  }

  #toRow(line: string, layout: Layout, cells: string[], at: Layout["at"], mayBeUnfinished: boolean): RowResult {
    const result = this.#maker.make(cells, at, mayBeUnfinished);
    if (typeof result === "object") this.#onRow?.(line, layout);
    return result;
  }
}
