// A spreadsheet of Target Scheduler's plans, a row for each, as the tables of its database.
import { parseDegrees } from "../../base/angles.ts";
import { cellOf, readTable } from "../../base/csv.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { hasColumn, hasPosition, targetCell } from "../../model/target-columns.ts";
import { readCoordinates } from "../../wishlist/coordinates.ts";
import { numberIn, ungrouped } from "../layout.ts";
import type { SchedulerTables } from "./scheduler-tables.ts";

const PRIORITIES = ["low", "normal", "high"];
const COUNTS = ["desired", "accepted"];

export function readSchedulerCsv(path: string, text: string): SchedulerTables {
  const table = readTable(
    text,
    (headers) => hasColumn(headers, "name") && hasPosition(headers) && headers.includes("desired"),
  );
  if (!table) throw new UserError(`${path} needs the columns Name, Ra, Dec, Filter, Exposure, Desired and Accepted.`);
  const noLimits = { minimumaltitude: 0, maximumaltitude: 0, usecustomhorizon: 0, horizonoffset: 0, meridianwindow: 0 };
  const tables: SchedulerTables = {
    project: [{ id: 0, profileid: path, state: 1, priority: 1, enablegrader: 1, ...noLimits }],
    target: [],
    exposureplan: [],
    exposuretemplate: [],
    acquiredimage: [],
    schemaVersion: Infinity,
    badRows: [],
  };
  for (const row of table.rows) {
    const number = (column: string, absent = NaN): number => {
      const cell = cellOf(row, [column]);
      const value = cell === undefined ? absent : (numberIn(COUNTS.includes(column) ? ungrouped(cell) : cell) ?? NaN);
      if (Number.isNaN(value)) throw new UserError(`its ${column} is not a number`);
      return value;
    };
    try {
      if (row.overflows) throw new UserError("it has more cells than the header");
      const name = targetCell(row, "name") ?? "";
      const raText = targetCell(row, "raInDegrees")?.replace(/\d$/, "$&°") ?? targetCell(row, "ra");
      const { raHours: ra, decDeg: dec } = readCoordinates(raText ?? "", targetCell(row, "dec") ?? "");
      const counts = { exposure: number("exposure"), desired: number("desired"), accepted: number("accepted", 0) };
      const camera = { gain: number("gain", -1), offset: number("offset", -1), bin: 0 };
      const named = PRIORITIES.indexOf(targetCell(row, "priority")?.toLowerCase() ?? "");
      const priority = named < 0 ? number("priority", -1) : named;
      const rotation = parseDegrees(targetCell(row, "angle") ?? "0");
      if (rotation === undefined) throw new UserError("its rotation is not a number");

      const id = row.line;
      const earlier = tables.target.find((target) => target.name === name && target.ra === ra && target.dec === dec);
      if (!earlier)
        tables.target.push({ id, projectid: 0, name, active: 1, ra, dec, epochcode: 2, rotation, priority });
      tables.exposuretemplate.push({ id, filtername: cellOf(row, ["filter"]) ?? "", defaultexposure: 0, ...camera });
      tables.exposureplan.push({
        targetid: earlier?.id ?? id,
        exposuretemplateid: id,
        acquired: 0,
        enabled: 1,
        ...counts,
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      tables.badRows.push(`line ${row.line} (${messageOf(error)})`);
    }
  }
  return tables;
}
