import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { NinaClient } from "../../mcp/nina/client.ts";
import type { NinaEvent } from "../../mcp/nina/events.ts";
import { startFeed } from "../../plugin/events/feed.ts";
import { eventSource } from "../support/opencode/event-source.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);

async function listen(source = eventSource()) {
  const events: NinaEvent[] = [];
  const stopping = new AbortController();
  startFeed({
    nina: new NinaClient("rig:1", { transport: source.transport }),
    WebSocket: source.WebSocket,
    onEvent: (event) => events.push(event),
    log: () => {},
    signal: stopping.signal,
  });
  await pass(0.1);
  return { source, events, names: () => events.map(({ name }) => name), stop: () => stopping.abort() };
}

test("delivers events and sequence messages, but nothing from before it listened", async () => {
  const source = eventSource();
  source.raise({ Event: "MOUNT-PARKED" });
  const { events } = await listen(source);
  source.raise({ Event: "SAFETY-CHANGED", IsSafe: false });
  source.raise("ACQUISITION-FINISHED: M31");
  expect(events).toEqual([
    { name: "SAFETY-CHANGED", payload: { IsSafe: false } },
    { name: "ACQUISITION-FINISHED", payload: { Message: "ACQUISITION-FINISHED: M31" } },
  ]);
});

test("retries every 5 s, then delivers what it missed and nothing twice", async () => {
  const { source, events } = await listen();
  source.raise({ Event: "SAFETY-CHANGED", IsSafe: false });
  source.reachable = false;
  const droppedAtMs = Date.now();
  source.drop();
  source.raise({ Event: "SAFETY-CHANGED", IsSafe: true });
  await pass(17);
  source.reachable = true;
  await pass(60);
  expect(source.attemptsAtMs.slice(1).map((atMs) => Math.round((atMs - droppedAtMs) / 1000))).toEqual([5, 10, 15, 20]);
  expect(events.map(({ payload }) => payload.IsSafe)).toEqual([false, true]);
});

test("replaces a half-open link, and keeps one that is only quiet", async () => {
  const { source, names } = await listen();
  await pass(600);
  expect(source.attemptsAtMs).toHaveLength(1);
  source.silence();
  source.raise({ Event: "SEQUENCE-FINISHED" });
  await pass(21);
  expect(names()).toEqual(["SEQUENCE-FINISHED"]);
  expect(source.openSockets()).toBe(1);
});

test("after a restart it reads the new history from its beginning", async () => {
  const { source, names } = await listen();
  source.raise({ Event: "CAMERA-CONNECTED" });
  source.restart();
  source.raise({ Event: "CAMERA-CONNECTED" });
  await pass(6);
  expect(names()).toEqual(["CAMERA-CONNECTED", "NINA-RESTARTED", "CAMERA-CONNECTED"]);
});

test("when N.I.N.A. starts second, its first events are news", async () => {
  const source = Object.assign(eventSource(), { reachable: false });
  const { names } = await listen(source);
  source.reachable = true;
  source.raise({ Event: "MOUNT-CONNECTED" });
  await pass(6);
  expect(names()).toEqual(["MOUNT-CONNECTED"]);
});

test("asks again for an unreadable history, and leaves out what the socket brought meanwhile", async () => {
  const { source, events } = await listen();
  source.historyReadable = false;
  source.drop();
  source.raise({ Event: "DOME-SLEWED", To: 1 });
  await pass(7);
  source.raise({ Event: "DOME-SLEWED", To: 2 });
  source.historyReadable = true;
  await pass(10);
  expect(events.map(({ payload }) => payload.To)).toEqual([2, 1]);
});

test("a safety change that a newer one has overtaken is not delivered late", async () => {
  const { source, events } = await listen();
  source.historyReadable = false;
  source.drop();
  source.raise({ Event: "SAFETY-CHANGED", IsSafe: true });
  await pass(7);
  source.raise({ Event: "SAFETY-CHANGED", IsSafe: false });
  source.historyReadable = true;
  await pass(10);
  expect(events.at(-1)?.payload).toEqual({ IsSafe: false });
});

test.each(["connected", "half open", "between retries"])(
  "stopping while %s leaves no timer or socket",
  async (state) => {
    const { source, stop } = await listen();
    if (state === "half open") source.silence();
    if (state === "between retries") source.drop();
    await pass(1);
    stop();
    await pass(0);
    expect({ timers: vi.getTimerCount(), sockets: source.openSockets() }).toEqual({ timers: 0, sockets: 0 });
  },
);

test("whatever befalls the link, every event arrives once and in order", async () => {
  const step = fc.oneof(
    fc.constantFrom("IMAGE-SAVE", "SAFETY-CHANGED", "GUIDER-DITHER"),
    fc.constantFrom("drop", "silence", "cut", "mend"),
    fc.integer({ min: 1, max: 20 }),
  );
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
    const { source, events, stop } = await listen();
    let raised = 0;
    for (const action of steps) {
      if (typeof action === "number") await pass(action);
      else if (action === "drop" || action === "silence") source[action]();
      else if (action === "cut" || action === "mend") source.reachable = action === "mend";
      else source.raise({ Event: action, Number: raised++ });
    }
    source.reachable = true;
    await pass(30);
    stop();
    expect(events.map(({ payload }) => payload.Number)).toEqual([...Array(raised).keys()]);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
