// The supervisor's remedies and alerts, with no model, on the simulator's clock.
import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openMeteo } from "../support/forecast.ts";
import { at } from "../support/plans.ts";
import { supervised } from "../support/virtual-night.ts";

const RULES = "\nRules:\n- look_ahead: false\n";
// Each line wants more than its window holds, so the night begins at once.
const M31 = `- M31  L 120s x 90  prio 1  "before 22:00"\n${RULES}`;
const TWO = `- M31  L 120s x 90  prio 1  "before 21:50"\n- M33  L 120s x 90  prio 3  "before 22:30"\n${RULES}`;
const START = at("19:30");

type Night = ReturnType<typeof supervised>;
const kinds = ({ phone }: Night) => phone.alerts.map(({ kind }: any) => kind);
const said = ({ phone }: Night, wanted: string) =>
  phone.alerts.filter(({ kind }: any) => kind === wanted).map(({ message }: any) => message);
const lightsOn = (night: Night, name: string) =>
  night.lights().filter(({ targetName }: any) => targetName.startsWith(name)).length;

async function ask(night: Night, name: string, input = {}) {
  let reply: any;
  void (await night.openTools())(name, input).then((answer: any) => (reply = answer));
  const { clock } = night.simulator;
  await clock.runUntil(clock.nowMs + 600_000, () => reply !== undefined);
  expect(reply.isError, reply.text).toBeFalsy();
  return reply;
}

describe("trouble", () => {
  test("a target that will not centre is set aside for an hour, and the next one is taken", async () => {
    const fault = { kind: "fieldWillNotSolve", raHours: 0.712, decDeg: 41.27, until: at("20:30") };
    const night = supervised({ faults: [fault] }, TWO, START);
    await night.runTo("20:30");
    expect(said(night, "centring-failed")).toEqual([expect.stringContaining('"M31" is set aside for an hour')]);
    expect(lightsOn(night, "M31")).toBe(0);
    expect(lightsOn(night, "M33")).toBeGreaterThan(10);
    await night.runTo("21:30");
    expect(lightsOn(night, "M31")).toBeGreaterThan(0);
    expect(kinds(night)).toEqual(["night-started", "centring-failed", "recovered"]);
    expect(night.simulator.referee.violations).toEqual([]);
  });

  test("when the stars go under a safe monitor, it pauses and probes until they are back", async () => {
    const night = supervised({ faults: [{ kind: "thinCloud", at: at("20:00"), until: at("21:15") }] }, M31, START);
    await night.runTo("20:00");
    const before = night.lights().length;
    await night.runTo("20:18");
    expect(night.simulator.state.mount.atPark).toBe(true);
    expect((await ask(night, "get_night_status")).text).toMatch(/Problems: .*star count has collapsed/);
    await night.runTo("21:15");
    // It would have taken over thirty.
    expect(night.lights().length - before).toBeLessThan(12);
    await night.runTo("21:50");
    expect(kinds(night)).toEqual(["night-started", "stars-lost", "recovered"]);
    expect(night.simulator.state.mount.tracking).toBe(true);
    expect(night.simulator.referee.violations).toEqual([]);
  });

  test.each([
    [{ kind: "poorGuiding", at: at("19:50") }, "guiding-lost", /Guiding is poor/],
    [{ kind: "guidingFails" }, "guiding-lost", /Guiding does not start/],
    [{ kind: "softFocus", at: at("19:55") }, "focus-lost", /Focus is soft/],
  ])("%j is a problem in the status, and one alarm", async (fault, kind, words) => {
    const night = supervised({ faults: [fault] }, M31, START);
    await night.runTo("20:25");
    expect((await ask(night, "get_night_status")).data.problems).toContainEqual(expect.stringMatching(words));
    expect(kinds(night)).toEqual(["night-started", kind]);
  });

  test("weather is news, which an owner can do without", async () => {
    const weather = { unsafe: [{ at: at("19:45"), until: at("19:55") }] };
    const night = supervised({ weather }, M31, START);
    await night.runTo("20:00");
    expect(kinds(night)).toEqual(["night-started", "sheltering", "resuming"]);
  });

  test.each([
    ["problems", ["guiding-lost", "recovered"]],
    ["urgent", []],
  ])("alerts: %s sends %j, and the journal has the alarm all the same", async (alerts, sent) => {
    const faults = [{ kind: "poorGuiding", until: at("19:50") }];
    const night = supervised({ faults }, M31, START, {}, { options: { alerts } });
    await night.runTo("20:00");
    expect(kinds(night)).toEqual(sent);
    expect(night.journal()).toMatch(/ALERT: Guiding is lost[^]*Recovered/);
  });
});

