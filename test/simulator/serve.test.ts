import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { serve } from "../../simulator/index.ts";
import { block, node, sequence } from "./build.ts";
import { NIGHT, rehearse, scratch } from "./rehearse.ts";

const ROOT = join(import.meta.dirname, "../..");
const SIMULATE = [join(ROOT, "dist/cli/main.js"), "simulate"];
const PATIENTLY = { timeout: 60_000 };
const json = async (url: string, body?: object): Promise<any> =>
  (await fetch(url, body && { method: "POST", body: JSON.stringify(body) })).json();

async function listen(speed = 0) {
  const night = rehearse();
  const served = await serve(night.sim, { port: 0, speed });
  onTestFinished(() => served.close());
  const open = async () => {
    const socket = new WebSocket(`ws://${served.endpoint}/v2/socket`);
    const heard: string[] = [];
    socket.on("message", (text) => heard.push(String(text))).on("pong", () => heard.push("pong"));
    await once(socket, "open");
    return { socket, heard };
  };
  return { ...night, open, api: `http://${served.endpoint}/v2/api` };
}

test("a socket that dies silently gives neither events nor pongs, and a new one works", async () => {
  const { sim, open } = await listen();
  const dead = await open();
  sim.inject({ kind: "socketDies" });
  const fresh = await open();
  sim.setSafe(false);
  dead.socket.ping();
  fresh.socket.ping();
  await once(fresh.socket, "pong");
  expect(fresh.heard).toEqual([
    '{"Response":{"Event":"SAFETY-CHANGED","IsSafe":false},"Error":"","StatusCode":200,"Success":true,"Type":"Socket"}',
    "pong",
  ]);
  expect(dead.heard).toEqual([]);
  expect(dead.socket.readyState).toBe(WebSocket.OPEN);
});

test("a crash drops the socket and the requests", async () => {
  const { sim, open, api } = await listen();
  const { socket } = await open();
  sim.crash();
  await once(socket, "close");
  await expect(fetch(`${api}/version`)).rejects.toThrow("fetch failed");
  sim.restart();
  expect((await json(`${api}/version`)).Response).toBe("2.2.15.0");
});

test("a chunked body wipes the sequence", async () => {
  const { api } = await listen();
  const post = request(`${api}/sequence/load`, { method: "POST" });
  post.write(JSON.stringify(sequence([])));
  (await once(post.end(), "response"))[0].resume();
  expect((await json(`${api}/sequence/json`)).Error).toBe("Unknown error");
});

test("answers while a loop spins at top speed", async () => {
  const { sim, api } = await listen(1e6);
  await json(`${api}/sequence/load`, sequence([block([node("SafetyMonitorCondition")], [node("Annotation")])]));
  await json(`${api}/sequence/start`);
  const untilMs = sim.clock.nowMs + 600_000;
  await vi.waitUntil(async () => Date.parse((await json(`${api}/time`)).Response) > untilMs, PATIENTLY);
  await json(`${api}/sequence/stop`);
  await vi.waitUntil(() => !sim.isSequenceRunning, PATIENTLY);
  expect((await json(`${api}/event-history`)).Response.at(-1).Event).toBe("SEQUENCE-FINISHED");
});

test("the command names its endpoint, takes a fault by hand, and tells of violations", async () => {
  const dir = scratch();
  writeFileSync(join(dir, "out.json"), `\uFEFF${JSON.stringify({ rig: { mount: { parked: false } } })}\r\n`);
  const options = [
    "--port",
    "0",
    "--speed",
    "100",
    "--start",
    NIGHT,
    "--images",
    dir,
    "--scenario",
    join(dir, "out.json"),
  ];
  const child = spawn(process.execPath, [...SIMULATE, ...options]);
  onTestFinished(() => void child.kill());
  const lines: string[] = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  const base = `http://${await vi.waitUntil(() => /127\.0\.0\.1:\d+/.exec(lines[0])?.[0], PATIENTLY)}/simulator`;

  expect((await json(`${base}/fault`, { kind: "rain" })).error).toContain("unsafe");
  await json(`${base}/fault`, { kind: "unsafe" });
  await vi.waitUntil(() => lines.some((line) => line.includes("VIOLATION of rule 2")), PATIENTLY);
  expect(await json(`${base}/referee`)).toMatchObject({ violations: [{ code: "stow-late" }], stowed: false });
});

test("the command replays a trace", () => {
  const trace = join(ROOT, "test/fixtures/engine-traces/11-error-abort");
  const { stdout } = spawnSync(process.execPath, [
    ...SIMULATE,
    "--replay",
    `${trace}.sequence.json`,
    "--world",
    `${trace}.expected.json`,
  ]);
  const { observed } = JSON.parse(readFileSync(`${trace}.expected.json`, "utf8"));
  expect(JSON.parse(String(stdout)).runs[0].statuses).toEqual(observed.runs[0].statuses);
});

test.each([
  [["--speed", "fast"], "Give a speed"],
  [["--start", "tonight"], "with its zone"],
  [["--replay", "x.json"], "--world"],
])("the command refuses %j", (options, message) => {
  const { status, stderr } = spawnSync(process.execPath, [...SIMULATE, "--port", "0", ...options]);
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining(message)]);
});

test.each(readdirSync(join(ROOT, "examples/scenarios")))("the example %s runs for a day", async (name) => {
  const { sim, advance } = rehearse(JSON.parse(readFileSync(join(ROOT, "examples/scenarios", name), "utf8")));
  await advance(86_400);
  expect(sim.isUp).toBe(true);
});
