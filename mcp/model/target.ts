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
