import { cellOf, type TableRow } from "../base/csv.ts";

/** What mosaics and target lists call their columns, best first. Telescopius's JNow columns are left alone. */
export const TARGET_COLUMNS = {
  pane: ["pane", "label", "name"],
  name: ["catalogue_entry", "catalog_entry", "name", "target", "object", "familiar_name", "label"],
  ra: ["right_ascension_j2000", "ra_j2000", "right_ascension", "ra", "ra_hours", "center_ra"],
  raInDegrees: ["ra_deg", "ra_degrees"],
  dec: ["declination_j2000", "dec_j2000", "declination", "dec", "dec_deg", "dec_degrees", "center_dec"],
  angle: ["position_angle_east", "position_angle_deg", "position_angle", "pa", "rotation"],
  row: ["row"],
  column: ["column", "col"],
  priority: ["priority", "prio"],
  notes: ["notes", "note"],
} as const;

export type TargetColumn = keyof typeof TARGET_COLUMNS;

export const hasColumn = (headers: string[], column: TargetColumn): boolean =>
  TARGET_COLUMNS[column].some((name) => headers.includes(name));

export const hasPosition = (headers: string[]): boolean =>
  (hasColumn(headers, "ra") || hasColumn(headers, "raInDegrees")) && hasColumn(headers, "dec");

/** Undefined also for a cell that says it has no value. */
export function targetCell(row: TableRow, column: TargetColumn): string | undefined {
  const text = cellOf(row, TARGET_COLUMNS[column]);
  return /^(?:[-−–—]|n\/a)?$/i.test(text ?? "") ? undefined : text;
}
