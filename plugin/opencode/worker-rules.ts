// What a worker session may do, in either host.

export const SERVER_NAME = "nina-planner";
const TOOL_PREFIX = `${SERVER_NAME}_`;

/** A tool's name inside opencode. */
export const hostToolName = (name: string): string => TOOL_PREFIX + name;

/** The bare name, if opencode's tool is one of ours. */
export const ourToolName = (id: string): string | undefined =>
  id.startsWith(TOOL_PREFIX) ? id.slice(TOOL_PREFIX.length) : undefined;

/** Marks a worker's session. opencode resumes sessions after a crash, so a list in memory would not do. */
export const WORKER_TITLE = "nina-planner worker";

export interface Rule {
  action: string;
  resource: string;
  effect: "allow" | "deny";
}

/** Every prompt carries these, so they are only what judging a night takes. */
export const WORKER_TOOLS = [
  "get_night_status",
  "run_night",
  "change_target",
  "pause_night",
  "stow",
  "find_targets",
  "list_frames",
  "get_latest_image",
  "get_events",
  "get_logs",
  "get_sequence_state",
  "get_site_equipment_status",
  "start_nina",
  "write_report",
  "log_progress",
  "alert_owner",
];

/** The last match wins. No rule asks, so nothing can wait for an answer. */
export const WORKER_RULES: readonly Rule[] = [
  { action: "*", resource: "*", effect: "deny" },
  ...WORKER_TOOLS.map((name): Rule => ({ action: hostToolName(name), resource: "*", effect: "allow" })),
  { action: "read", resource: "*", effect: "allow" },
  { action: "read", resource: "*.env*", effect: "deny" },
  { action: "read", resource: "*opencode.json*", effect: "deny" },
];

/** Arguments that only a person may give: shifting the clock, and overriding a person's stop. */
export const WITHHELD_ARGUMENTS: Readonly<Record<string, string>> = { start_nina: "time", run_night: "resume" };

/** Whatever the model sent, the tool server learns that nobody is there. In place, because v1 reads the same object. */
export function markUnattended(tool: string, input: Record<string, unknown>): void {
  const withheld = WITHHELD_ARGUMENTS[tool];
  if (withheld) delete input[withheld];
  input.unattended = true;
}
