// npm run bench [-- PART...]
import { cpus } from "node:os";

const PARTS = ["wishlist", "progress", "import", "schedule", "seasons", "events", "wakes", "web"];

const wanted = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of PARTS.filter((part) => wanted.length === 0 || wanted.includes(part))) {
  console.log(`\n== ${name}`);
  const { run } = (await import(`./${name}.ts`)) as { run(): Promise<boolean> | boolean };
  if (!(await run())) process.exitCode = 1;
}
