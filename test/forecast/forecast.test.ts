import { expect, test } from "vitest";
import { openMeteo, startForecastService } from "../support/forecast.ts";
import { callsOf, expectCleanEnd, framesOf } from "../support/nights.ts";
import { type ObservatoryOptions, startObservatory } from "../support/observatory.ts";
import { at } from "../support/plans.ts";

const ms = (time: string) => Date.parse(at(time));
const sky = (cloudAt: (atMs: number) => number | null) => () => openMeteo("2026-11-09T00:00:00Z", cloudAt);
const ON = "\nRules:\n- forecast: open-meteo\n";
const WARY = `${ON}- start_below_cloud: 40\n`;
const HEART = "- Heart Nebula  Ha 300s x 12\n";
const NO_MONITOR = { scenario: { rig: { safetyMonitor: false } } };
const CREDIT = "Weather data by Open-Meteo.com";

async function start(plan: string, answer: Parameters<typeof startForecastService>[0], options?: ObservatoryOptions) {
  const service = await startForecastService(answer);
  const observatory = await startObservatory({ ...options, env: { NINA_FORECAST_URL: service.url } });
  observatory.write("PLAN.md", plan);
  return { ...observatory, service };
}

test("nothing is sent until the rule asks for it", async () => {
  const { ok, service } = await start(
    HEART,
    sky(() => 0),
  );
  for (const tool of ["plan_night", "get_season", "get_night_status"]) {
    expect((await ok(tool)).text).not.toMatch(/forecast/i);
  }
  expect(service.requests).toEqual([]);
});

test("the preview, the status and the season show the cloud with its credit, from one request", async () => {
  const { ok, service } = await start(
    HEART + ON,
    sky(() => 35),
  );
  for (const tool of ["plan_night", "get_season", "get_night_status"]) {
    const { text, data } = await ok(tool);
    expect(text, tool).toMatch(/Cloud forecast.* 35%/);
    expect(text, tool).toContain(CREDIT);
    expect(JSON.stringify(data.forecast), tool).toContain(CREDIT);
  }
  expect(service.requests).toHaveLength(1);
  expect(service.requests[0].url).toMatch(/latitude=31\.\d\d&longitude=-99\.\d\d&/);
});

test.each(["true", "false"])(
  "with look_ahead: %s, a block moves to the hours likely to be clear",
  async (looksAhead) => {
    const cloudyUntilOne = sky((atMs) => (atMs < ms("01:30") ? 95 : 5));
    const { ok } = await start(`${HEART}${ON}- look_ahead: ${looksAhead}\n`, cloudyUntilOne);
    const [plain] = (await ok("plan_night", { rules: { forecast: "off" } })).data.blocks;
    expect(Date.parse(plain.end)).toBeLessThan(ms("01:30"));
    const { blocks } = (await ok("plan_night")).data;
    expect(blocks).toMatchObject([{ frames: [{ count: 12 }], reason: expect.stringContaining("forecast") }]);
    expect(Date.parse(blocks[0].first_exposure)).toBeGreaterThanOrEqual(ms("01:25"));
  },
);

test("without start_below_cloud, an overcast forecast takes nothing away", async () => {
  const { ok } = await start(
    HEART + ON,
    sky(() => 100),
    NO_MONITOR,
  );
  expect((await ok("run_night")).data.outcome).toBe("started");
});

test("a bad forecast keeps the rig stowed and says so, until a better one comes", async () => {
  const observatory = await start(
    HEART + WARY,
    sky(() => 80),
    NO_MONITOR,
  );
  const { ok, service, runTo, loaded } = observatory;
  const why = /stays stowed.*80 % cloud.*start_below_cloud is 40/;
  const preview = await ok("plan_night");
  expect(preview.data.blocks).toEqual([]);
  expect(preview.text).toMatch(why);
  expect((await ok("run_night")).text).toMatch(why);
  await runTo(at("21:00"));
  expect([loaded, callsOf(observatory, "unpark")]).toEqual([[], []]);

  service.answer = sky(() => 40);
  await ok("run_night");
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(12);
});

test("the mount is out only in the hours below start_below_cloud, however much is wanted", async () => {
  const front = sky((atMs) => (atMs < ms("21:30") || (atMs > ms("02:30") && atMs < ms("03:30")) ? 10 : 70));
  const observatory = await start(
    `- Heart Nebula  Ha 20h\n- M13  Ha 1h\n- M42 Ha 1h 23:00-01:00\n${WARY}`,
    front,
    NO_MONITOR,
  );
  const { data } = await observatory.ok("plan_night");
  expect(data.skipped.map(({ reason }: any) => reason)).toEqual([
    expect.stringMatching(/^Too low/),
    expect.stringContaining("over 40 % cloud"),
  ]);
  await observatory.ok("run_night");
  for (const time of ["21:35", "00:00", "02:25", "03:35"]) {
    await observatory.runTo(at(time));
    expect((await observatory.ok("get_site_equipment_status")).data.mount, time).toMatchObject({ is_parked: true });
  }
  await expectCleanEnd(observatory);
  const starts = framesOf(observatory).map(({ startMs }) => startMs);
  expect(starts.filter((atMs) => atMs < ms("21:30")).length).toBeGreaterThan(20);
  expect(starts.filter((atMs) => atMs > ms("02:30")).length).toBeGreaterThan(6);
});

