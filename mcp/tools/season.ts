import type { Tool } from "./tool.ts";

export const seasonTools: Tool[] = [];
