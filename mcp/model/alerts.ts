const TITLES = {
  "stow-failed": "The telescope is NOT stowed",
  "limit-passed": "The mount tracked past a limit",
  "mount-lost": "The mount has dropped out",
  stall: "Imaging has stalled",
  unreachable: "N.I.N.A. is unreachable",
  "cannot-start": "The night could not start",
  storage: "The observatory's files need attention",
  "supervisor-stopped": "The telescope is no longer supervised",
  "night-ended": "The night has ended",
};

export type AlertKind = keyof typeof TITLES;

export const ALERT_KINDS = Object.keys(TITLES) as AlertKind[];

export const titleOf = (kind: AlertKind): string => TITLES[kind];
