import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../mcp/base/files.ts";
import { notify } from "../../plugin/notify.ts";
import { installStandIns } from "../host/stand-ins.ts";
import { framesOf } from "../support/nights.ts";
import { startObservatory, tempDir } from "../support/observatory.ts";
import { at } from "../support/plans.ts";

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
