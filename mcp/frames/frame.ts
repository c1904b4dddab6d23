import type { TimedExposure } from "../model/goal.ts";
import type { FrameType } from "../model/plan.ts";
import type { Layout } from "./layout.ts";

/** One image as Session Metadata recorded it. What was not measured is null. */
export interface Frame {
  type: FrameType;
  /** Where this machine finds the image, or would if it had not been deleted. */
  path: string;
  /** The `FilePath` cell. */
  recordedPath: string;
  startMs: number;
  /** It has no filter without a wheel, and no setting that the camera does not record. */
  exposure: TimedExposure;
  cameraTempC: number | null;
  setpointC: number | null;
  hfr: number | null;
  hfrStDev: number | null;
  stars: number | null;
  guidingRmsArcsec: number | null;
  /** The row as text. Its other cells are split out only when asked for; see `cellsOf`. */
  row: string;
  layout: Layout;
}

/** A row before its image is found. Old layouts do not record the type. */
export type Row = Omit<Frame, "type"> & { type: FrameType | undefined };

export const hasType = (row: Row): row is Frame => row.type !== undefined;
