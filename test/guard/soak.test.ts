import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { DRILLS } from "../../bench/soak/drills.ts";
import { packagePath } from "../../mcp/base/files.ts";

async function soak(ids: (string | number)[]): Promise<any[]> {
  const command = [packagePath("dist/bench/soak/main.js"), "--json", "--seeds", ids.join()];
  return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
}

test("the drills strike, and break no rule", { timeout: 900_000 }, async () => {
  const nights = await soak(DRILLS.map(({ id }) => id));
  for (const { id, failures, struck, scheduled } of nights) {
    expect({ id, failures, struck }).toEqual({ id, failures: [], struck: scheduled });
  }
});
