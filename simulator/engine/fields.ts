import type { Target } from "../files/frame.ts";
import type { Equatorial, Horizontal } from "../world/sky.ts";
import { modulo, round, sexagesimal } from "../world/units.ts";

export type JsonObject = Record<string, unknown>;

/** The `$id`s of one file. As in Json.NET, an id names one object and an object has one id. */
export class References {
  private readonly byId = new Map<string, unknown>();
  private readonly named = new Set<unknown>();

  add(id: unknown, value: unknown): void {
    if (this.byId.get(String(id)) === value) return;
    if (this.byId.has(String(id)) || this.named.has(value)) throw new Error(`Error reading object reference '${id}'`);
    this.byId.set(String(id), value);
    this.named.add(value);
  }

  get(id: unknown): unknown {
    return this.byId.get(String(id)) ?? null;
  }
}

/** One property of an entity. `read` throws where Json.NET cannot convert the value. */
export interface Field<T> {
  initial(): T;
  read(raw: unknown, references: References, current: T): T;
  /** The value as `sequence/state` shows it, where that differs. */
  show?(value: T): unknown;
  /** Properties of older files, in lower case, that now land inside this value. */
  legacy?: Record<string, { set(value: T, raw: unknown, references: References): void }>;
}
export type Fields = Record<string, Field<unknown>>;
export type Props<F extends Fields> = { [Key in keyof F]: ReturnType<F[Key]["initial"]> };

export function isObject(raw: unknown): raw is JsonObject {
  return typeof raw === "object" && raw !== null && !Array.isArray(raw);
}

function unconvertible(raw: unknown, type: string): Error {
  return new Error(`Could not convert ${JSON.stringify(raw)} to ${type}`);
}

export function toNumber(raw: unknown): number {
  if (typeof raw === "number") return raw;
  if (typeof raw === "string" && /^\s*([+-]?(\d[\d,]*\.?\d*|\.\d+)(e[+-]?\d+)?|NaN|-?Infinity)\s*$/i.test(raw)) {
    return Number(raw.replaceAll(",", ""));
  }
  throw unconvertible(raw, "Double");
}

