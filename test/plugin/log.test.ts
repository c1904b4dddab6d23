import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logsWritten, MAX_WAITING_LINES, openLog, queueLines } from "../../mcp/base/log.ts";
import { tempDir } from "../support/observatory.ts";

test("an outlet that hangs costs a bounded number of lines, and is told how many it missed", async () => {
  const written: string[] = [];
  let thaw = () => {};
  const frozen = new Promise<void>((resolve) => (thaw = resolve));
  const log = queueLines({ write: (text) => (written.push(text), frozen), onFailure: () => {} });
  log.add("first");
  await Promise.resolve();
  for (let line = 0; line < MAX_WAITING_LINES + 7; line++) log.add(`line ${line}`);
  thaw();
  await log.drained();
  const lines = written.join("").trimEnd().split("\n");
  expect(lines.slice(0, 3)).toEqual(["first", expect.stringContaining(" 7 line(s) were dropped"), "line 7"]);
  expect(lines).toHaveLength(MAX_WAITING_LINES + 2);
});

test("an outlet that fails is complained of once, and told what it missed when it recovers", async () => {
  const [written, failures]: [string[], unknown[]] = [[], []];
  const log = queueLines({
    write: async (text) => (text.includes("room") ? written.push(text) : Promise.reject(new Error("full"))),
    onFailure: (error) => failures.push(error),
  });
  for (const line of ["a", "b", "room"]) await (log.add(line), log.drained());
  expect([failures.length, written]).toEqual([1, [expect.stringMatching(/ 2 line\(s\) were dropped.*\nroom\n$/)]]);
});

test.skipIf(process.platform === "win32")("a log file that nobody reads from does not hang", async () => {
  const dir = tempDir();
  execFileSync("mkfifo", [join(dir, "pipe.log")]);
  const complaints: string[] = [];
  openLog("pipe.log", dir, (problem) => complaints.push(problem))("a line");
  await logsWritten();
  expect(complaints).toEqual([expect.stringContaining("pipe.log")]);
});
