import type { Tool } from "./tool.ts";

export const historyTools: Tool[] = [];
