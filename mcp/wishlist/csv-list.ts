import { parseDegrees, wrap } from "../base/angles.ts";
import { readTable, type TableRow } from "../base/csv.ts";
import { UserError } from "../base/errors.ts";
import { quote } from "../base/quote.ts";
import { hasColumn, hasPosition, targetCell, type TargetColumn } from "../model/target-columns.ts";
import { readCoordinates } from "./coordinates.ts";
import { plainText } from "./markdown.ts";
import { emptyWishlist, type Wish, type Wishlist } from "./types.ts";

function valueOf(row: TableRow, column: TargetColumn): string | undefined {
  return plainText(targetCell(row, column) ?? "").trim() || undefined;
}

function readRow(row: TableRow): Wish {
  const wish: Wish = { line: row.line, target: { name: valueOf(row, "name") ?? "" }, goals: [] };
  const ra = valueOf(row, "raInDegrees")?.replace(/\d$/, "$&°") ?? valueOf(row, "ra");
  const [dec, angle = "0", priority] = (["dec", "angle", "priority"] as const).map((column) => valueOf(row, column));
  try {
    if (row.overflows)
      throw new UserError("The row has more cells than the header. Quote any cell that holds a comma.");
    if (ra ?? dec) wish.target.at = readCoordinates(ra ?? "", dec ?? "");
    const angleDeg = parseDegrees(angle);
    if (angleDeg === undefined) throw new UserError(`Its position angle ${quote(angle)} is not a number of degrees.`);
    wish.target.angleDeg = wrap(angleDeg, 360) || undefined;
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
  const table = readTable(text, (headers) => hasColumn(headers, "name") && hasPosition(headers));
  if (!table) return undefined;
  const notes = table.rows.flatMap((row) => {
    const note = targetCell(row, "notes");
    return note ? [{ line: row.line, text: `Not understood: ${quote(note)}` }] : [];
  });
  return { ...emptyWishlist(), wishes: table.rows.map(readRow), notes };
}
