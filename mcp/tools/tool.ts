import type { z } from "zod";
import type { ToolContext } from "../context.ts";
import type { Answer } from "../model/answer.ts";

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** `reads` changes nothing, `writes` changes files or settings, `moves` can move equipment or end an exposure. */
  effect: "reads" | "writes" | "moves";
  input: Input;
  run(input: z.output<Input>, context: ToolContext): Promise<Answer> | Answer;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
