import type { Tool } from "./tool.ts";

export const skyTools: Tool[] = [];
