import type { Tool } from "./tool.ts";

export const planTools: Tool[] = [];
