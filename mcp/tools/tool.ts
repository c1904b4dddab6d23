import { z } from "zod";
import type { Context } from "../context.ts";
import { nearestName } from "../errors.ts";
import type { Picture } from "../nina/client.ts";

/** The most that a default answer's text may hold. */
export const ANSWER_LIMIT = 8000;

/**
 * Who is calling. The worker and the guard are `unattended`; a session with a person in opencode is `chat`; about any
 * other `client` nothing is known.
 */
export type Caller = "unattended" | "chat" | "client";

export interface ToolContext extends Context {
  caller: Caller;
}

export interface Answer {
  /** All that a model sees. Defaults to `data` as JSON. */
  text?: string;
  data?: object;
  picture?: Picture;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** `reads` changes nothing, `writes` changes files or settings, `moves` can move equipment or end an exposure. */
  effect: "reads" | "writes" | "moves";
  input: Input;
  run(input: z.output<Input>, context: ToolContext): Promise<Answer> | Answer;
}

/** Arguments that reject an unknown key and name the nearest known one. They are published as open schemas. */
export function args<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const explain = (key: string): string => {
    const near = nearestName(key, known);
    return `unknown argument "${key}" (${near ? `did you mean "${near}"?` : `known: ${known.join(", ") || "none"}`})`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.map(explain).join(", ") : undefined),
  });
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
