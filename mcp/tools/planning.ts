import type { Tool } from "./tool.ts";

export const planningTools: Tool[] = [];
