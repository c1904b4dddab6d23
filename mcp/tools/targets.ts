import type { Tool } from "./tool.ts";

export const targetTools: Tool[] = [];
