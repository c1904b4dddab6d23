import type { Tool } from "./tool.ts";

export const sequenceTools: Tool[] = [];
