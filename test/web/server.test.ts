// The page's server over HTTP, with no browser.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { decode } from "jpeg-js";
import { expect, onTestFinished, test } from "vitest";
import { parseOptions } from "../../plugin/options.ts";
import { tempDir } from "../support/observatory.ts";
import { openProject } from "../support/opencode/project.ts";
import { startCli, startLiveObservatory, until } from "../support/processes.ts";
import { planOf, read, send, startPage, watchDemo } from "./support.ts";

const PLAN = "- M31 L 60s x 200\n\nRules:\n- flats: never\n- darks: never\n";
const WAIT_MS = 90_000;

async function startNight(options = {}) {
  const observatory = await startLiveObservatory({ start: "2026-11-09T19:30:00-06:00", speed: 0, ...options });
  observatory.write("PLAN.md", PLAN);
  await observatory.ok("run_night");
  await observatory.advance(300);
  return observatory;
}

test("the option takes a port, or a host and a port", () => {
  const web = (value: unknown) => parseOptions({ web: value }).web;
  expect([8080, " 8080 ", "0.0.0.0:80", "[::1]:0", "Rig.local:8080", ""].map(web)).toEqual([
    { host: "127.0.0.1", port: 8080 },
    { host: "127.0.0.1", port: 8080 },
    { host: "0.0.0.0", port: 80 },
    { host: "::1", port: 0 },
    { host: "rig.local", port: 8080 },
    undefined,
  ]);
  for (const wrong of [true, "rig", ":8080", 65536, -1, "http://rig:80"])
    expect(() => web(wrong)).toThrow(/web.*HOST:PORT/);
});

test("a stow that cannot be read back is done, and is not called confirmed", async () => {
  const observatory = await startNight();
  const { simulator } = observatory;
  const { origin } = await startPage(observatory.place());
  await until(async () => (await read(origin, "tonight")).value, "the status", WAIT_MS);
  simulator.inject({ kind: "errorReplies", path: "time" });

  let reply: Awaited<ReturnType<typeof send>> | undefined;
  void send(origin, "/api/stow", { origin }, {}).then((answer) => (reply = answer));
  await until(async () => (await observatory.advance(1), reply), "the stow's answer", WAIT_MS);
  expect(JSON.parse(reply!.text)).toEqual({
    said: expect.stringContaining("Stowed"),
    confirmed: expect.stringContaining("has not confirmed this"),
  });
  expect(simulator.isSequenceRunning).toBe(false);
});

test("on loopback it refuses other origins and hosts, and reads no file by a path", async () => {
  const observatory = await startNight();
  const { simulator, served, write } = observatory;
  write("secret.html", "private words");
  const { run, printed, origin } = await startPage(observatory.place());
  expect(printed).toBe(`${origin}/`);
  await run.said("▀");
  const { port } = new URL(origin);
  const foreign = `other.test:${port}`;

  for (const headers of [
    { origin: "http://other.test" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { host: foreign, origin: `http://${foreign}` },
    { "sec-fetch-site": "same-site" },
    { origin, "content-type": "text/plain" },
  ]) {
    expect((await send(origin, "/api/stow", headers, {})).status, JSON.stringify(headers)).toBe(403);
  }
  expect((await send(origin, "/api/tonight", { host: foreign })).status).toBe(403);
  expect((await send(origin, "/api/stow")).status).toBe(404);
  expect(simulator.isSequenceRunning).toBe(true);

  const { headers } = await send(origin, "/", { host: `localhost:${port}` });
  expect(headers["content-security-policy"]).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  for (const path of ["/PLAN.md", "/../PLAN.md", "/reports/..%2Fsecret", "/thumbnails/..%2F../secret.html"]) {
    expect((await send(origin, path)).status, path).toBe(404);
  }
  for (const line of [
    { name: "M33", words: "plan=secret.html" },
    { name: "plan=secret.html", words: "" },
  ]) {
    for (const path of ["/api/preview", "/api/add"]) {
      expect(await send(origin, path, {}, line)).toMatchObject({
        status: 422,
        text: expect.stringContaining("cannot name a plan file"),
      });
    }
  }
  expect((await send(origin, "/api/add", {}, { name: "M33", words: "1h\n- M42" })).text).toContain("one line");
  expect((await send(origin, "/api/add", {}, { name: "M33", words: "x".repeat(20_000) })).status).toBe(413);
  expect(planOf(observatory)).toBe(PLAN);

  // The supervisor's end must not cut short a stow that has begun.
  const stowing = send(origin, "/api/stow", { origin }, {});
  await run.said("a person calls stow");
  run.child.kill("SIGKILL");
  await run.ended;
  served.setSpeed(1);
  expect(JSON.parse((await stowing).text).said).toContain("parked");
  expect(simulator.referee.judgeEnd().stowed).toBe(true);
});

test("off loopback everything needs the token, which lasts and stays out of the logs", async () => {
  const observatory = await startNight({ env: { NINA_PLANNER_LOG: "tools.log" } });
  const { dir, simulator, place } = observatory;
  const { run, origin, token } = await startPage(place(), "0.0.0.0:0", "--log", "run.log");
  expect(token).toMatch(/^[\w-]{32}$/);
  for (const path of ["/", "/main.js", "/api/pulse", "/reports/2026-11-09", "/?token=", `/?token=${token}x`]) {
    expect((await send(origin, path)).status, path).toBe(401);
  }
  expect((await send(origin, `/api/stow?token=${token}`, { origin }, {})).status).toBe(401);

  const { status, headers } = await send(origin, `/?token=${token}`);
  expect([status, headers.location, headers["set-cookie"][0]]).toEqual([303, "/", expect.stringContaining("HttpOnly")]);
  const [cookie] = headers["set-cookie"][0].split(";");
  expect((await send(origin, "/api/pulse", { cookie })).status).toBe(200);
  expect((await send(origin, "/api/pulse", { cookie: `${cookie}x` })).status).toBe(401);
  expect((await send(origin, "/api/pulse", { cookie, host: "other.test" })).status).toBe(403);
  expect((await send(origin, "/api/stow", { cookie, origin: "http://other.test" }, {})).status).toBe(403);
  expect(simulator.isSequenceRunning).toBe(true);

  run.child.kill();
  await run.ended;
  const files = readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(dir, name)).isFile(),
  );
  const holders = files.filter((name) => readFileSync(join(dir, name), "utf8").includes(token));
  expect(holders.sort()).toEqual(["web-address.txt", "web-token"].map((name) => join(".nina-planner", name)));
  expect(readFileSync(join(dir, "run.log"), "utf8")).toContain("web: serving");

  // A tunnel's name calls for the token on loopback too.
  const tunnelled = await startPage(place({ env: { NINA_WEB_HOSTS: "https://Rig.test/" } }));
  expect((await send(tunnelled.origin, "/api/pulse")).status).toBe(401);
  expect((await send(tunnelled.origin, "/api/pulse", { cookie, host: "rig.test" })).status).toBe(200);
});

