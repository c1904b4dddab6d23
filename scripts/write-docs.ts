import { writeFileSync } from "node:fs";
import { packagePath } from "../mcp/base/files.ts";
import { toolsPage } from "./tools-page.ts";

writeFileSync(packagePath("docs", "tools.md"), toolsPage());
