export type { NightPlan, Note, PlannedBlock, PlannedTarget, Skipped } from "./planning/types.ts";
