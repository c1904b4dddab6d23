import type { Tool } from "./tool.ts";

export const processTools: Tool[] = [];
