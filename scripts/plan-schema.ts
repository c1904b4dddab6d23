// Writes data/plan.schema.json from the plan's own definition: npx tsx scripts/plan-schema.ts
import { writeFileSync } from "node:fs";
import { packagePath } from "../mcp/base/files.ts";
import { editorSchema } from "../mcp/plan/json-schema.ts";

writeFileSync(packagePath("data", "plan.schema.json"), `${JSON.stringify(editorSchema(), null, 2)}\n`);
