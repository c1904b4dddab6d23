// npm run bench [-- progress|schedule|events]
import { cpus } from "node:os";
import { run as events } from "./events.ts";
import { run as progress } from "./progress.ts";
import { run as schedule } from "./schedule.ts";

const wanted = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const [name, run] of Object.entries({ progress, schedule, events })) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`\n== ${name}`);
  if (!(await run())) process.exitCode = 1;
}
