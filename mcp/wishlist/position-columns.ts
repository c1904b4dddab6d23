// The columns of a table that give positions. Their units and epoch are decided for the whole column.
import type { Position } from "../model/target.ts";
import { separationDeg } from "../sky/panes.ts";
import { type Column, OTHER_EPOCH } from "./cells.ts";
import { readCoordinates } from "./coordinates.ts";
import { objectsNamed } from "./known.ts";
import { BARE, Doubt, toNumber } from "./tokens.ts";

const J2000 = /^(?:j? ?2000(?:\.0+)?|icrs|fk5)$/i;
const NEARBY_DEG = 3;

/** Why bare numbers under a header with no unit are degrees, if they are. */
function signOfDegrees(ras: string[], decs: string[], names: string[]): string | undefined {
  if (ras.some((ra) => BARE.test(ra) && toNumber(ra) > 24)) return "has values over 24";
  if (ras.some((ra) => /^[\d.,]+ ?°$/.test(ra))) return "has values in degrees";
  const liesAt = (row: number, raHours: number): boolean =>
    objectsNamed(names[row] ?? "").some(
      (object) => separationDeg(object, { raHours, decDeg: toNumber(decs[row]) }) < NEARBY_DEG,
    );
  const fitsOnly = (perHour: number, other: number): boolean =>
    ras.some((ra, row) => BARE.test(ra) && liesAt(row, toNumber(ra) / perHour) && !liesAt(row, toNumber(ra) / other));
  return fitsOnly(15, 1) && !fitsOnly(1, 15) ? "fits its objects only as degrees" : undefined;
}

/** `RA h | RA m | RA s` as one angle for each row. */
function joined(whole: Column | undefined, parts: Column[]): string[] {
  const [sign, minutes, seconds] = [/sign$/, /m(?:in|inutes)?$/, /(?<!minute)s(?:ec|econds)?$/].map(
    (ending) => parts.find(({ key }) => ending.test(key))?.cells,
  );
  return (whole?.cells ?? []).map((cell, row) => {
    const smaller = [minutes, seconds].map((cells) => cells?.[row]?.replace("-", "") || "0");
    const angle = [cell, ...smaller.slice(0, seconds ? 2 : minutes ? 1 : 0)].join(":");
    return cell && /^[-s]/i.test(sign?.[row] ?? "") ? angle.replace(/^-?/, "-") : cell && angle;
  });
}

export class PositionColumns {
  /** What the owner should know of how they were read. */
  readonly remark?: string;
  private readonly ras: string[];
  private readonly decs: string[];
  private readonly epochs: string[];
  private readonly keys: string;
  private readonly isRaInDegrees: boolean;

  constructor(columns: Column[], names: string[]) {
    const [ra, dec, epoch] = ["ra", "dec", "epoch"].map((role) => columns.find((column) => column.role === role));
    const parts = (start: string): Column[] =>
      columns.filter(({ role, key }) => role === "part" && key.startsWith(start));
    this.ras = joined(ra, parts("ra"));
    this.decs = joined(dec, parts("de"));
    this.epochs = epoch?.cells ?? [];
    this.keys = `${ra?.key} ${dec?.key}`;
    const hasUnit = /deg|h(?:ours|rs)?$/.test(ra?.key ?? "");
    // VizieR's name for a column, whose decimal values are always degrees.
    const saysDegrees = /deg|^raj2000$/.test(ra?.key ?? "");
    const sign = hasUnit || saysDegrees ? undefined : signOfDegrees(this.ras, this.decs, names);
    this.isRaInDegrees = saysDegrees || sign !== undefined;
    this.remark = sign && `The RA column ${sign}, so all its plain numbers are read as degrees.`;
  }

  at(row: number): Position | undefined {
    const [ra = "", dec = "", epoch] = [this.ras[row], this.decs[row], this.epochs[row]];
    if (!ra && !dec) return undefined;
    // A blank epoch may stand for the one above it.
    const epochs = epoch ? [epoch] : this.epochs.filter(Boolean);
    if (OTHER_EPOCH.test(this.keys) || !epochs.every((each) => J2000.test(each))) {
      throw new Doubt("position", "Give its coordinates in J2000.");
    }
    if (/_rad/.test(this.keys)) throw new Doubt("position", "Give its coordinates in hours or degrees, not radians.");
    if (/[hd]_?mm/.test(this.keys) && [ra, dec].some((angle) => BARE.test(angle))) {
      throw new Doubt("position", "Its minutes could be taken for decimals. Write it like 05:35:17 and -05:23:28.");
    }
    const isDegrees = (this.isRaInDegrees && BARE.test(ra)) || /^0\d\d\.\d+$/.test(ra);
    return readCoordinates(isDegrees ? `${ra}°` : ra, dec);
  }
}
