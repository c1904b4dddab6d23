import { parseDegrees, wrap } from "../base/angles.ts";
import { cellOf, readTable, type TableRow } from "../base/csv.ts";
import { UserError } from "../base/errors.ts";
import { readCoordinates } from "./coordinates.ts";
import { plainText } from "./markdown.ts";
import { quote } from "./scanner.ts";
import type { Wish, Wishlist } from "./types.ts";

// Telescopius also exports JNow columns, which are left alone.
const COLUMNS = {
  name: ["catalogue_entry", "catalog_entry", "name", "target", "object", "familiar_name", "label"],
  ra: ["right_ascension_j2000", "ra_j2000", "right_ascension", "ra", "ra_hours"],
  raInDegrees: ["ra_deg", "ra_degrees"],
  dec: ["declination_j2000", "dec_j2000", "declination", "dec", "dec_deg", "dec_degrees"],
  angle: ["position_angle_deg", "position_angle_east", "position_angle", "rotation"],
  priority: ["priority", "prio"],
  notes: ["notes", "note"],
};

/** Undefined also for a cell that says it has no value. */
function valueOf(row: TableRow, names: string[]): string | undefined {
  const text = plainText(cellOf(row, names) ?? "").trim();
  return /^(?:-|n\/a)?$/i.test(text) ? undefined : text;
}

function readRow(row: TableRow): Wish {
  const wish: Wish = { line: row.line, name: valueOf(row, COLUMNS.name) ?? "", lights: [] };
  const ra = valueOf(row, COLUMNS.raInDegrees)?.replace(/\d$/, "$&°") ?? valueOf(row, COLUMNS.ra);
  const [dec, angle, priority] = [COLUMNS.dec, COLUMNS.angle, COLUMNS.priority].map((names) => valueOf(row, names));
  try {
    if (row.overflows)
      throw new UserError("The row has more cells than the header. Quote any cell that holds a comma.");
    if (ra ?? dec) wish.coordinates = readCoordinates(ra ?? "", dec ?? "");
    const angleDeg = angle ? parseDegrees(angle) : 0;
    if (angleDeg === undefined) throw new UserError(`Its position angle ${quote(angle!)} is not a number of degrees.`);
    wish.positionAngleDeg = wrap(angleDeg, 360) || undefined;
    if (priority && !/^[1-9]\d*$/.test(priority))
      throw new UserError(`Its priority ${quote(priority)} is not 1, 2, 3 …`);
    wish.priority = priority ? Number(priority) : undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    wish.skip = error.message;
  }
  return wish;
}

/** A target list from Telescopius or Target Scheduler; undefined if the text has no such header. */
export function readCsvList(text: string): Wishlist | undefined {
  const has = (columns: string[], names: string[]): boolean => names.some((name) => columns.includes(name));
  const table = readTable(text, (columns) =>
    [COLUMNS.name, [...COLUMNS.ra, ...COLUMNS.raInDegrees], COLUMNS.dec].every((names) => has(columns, names)),
  );
  if (!table) return undefined;
  const notes = table.rows.flatMap((row) => {
    const note = cellOf(row, COLUMNS.notes);
    return note ? [{ line: row.line, text: `Not understood: ${quote(note)}` }] : [];
  });
  return { wishes: table.rows.map(readRow), rules: {}, notes };
}
