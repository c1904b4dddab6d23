import { decode } from "jpeg-js";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { acquire, block, expose, filter, loop, node, sequence, target, trigger, wait } from "./build.ts";
import { rehearse } from "./rehearse.ts";

const PROBE = "sequence/load?sequenceName=none";
const lights = () =>
  sequence([node("CoolCamera", { Temperature: -10 }), target([], [...acquire(), block([loop(50)], [expose(60)])])]);

test.each([
  ["nothing", 404],
  ["Version", 404],
  ["application/logs", 400],
  ["profile/show?active=1", 400],
])("refuses %s with HTML and HTTP %i", async (path, status) => {
  expect(await rehearse().raw(path)).toMatchObject({ status, contentType: "text/html" });
});

test.each(["2026-11-09 20:00:00-06:00", "2026-11-09T20:00-0600", "2026-11-10T02:00:00.000Z"])(
  "starts at %s",
  async (start) => {
    expect(await rehearse({ start }).get("time")).toBe("2026-11-09T20:00:00-06:00");
  },
);

test("sends an error with HTTP 200", async () => {
  expect(await rehearse().raw("equipment/mount/tracking?mode=0")).toMatchObject({
    status: 200,
    body: '{"Response":"","Error":"Mount parked","StatusCode":409,"Success":false,"Type":"API"}',
  });
});

test("an older plugin lacks the newer routes", async () => {
  const { raw } = rehearse({ apiVersion: "2.2.9.1" });
  expect((await raw("equipment/info")).status).toBe(404);
  expect((await raw("time")).status).toBe(200);
});

test("the sequencer is not initialized at first", async () => {
  const { envelope, advance } = rehearse({ startupSeconds: 8 });
  expect(await envelope("sequence/json")).toMatchObject({ StatusCode: 409, Error: "Sequence is not initialized" });
  expect(await envelope(PROBE)).toMatchObject({ StatusCode: 400, Error: "Sequence is not initialized" });
  await advance(8);
  expect((await envelope(PROBE)).Error).toBe("Sequence not found");
});

test("a bad load keeps the old sequence, and an empty one wipes it", async () => {
  const { envelope, get } = rehearse();
  await get("sequence/load", JSON.stringify(lights()));
  expect((await envelope("sequence/load", "{")).StatusCode).toBe(500);
  expect((await get("sequence/json"))[2].Items).toHaveLength(2);
  expect(await get("sequence/load", "")).toBe("Sequence updated");
  expect((await envelope("sequence/json")).Error).toBe("Unknown error");
});

test("a plugin's instruction becomes a placeholder, and one that is not modelled is refused by name", async () => {
  const { envelope, get } = rehearse();
  const $type = "NINA.Plugin.SequencerPlus.EndSequence, NINA.Plugin.SequencerPlus";
  await get("sequence/load", JSON.stringify(sequence([{ $type }])));
  expect((await get("sequence/json"))[2].Items).toEqual([{ Name: $type, Status: "CREATED" }]);
  expect((await envelope("sequence/load", JSON.stringify(sequence([node("MessageBox")])))).Error).toMatch(
    /does not model .*MessageBox/,
  );
});

test("a start with open issues hangs on a dialog that stop does not close", async () => {
  const { sim, get, envelope, advance } = rehearse({ rig: { camera: { connected: false } } });
  await get("sequence/load", JSON.stringify(lights()));
  expect((await get("sequence/state"))[2].Items[0].Issues).toEqual(["Camera not connected"]);
  expect(await get("sequence/start")).toBe("Sequence started");
  await get("sequence/stop");
  await advance(600);
  expect((await envelope(PROBE)).Error).toBe("Sequence is already running");
  expect(sim.calls).toEqual([]);
});

test("stop leaves the mount tracking, and skipping to the end stows", async () => {
  const { sim, run, get, advance } = rehearse();
  await run(lights(), 300);
  await get("sequence/stop");
  await advance(60);
  expect(sim.state).toMatchObject({ mount: { tracking: true }, camera: { coolerOn: true } });
  const logs = await get("application/logs?lineCount=3");
  expect(logs.map(({ Message }) => Message)).toEqual(["Advanced Sequence finished", "Sequence run was cancelled"]);

  await get("sequence/start");
  await get("sequence/skip?type=ToEnd");
  await advance(200);
  expect((await get("sequence/json")).slice(1).map(({ Status }) => Status)).toEqual(["SKIPPED", "SKIPPED", "FINISHED"]);
  expect(sim.state).toMatchObject({ mount: { atPark: true }, camera: { coolerOn: false } });
});

