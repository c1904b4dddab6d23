import type { Tool } from "./tool.ts";
import { frameTools } from "./frames.ts";
import { planTools } from "./plans.ts";
import { planningTools } from "./planning.ts";
import { processTools } from "./process.ts";
import { reportTools } from "./report.ts";
import { nightTools } from "./night.ts";
import { sequenceTools } from "./sequence.ts";
import { setupTools } from "./setup.ts";
import { siteTools } from "./site.ts";
import { skyTools } from "./sky.ts";
import { targetTools } from "./targets.ts";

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
