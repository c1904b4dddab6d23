import type { Span } from "../../base/spans.ts";
import type { Position } from "../../model/target.ts";
import type { MoonResponse } from "../../sky/moon-avoidance.ts";
import type { AltitudeLimits } from "../../sky/windows.ts";
import type { SeasonNight } from "./nights.ts";

/** What one pane still wants through filters that the Moon treats alike. */
export interface Need {
  moon: MoonResponse;
  /** Telescope time, with overheads. */
  hours: number;
}

export interface Pane extends AltitudeLimits {
  at: Position;
  /** For a comet. */
  positionAt?: (atMs: number) => Position;
  maxAltitudeDeg?: number;
  needs: Need[];
}

/** One line of the wishlist. It is finished when all its panes are. */
export interface Picture {
  /** 4^(1 - priority) */
  weight: number;
  keptHours: number;
  panes: Pane[];
  finishFirst?: boolean;
  /** It has no goal, so its needs only say which filters it takes. */
  endless?: boolean;
  /** The end of the last night that its `by` allows. */
  dueMs?: number;
  mostHoursPerNight?: number;
  /** The part of a night that the line's dates and time windows leave; all of it if this is absent. */
  allowed?: (night: SeasonNight) => readonly Span[];
}

/** The share of dark hours that are clear. */
export interface Climate {
  share: number;
  /** The standard error of `share`, as a fraction of it. */
  doubt: number;
  /** The nights that it was learnt from. */
  nights: number;
}
