import type { Tool } from "./tool.ts";

export const verdictsTools: Tool[] = [];