export function toInteger(raw: unknown): number {
  const value = typeof raw === "string" && /^\s*[+-]?\d+\s*$/.test(raw) ? Number(raw) : raw;
  if (typeof value !== "number" || Math.abs(value) >= 2 ** 31) throw unconvertible(raw, "Int32");
  // .NET rounds a half to the even neighbour.
  return modulo(value, 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

export function toBoolean(raw: unknown): boolean {
  if (typeof raw === "boolean" || typeof raw === "number") return Boolean(raw);
  if (typeof raw === "string" && /^\s*(true|false)\s*$/i.test(raw)) return /true/i.test(raw);
  throw unconvertible(raw, "Boolean");
}

export function toText(raw: unknown): string | null {
  if (typeof raw === "object" && raw !== null) throw unconvertible(raw, "String");
  return raw === null ? null : String(raw);
}

export function toEnum(raw: unknown, names: readonly string[]): number {
  const index = names.findIndex((name) => name.toLowerCase() === String(raw).toLowerCase());
  return index >= 0 ? index : toInteger(raw);
}

/** `accepts` stands for a setter that ignores some values. */
function simple<T>(initial: T, convert: (raw: unknown) => T, accepts?: (value: T) => boolean): Field<T> {
  return {
    initial: () => initial,
    read(raw, _, current) {
      const value = convert(raw);
      return !accepts || accepts(value) ? value : current;
    },
  };
}

export const number = (initial = 0, accepts?: (value: number) => boolean): Field<number> =>
  simple(initial, toNumber, accepts);
export const integer = (initial = 0, accepts?: (value: number) => boolean): Field<number> =>
  simple(initial, toInteger, accepts);
export const boolean = (): Field<boolean> => simple(false, toBoolean);
export const text = (initial: string | null = null): Field<string | null> => simple(initial, toText);
export const choice = (names: readonly string[], initial = 0): Field<number> =>
  simple(initial, (raw) => toEnum(raw, names));

type Setters<T> = Record<string, (value: T, raw: unknown, references: References) => void>;

/** A nested value. Its setters, named in lower case, run in the file's order. */
function nested<T extends object>(initial: () => T, setters: Setters<T>, show: (value: T) => unknown): Field<T> {
  return {
    initial,
    show,
    read(raw, references) {
      if (raw === null) return initial();
      if (!isObject(raw)) throw unconvertible(raw, "an object");
      if ("$ref" in raw) return (references.get(raw.$ref) as T | null) ?? initial();
      const value = initial();
      let leading = true;
      for (const [key, member] of Object.entries(raw)) {
        leading &&= key.startsWith("$");
        if (leading && key === "$id") references.add(member, value);
        else if (Object.hasOwn(setters, key.toLowerCase())) setters[key.toLowerCase()]?.(value, member, references);
      }
      return value;
    },
  };
}

export function showCoordinates({ raHours, decDeg }: Equatorial): JsonObject {
  const [RAHours, RAMinutes, RASeconds] = sexagesimal(raHours, 5);
  const [degrees, DecMinutes, DecSeconds] = sexagesimal(decDeg, 5);
  const DecDegrees = decDeg < 0 ? -degrees : degrees;
  return { RAHours, RAMinutes, RASeconds, NegativeDec: decDeg < 0, DecDegrees, DecMinutes, DecSeconds };
}

const minutesPart = (value: number): number => sexagesimal(value, 5)[1] / 60;
const secondsPart = (value: number): number => sexagesimal(value, 5)[2] / 3600;
type Draft = Equatorial & { sign: number };

/** Each setter swaps one part of the angle, so a wrong sign or order bends the result as it does in N.I.N.A. */
const draftCoordinates = nested<Draft>(
  () => ({ raHours: 0, decDeg: 0, sign: 1 }),
  {
    rahours: (c, raw) => (c.raHours += Math.max(0, toInteger(raw)) - Math.trunc(c.raHours)),
    raminutes: (c, raw) => (c.raHours += Math.max(0, toInteger(raw)) / 60 - minutesPart(c.raHours)),
    raseconds: (c, raw) => (c.raHours += Math.max(0, toNumber(raw)) / 3600 - secondsPart(c.raHours)),
    negativedec: (c, raw) => (c.sign = toBoolean(raw) ? -1 : 1),
    decdegrees: (c, raw) => (c.decDeg = toInteger(raw) + c.sign * (minutesPart(c.decDeg) + secondsPart(c.decDeg))),
    decminutes: (c, raw) => (c.decDeg += c.sign * (toInteger(raw) / 60 - minutesPart(c.decDeg))),
    decseconds: (c, raw) => (c.decDeg += c.sign * (toNumber(raw) / 3600 - secondsPart(c.decDeg))),
  },
  showCoordinates,
);

export const coordinates: Field<Equatorial> = {
  initial: draftCoordinates.initial,
  show: showCoordinates,
  read(raw, references) {
    const draft = draftCoordinates.read(raw, references, draftCoordinates.initial());
    if (draft.sign < 0) draft.decDeg = -Math.abs(draft.decDeg);
    return draft;
  },
};

export const altAz = nested<Horizontal>(
  () => ({ altitudeDeg: 0, azimuthDeg: 0 }),
  {
    azdegrees: (c, raw) => (c.azimuthDeg += toInteger(raw)),
    azminutes: (c, raw) => (c.azimuthDeg += toInteger(raw) / 60),
    azseconds: (c, raw) => (c.azimuthDeg += toNumber(raw) / 3600),
    altdegrees: (c, raw) => (c.altitudeDeg += toInteger(raw)),
    altminutes: (c, raw) => (c.altitudeDeg += (c.altitudeDeg < 0 ? -1 : 1) * (toInteger(raw) / 60)),
    altseconds: (c, raw) => (c.altitudeDeg += (c.altitudeDeg < 0 ? -1 : 1) * (toNumber(raw) / 3600)),
  },
  ({ altitudeDeg, azimuthDeg }) => {
    const [AzDegrees, AzMinutes, AzSeconds] = sexagesimal(azimuthDeg, 5);
    const [, AltMinutes, AltSeconds] = sexagesimal(altitudeDeg, 5);
    return { AzDegrees, AzMinutes, AzSeconds, AltDegrees: Math.trunc(round(altitudeDeg, 8)), AltMinutes, AltSeconds };
  },
);

export const target = nested<Target>(
  () => ({ name: "", place: coordinates.initial(), positionAngleDeg: 0 }),
  {
    targetname: (t, raw) => (t.name = toText(raw) ?? ""),
    rotation: (t, raw) => (t.positionAngleDeg = modulo(360 - toNumber(raw), 360)),
    positionangle: (t, raw) => (t.positionAngleDeg = modulo(toNumber(raw), 360)),
    inputcoordinates: (t, raw, references) => (t.place = coordinates.read(raw, references, t.place)),
  },
  (t) => ({
    Expanded: true,
    TargetName: t.name,
    PositionAngle: t.positionAngleDeg,
    InputCoordinates: showCoordinates(t.place),
  }),
);

export const binning = nested(
  () => ({ X: 1, Y: 1 }),
  { x: (b, raw) => (b.X = toInteger(raw)), y: (b, raw) => (b.Y = toInteger(raw)) },
  (b) => b,
);

export const filter = nested<{ name: string | null; position: number; given: boolean }>(
  () => ({ name: null, position: 0, given: false }),
  {
    _name: (f, raw) => Object.assign(f, { name: toText(raw), given: true }),
    _position: (f, raw) => Object.assign(f, { position: toInteger(raw), given: true }),
    _focusoffset: (_, raw) => toInteger(raw),
    flatwizardfiltersettings: (_, raw, references) => flatSettings.read(raw, references, {}),
    _autofocusbinning: (_, raw, references) => binning.read(raw, references, binning.initial()),
  },
  (f) => (f.given ? { _name: f.name, _focusOffset: 0, _position: f.position } : null),
);

/** Read only for the `$id`s inside it. */
const flatSettings = nested<object>(
  () => ({}),
  { binning: (_, raw, references) => binning.read(raw, references, binning.initial()) },
  (settings) => settings,
);

export const COMPARATORS = [
  "EQUALS",
  "LESS_THAN",
  "LESS_THAN_OR_EQUAL",
  "GREATER_THAN",
  "GREATER_THAN_OR_EQUAL",
  "NOT_EQUAL",
] as const;

export interface AltitudeData {
  place: Equatorial;
  offsetDeg: number;
  comparator: number;
}

export function altitudeData(offsetDeg = 0): Field<AltitudeData> {
  const setters = {
    coordinates: (d, raw, references) => (d.place = coordinates.read(raw, references, d.place)),
    offset: (d, raw) => (d.offsetDeg = toNumber(raw)),
    // "Equals" and "not equal" read back as "greater".
    comparator: (d, raw) => (d.comparator = toEnum(raw, COMPARATORS) % 5 || 3),
  } satisfies Setters<AltitudeData>;
  const offset = { set: setters.offset };
  return {
    ...nested<AltitudeData>(
      () => ({ place: coordinates.initial(), offsetDeg, comparator: 3 }),
      setters,
      (d) => ({ Coordinates: showCoordinates(d.place), Offset: d.offsetDeg, Comparator: d.comparator }),
    ),
    legacy: {
      coordinates: { set: setters.coordinates },
      comparator: { set: (d, raw) => (d.comparator = [1, 2].includes(toEnum(raw, COMPARATORS)) ? 1 : 3) },
      altitude: offset,
      altitudeoffset: offset,
      usersunaltitude: offset,
      usermoonaltitude: offset,
    },
  };
}
