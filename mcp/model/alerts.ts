/** How much the owner wants to hear. Each level includes those before it. */
export const ALERT_LEVELS = ["urgent", "problems", "all"] as const;

export type AlertLevel = (typeof ALERT_LEVELS)[number];

/** An `alarm` is a fault, and is followed by `recovered`. A `notice` asks for the owner's attention, and `news` for none. */
type Nature = "alarm" | "notice" | "news";

const ALERTS = {
  "stow-failed": ["alarm", "urgent", "The telescope is NOT stowed"],
  "limit-passed": ["alarm", "urgent", "The mount tracked past a limit"],
  "mount-lost": ["alarm", "urgent", "The mount has dropped out"],
  unreachable: ["alarm", "urgent", "N.I.N.A. is unreachable"],
  "supervisor-stopped": ["alarm", "urgent", "The telescope is no longer supervised"],
  stall: ["alarm", "problems", "Imaging has stalled"],
  "cannot-start": ["alarm", "problems", "The night could not start"],
  storage: ["alarm", "problems", "The observatory's files need attention"],
  "centring-failed": ["alarm", "problems", "A target will not centre"],
  "stars-lost": ["alarm", "problems", "The stars have gone"],
  "guiding-lost": ["alarm", "problems", "Guiding is lost"],
  "focus-lost": ["alarm", "problems", "Focus is failing"],
  "line-dropped": ["alarm", "problems", "A line of PLAN.md is not being followed"],
  held: ["alarm", "problems", "A hold is costing the night"],
  notice: ["notice", "problems", "The count of frames needs attention"],
  worker: ["notice", "problems", "The worker asks for attention"],
  "night-ended": ["news", "problems", "The night has ended"],
  "night-started": ["news", "all", "The night has started"],
  waiting: ["news", "all", "Waiting for a clearer forecast"],
  sheltering: ["news", "all", "Sheltering from the weather"],
  resuming: ["news", "all", "Resuming"],
  recovered: ["news", "urgent", "Recovered"],
} as const satisfies Record<string, [Nature, AlertLevel, title: string]>;

export type AlertKind = keyof typeof ALERTS;

export const ALERT_KINDS = Object.keys(ALERTS) as AlertKind[];

export const natureOf = (kind: AlertKind): Nature => ALERTS[kind][0];

export const titleOf = (kind: AlertKind): string => ALERTS[kind][2];

export const isSentAt = (level: AlertLevel, kind: AlertKind): boolean =>
  ALERT_LEVELS.indexOf(ALERTS[kind][1]) <= ALERT_LEVELS.indexOf(level);

/** How the id of a notice from `alert_owner` begins. The others are a count's. */
export const WORKER_NOTICE = "worker-";
