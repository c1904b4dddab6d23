import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Tool } from "./tool.ts";

/** A length that no sensible call comes near is left to the server's own check. */
const AMPLE_LENGTH = 100;

const nullableSchema = z.looseObject({
  anyOf: z.tuple([
    z.strictObject({ type: z.string(), items: z.unknown().optional() }),
    z.strictObject({ type: z.literal("null") }),
  ]),
});

/** With no bounds, `type: ["string", "null"]` says what an `anyOf` of the two does, and every prompt carries each character. */
function withShortNull(value: unknown): unknown {
  const nullable = nullableSchema.safeParse(value).data;
  if (!nullable) return value;
  const {
    anyOf: [inner],
    ...rest
  } = nullable;
  return { ...inner, ...rest, type: [inner.type, "null"] };
}

/**
 * Schemas are published open: opencode silently drops the keys that a closed schema does not name, and a misspelt
 * argument has to reach us to be reported.
 */
function publishedSchema(input: z.ZodObject): ListedTool["inputSchema"] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      delete jsonSchema.additionalProperties;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      if ((jsonSchema.maxLength ?? 0) >= AMPLE_LENGTH) delete jsonSchema.maxLength;
      if ((jsonSchema.maxItems ?? 0) >= AMPLE_LENGTH) delete jsonSchema.maxItems;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return JSON.parse(JSON.stringify(schema), (_key, value: unknown) =>
    withShortNull(value),
  ) as ListedTool["inputSchema"];
}

export function listed(tool: Tool): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: publishedSchema(tool.input),
    annotations:
      tool.effect === "reads"
        ? { readOnlyHint: true }
        : { readOnlyHint: false, destructiveHint: tool.effect === "moves" },
  };
}
