import type { Tool } from "./tool.ts";

export const framingTools: Tool[] = [];