test("a clear forecast does not open the telescope while the monitor says unsafe", async () => {
  const scenario = { weather: { unsafe: [{ at: at("16:00") }] } };
  const observatory = await start(
    HEART + WARY,
    sky(() => 0),
    { scenario },
  );
  await observatory.ok("run_night");
  await observatory.runTo(at("06:00"));
  expect([framesOf(observatory), callsOf(observatory, "unpark")]).toEqual([[], []]);
});

test("start_below_cloud is refused without a forecast", async () => {
  const { call, loaded } = await start(
    `${HEART}\nRules:\n- start_below_cloud: 40\n`,
    sky(() => 0),
  );
  expect((await call("run_night", {})).text).toContain("start_below_cloud needs a forecast");
  expect(loaded).toEqual([]);
});

const FAILURES = [
  ["down", { status: 503, body: '{"error":true,"reason":"The service is overloaded"}' }, /HTTP 503/],
  ["slow", "silence", /did not answer in 5 s/],
  ["throttled", { status: 429, body: '{"error":true}' }, /throttling/],
  ["sending broken JSON", { body: '{"hourly":{"time":[1Unexpected error while streaming data' }, /broken JSON/],
  ["sending other JSON", { body: '{"hourly":{"time":[1],"cloud_cover":["x"]}}' }, /no cloud cover/],
] as const;

test.each(FAILURES)("a service that is %s costs a note, unless start_below_cloud needs it", async (_, reply, note) => {
  const { ok, fails, write, loaded } = await start(HEART + WARY, () => reply, NO_MONITOR);
  expect(await fails("run_night")).toMatch(/stays stowed: start_below_cloud needs a forecast/);
  expect(loaded).toEqual([]);
  write("PLAN.md", HEART + ON);
  for (const tool of ["plan_night", "get_season", "get_night_status"])
    expect((await ok(tool)).text, tool).toMatch(note);
  expect((await ok("run_night")).data.outcome).toBe("started");
});

test("a service that refuses the connection costs a note", async () => {
  const { ok, service } = await start(
    HEART + ON,
    sky(() => 0),
  );
  await service.close();
  const { text, data } = await ok("plan_night");
  expect(text).toContain("Open-Meteo cannot be reached");
  expect(data.blocks).toHaveLength(1);
});

test("a throttling service is left alone for ten minutes", async () => {
  const { ok, service, advance } = await start(HEART + ON, () => ({ status: 429 }));
  for (const [seconds, requests] of [
    [0, 1],
    [540, 1],
    [120, 2],
  ]) {
    await advance(seconds);
    await ok("plan_night");
    expect(service.requests).toHaveLength(requests);
  }
});

test("the last forecast serves for six hours, and then the rig stays stowed", async () => {
  const { ok, fails, service, runTo } = await start(
    HEART + WARY,
    sky(() => 0),
    NO_MONITOR,
  );
  await ok("plan_night");
  service.answer = () => ({ status: 500 });
  await runTo(at("22:55"));
  const { text, data } = await ok("plan_night");
  expect(text).toContain("An earlier forecast is used");
  expect(data.blocks).not.toEqual([]);
  await runTo(at("23:05"));
  expect(await fails("run_night")).toMatch(/under 6 hours old/);
});

test.each([
  ["is of other days", () => openMeteo("2026-03-01T00:00:00Z", () => 0)],
  ["holds only nulls", sky(() => null)],
])("a reply that %s is no forecast for start_below_cloud", async (_, answer) => {
  const { fails } = await start(HEART + WARY, answer, NO_MONITOR);
  expect(await fails("run_night")).toMatch(/stays stowed/);
});

test("MET Norway is told who asks, and is not asked again before its reply expires", async () => {
  const timeseries = Array.from({ length: 30 }, (_, hour) => ({
    time: new Date(ms("17:00") + hour * 3_600_000).toISOString(),
    data: { instant: { details: { cloud_area_fraction: 12.3 } } },
  }));
  const date = "Mon, 09 Nov 2026 23:00:00 GMT";
  const headers = { date, "last-modified": date, expires: "Mon, 09 Nov 2026 23:30:00 GMT" };
  const { ok, service, advance } = await start(`${HEART}\nRules:\n- forecast: met-norway\n`, (request) =>
    request.headers["if-modified-since"] === date
      ? { status: 304 }
      : { headers, body: JSON.stringify({ properties: { timeseries } }) },
  );
  for (const [seconds, requests] of [
    [0, 1],
    [1500, 1],
    [600, 2],
  ]) {
    await advance(seconds);
    expect((await ok("plan_night")).text).toMatch(/ 12%.*MET Norway/);
    expect(service.requests).toHaveLength(requests);
  }
  expect(service.requests[1].headers).toMatchObject({
    "user-agent": expect.stringMatching(/^nina-planner\/\d/),
    "if-modified-since": date,
  });
});
