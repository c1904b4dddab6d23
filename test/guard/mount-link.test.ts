// When the guard reconnects a mount, and when it leaves one off.
import { expect, test } from "vitest";
import { DISCONNECTED, imaging, ours, pureGuard, STOPPED, stowEnded, TRACKING, UNSAFE } from "./snapshots.ts";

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

test("a mount that a person disconnects after stopping our sequence is left off", () => {
  const guard = pureGuard({ ...ours("interrupted"), mount: STOPPED }).see({}, 6);
  expect(guard.see({ mount: DISCONNECTED, events: ["MOUNT-DISCONNECTED"] }, 60).jobs).not.toContain("connect-mount");
});

test("a mount that was never connected is left off, whatever the weather", () => {
  expect(pureGuard({ mount: DISCONNECTED, ...UNSAFE }).see({}, 60).jobs).toEqual([]);
});
