import { randomInt } from "node:crypto";
import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { livingHolder, lockPath, tryLock } from "../../plugin/lock.ts";
import { aborted } from "../../mcp/base/timers.ts";

/** Only a name: nothing connects to it. */
function endpoint() {
  const name = `rig-${randomInt(1e9)}.invalid:1888`;
  onTestFinished(() => rmSync(`${lockPath(name)}.json`, { force: true }));
  return name;
}

test("every name of this machine is one endpoint, and other ports and machines are not", () => {
  const paths = (...endpoints: string[]) => new Set(endpoints.map(lockPath)).size;
  expect(paths("localhost:1888", "127.0.0.1:1888", "LocalHost:1888", "[::1]:1888")).toBe(1);
  expect(paths("localhost:1888", "localhost:1889", "rig:1888", "192.168.1.5:1888")).toBe(4);
});

test("a lock has one holder, who is named, until it is released", async () => {
  const rig = endpoint();
  const first = await tryLock(rig, "first");
  expect(await tryLock(rig, "second")).toBeUndefined();
  expect(livingHolder(rig)).toEqual({ pid: process.pid, projectDir: "first" });
  await first!.release();
  const second = await tryLock(rig, "second");
  expect(livingHolder(rig)?.projectDir).toBe("second");
  await second!.release();
});

test("a stale lock is recovered", async () => {
  const rig = endpoint();
  mkdirSync(lockPath(rig));
  expect(await tryLock(rig, "dir")).toBeUndefined();
  const minuteAgo = new Date(Date.now() - 60_000);
  utimesSync(lockPath(rig), minuteAgo, minuteAgo);
  const lock = await tryLock(rig, "dir");
  expect(lock).toBeDefined();
  await lock!.release();
});

test("a holder learns that its lock was taken away", async () => {
  const rig = endpoint();
  const lock = await tryLock(rig, "dir");
  rmSync(lockPath(rig), { recursive: true });
  await aborted(lock!.lost);
  await expect(lock!.release()).resolves.toBeUndefined();
});
