import type { Tool } from "./tool.ts";

export const frameTools: Tool[] = [];
