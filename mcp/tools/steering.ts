import type { Tool } from "./tool.ts";

export const steeringTools: Tool[] = [];
