import { itemAt } from "../base/lists.ts";
import type { Zone } from "../base/time.ts";
import type { Row } from "./frame.ts";
import { typeInPath, typeNamed } from "./image-type.ts";
import { type Layout, numberIn, readHeader, releasedLayouts, splitRow } from "./layout.ts";
import { startOf } from "./start-time.ts";

export interface MetadataFile {
  kind: "images" | "weather" | "other";
  rows: Row[];
  /** `line 7 is cut short` */
  faults: string[];
}

const HEADER_SEARCH_LINES = 30;
const MOST_FAULTS = 20;
const CUT_SHORT = "is cut short or garbled";
const COUNTED_COLUMN =
  /^(FilePath|FilterName|ExposureStart(UTC)?|Duration|Binning|Camera\w+|Gain|Offset|DetectedStars|HFR\w*|GuidingRMSArcSec|ImageType)$/;

export const splitLines = (text: string): string[] => text.split(text.includes("\n") ? "\n" : "\r");

/** The first header among a file's opening lines. */
export function findHeader(lines: string[]): (ReturnType<typeof readHeader> & { index: number }) | undefined {
  for (const [index, line] of lines.slice(0, HEADER_SEARCH_LINES).entries()) {
    const header = readHeader(line);
    if (header) return { ...header, index };
  }
  return undefined;
}

/** The rows of a Session Metadata CSV. A damaged row costs only itself. */
export function parseMetadataFile(text: string, zone: Zone): MetadataFile {
  const lines = splitLines(text.replaceAll("\0", ""));
  const header = findHeader(lines);
  const file: MetadataFile = { kind: header?.kind ?? "other", rows: [], faults: [] };
  if (header?.kind !== "images") return file;

  let reader = new RowReader(header.layout, zone);
  for (let index = header.index + 1; index < lines.length; index++) {
    const line = itemAt(lines, index).trimEnd();
    const isLast = index === lines.length - 1;
    const nextHeader = /^\d/.test(line) ? undefined : readHeader(line);
    if (nextHeader) reader = new RowReader(nextHeader.layout, zone);
    if (nextHeader || !/\d/.test(line)) continue;

    for (const result of reader.read(line, isLast)) {
      if (typeof result === "object") file.rows.push(result);
      // The last line may be being written at this moment.
      else if (result && !(isLast && result === CUT_SHORT) && file.faults.length < MOST_FAULTS) {
        file.faults.push(`line ${index + 1} ${result}`);
      }
    }
  }
  return file;
}

/** A row, what is wrong with it, or nothing for a snapshot. */
type RowResult = Row | string | undefined;

class RowReader {
  readonly #header: Layout;
  readonly #zone: Zone;
  readonly #released: Map<number, Layout>;
  /** The delimiter before a cell that holds an absolute path. */
  readonly #beforePath: RegExp;
  /** Matches a whole row with no quotes and captures the counted columns alone, in half the time of a split. */
  readonly #plainRow: RegExp;
  readonly #captureOf: Layout["at"];

  constructor(header: Layout, zone: Zone) {
    this.#header = header;
    this.#zone = zone;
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
    const cell = (position: number | undefined): string | undefined =>
      position === undefined ? undefined : cells[position];
    const recordedPath = cell(at.FilePath)?.trim() ?? "";
    const typeCell = cell(at.ImageType)?.trim();
    const type = typeCell ? typeNamed(typeCell) : typeInPath(recordedPath);
    if (type === "snapshot") return undefined;
    if (!recordedPath || (mayBeUnfinished && (typeCell === "" || (typeCell && !type)))) return CUT_SHORT;
    if (typeCell && !type) return `has an unknown ImageType, ${JSON.stringify(typeCell.slice(0, 20))}`;

    const seconds = numberIn(cell(at.Duration)) ?? (type === "bias" ? 0 : null);
    if (seconds === null) return "has no readable Duration";
    const startMs = startOf(cell(at.ExposureStartUTC)?.trim(), cell(at.ExposureStart), recordedPath, this.#zone);
    if (Number.isNaN(startMs)) {
      const text = JSON.stringify(cell(at.ExposureStart)?.slice(0, 40) ?? "");
      return `has an ExposureStart that is unreadable or ambiguous, ${text} (write it as 2026-11-14 21:59)`;
    }
    return {
      type,
      path: recordedPath,
      recordedPath,
      startMs,
      exposure: {
        filter: cell(at.FilterName)?.trim() || undefined,
        seconds,
        gain: unsigned(cell(at.Gain)) ?? undefined,
        offset: unsigned(cell(at.Offset)) ?? undefined,
        binning: parseInt(cell(at.Binning) ?? "") || undefined,
      },
      cameraTempC: numberIn(cell(at.CameraTemp)),
      setpointC: numberIn(cell(at.CameraTargetTemp)),
      // In these columns 0 means that nothing was measured.
      hfr: unsigned(cell(at.HFR)) || null,
      hfrStDev: unsigned(cell(at.HFRStDev)) || null,
      stars: unsigned(ungrouped(cell(at.DetectedStars))) || null,
      guidingRmsArcsec: unsigned(cell(at.GuidingRMSArcSec)) || null,
      row: line,
      layout,
    };
  }
}

function unsigned(cell: string | undefined): number | null {
  const value = numberIn(cell);
  return value !== null && value >= 0 ? value : null;
}

/** In a count, `1,412` and `1.412` can only be a spreadsheet's thousands. */
const ungrouped = (cell: string | undefined): string | undefined => cell?.replace(/(?<=\d)[,.'\s](?=\d{3}$)/, "");
