// The whole supervisor on the simulator's clock, so that "within 10 s" is exact and costs no waiting.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import "../../dist/bench/soak/play.js";
import { NEWS, Phone } from "../../dist/bench/soak/phone.js";
import { openToolServer, Supervisor } from "../../dist/bench/soak/virtual-host.js";
import { VirtualTime } from "../../dist/bench/soak/virtual-time.js";
import "../../dist/mcp/observatory/change-target.js";
import "../../dist/mcp/observatory/pause.js";
import "../../dist/mcp/planner/season/finished.js";
import "../../dist/mcp/planner/season/outlook.js";
import "../../dist/mcp/views/status.js";
import { Simulator } from "../../dist/simulator/index.js";
import { tempDir } from "./observatory.ts";
import { at } from "./plans.ts";

export const WISHLIST = "- M31  L 120s x 40\n";
export const ENV = { NINA_ENDPOINT: "simulator.invalid:1888" };

export function virtualNight(scenario: object, wishlist?: string, start = at("21:00")) {
  const dir = join(tempDir(), "project");
  mkdirSync(dir);
  if (wishlist) writeFileSync(join(dir, "PLAN.md"), wishlist);
  const simulator = new Simulator({ scenario, startMs: Date.parse(start), imagesDir: join(dir, "../images") });
  const time = new VirtualTime(simulator);
  const phone = new Phone(simulator, () => {});
  onTestFinished(() => (time.restore(), phone.restore()));
  return {
    dir,
    simulator,
    time,
    phone,
    /** Without the news of a night's course. */
    alerts: () =>
      phone.alerts
        .map(({ kind }: any) => kind)
        .filter((kind: string) => kind === "night-ended" || !NEWS.includes(kind)),
    runTo: (when: string) => simulator.clock.runUntil(Date.parse(at(when))),
    journal: () => (existsSync(join(dir, "PROGRESS.md")) ? readFileSync(join(dir, "PROGRESS.md"), "utf8") : ""),
    lights: () => simulator.frames.filter(({ type }: any) => type === "LIGHT"),
    /** Seconds from a moment to the next park command. */
    parkDelay: (when: string) =>
      (simulator.calls.find(({ call, atMs }: any) => call === "park" && atMs >= Date.parse(at(when)))?.atMs -
        Date.parse(at(when))) /
      1000,
  };
}

export function supervised(scenario: object, wishlist?: string, start?: string, env = {}, setup = {}) {
  const night = virtualNight(scenario, wishlist, start);
  const { simulator, time, dir: projectDir } = night;
  const log = (line: string) => process.env.TRACE && console.log(new Date(simulator.clock.nowMs).toISOString(), line);
  const host = { simulator, time, env: { ...ENV, ...env }, projectDir, log };
  const launch = () => new Supervisor(host, setup);
  return { ...night, launch, openTools: () => openToolServer(host), supervisor: launch() };
}
