import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { DOMParser } from "linkedom";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { toLocalPath } from "../../mcp/base/paths.ts";
import { createContext } from "../../mcp/context.ts";
import { lifecycleControlAvailable } from "../../mcp/host/programs.ts";
import { readRig } from "../../mcp/nina/rig.ts";
import { rememberRig } from "../../mcp/store/evidence.ts";
import { connectTools, EVENING, startObservatory, tempDir } from "../support/observatory.ts";
import { installStandIns, TEMP } from "./stand-ins.ts";

const NIGHT = "2031-11-14T21:00:00";

/** Stand-ins as the whole of PATH, and a /time route that is up while their state says that N.I.N.A. runs. */
async function startWindows(initial: object = {}, env = {}) {
  const dir = tempDir();
  const { read, state, calls } = installStandIns(dir, initial);
  vi.stubEnv("PATH", dir);

  const server = createServer((request, response) => {
    const { running, shiftMs, shiftAtLaunchMs, keepsShift, hung, deaf } = state();
    if (!running || deaf) return void request.socket.destroy();
    // Under fake timers, this runs out the client's deadline without the wait.
    if (hung) return void vi.advanceTimersByTime(10_000);
    const time = new Date(Date.now() + (keepsShift ? shiftAtLaunchMs : shiftMs)).toISOString();
    response.end(JSON.stringify({ Response: time, Error: "", StatusCode: 200, Success: true, Type: "API" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    server.close().closeAllConnections();
  });
  const endpoint = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    ...(await connectTools({ NINA_ENDPOINT: endpoint, NINA_DRIVE_MOUNT: dir, ...env }, dir)),
    dir,
    read,
    state,
    launcher: () => readFileSync(toLocalPath(`${TEMP}\\launch_nina.cmd`, dir), "utf8"),
    calls,
  };
}

it("compares N.I.N.A.'s clock with the host's", async () => {
  const { data } = await (await startObservatory()).ok("get_nina_time");
  expect(data).toMatchObject({ nina_time: EVENING, simulated: true });
  expect(Math.abs((Date.parse(EVENING) - Date.parse(data.host_time)) / 1000 - data.delta_seconds)).toBeLessThan(1.1);
});

it("maps a drive only off Windows", () => {
  expect(toLocalPath("D:\\Astro\\M81", undefined, "linux")).toBe("/mnt/d/Astro/M81");
  expect(toLocalPath("D:/Astro/M81", "/Volumes/rig/", "darwin")).toBe("/Volumes/rig/Astro/M81");
  expect(toLocalPath("D:\\Astro", "/Volumes/rig", "win32")).toBe("D:\\Astro");
});

// On Windows the real programs would be found, and no test may touch a real clock or process.
describe.skipIf(process.platform === "win32")("process control", () => {
  it("reports a N.I.N.A. that is down without failing", async () => {
    const { ok, fails } = await startWindows();
    expect((await ok("get_nina_status")).data).toMatchObject({
      running: false,
      lifecycle_control_available: true,
      probe_error: expect.stringContaining("Cannot reach"),
      nina_time: null,
      host_time: null,
      delta_seconds: null,
      simulated: null,
    });
    expect((await ok("stop_nina")).data.stopped).toBe(false);
    expect(await fails("get_nina_time")).toContain("Cannot reach");
  });

  it("has no control over another machine, or without Windows' programs", async () => {
    const { ok, fails, dir, calls } = await startWindows({ running: true });
    expect(
      ["localhost:1", "[::1]:1", "rig.invalid:1"].map((endpoint) => lifecycleControlAvailable({ endpoint })),
    ).toEqual([true, true, false]);
    rmSync(join(dir, "schtasks.exe"));
    expect((await ok("get_nina_status")).data).toMatchObject({
      running: true,
      lifecycle_control_available: false,
      simulated: false,
    });
    expect(await fails("stop_nina")).toContain("schtasks.exe on PATH");
    expect(calls("taskkill.exe")).toEqual([]);
  });

  it("starts through a one-off task, stops, and journals both", async () => {
    const { ok, fails, calls, launcher, read } = await startWindows();
    expect((await ok("start_nina", { time: null })).data.simulated).toBe(false);
    expect(launcher()).toContain(
      `start "" "C:\\Program Files\\N.I.N.A. - Nighttime Imaging 'N' Astronomy\\NINA.exe"\r\n`,
    );
    expect(calls("schtasks.exe")).toEqual([
      ["/Create", "/TN", "NINAPlanner-Launch", "/XML", `${TEMP}\\launch_nina.xml`, "/F"],
      ["/Run", "/TN", "NINAPlanner-Launch"],
      ["/Delete", "/TN", "NINAPlanner-Launch", "/F"],
    ]);
    expect(await fails("start_nina")).toContain("stop_nina()");
    expect((await ok("stop_nina")).data.stopped).toBe(true);
    expect(calls("taskkill.exe")).toEqual([["/F", "/IM", "NINA.exe"]]);
    expect(read("PROGRESS.md")).toMatch(/— auto\n\nN.I.N.A. was launched[^]*— auto\n\nN.I.N.A. was stopped/);
  });

  it("stops a hung N.I.N.A., and starts no second one beside it", async () => {
    const { ok, fails, calls } = await startWindows({ running: true, hung: true });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    expect(await fails("start_nina")).toContain("running but does not answer");
    expect([(await ok("stop_nina")).data.stopped, calls("schtasks.exe")]).toEqual([true, []]);
  });

  it("has the task start on battery, at normal priority, on the desktop", async () => {
    const { ok, dir } = await startWindows();
    await ok("start_nina");
    const xml = readFileSync(toLocalPath(`${TEMP}\\launch_nina.xml`, dir), "utf16le");
    const task = new DOMParser().parseFromString(xml.replace(/^\ufeff/, ""), "text/xml");
    const names = ["DisallowStartIfOnBatteries", "StopIfGoingOnBatteries", "Priority", "LogonType", "Command"];
    expect(names.map((name) => task.querySelector(name)?.textContent)).toEqual([
      "false",
      "false",
      "4",
      "InteractiveToken",
      `"${TEMP}\\launch_nina.cmd"`,
    ]);
    expect(xml).toMatch(/^\ufeff[^]* &amp; Co/);
  });

  it("launches no second NINA.exe beside one that does not listen, and can stop that one", async () => {
    const { ok, fails, calls } = await startWindows({ deaf: true });
    expect((await ok("start_nina")).data.summary).toContain("may wait at its profile chooser");
    expect(await fails("start_nina")).toContain("running but does not answer");
    expect((await ok("get_nina_status")).data).toMatchObject({
      running: false,
      summary: expect.stringContaining("NINA.exe is running"),
    });
    expect(calls("schtasks.exe").filter(([verb]) => verb === "/Run")).toHaveLength(1);
    expect((await ok("stop_nina")).data.stopped).toBe(true);
    await ok("start_nina");
  });

  it("names the profile that was last seen, in lower case, and nothing but an id", async () => {
    const windows = tempDir();
    installStandIns(windows, { failing: "tasklist" });
    vi.stubEnv("PATH", windows);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { ok, fails, simulator, dir, env } = await startObservatory({ env: { NINA_DRIVE_MOUNT: windows } });
    const rig = await readRig(createContext(env, dir).nina);
    simulator.crash();

    rememberRig(dir, { ...rig, profile: { ...rig.profile, id: "0A1B2C3D-0000-4000-8000-00000000ABCD" } });
    expect((await ok("start_nina")).data.summary).toContain('"Simulator"');
    expect(readFileSync(toLocalPath(`${TEMP}\\launch_nina.cmd`, windows), "utf8")).toContain(
      'NINA.exe" --profileid 0a1b2c3d-0000-4000-8000-00000000abcd\r\n',
    );
    // With neither an id nor a process list, a launch might be a second one.
    rememberRig(dir, { ...rig, profile: { ...rig.profile, id: "1 & echo" } });
    expect(await fails("start_nina")).toContain("tasklist.exe failed");
  });

  it("keeps the program's path as text", async () => {
    const percent = await startWindows({}, { NINA_EXE_PATH: "D:\\100% A&B\\NINA.exe" });
    await percent.ok("start_nina");
    expect(percent.launcher()).toContain('"D:\\100%% A&B\\NINA.exe"');
    const home = await startWindows({}, { NINA_EXE_PATH: "~\\NINA\\NINA.exe" });
    await home.ok("start_nina");
    expect(home.launcher()).toContain('"%USERPROFILE%\\NINA\\NINA.exe"');
    const quote = await startWindows({}, { NINA_EXE_PATH: 'D:\\a" b.exe' });
    expect(await quote.fails("start_nina")).toContain("NINA_EXE_PATH");
  });

  it.each([
    ["start_nina", "cmd.exe"],
    ["start_nina", "schtasks.exe /Create"],
    ["start_nina", "schtasks.exe /Run"],
    ["stop_nina", "taskkill.exe"],
  ])("%s fails when %s does", async (tool, failing) => {
    const { fails, read } = await startWindows({ failing, running: tool === "stop_nina" });
    expect(await fails(tool)).toContain("failed (exit code 1): ERROR: Access is denied.");
    expect(read("PROGRESS.md")).toBe("");
  });

  it.each(["", `${NIGHT}Z`, `${NIGHT}+01:00`, `${NIGHT}'`, "2031-02-30T21:00", "tonight"])(
    "refuses the time %j",
    async (time) => {
      const { fails, read } = await startWindows();
      expect(await fails("start_nina", { time })).toContain("local ISO time");
      expect(read("calls.jsonl")).toBe("");
    },
  );

  it.each([
    [true, "kept the shifted time and reads 2031-11-14T21:00"],
    [false, "followed the clock back"],
  ])("restores the clock, then reports simulated: %s as N.I.N.A. has it", async (keepsShift, summary) => {
    const { ok, fails, state } = await startWindows({ keepsShift });
    const starting = ok("start_nina", { time: NIGHT.replace("T", " ") });
    expect(await fails("start_nina", { time: NIGHT })).toContain("being started already");
    expect((await starting).data).toMatchObject({ simulated: keepsShift, summary: expect.stringContaining(summary) });
    expect(Math.abs(state().shiftMs)).toBeLessThan(2000);
  });

  it("restores the clock after a failed launch", async () => {
    const { fails, state, calls } = await startWindows({ failing: "/Run" });
    expect(await fails("start_nina", { time: NIGHT })).toContain("true time again");
    expect(calls("powershell.exe").join()).toContain(NIGHT);
    expect(calls("schtasks.exe").at(-1)![0]).toBe("/Delete");
    expect(Math.abs(state().shiftMs)).toBeLessThan(2000);
  });

  it("says plainly when the clock is left wrong", async () => {
    const { fails } = await startWindows({ failing: "Set-Date -Date '(?!2031)" });
    expect(await fails("start_nina", { time: NIGHT })).toMatch(/could not be restored and is WRONG: set it by hand/);
  });

  it.each([{ privileges: "SeShutdownPrivilege" }, { failing: "Set-Date" }])(
    "names the privilege on %j",
    async (state) => {
      const { fails, calls } = await startWindows(state);
      expect(await fails("start_nina", { time: NIGHT })).toMatch(
        /may lack the "Change the system time" privilege.*secpol/,
      );
      expect(calls("schtasks.exe")).toEqual([]);
    },
  );
});
