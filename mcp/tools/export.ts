import type { Tool } from "./tool.ts";

export const exportTools: Tool[] = [];
