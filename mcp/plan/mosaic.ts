import { parseDegrees, parseRaHours, wrap } from "../base/angles.ts";
import { readTable, type TableRow } from "../base/csv.ts";
import { UserError } from "../base/errors.ts";
import { PLAN_LIMITS } from "../model/plan-limits.ts";
import type { Pointing } from "../model/plan.ts";
import { hasPosition, targetCell, type TargetColumn } from "../model/target-columns.ts";

/** One pointing per pane of a Telescopius CSV, in file order. A bad row fails it all: skipping would renumber panes. */
export function parseMosaic(text: string): Pointing[] {
  const table = readTable(text, hasPosition);
  if (!table) {
    throw new UserError(
      'no header row with an "RA" and a "DEC" column. Export the mosaic from Telescopius as UTF-8 CSV.',
    );
  }
  const panes = table.rows.filter((row) => !isCentre(row));
  if (panes.length === 0) throw new UserError("no pane rows below the header. Export the mosaic again.");
  if (panes.length > PLAN_LIMITS.pointings) {
    throw new UserError(`${panes.length} panes are over the limit of ${PLAN_LIMITS.pointings}. Split the mosaic.`);
  }
  const pointings = panes.map(toPointing);
  const lacking = panes.filter((row) => !targetCell(row, "angle"));
  if (lacking[0] && lacking.length < panes.length) {
    const { line } = lacking[0];
    throw new UserError(`line ${line}: the position angle is missing. Give it for all panes or for none.`);
  }
  return pointings;
}

/** The middle of the whole mosaic. A pane that someone named "Center" has a place in the grid. */
function isCentre(row: TableRow): boolean {
  const named = Object.values(row.cells).some((cell) => /^(mosaic )?cent(er|re)$/i.test(cell ?? ""));
  return named && !/^[1-9]/.test(targetCell(row, "row") ?? "");
}

function toPointing(row: TableRow): Pointing {
  const fail = (problem: string): never => {
    throw new UserError(`line ${row.line}: ${problem}. Correct or remove that row; no plan was written.`);
  };
  const read = (
    what: string,
    column: TargetColumn,
    parse: (text: string) => number | undefined,
    example: string,
  ): number => {
    const text = targetCell(row, column) ?? fail(`${what} is missing`);
    return parse(text) ?? fail(`${what} ${JSON.stringify(text.slice(0, 60))} is not like ${example}`);
  };
  const isGiven = (column: TargetColumn): boolean => targetCell(row, column) !== undefined;
  const gridIndex = (what: string, column: TargetColumn): number | null =>
    isGiven(column)
      ? read(what, column, (text) => (/^\d{1,6}([.,]0+)?$/.test(text) ? parseInt(text) : undefined), "1")
      : null;

  if (row.overflows) fail("it has more cells than the header, as happens when decimal commas are not quoted");
  const raHours = isGiven("raInDegrees")
    ? read("RA", "raInDegrees", parseDegrees, "39.8") / 15
    : read("RA", "ra", parseRaHours, `2hr 39' 12" or 2.6533 (hours) or 39.8°`);
  const decDeg = read("Dec", "dec", parseDegrees, `61º 26' 10" or 61.436`);
  if (Math.abs(decDeg) > 90) fail(`Dec ${round(decDeg, 3)}° is outside -90° to 90°`);
  const angleDeg = isGiven("angle") ? read("the position angle", "angle", parseDegrees, "189.3") : null;
  const [gridRow, gridColumn] = [gridIndex("Row", "row"), gridIndex("Column", "column")];
  const gridLabel = gridRow !== null && gridColumn !== null ? `r${gridRow}_c${gridColumn}` : null;

  return {
    label: targetCell(row, "pane") ?? gridLabel,
    ra_hours: round(wrap(raHours, 24), 6) % 24,
    dec_deg: round(decDeg, 6),
    position_angle_deg: angleDeg === null ? null : round(wrap(angleDeg, 360), 3) % 360,
    row: gridRow,
    column: gridColumn,
  };
}

const round = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;
