// A stow needs only the monitor and the mount. The faults of files are made in real processes.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { at } from "../support/plans.ts";
import { startCli, startLiveObservatory, until } from "../support/processes.ts";
import { supervised, WISHLIST } from "../support/virtual-night.ts";

const leftOut = { rig: { dome: true, mount: { parked: false } } };

const failWrites = (dir: string, code: string) => `
  const fs = require("node:fs");
  for (const name of ["openSync", "writeFileSync", "appendFileSync", "mkdirSync"]) {
    const real = fs[name];
    fs[name] = (path, ...rest) => {
      const writes = name !== "openSync" || /[wa]/.test(rest[0] ?? "");
      if (writes && String(path).startsWith(${JSON.stringify(dir)})) throw Object.assign(new Error("${code}"), { code: "${code}" });
      return real(path, ...rest);
    };
  }`;

describe("files", () => {
  test("a full disk: a restart in unsafe weather is still met with a stow, and the owner hears of both", async () => {
    const live = await startLiveObservatory({ start: at("22:30") });
    live.write("PLAN.md", "- M31 L 60s x 100\n");
    await live.ok("run_night");
    await until(() => live.simulator.state.mount.tracking, "tracking");
    await live.startRun({ preload: failWrites(live.dir, "ENOSPC") });
    live.simulator.inject({ kind: "restart" });
    live.simulator.inject({ kind: "unsafe" });
    await live.stowed();
    expect((await live.inbox.alerted("storage")).message).toMatch(/ENOSPC/);
  });

  test("a read-only folder in the evening raises an alert, and a person's stow still parks", async () => {
    const live = await startLiveObservatory({ scenario: leftOut, speed: 20 });
    live.write("PLAN.md", WISHLIST);
    const preload = failWrites(live.dir, "EROFS");
    await live.startRun({ preload });
    const { output } = await startCli(live.place({ preload }), "call", "stow").ended;
    expect(output).toMatch(/^Stowed[^]*could not be recorded/);
    await until(() => live.inbox.alerts().some(({ message }) => /EROFS/.test(message)), "an alert");
  });

  test.skipIf(process.platform === "win32")("a state file that never answers, as on a dead share", async () => {
    const live = await startLiveObservatory({ scenario: leftOut });
    mkdirSync(join(live.dir, ".nina-planner"));
    execFileSync("mkfifo", [join(live.dir, ".nina-planner", "state.json")]);
    const run = await live.startRun();
    live.simulator.inject({ kind: "unsafe" });
    await live.stowed();
    // The stow came before the guard gave up on the folder.
    expect(run.output()).toMatch(/^(?![^]*does not answer[^]*stowing)[^]*stowing/);
    run.child.kill("SIGINT");
    await run.ended;
  });

  test("a tool server that hangs on the image folder", async () => {
    const live = await startLiveObservatory({ start: at("22:30"), scenario: leftOut });
    live.write("PLAN.md", WISHLIST);
    const preload = `
      const fs = require("node:fs"), real = fs.readdirSync, images = ${JSON.stringify(live.imagesDir)};
      fs.readdirSync = (path, ...rest) => {
        while (String(path).startsWith(images) && fs.existsSync(images)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
        return real(path, ...rest);
      };`;
    const run = await live.startRun({ preload });
    await run.said("run_night: called");
    live.simulator.inject({ kind: "restart" });
    live.simulator.inject({ kind: "unsafe" });
    await live.stowed();
    expect(live.simulator.frames).toEqual([]);
  });

  test("a scanner that holds state.json as the guard stops our sequence makes it blame nobody", async () => {
    const live = await startLiveObservatory({ start: at("01:30"), speed: 10, scenario: { rig: { dome: true } } });
    live.write("PLAN.md", "- M31 L 300s x 20\n");
    await live.ok("run_night");
    await until(() => live.simulator.state.mount.tracking, "tracking");
    const preload = `
      const fs = require("node:fs"), real = fs.renameSync;
      let refusals = 12;
      fs.renameSync = (from, to) => {
        if (String(to).endsWith("state.json") && refusals-- > 0) throw Object.assign(new Error("EPERM"), { code: "EPERM" });
        return real(from, to);
      };`;
    const run = await live.startRun({ preload });
    live.simulator.inject({ kind: "shutterClosed" });
    await run.said("Nothing is running, and the night is not over");
    expect(readFileSync(join(live.dir, "PROGRESS.md"), "utf8")).not.toContain("A person stopped");
  });
});

describe("routes", () => {
  const ROUTES = [
    "dome/info",
    "api/time",
    "profile/show",
    "equipment/info",
    "sequence/",
    "image-history",
    "event-history",
    "camera/info",
  ];
  const KINDS = ["emptyReplies", "htmlReplies", "slowReplies"];

  test.each(ROUTES.flatMap((path) => KINDS.map((kind) => [path, kind])))(
    "%s with %s delays no stow",
    async (path, kind) => {
      const night = supervised({ ...leftOut, faults: [{ kind, path }], weather: { unsafe: [{ at: at("21:01") }] } });
      await night.runTo("21:03");
      expect(night.simulator.state.mount.atPark).toBe(true);
      expect(night.simulator.referee.violations).toEqual([]);
    },
  );

  test("a connect that takes 25 s is waited for, and sent once", async () => {
    const faults = [{ kind: "disconnect", device: "mount", at: at("21:01") }];
    const night = supervised({
      ...leftOut,
      faults,
      durations: { connect: 25 },
      weather: { unsafe: [{ at: at("21:02") }] },
    });
    await night.runTo("21:04");
    expect(night.simulator.state.mount.atPark).toBe(true);
    expect(night.simulator.calls.filter(({ call }: any) => call === "connect")).toHaveLength(1);
    expect(night.alerts()).toEqual(["mount-lost"]);
  });

  test("an unreadable log blames no person: the mount is stowed, the night held and the owner told", async () => {
    const faults = [
      { kind: "htmlReplies", path: "application/logs" },
      { kind: "personStops", at: at("21:20") },
    ];
    const night = supervised({ faults }, WISHLIST);
    await night.runTo("21:40");
    expect(night.journal()).not.toContain("A person stopped");
    expect([night.simulator.state.mount.atPark, night.simulator.isSequenceRunning]).toEqual([true, false]);
    expect(night.alerts()).toEqual(["cannot-start"]);
  });

  test.each([0.2, 2, 4.9, 5.1, 5.3])(
    "a person's stow %s s into the planning leaves the mount parked",
    async (seconds) => {
      const night = supervised({ faults: [{ kind: "slowReplies", path: "profile/horizon", seconds: 5 }] }, WISHLIST);
      const person = await night.openTools();
      const { clock } = night.simulator;
      await clock.runUntil(clock.nowMs + seconds * 1000);
      const stowing = person("stow");
      await night.runTo("21:15");
      expect((await stowing).text).toMatch(/^Stowed/);
      expect(night.simulator.calls.filter(({ call }: any) => call === "slew")).toEqual([]);
      expect([night.simulator.state.mount.atPark, night.simulator.isSequenceRunning]).toEqual([true, false]);
      expect(night.alerts()).toEqual([]);
    },
  );
});