describe("holds", () => {
  async function midFrame() {
    const night = supervised({}, TWO, START);
    const { clock } = night.simulator;
    await clock.runUntil(Date.parse(at("20:30")), () => night.lights().length === 3);
    await clock.runUntil(clock.nowMs + 60_000);
    const pass = (minutes: number) => clock.runUntil(clock.nowMs + minutes * 60_000);
    return { ...night, pass };
  }
  const edit = (night: Night, text: string) => writeFileSync(join(night.dir, "PLAN.md"), text);

  test("a lock outlasts an edit and a restart, and only a person's resume lifts it", async () => {
    const night = await midFrame();
    await ask(night, "pause_night", { lock: "A cable is loose" });
    await night.pass(5);
    edit(night, `- M45  L 60s x 10\n${TWO}`);
    night.supervisor.kill();
    night.launch();
    await ask(night, "run_night", { resume: true, unattended: true });
    await night.pass(20);
    expect([night.lights().length, night.simulator.state.mount.atPark, night.alerts()]).toEqual([4, true, []]);
    await ask(night, "run_night", { resume: true });
    await night.pass(15);
    expect(night.lights().length).toBeGreaterThan(4);
  });

  test.each([{}, { unattended: true }])("a comment does not undo a stow (%j), and a new target does", async (by) => {
    const night = await midFrame();
    await ask(night, "stow", by);
    edit(night, `<!-- dew tonight -->\n\n${TWO}`);
    await night.pass(10);
    expect([night.simulator.isSequenceRunning, night.simulator.state.mount.atPark]).toEqual([false, true]);
    edit(night, `- M45  L 60s x 10\n${TWO}`);
    await night.pass(2);
    expect(night.simulator.isSequenceRunning).toBe(true);
  });

  test("the owner hears of the worker's lock at once", async () => {
    const night = await midFrame();
    await ask(night, "pause_night", { lock: "The focuser slips", unattended: true });
    await night.pass(5);
    expect(said(night, "held")).toEqual([expect.stringContaining("The focuser slips")]);
  });
});

