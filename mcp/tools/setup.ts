import type { Tool } from "./tool.ts";

export const setupTools: Tool[] = [];
