// The process behind `filesInChild`: one operation for each line of its input, and one line in reply.
import { createInterface } from "node:readline";
import { messageOf } from "../../mcp/base/errors.ts";
import { type Operation, runOperation } from "./operations.ts";

const [projectDir = "."] = process.argv.slice(2);

// Ctrl+C reaches every process of the console. This one ends with its input, after the supervisor's last write.
for (const name of ["SIGINT", "SIGHUP"]) process.on(name, () => {});

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line) as [Operation, ...unknown[]];
  try {
    console.log(JSON.stringify({ result: runOperation(name, projectDir, values) }));
  } catch (error) {
    console.log(JSON.stringify({ error: messageOf(error) }));
  }
}
