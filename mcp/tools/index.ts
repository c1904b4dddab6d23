import { alertTools } from "./alert.ts";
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
import { steeringTools } from "./steering.ts";
import { seasonTools } from "./season.ts";
import { verdictsTools } from "./verdicts.ts";
import { historyTools } from "./history.ts";
import { exportTools } from "./export.ts";
import { framingTools } from "./framing.ts";

export const tools: Tool[] = [
  ...nightTools,
  ...planningTools,
  ...targetTools,
  ...skyTools,
  ...planTools,
  ...frameTools,
  ...steeringTools,
  ...seasonTools,
  ...verdictsTools,
  ...historyTools,
  ...exportTools,
  ...framingTools,
  ...sequenceTools,
  ...siteTools,
  ...reportTools,
  ...alertTools,
  ...setupTools,
  ...processTools,
];
