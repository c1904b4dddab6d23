// Plays whichever Windows program it was called as. Its "clock" and "N.I.N.A." are fields of a JSON file.
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [dir, program, ...args] = process.argv.slice(2);
const statePath = join(dir, "state.json");
const state = JSON.parse(readFileSync(statePath, "utf8"));
const command = [program, ...args].join(" ");
appendFileSync(join(dir, "calls.jsonl"), `${JSON.stringify([program, ...args])}\n`);

if (state.failing && new RegExp(state.failing).test(command)) {
  console.error("ERROR: Access is denied.");
  process.exit(1);
}
const wanted = /Set-Date -Date '(.*?)'/.exec(command)?.[1];
if (wanted) state.shiftMs = Date.parse(`${wanted}Z`) - Date.now();
else if (command.includes("Get-Date")) console.log(new Date(Date.now() + state.shiftMs).toISOString());
else if (program === "whoami.exe") console.log(state.privileges);
else if (program === "cmd.exe") console.log("UNC paths are not supported.\r\nC:\\Users\\O'Neil & Co\\Temp\r");
else if (program === "tasklist.exe") console.log(state.running ? "NINA.exe  4242 Console" : "INFO: No tasks");
else if (program === "taskkill.exe") state.running = false;
else if (args[0] === "/Run") Object.assign(state, { running: true, shiftAtLaunchMs: state.shiftMs });

writeFileSync(`${statePath}.new`, JSON.stringify(state));
renameSync(`${statePath}.new`, statePath);
