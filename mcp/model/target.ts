export interface Site {
  latitudeDeg: number;
  /** East is positive. */
  longitudeDeg: number;
  elevationM: number;
}

export type Twilight = "astronomical" | "nautical";

/** J2000 */
export interface Position {
  raHours: number;
  decDeg: number;
}

/** What is photographed, as the camera frames it. */
export interface Target {
  name: string;
  /** The middle of all its panes. A comet is there only at the time of planning. */
  at: Position;
  /** East of north. Without it, the camera stays as it is turned. */
  angleDeg?: number;
  /** Set for a comet: its designation, such as `10P` or `C/2025 R3`. */
  comet?: string;
}

/** One pointing of a target. Rows and columns count from 1, and at angle 0 the first pane is the north-east one. */
export interface Pane {
  /** `r1_c2` in a mosaic, a member's name in a pair that does not fit one field, and none for a single pane. */
  label?: string;
  row: number;
  column: number;
  at: Position;
  angleDeg?: number;
}

/** `[width, height]` of what the sensor sees. */
export type FieldDeg = [number, number];

/** A comet's orbit. Angles belong to the ecliptic and equinox of J2000. */
export interface Comet {
  /** `10P`, `51P-A`, `C/2023 A3` */
  designation: string;
  /** `10P/Tempel`, `C/2023 A3 (Tsuchinshan-ATLAS)` */
  name: string;
  /** In Terrestrial Time. */
  perihelionMs: number;
  perihelionAu: number;
  eccentricity: number;
  perihelionArgumentDeg: number;
  nodeDeg: number;
  inclinationDeg: number;
  /** The day for which the elements hold. */
  epochMs?: number;
  absoluteMagnitude?: number;
  magnitudeSlope?: number;
}
