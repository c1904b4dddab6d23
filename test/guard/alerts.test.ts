import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { ALERT_KINDS, ALERT_LEVELS, isSentAt, natureOf } from "../../mcp/model/alerts.ts";
import { allClearsOf } from "../../plugin/guard/machines/all-clears.ts";
import { notify } from "../../plugin/notify.ts";
import { installStandIns } from "../host/stand-ins.ts";
import { framesOf } from "../support/nights.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { at } from "../support/plans.ts";
import { DISCONNECTED, HOUR, ours, pureGuard, TRACKING } from "./snapshots.ts";

async function startInbox(status = 200) {
  const posts: { headers: any; body: string }[] = [];
  const server = createServer(async (request, response) => {
    posts.push({ headers: request.headers, body: await text(request) });
    response.writeHead(status).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { posts, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const never = new AbortController().signal;
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

test("an alert takes the form that ntfy, Discord or a webhook expects", async () => {
  const { posts, url } = await startInbox();
  for (const path of ["/ntfy/topic", "/api/webhooks/1/token", "/hook"])
    await notify(url + path, "stall", "Cœur @everyone", never);
  expect(posts[0]).toMatchObject({
    headers: { title: "nina-planner: Imaging has stalled", priority: "high" },
    body: "Cœur @everyone",
  });
  expect(JSON.parse(posts[1]!.body)).toEqual({
    content: expect.stringContaining("Cœur"),
    allowed_mentions: { parse: [] },
  });
  expect(JSON.parse(posts[2]!.body)).toMatchObject({ kind: "stall", message: "Cœur @everyone" });
});

test("a refused alert is an error that does not repeat the address", async () => {
  const { url } = await startInbox(403);
  await expect(notify(`${url}/secret`, "stall", "x", never)).rejects.toThrow(/^HTTP 403$/);
});

describe("one fault", () => {
  const OUT = { ...ours("running"), mount: TRACKING };
  const [away, back] = [{ mount: DISCONNECTED }, { mount: TRACKING }];

  test("is followed by its all-clear, and is sent again only if it stands an hour later", () => {
    const guard = pureGuard(OUT).see();
    expect([guard.see(away, 60).sent, guard.see(back, 60).sent]).toEqual([["mount-lost"], ["recovered"]]);
    expect([guard.see(away, 60).sent, guard.see(back, 60).sent]).toEqual([[], []]);
    expect([guard.see(away, HOUR - 300).sent, guard.see({}, 120).sent]).toEqual([[], ["mount-lost"]]);
  });

  test("gets its all-clear from the next supervisor, even on a later night", () => {
    const told = [{ kind: "stars-lost", subject: "", message: "", date: "2026-11-08", phase: "open", sentAtMs: 0 }];
    const guard = pureGuard({ ...OUT, told });
    expect([guard.see({}, 60).sent, guard.hasProblem]).toEqual([[], false]);
    expect(guard.see({ hasNewLight: true }, 60).sent).toEqual(["recovered"]);
  });

  test("a notice that the disk cannot mark as told is sent once", () => {
    const offered = { outcomes: [{ job: "take-notices", notices: [{ id: "a", text: "Gone.", byWorker: false }] }] };
    const guard = pureGuard().see();
    expect([guard.see(offered, 2 * HOUR).sent, guard.see(offered).sent]).toEqual([["notice"], []]);
  });
});

test("every alarm has an all-clear, and every alert its row in the manual", () => {
  const snapshot: any = { storage: {}, events: [], mount: {}, stored: {}, wishlist: {}, running: {} };
  const allClears = allClearsOf(snapshot, { mount: {} } as any);
  expect(ALERT_KINDS.filter((kind) => natureOf(kind) === "alarm" && !(kind in allClears))).toEqual([]);
  const rows = readText(packagePath("docs/alerts.md")).matchAll(/^\| `([a-z-]+)` \| (\w+) \| (urgent|problems|all) /gm);
  expect([...rows].map((row) => row.slice(1))).toEqual(
    ALERT_KINDS.filter((kind) => kind !== "recovered").map((kind) => [
      kind,
      natureOf(kind),
      ALERT_LEVELS.find((level) => isSentAt(level, kind)),
    ]),
  );
});

// On Windows the real programs would be found.
test.skipIf(process.platform === "win32")(
  "run restarts a crashed N.I.N.A., finishes the night and says so",
  async () => {
    const observatory = await startObservatory({ start: at("22:30"), speed: 60 });
    const { simulator, served, dir, env } = observatory;
    const { posts, url } = await startInbox();
    const programs = tempDir();
    const windows = installStandIns(programs);
    observatory.write("PLAN.md", "- M31 L 60s x 12\n");
    const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), "run", "--notify-url", `${url}/hook`], {
      cwd: dir,
      env: { ...env, PATH: programs, NINA_DRIVE_MOUNT: programs },
      stdio: "ignore",
    });
    onTestFinished(async () => void (child.kill() && (await once(child, "close"))));

    await eventually(() => expect(framesOf(observatory).length).toBeGreaterThan(1));
    served.setSpeed(5);
    simulator.crash();
    await eventually(() => expect(windows.calls("schtasks.exe").map(([verb]) => verb)).toContain("/Run"));
    await eventually(() => expect(posts).toHaveLength(2));
    simulator.restart();
    await eventually(() => expect(simulator.isSequenceRunning).toBe(true));
    served.setSpeed(1000);
    await eventually(() => expect(posts).toHaveLength(4));
    const kinds = posts.map(({ body }) => JSON.parse(body).kind);
    expect(kinds).toEqual(["night-started", "unreachable", "recovered", "night-ended"]);
    expect(JSON.parse(posts[3]!.body).message).toMatch(/The mount is parked[^]*report\.html/);
    expect(framesOf(observatory)).toHaveLength(12);
  },
);