test("thumbnails outlast N.I.N.A., a late switch gives no wrong picture, and every report is kept", async () => {
  const observatory = await startNight();
  const { simulator, ok, advance, write, dir } = observatory;
  write("report.html", "<title>Night of 2026-10-01</title>");
  await ok("write_report", { date: "2026-11-08" });
  await ok("write_report");
  const { origin } = await startPage(observatory.place());
  const frames = async () => (await read(origin, "frames?limit=99")).value?.frames ?? [];
  const pictured = async () => (await frames()).map(({ picture }: any) => Boolean(picture));
  const all = () => simulator.frames.map(() => true);
  await expect.poll(pictured, { timeout: WAIT_MS }).toEqual(all());

  // Turned on after the first frame, the newest thumbnail fails and the others are of other frames.
  const request = simulator.request.bind(simulator);
  const asked: string[] = [];
  simulator.request = (incoming) => {
    if (!/\/image\//.test(incoming.url)) return request(incoming);
    asked.push(incoming.url.replace(/.*\/image\/|\?.*/g, ""));
    return request({ ...incoming, url: incoming.url.replace(/thumbnail\/\d+/, "thumbnail/9999") });
  };
  await advance(61);
  await expect.poll(pictured, { timeout: WAIT_MS }).toEqual(all());
  const newest = simulator.frames.length - 1;
  expect(asked).toEqual([`thumbnail/${newest}`, `${newest}`]);

  simulator.inject({ kind: "close" });
  await until(async () => (await read(origin, "pulse")).lost?.what === "nina", "the loss of N.I.N.A.");
  for (const { picture } of await frames()) {
    expect(decode(await (await fetch(`${origin}/${picture}`)).arrayBuffer()).width).toBeGreaterThan(200);
  }
  expect((await read(origin, "nights")).value).toMatchObject([
    { date: "2026-11-09", targets: ["M31"] },
    { date: "2026-11-08", hours: 0 },
    { date: "2026-10-01" },
  ]);
  const report = await send(origin, "/reports/2026-11-09");
  expect(report.text).toBe(readFileSync(join(dir, "report.html"), "utf8"));
  expect(report.headers["content-security-policy"]).toContain("sandbox");
});

test("a port that is taken is named, costs the night nothing, and is used once it is free", async () => {
  const rival = createServer().listen(0, "127.0.0.1");
  await once(rival, "listening");
  onTestFinished(() => void rival.close());
  const { port } = rival.address() as any;
  const { simulator, write, startRun } = await startLiveObservatory();
  write("PLAN.md", PLAN);
  const run = await startRun({}, "--web", String(port));
  await run.said("cannot serve the page");
  await until(() => simulator.isSequenceRunning, "the night's start");
  rival.close();
  await run.said(`The live page: http://127.0.0.1:${port}/`);
});

test("in opencode the plugin's option serves it, and it ends with the plugin", async () => {
  const project = await openProject({ options: { web: 0 }, plan: PLAN });
  const origin = await until(
    () => /http:\/\/[^/]+/.exec(project.read(".nina-planner/web-address.txt"))?.[0],
    "the address",
  );
  await until(async () => (await read(origin, "season")).value?.targets[0].name === "M31", "the season");
  project.write("opencode.json", {});
  await until(
    () =>
      send(origin, "/").then(
        () => false,
        () => true,
      ),
    "the page's end",
  );
});

test("demo --web plays its own night on the page, whatever the environment names", async () => {
  const bystander = await startLiveObservatory();
  const dir = tempDir();
  await watchDemo(startCli({ dir, env: bystander.env }, "demo", "--web", "--dir", "night"));
  expect([bystander.answered, bystander.inbox.posts, existsSync(join(dir, "night", "PLAN.md"))]).toEqual([
    [],
    [],
    true,
  ]);
});
