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

/** One field of the sky, as the camera frames it. */
export interface Target {
  name: string;
  at: Position;
  /** East of north. Without it, the camera stays as it is turned. */
  angleDeg?: number;
}
