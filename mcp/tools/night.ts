import type { Tool } from "./tool.ts";

export const nightTools: Tool[] = [];
