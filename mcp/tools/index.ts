import { frameTools } from "./frames.ts";
import { nightTools } from "./night.ts";
import { planningTools } from "./planning.ts";
import { planTools } from "./plans.ts";
import { processTools } from "./process.ts";
import { reportTools } from "./report.ts";
import { sequenceTools } from "./sequence.ts";
import { setupTools } from "./setup.ts";
import { siteTools } from "./site.ts";
import { skyTools } from "./sky.ts";
import { targetTools } from "./targets.ts";
import type { Tool } from "./tool.ts";

export const tools: Tool[] = [
  ...nightTools,
  ...planningTools,
  ...targetTools,
  ...skyTools,
  ...planTools,
  ...frameTools,
  ...sequenceTools,
  ...siteTools,
  ...reportTools,
  ...setupTools,
  ...processTools,
];