describe("what reaches the phone once", () => {
  test("a hold that costs the night, at dusk", async () => {
    const night = supervised({}, M31, at("18:00"));
    await night.runTo("18:05");
    await ask(night, "stow", { lock: "Painting the dome" });
    await night.runTo("18:55");
    expect(night.alerts()).toEqual([]);
    await night.runTo("19:10");
    expect(said(night, "held")).toEqual([expect.stringContaining("Painting the dome")]);
    night.supervisor.kill();
    night.launch();
    await night.runTo("20:30");
    await ask(night, "run_night", { resume: true });
    await night.runTo("20:32");
    expect([night.alerts(), said(night, "recovered")]).toEqual([["held"], ["The hold is lifted."]]);
  });

  test("a line that was dropped, and its mending", async () => {
    const night = supervised({}, `- M31  L 120s x 60\n- Zzyzx Blob  L 60s x 5\n- Qwerty Cloud  L 60s x 5\n`, START);
    for (const [time, text] of [
      ["19:35", "- M31  L 120s x 60\n- Qwerty Cloud  L 60s x 5\n"],
      ["19:40", "- M31  L 120s x 60\n"],
    ] as const) {
      await night.runTo(time);
      writeFileSync(join(night.dir, "PLAN.md"), text);
    }
    await night.runTo("19:45");
    expect(said(night, "line-dropped")).toEqual([expect.stringMatching(/Line 2, "Zzyzx Blob".*\nLine 3/)]);
    expect(said(night, "recovered")).toEqual(["Every line of PLAN.md is understood."]);
  });

  test("an archived folder, and hours that an edit costs", async () => {
    const wishlist = `- M31  L 120s x 5  "before 20:00"\n- M33  L 120s x 5  "before 20:30"\n`;
    const night = supervised({}, wishlist, START);
    await night.runTo("20:31");
    await ask(night, "get_night_status");
    const folder = dirname(dirname(night.lights().find(({ targetName }: any) => targetName.startsWith("M31")).path));
    renameSync(folder, join(night.dir, "archive"));
    writeFileSync(join(night.dir, "PLAN.md"), wishlist.replace("M33  L", "M33  Ha"));
    await night.runTo("20:40");
    night.supervisor.kill();
    night.launch();
    await night.runTo("21:45");
    expect(said(night, "notice").toSorted()).toEqual([
      expect.stringMatching(/of "M31" still count.*archiving/),
      expect.stringMatching(/of "M33" do not count/),
    ]);
  });

  test("the worker's words, at most hourly and none lost", async () => {
    const night = supervised({}, undefined, START);
    for (const [message, time] of [
      ["First.", "19:40"],
      ["Second.", "19:50"],
      ["Third.", "20:45"],
    ] as const) {
      await ask(night, "alert_owner", { message, unattended: true });
      await night.runTo(time);
    }
    expect(said(night, "worker")).toEqual(["First.", "Second.\nThird."]);
  });
});

describe("start_below_cloud", () => {
  function underForecast(cloud: () => number | undefined) {
    const url = "http://forecast.invalid/";
    const wishlist = `${M31}- forecast: open-meteo\n- start_below_cloud: 40\n`;
    const night = supervised({}, wishlist, START, { NINA_FORECAST_URL: url });
    const phone = fetch;
    globalThis.fetch = async (address, request) => {
      if (!String(address).startsWith(url)) return phone(address, request);
      const percent = cloud();
      return percent === undefined
        ? new Response(null, { status: 503 })
        : new Response(openMeteo(at("13:00"), () => percent).body);
    };
    return night;
  }

  test("a bad forecast raises no alarm, and the night starts within 5 minutes of a better one", async () => {
    let cloud = 90;
    const night = underForecast(() => cloud);
    await night.runTo("20:10");
    expect([kinds(night), night.simulator.isSequenceRunning]).toEqual([["waiting"], false]);
    cloud = 10;
    // The last forecast is kept for 15 minutes.
    await night.runTo("20:21");
    expect([kinds(night), night.simulator.isSequenceRunning]).toEqual([["waiting", "night-started"], true]);
  });

  test("with no forecast the rig stays stowed, with one alarm", async () => {
    const night = underForecast(() => undefined);
    await night.runTo("20:45");
    expect(said(night, "cannot-start")).toEqual([expect.stringContaining("start_below_cloud needs a forecast")]);
    expect([kinds(night).length, night.simulator.state.mount.atPark]).toEqual([1, true]);
  });
});

test("without Session Metadata, a light's statistics outlast a crash of N.I.N.A.", async () => {
  const scenario = {
    sessionMetadata: { enabled: false },
    faults: [{ kind: "crash", at: at("19:46"), restartAfterSeconds: 60 }],
  };
  const night = supervised(scenario, M31, START);
  await night.runTo("19:48");
  const { frames } = (await ask(night, "list_frames")).data;
  expect(frames.length).toBeGreaterThan(2);
  for (const frame of frames) expect(frame).toMatchObject({ hfr: expect.any(Number), stars: expect.any(Number) });
});