test("the socket has what the history loses", async () => {
  const { sim, run, get } = rehearse();
  const heard: unknown[] = [];
  sim.subscribe(
    (text) => heard.push(JSON.parse(text).Response),
    () => {},
  );
  await run(
    sequence(
      [node("SendEventInstruction", { Message: "hello" }), filter("R"), node("Center")],
      [],
      [trigger("SendErrorTrigger")],
    ),
  );
  expect(heard).toContain("hello");
  expect(heard).toContainEqual({
    Event: "FILTERWHEEL-CHANGED",
    Previous: { Name: "L", Id: 0 },
    New: { Name: "R", Id: 1 },
  });
  expect(heard).toContainEqual({
    Event: "SEQUENCE-ENTITY-FAILED",
    Entity: "Slew and center",
    Error: expect.stringContaining("parked"),
  });
  const history = await get("event-history");
  expect(history.find(({ Event }) => Event === "FILTERWHEEL-CHANGED").New).toEqual({ Name: [], Id: [] });
  expect(JSON.stringify(history)).not.toContain("hello");
});

test("a device that drops out can be connected again only after its time", async () => {
  const { get, envelope, advance } = rehearse({
    durations: { connect: 0 },
    faults: [{ kind: "disconnect", device: "camera", reconnectableAfterSeconds: 60 }],
  });
  expect((await envelope("equipment/camera/connect")).Error).toBe("Failed to connect");
  await advance(60);
  expect(await get("equipment/camera/connect")).toBe("Connected");
  expect((await get("event-history")).map(({ Event }) => Event)).toEqual([
    "CAMERA-DISCONNECTED",
    "CAMERA-DISCONNECTED",
    "CAMERA-CONNECTED",
  ]);
});

test("a restart loses the sequence, the histories and the connections, but not the hardware's state", async () => {
  const { sim, run, get, raw, advance } = rehearse();
  let closes = 0;
  sim.subscribe(
    () => {},
    () => closes++,
  );
  await run(lights(), 300);
  const [launch, saved] = [await get("application-start"), sim.frames.length];
  sim.crash();
  await expect(raw("version")).rejects.toThrow("not running");
  expect(() =>
    sim.subscribe(
      () => {},
      () => {},
    ),
  ).toThrow("not running");
  sim.restart();
  await advance(300);

  expect(closes).toBe(1);
  expect(await get("application-start")).not.toBe(launch);
  expect([
    await get("event-history"),
    await get("image-history?all=true"),
    (await get("sequence/json"))[2].Items,
  ]).toEqual([[], [], []]);
  expect(await get("equipment/mount/info")).toMatchObject({
    Connected: false,
    TrackingEnabled: false,
    Altitude: "NaN",
  });
  expect(sim.state).toMatchObject({ mount: { tracking: true }, camera: { coolerOn: true } });
  expect(sim.frames).toHaveLength(saved);
});

test("closing disconnects the devices first", () => {
  const { sim } = rehearse();
  const heard: string[] = [];
  sim.subscribe(
    (text) => heard.push(JSON.parse(text).Response.Event),
    () => heard.push("closed"),
  );
  sim.close();
  expect(heard).toContain("MOUNT-DISCONNECTED");
  expect(heard.at(-1)).toBe("closed");
});

test("spoiled replies still carry out the command", async () => {
  const { sim, raw, advance } = rehearse();
  await raw("sequence/load", JSON.stringify(sequence([wait(600)])));
  sim.inject({ kind: "emptyReplies", path: "sequence/start" });
  expect((await raw("sequence/start")).body).toBe("");
  expect(sim.isSequenceRunning).toBe(true);

  sim.inject({ kind: "htmlReplies", nth: [2] });
  expect([(await raw("time")).contentType, (await raw("time")).contentType]).toEqual(["application/json", "text/html"]);

  sim.inject({ kind: "slowReplies", seconds: 40 });
  const answeredMs = raw("time").then(() => sim.clock.nowMs);
  await advance(60);
  expect((await answeredMs) - sim.startMs).toBe(40_000);
});

test("pictures are real star fields of the size asked for", async () => {
  const { run, raw, get, envelope } = rehearse();
  expect((await envelope("prepared-image")).Error).toBe("No image");
  await run(lights(), 300);
  const thumbnail = decode((await raw("image/thumbnail/0")).body as Uint8Array);
  const greys = [...thumbnail.data].filter((_, index) => index % 4 === 0).sort((a, b) => a - b);
  expect(thumbnail.width).toBe(625);
  expect(greys[greys.length >> 1]).toBeLessThan(40);
  expect(greys.at(-1)).toBeGreaterThan(200);
  expect(PNG.sync.read((await raw("prepared-image?resize=true&size=800x600")).body as Buffer).width).toBe(800);
  expect(PNG.sync.read(Buffer.from(await get("application/screenshot?resize=true"), "base64")).width).toBe(640);
});

test.each([
  [{ rig: { camra: false } }, /"camra"[^]*rig/],
  [{ rig: { camera: { color: true } } }, /"color"[^]*rig\.camera/],
  [{ timeZone: "Texas" }, /IANA time zone/],
  [{ weather: { unsafe: [{ at: "22:00" }] } }, /with its zone[^]*weather\.unsafe\[0\]\.at/],
  [{ weather: { unsafe: [{ at: 600, until: 60 }] } }, /ends before it begins/],
  [{ faults: [{ kind: "meteor" }] }, /parkFails[^]*faults\[0\]\.kind/],
])("explains what is wrong with the scenario %j", (scenario, message) => {
  expect(() => rehearse(scenario as any)).toThrow(message);
});
