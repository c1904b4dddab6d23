import { randomInt } from "node:crypto";
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { lockAddress, lockPath, tryLock } from "../../plugin/lock.ts";
import { tempDir } from "../support/observatory.ts";
import { startProcess } from "../support/processes.ts";

/** Only a name: nothing connects to it. */
let rig: string;
let logged: string[];

function useTempFolder(dir: string) {
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, dir);
}

beforeEach(() => {
  [rig, logged] = [`rig-${randomInt(1e9)}.invalid:1888`, []];
  return () => vi.unstubAllEnvs();
});

async function claim(projectDir: string, address?: string) {
  const lock = await tryLock(rig, projectDir, (line) => logged.push(line), address);
  if (lock.taken) onTestFinished(lock.release);
  return lock;
}

/** As release 1.0 leaves it. */
function leaveFolderLock(pid: number, ageMs: number) {
  useTempFolder(tempDir());
  mkdirSync(lockPath(rig));
  writeFileSync(`${lockPath(rig)}.json`, JSON.stringify({ pid, projectDir: "old" }));
  const date = new Date(Date.now() - ageMs);
  utimesSync(lockPath(rig), date, date);
}

test("every name of this machine is one endpoint, and other ports and machines are not", () => {
  const locks = (...endpoints: string[]) => new Set(endpoints.map((endpoint) => lockAddress(endpoint))).size;
  expect(locks("localhost:1888", "127.0.0.1:1888", "LocalHost:1888", "[::1]:1888")).toBe(1);
  expect(locks("localhost:1888", "localhost:1889", "rig:1888", "192.168.1.5:1888")).toBe(4);
});

test("a lock has one holder, who is named, whatever the temp folder, until it is released", async () => {
  useTempFolder(tempDir());
  const claims = await Promise.all([claim("first"), claim("second"), claim("third")]);
  expect(claims.filter(({ taken }) => taken)).toHaveLength(1);
  const folder = lockPath(rig);
  expect(existsSync(folder)).toBe(true);

  useTempFolder(tempDir());
  const projectDir = ["first", "second", "third"][claims.findIndex(({ taken }) => taken)];
  expect(await claim("elsewhere")).toEqual({ taken: false, holder: { pid: process.pid, projectDir } });
  for (const lock of claims) if (lock.taken) lock.release();
  expect([existsSync(folder), (await claim("later")).taken, logged]).toEqual([false, true, []]);
});

test("a running release 1.0 keeps its lock", async () => {
  leaveFolderLock(process.pid, 4000);
  expect(await claim("new")).toEqual({ taken: false, holder: { pid: process.pid, projectDir: "old" } });
});

test.each([60_000, -3_600_000])("a folder that is %d ms old is taken over, though its id is in use", async (ageMs) => {
  leaveFolderLock(process.pid, ageMs);
  expect((await claim("new")).taken).toBe(true);
});

test("a temp folder that cannot be written is logged, and the lock still holds", async () => {
  useTempFolder(join(tempDir(), "missing"));
  expect([(await claim("first")).taken, (await claim("second")).taken]).toEqual([true, false]);
  expect(logged).toEqual([expect.stringContaining("ENOENT")]);
});

test.skipIf(process.platform === "win32")("a socket file is taken over from the dead", async () => {
  const dir = tempDir();
  useTempFolder(dir);
  const address = join(dir, "lock.sock");
  const script = `net.createServer((socket) => socket.end()).listen(process.argv[1], () => console.log("held"))`;
  const holder = startProcess(process.execPath, ["-e", script, address], { dir });
  await holder.said("held");
  expect(await claim("second", address)).toEqual({ taken: false });
  holder.child.kill("SIGKILL");
  await holder.ended;
  expect([(await claim("second", address)).taken, (await claim("third", address)).taken]).toEqual([true, false]);
});
