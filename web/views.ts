// What passes between the server and the page. Every time is in ISO form, in the observatory's own zone.
import type { ReportSummary } from "../mcp/store/reports.ts";
import type { FrameIndex, FrameRow, Framing, Preview, Season, Status } from "./answers.ts";

export type { Suggestions } from "./answers.ts";

export type ViewName = "tonight" | "season" | "frames" | "nights";

/** The page asks for this every second, and for a view only when its version has changed. */
export interface Pulse {
  /** N.I.N.A.'s clock, when it last answered. */
  now?: string;
  /** Why what is shown may not be true any more. `status` means that only its reading fails. */
  lost?: { what: "supervisor" | "nina" | "status"; cause?: string };
  versions: Record<ViewName, string>;
}

/** With both, the value is the last that could be read. With neither, the first reading is under way. */
export interface Shown<Value> {
  value?: Value;
  error?: string;
}

export interface Activity {
  headline: string;
  why?: string;
  tone: "good" | "calm" | "warn" | "bad";
}

export interface Block {
  target: string;
  start: string;
  end: string;
  frames: number;
  isRunning: boolean;
}

export type Frame = FrameRow & { picture?: string };

export type Point = Pick<
  FrameRow,
  "start" | "target" | "filter_name" | "exposure_time_seconds" | "hfr" | "stars" | "guiding_rms_arcsec" | "verdict"
>;

export interface Tonight extends Pick<
  Status,
  "at" | "night" | "safe" | "roof" | "mount" | "problems" | "notices" | "forecast" | "changes"
> {
  activity: Activity;
  isHeld: boolean;
  isRunning: boolean;
  hasTargets: boolean;
  /** What is still to come: loaded in N.I.N.A. while a night runs, and otherwise only planned. */
  blocks: Block[];
  isLoaded: boolean;
  /** What is loaded will be replaced when the running target ends. */
  willReplan: boolean;
  skipped: Preview["skipped"];
  /** The newest night that has lights. */
  lights?: { date: string; points: Point[]; last: Frame };
}

export type SeasonTarget = Season["targets"][number] & {
  /** What follows its name in PLAN.md, without the priority. */
  words: string;
};

export type SeasonView = Omit<Season, "targets"> & { targets: SeasonTarget[] };

export interface LinePreview {
  target: Season["targets"][number];
  notes: string[];
  framing?: Framing & { picture: string };
}

export interface FramesView extends FrameIndex {
  night?: string;
  /** Newest first, and no more than were asked for. */
  frames: Frame[];
  total: number;
}

export type NightReport = Partial<ReportSummary> & { date: string };

export interface Outcome {
  said: string;
  /** N.I.N.A.'s state, read afterwards. */
  confirmed?: string;
}
