import { z } from "zod";
import { planSchema } from "../model/plan.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

function generate(adjust: (node: JsonSchema) => void): JsonSchema {
  return z.toJSONSchema(planSchema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema: node }) => {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.properties?.binning) {
        node.properties.binning = { enum: [1, 2, 3, 4].flatMap((factor) => [factor, `${factor}x${factor}`]) };
      }
      adjust(node);
    },
  });
}

/** For editors, which then underline a misspelt key. It is kept in data/plan.schema.json. */
export function editorSchema(): JsonSchema {
  const schema = generate((node) => {
    if (node.properties) node.additionalProperties = false;
  });
  return { title: "nina-planner plan", ...schema, properties: { $schema: { type: "string" }, ...schema.properties } };
}

/**
 * For models: the real fields, briefly. It is open and requires nothing at the top, so that a client that validates
 * still passes older names and unknown keys on to `parsePlan`.
 */
export function toolSchemaFields(): JsonSchema["properties"] {
  return JSON.parse(JSON.stringify(generate(() => {}).properties, brief)) as JsonSchema["properties"];
}

function brief(key: string, value: unknown): unknown {
  if (key === "wishlist_request") return undefined;
  if (key === "binning") return { type: ["integer", "string"] };
  if (/^((max|min)(Length|Items|imum)|exclusive\w+|pattern|required)$/.test(key)) return undefined;
  if (key === "default" && (value === "" || typeof value === "object")) return undefined;
  const { anyOf, ...rest } = (value ?? {}) as JsonSchema;
  return anyOf ? { ...rest, type: anyOf.map(({ type }) => type) } : value;
}
