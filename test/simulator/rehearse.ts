import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { type ScenarioInput, Simulator } from "../../simulator/index.ts";

/** It is dark at the default site, and M31 crosses the meridian at 22:05. */
export const NIGHT = "2026-11-09T20:00:00-06:00";

export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), "nina-simulator-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function rehearse(scenario: ScenarioInput = {}) {
  const sim = new Simulator({ scenario: { start: NIGHT, ...scenario }, imagesDir: scratch() });
  const raw = (path: string, body?: string) =>
    sim.request({ method: body === undefined ? "GET" : "POST", url: `/v2/api/${path}`, body });
  const envelope = async (path: string, body?: string) => JSON.parse((await raw(path, body)).body as string);
  const get = async (path: string, body?: string) => {
    const { Response, Error } = await envelope(path, body);
    expect(Error).toBe("");
    return Response;
  };
  const advance = (seconds: number) => sim.clock.runUntil(sim.clock.nowMs + seconds * 1000);
  return {
    sim,
    raw,
    envelope,
    get,
    advance,
    async run(sequence: object, seconds = 3600) {
      await get("sequence/load", JSON.stringify(sequence));
      await get("sequence/start?skipValidation=true");
      await advance(seconds);
    },
    calls: (name: string) => sim.calls.filter(({ call }) => call === name),
    secondsAt: (atMs: number) => (atMs - sim.startMs) / 1000,
    codes: () => [...new Set(sim.referee.violations.map(({ rule, code }) => `${rule} ${code}`))],
  };
}
