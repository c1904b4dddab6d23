// When the guard reconnects a mount, and when it leaves one off.
import { expect, test } from "vitest";
import { DISCONNECTED, HOUR, imaging, ours, pureGuard, STOPPED, stowEnded, TRACKING, UNSAFE } from "./snapshots.ts";

test("a mount that drops out under our sequence is reconnected, with one alert", () => {
  const guard = pureGuard(imaging()).see().see({ mount: DISCONNECTED }, 6);
  expect([guard.jobs, guard.alerts]).toEqual([["connect-mount"], ["mount-lost"]]);
  expect([guard.see({ outcomes: [{ job: "connect-mount" }] }, 21).jobs, guard.alerts]).toEqual([["connect-mount"], []]);
});

const connectFailed = { outcomes: [{ job: "connect-mount" }], events: ["MOUNT-DISCONNECTED"] };

test("it is still reconnected after our sequence has ended, though each failed try looks like a person's", () => {
  const guard = pureGuard(imaging()).see().see({ mount: DISCONNECTED }, 6);
  expect(guard.see({ ...connectFailed, ...ours("interrupted") }, 21).jobs).toContain("connect-mount");
});

test("a stow that lacks the mount has it reconnected, with no sequence loaded, and goes on at its limit", () => {
  const guard = pureGuard({ mount: TRACKING, stored: { stowOwed: true } }).see();
  guard.see({ mount: DISCONNECTED }).see({ ...stowEnded(false), events: ["MOUNT-DISCONNECTED"] }, 6);
  expect([guard.jobs, guard.alerts]).toEqual([["rest-devices", "connect-mount"], ["stow-failed"]]);
  const pastLimit = { ...TRACKING, hourAngleHours: 0.5 };
  expect(guard.see({ outcomes: [{ job: "connect-mount" }], mount: pastLimit }).jobs).toEqual(["stow"]);
});

test("a stow that lacked the mount is tried again as soon as that is back and tracking", () => {
  const guard = pureGuard({ mount: TRACKING, stored: { stowOwed: true } }).see();
  guard.see({ mount: DISCONNECTED }).see(stowEnded(false), 6);
  expect(guard.see({ outcomes: [{ job: "connect-mount" }], mount: TRACKING }).jobs).toEqual(["stow"]);
});

test("a mount that a person disconnects after stopping our sequence is left off", () => {
  const guard = pureGuard({ ...ours("interrupted"), mount: STOPPED }).see({}, 6);
  expect(guard.see({ mount: DISCONNECTED, events: ["MOUNT-DISCONNECTED"] }, 60).jobs).not.toContain("connect-mount");
});

test.each([
  ["drops out while it tracks is reported once", TRACKING, [], ["mount-lost"]],
  ["a person disconnects is not reported", TRACKING, ["MOUNT-DISCONNECTED"], []],
  ["drops out at a standstill is not reported", STOPPED, [], []],
])("with no sequence of ours, a mount that %s, and left off", (_, mount, events, alerts) => {
  const guard = pureGuard({ mount }).see().see({ mount: DISCONNECTED }, 3);
  expect(guard.alerts).toEqual([]);
  expect([guard.see({ events }, HOUR / 2).alerts, guard.jobs]).toEqual([alerts, []]);
});

test("a mount that was never connected is left off, whatever the weather", () => {
  expect(pureGuard({ mount: DISCONNECTED, ...UNSAFE }).see({}, 60).jobs).toEqual([]);
});
