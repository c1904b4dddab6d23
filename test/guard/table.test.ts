// One test for each row of the guard's table in docs/architecture.md.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CONTAINER, STEP_FINISHED } from "../../mcp/model/container-names.ts";
import { DATE, EMPTY, HOUR, LOADED, OPEN_NIGHT, ours, PARKED, pureGuard, runEnded } from "./snapshots.ts";
import { imaging, STOPPED, stowEnded, theirs, TRACKING, unknown, UNSAFE, withPause } from "./snapshots.ts";

const past = (minutes: number, more = {}) => ({ mount: { ...TRACKING, hourAngleHours: minutes / 60, ...more } });
const stowing = (more = {}) => pureGuard({ mount: TRACKING, ...UNSAFE, ...more }).see();

describe("Mount", () => {
  test("clear to exposed: unsafe and not at rest starts the grace period", () => {
    const guard = pureGuard(imaging()).see().see(UNSAFE, 3);
    expect([guard.phases.mount, guard.jobs]).toEqual(["exposed", []]);
  });

  test.each([{ monitor: { connected: true, safe: true } }, { mount: PARKED }])("exposed to clear: %j", (change) => {
    const guard = pureGuard({ ...imaging(), ...UNSAFE })
      .see()
      .see(change, 30);
    expect([guard.phases.mount, guard.jobs]).toEqual(["clear", []]);
  });

  test("exposed stays: our sequence cannot park and tracking is off, so it alerts once", () => {
    const guard = pureGuard({ ...ours("running", [CONTAINER.shelter]), mount: STOPPED, ...UNSAFE });
    expect(guard.see({}, 230).alerts).toEqual([]);
    expect([guard.see({}, HOUR).alerts, guard.jobs, guard.phases.mount]).toEqual([["stow-failed"], [], "exposed"]);
  });

  test.each([
    ["nothing runs", {}, 0],
    ["a person's sequence that ignores the monitor", theirs(false), 0],
    ["our sequence", imaging(), 6],
    ["a person's sequence that watches the monitor, in any language", theirs(true), 60],
  ])("exposed to stowing when the grace ends: %s", (_, world, graceSeconds) => {
    const guard = pureGuard({ mount: TRACKING, ...world }).see();
    if (graceSeconds > 0) expect(guard.see(UNSAFE, graceSeconds - 3).jobs).toEqual([]);
    expect([guard.see(UNSAFE).jobs, guard.phases.mount]).toEqual([["stow"], "stowing"]);
  });

  test.each([
    ["independent", ["stow"]],
    ["controlled", []],
  ])("exposed to stowing with no grace only if a centring could slew under the roof: %s", (roof, jobs) => {
    const centring = ours("running", [CONTAINER.onTarget, CONTAINER.getReady]);
    const guard = pureGuard({ roof, mount: TRACKING, ...centring }).see();
    expect(guard.see(UNSAFE).jobs).toEqual(jobs);
  });

  test.each([
    ["a stow is owed", { mount: TRACKING, stored: { stowOwed: true } }, 10],
    ["it is out at dawn", { mount: TRACKING }, 17.1],
    ["it tracks under a shut roof", { ...imaging(), dome: { connected: true, shutter: "closed" } }, 10],
    ["our sequence has it out after sunrise", imaging(), 19.6],
  ])("clear to stowing: %s", (_, world, hours) => {
    const guard = pureGuard(world, hours).see();
    expect([guard.jobs, guard.phases.mount]).toEqual([["stow"], "stowing"]);
  });

  test("a stow that is owed waits for a replan, but not for one that hangs", () => {
    const guard = pureGuard({ mount: TRACKING, stored: { stowOwed: true }, changing: true });
    expect(guard.see({}, 57).jobs).toEqual([]);
    expect(guard.see().jobs).toEqual(["stow"]);
  });

  test.each([
    ["past the limit", past(9.9), past(10.1)],
    ["into the pause", { ...past(-5.1), profile: withPause(5) }, past(-4.9)],
    ["past the limit under the pole", past(-710.1, { looking: "west" }), past(-709.9, { looking: "west" })],
    ["above the ceiling", past(-60, { altitudeDeg: 74.9 }), past(-60, { altitudeDeg: 75.1 })],
  ])("clear to stowing, with an alert: our sequence tracks %s", (_, inside, beyond) => {
    const guard = pureGuard(imaging());
    expect([guard.see(inside, 60).jobs, guard.alerts]).toEqual([[], []]);
    expect([guard.see(beyond, 3).jobs, guard.alerts]).toEqual([["stow"], ["limit-passed"]]);
  });

  test("a mount that reads a hair above the ceiling is left to our sequence, but only while that runs", () => {
    const guard = pureGuard({ ...imaging(), ...past(-5, { altitudeDeg: 75.01 }) }).see({}, 60);
    expect(guard.alerts).toEqual([]);
    expect(guard.see(ours("interrupted"), 6).alerts).toContain("limit-passed");
  });

  test.each([past(60, { looking: "west" }), past(60, { isAltAz: true }), past(60, { slewing: true })])(
    "a mount that has flipped, never flips or is flipping is left alone: %#",
    (world) =>
      expect([
        pureGuard({ ...imaging(), ...world })
          .see({}, 60)
          .actions.filter((a) => a.do === "alert" || a.job === "stow"),
      ]).toEqual([[]]),
  );

  test.each([
    ["an unknown pier side", imaging(), { looking: undefined }],
    ["a person's sequence", theirs(true), {}],
    ["a person's hand", { sequence: EMPTY }, {}],
  ])("at the meridian, %s only alerts, once", (_, world, side) => {
    const guard = pureGuard({ ...world, ...past(-1, side) })
      .see()
      .see(past(11, side), 120);
    expect([guard.jobs, guard.alerts]).toEqual([[], ["limit-passed"]]);
  });

  test("stowing to clear: it reads stowed, and no stow is owed", () => {
    const guard = stowing();
    expect(guard.world.stored.stowOwed).toBe(true);
    expect(guard.see({ mount: PARKED, ...stowEnded(true) }).phases.mount).toBe("clear");
    expect(guard.world.stored.stowOwed).toBeUndefined();
  });

  test("stowing to halted when the roof forbids moving, and on to stowing when it may move", () => {
    const guard = stowing({ roof: "independent" }).see({ mount: STOPPED, ...stowEnded(false, true) }, HOUR);
    expect([guard.phases.mount, guard.jobs, guard.alerts]).toEqual(["halted", [], []]);
    expect(guard.see({ monitor: { connected: true, safe: true } }).jobs).toEqual(["stow"]);
  });

  test("stowing to failed with one alert, and to stowing again after each backoff", () => {
    const guard = stowing().see({ mount: STOPPED, ...stowEnded(false) }, 27);
    expect([guard.phases.mount, guard.alerts, guard.jobs]).toEqual(["failed", ["stow-failed"], []]);
    expect(guard.see().jobs).toEqual(["stow"]);
    expect([guard.see(stowEnded(false), 57).alerts, guard.jobs]).toEqual([[], []]);
    expect(guard.see().jobs).toEqual(["stow"]);
  });

  test("failed to stowing at once while it tracks in unsafe weather", () => {
    expect(stowing().see(stowEnded(false), 3).jobs).toEqual(["stow"]);
  });

  test.each([
    ["failed", stowEnded(false), "clear"],
    ["halted", stowEnded(false, true), "independent"],
  ])("%s to clear when someone has parked it", (_, ended, roof) => {
    const guard = stowing({ roof })
      .see({ mount: STOPPED, ...ended })
      .see({ mount: PARKED }, 30);
    expect(guard.see(stowEnded(true)).phases.mount).toBe("clear");
    expect(guard.world.stored.stowOwed).toBeUndefined();
  });

  test("whichever other readings are unknown or writes fail, unsafe weather with the mount out leads to a stow", () => {
    const orUnknown = <T>(...values: T[]) => fc.constantFrom<any>(unknown(), unknown("slow"), ...values);
    const worlds = fc.record({
      roof: fc.constantFrom("clear", "controlled", "independent"),
      profile: fc.constantFrom(undefined, withPause(0)),
      dome: orUnknown({ connected: true, shutter: "open" }, { connected: false }),
      running: orUnknown(true, false),
      sequence: orUnknown(EMPTY, imaging().sequence, theirs(false).sequence, ours("interrupted").sequence),
      imageCount: orUnknown(3),
      stored: orUnknown({}, imaging().stored, { stowOwed: true }, { hold: { by: "tool", wishlist: "a" } }),
      wishlist: orUnknown("", "a"),
      problems: fc.constantFrom([], ["Cannot write."]),
      unsaved: fc.boolean(),
      changing: fc.boolean(),
    });
    const mounts = fc.constantFrom(TRACKING, { ...TRACKING, slewing: true });
    const property = fc.property(
      fc.array(worlds, { minLength: 6, maxLength: 6 }),
      mounts,
      fc.integer({ min: 0, max: 23 }),
      (changes, mount, hours) => {
        const guard = pureGuard({ mount }, hours);
        // Two ticks in safe weather, then 9 s of unsafe weather.
        const jobs = changes.flatMap((world, tick) => guard.see({ ...world, ...(tick >= 2 && UNSAFE) }).jobs);
        expect(jobs).toContain("stow");
      },
    );
    fc.assert(property, { seed: 10, numRuns: 1500 });
  });
});

describe("Night", () => {
  const WISHED = { wishlist: "a" };
  const starting = () => pureGuard(WISHED).see();

  test("idle to starting in the evening, with wishes left", () => {
    const guard = pureGuard(WISHED, 17.5).see();
    expect([guard.jobs, guard.phases.night]).toEqual([[], "idle"]);
    const evening = pureGuard({}, 4.9).see();
    evening.world.stored = { changes: [{ action: "add", name: "M31", by: "person", date: DATE }] };
    expect([evening.see({}, 300).jobs, evening.phases.night]).toEqual([[], "idle"]);
    expect([evening.see({}, 60).jobs, evening.phases.night]).toEqual([["run-night"], "starting"]);
  });

  test("idle to starting in the afternoon, when PLAN.md is edited", () => {
    expect(pureGuard({}, 2).see().see(WISHED).jobs).toEqual(["run-night"]);
  });

  test("starting to due on a failure, with one alert, and again after the backoff", () => {
    const guard = starting().see(runEnded("failed"));
    expect([guard.phases.night, guard.alerts]).toEqual(["due", ["cannot-start"]]);
    expect(guard.see({}, 120).jobs).toEqual(["run-night"]);
    expect(guard.see(runEnded("failed")).alerts).toEqual([]);
  });

  test("starting to due under a cloudy forecast, with no alarm, and again every 5 minutes", () => {
    const guard = starting();
    for (const sent of [["waiting"], []]) {
      expect([guard.see(runEnded("waiting"), 297).phases.night, guard.jobs, guard.sent]).toEqual(["due", [], sent]);
      expect(guard.see().jobs).toEqual(["run-night"]);
    }
  });

  test("starting to held, with no alarm, when a person's stop overtakes the call", () => {
    const guard = starting().see({ ...runEnded("failed"), stored: { hold: { by: "tool", wishlist: "a" } } });
    expect([guard.phases.night, guard.alerts]).toEqual(["held", []]);
  });

  test.each([
    ["an edit", () => ({ wishlist: "b" })],
    ["a decision", (stored: object) => ({ stored: { ...stored, decisionCount: 1 } })],
  ])("running to starting at once after %s, even during an observation", (_, change) => {
    const stored = { ...imaging().stored, request: { date: DATE, wishlist: "a", input: {}, deferred: false } };
    const guard = pureGuard({ ...imaging(), ...WISHED, stored }).see({}, 60);
    expect(guard.jobs).toEqual([]);
    expect(guard.see(change(stored)).actions).toContainEqual({ do: "start", job: "run-night", stopFirst: false });
  });

  test("held to starting when a pause ends, and never under a lock", () => {
    const guard = pureGuard(WISHED);
    guard.world.stored = { pause: { by: "person", untilMs: guard.nowMs + 600_000 } };
    expect([guard.see({}, 597).phases.night, guard.jobs, guard.alerts]).toEqual(["held", [], []]);
    expect(guard.see().jobs).toEqual(["run-night"]);
    const locked = pureGuard({ ...WISHED, stored: { lock: { by: "person", reason: "Paint" } } }).see();
    expect([locked.see({ wishlist: "b" }, HOUR).phases.night, locked.jobs]).toEqual(["held", []]);
  });

  test.each([
    ["a lock", { lock: { by: "person", reason: "Paint" } }, ["held"]],
    ["a stop", { hold: { by: "nina", wishlist: "a" } }, ["held"]],
    ["a pause past dawn", { pause: { by: "person", untilMs: Date.parse("2026-11-10T12:00Z") } }, ["held"]],
    ["a pause until midnight", { pause: { by: "person", untilMs: Date.parse("2026-11-10T00:00Z") } }, []],
  ])("held stays at dusk under %s, and alerts once if that costs the night", (_, stored, alerts) => {
    const guard = pureGuard({ ...WISHED, stored }, 6.9);
    expect(guard.see({}, 300).alerts).toEqual([]);
    expect([guard.see({}, 2 * HOUR).alerts, guard.phases.night]).toEqual([alerts, "held"]);
  });

  test("starting to running on success", () => {
    expect(starting().see({ ...imaging(), ...runEnded("started") }).phases.night).toBe("running");
  });

  test.each([
    ["idle", () => pureGuard().see()],
    ["due", () => starting().see(runEnded("failed"))],
    ["held", () => pureGuard({ ...WISHED, stored: { hold: { by: "nina", wishlist: "a" } } }, 6).see()],
  ])("%s to running when our sequence runs", (phase, begin) => {
    const guard = begin();
    expect([guard.phases.night, guard.see(imaging()).phases.night]).toEqual([phase, "running"]);
  });

  test("running to starting when a target ends, and never during an observation", () => {
    const guard = pureGuard(imaging()).see();
    expect(guard.see({ events: [STEP_FINISHED] }).jobs).toEqual([]);
    guard.see({ sequence: ours("running", [], { stepIndex: 1 }).sequence });
    expect([guard.jobs, guard.phases.night]).toEqual([["run-night"], "starting"]);
  });

  test.each([true, false])("running to starting once in a long unsafe spell, if darks are owed (%s)", (owesDarks) => {
    const stored = { loaded: { ...LOADED, owesDarks }, night: OPEN_NIGHT };
    const guard = pureGuard({ ...ours("running", [CONTAINER.shelter]), stored, ...UNSAFE, mount: PARKED }).see();
    expect(guard.see({}, 240).jobs).toEqual([]);
    expect(guard.see({}, 90).jobs).toEqual(owesDarks ? ["run-night"] : []);
    if (owesDarks) guard.see(runEnded("unchanged"));
    expect(guard.see({}, HOUR).jobs).toEqual([]);
  });

  test("running to starting on a stall: it stops first", () => {
    const guard = pureGuard(imaging());
    expect(guard.see({}, 20 * 60).jobs).toEqual([]);
    expect(guard.see({}, 90).actions).toContainEqual({ do: "start", job: "run-night", stopFirst: true });
    expect(guard.alerts).toEqual(["stall"]);
  });

  test("the wait at the meridian is no stall", () => {
    const guard = pureGuard(ours("running", [CONTAINER.onTarget, CONTAINER.waitOutLimit])).see({}, HOUR);
    expect([guard.jobs, guard.alerts]).toEqual([[], []]);
  });

  test.each([
    [Date.parse(`${DATE}T22:00:00Z`), ["run-night"]],
    [undefined, []],
  ])("running to starting when the log shows that a flip failed (at %s)", (failedAtMs, jobs) => {
    const guard = pureGuard(imaging()).see({ events: ["MOUNT-AFTER-FLIP"] });
    expect(guard.jobs).toEqual(["read-flip-log"]);
    expect(guard.see({ outcomes: [{ job: "read-flip-log", failedAtMs }] }).jobs).toEqual(jobs);
  });

  const logSays = (aborted?: boolean) => ({ outcomes: [{ job: "read-ending", seen: LOADED, aborted }] });

  test.each([
    ["finished", ours("finished").sequence, {}],
    ["aborted", ours("interrupted").sequence, logSays(true)],
    ["lost", { ...EMPTY, ninaStartedAt: "second" }, {}],
  ])("running to due when it is %s: a stow is owed", (_, sequence, log) => {
    const guard = pureGuard({ ...imaging(), ...WISHED })
      .see()
      .see({ sequence }, 3)
      .see(log, 3);
    expect([guard.world.stored.stowOwed, guard.world.stored.hold, guard.phases.mount]).toEqual([
      true,
      undefined,
      "stowing",
    ]);
    guard.see({ mount: PARKED, ...stowEnded(true) }).see({ outcomes: [{ job: "rest-devices", rested: [], away: [] }] });
    expect([guard.phases.night, guard.jobs]).toEqual(["starting", ["run-night"]]);
  });

  test("running to held after a person's stop, and to idle when PLAN.md is edited", () => {
    const guard = pureGuard({ ...imaging(), ...WISHED })
      .see()
      .see({ sequence: ours("interrupted").sequence }, 3);
    expect([guard.see(logSays(false), HOUR).phases.night, guard.jobs, guard.alerts]).toEqual(["held", [], []]);
    expect(guard.see({ wishlist: unknown() }, 30).phases.night).toBe("held");
    expect([guard.see({ wishlist: "b" }).phases.night, guard.world.stored.hold]).toEqual(["idle", undefined]);
  });

  test("running to held when the ending stays unknown: it stows, alerts and blames nobody", () => {
    const guard = pureGuard({ ...imaging(), ...WISHED })
      .see()
      .see({ sequence: ours("interrupted").sequence }, 3);
    expect(guard.see(logSays(), 60).world.stored.hold).toBeUndefined();
    expect(guard.see(logSays(), 3).jobs).toEqual(["stow"]);
    expect(JSON.stringify(guard.actions)).not.toContain("A person stopped");
    guard
      .see({ mount: PARKED, ...stowEnded(true) })
      .see({ outcomes: [{ job: "rest-devices", rested: [], away: [] }] }, HOUR);
    expect([guard.phases.night, guard.alerts, guard.jobs]).toEqual(["held", ["cannot-start"], []]);
  });

  test.each([
    ["dawn", { wishlist: "a", stored: { night: OPEN_NIGHT } }, 17.1],
    ["nothing left", { stored: { night: OPEN_NIGHT, settled: { date: DATE, wishlist: "" } } }, 10],
  ])("to closing at %s, and to idle with a notice once it is reported", (_, world, hours) => {
    const guard = pureGuard(world, hours).see();
    if (guard.jobs.includes("stow")) {
      guard.see(stowEnded(true)).see({ outcomes: [{ job: "rest-devices", rested: [], away: [] }] });
    }
    expect([guard.jobs, guard.phases.night]).toEqual([["report"], "closing"]);
    guard.see({ outcomes: [{ job: "report", date: DATE, written: true, text: "" }] }, 600);
    expect([guard.phases.night, guard.alerts, guard.jobs]).toEqual(["idle", ["night-ended"], []]);
  });

  test("due to idle at dawn, when no night was begun", () => {
    const guard = pureGuard(WISHED, 16.99).see().see(runEnded("waiting"));
    expect(guard.phases.night).toBe("due");
    expect([guard.see({}, 60).phases.night, guard.jobs]).toEqual(["idle", []]);
  });

  test("files that cannot be read start nothing, and raise one alert", () => {
    const guard = pureGuard({ ...WISHED, stored: unknown(), problems: ["Cannot read."] }).see({}, HOUR);
    expect([guard.jobs, guard.alerts]).toEqual([[], ["storage"]]);
  });
});

describe("Trouble", () => {
  const troubled = (kind: string, world = {}) => {
    const guard = pureGuard({ ...imaging(), ...world });
    guard.world.troubles = [{ kind, sinceMs: 0, lastMs: guard.nowMs, text: "It fails." }];
    return guard.see({}, 30);
  };

  test.each([
    ["centring", "set aside", "centring-failed"],
    ["stars", "paused", "stars-lost"],
  ])("%s has one remedy, and an alarm that names it", (kind, did, alarm) => {
    const guard = troubled(kind);
    expect([guard.jobs, guard.alerts]).toEqual([["answer-trouble"], []]);
    guard.see({ outcomes: [{ job: "answer-trouble", trouble: guard.world.troubles[0], did, text: "M31" }] }, 120);
    expect([guard.jobs, guard.alerts]).toEqual([[], [alarm]]);
    expect(guard.actions.find((action) => action.do === "alert").message).toContain(did);
    const lull = { ...ours("running"), troubles: [] };
    expect([guard.see(lull, HOUR - 300).hasProblem, guard.see({}, 300).hasProblem]).toEqual([true, false]);
  });

  test.each(["guiding", "focus"])("%s has an alarm, and is a problem for the worker", (kind) => {
    const guard = troubled(kind);
    expect([guard.jobs, guard.alerts, guard.hasProblem]).toEqual([[], [`${kind}-lost`], true]);
  });

  test("a person's sequence gets no remedy, and a remedy under way holds up no stow", () => {
    expect(troubled("centring", { stored: { loaded: { ...LOADED, kind: "sequence" } } }).jobs).toEqual([]);
    expect(troubled("centring").see(UNSAFE, 6).jobs).toEqual(["stow"]);
  });
});

describe("Link", () => {
  const gone = { monitor: unknown("down"), mount: unknown("down") };

  test.each(["monitor", "mount"])("up to down when the %s is unanswered, with an alert after 15 s", (name) => {
    const guard = pureGuard(imaging())
      .see()
      .see({ [name]: unknown() }, 12);
    expect([guard.phases.link, guard.alerts]).toEqual(["down", []]);
    expect([guard.see({}, 600).alerts, guard.jobs]).toEqual([["unreachable"], []]);
  });

  test("down to restarting after a crash, at most three times a night", () => {
    const guard = pureGuard(imaging()).see().see(gone, 12);
    expect([guard.jobs, guard.phases.link]).toEqual([["restart-nina"], "restarting"]);
    const more = [1, 2, 3].flatMap(() => guard.see({ outcomes: [{ job: "restart-nina", text: "" }] }, 150).jobs);
    expect(more).toEqual(["restart-nina", "restart-nina"]);
  });

  test("one that a person closed stays closed", () => {
    const guard = pureGuard(imaging())
      .see({ events: ["MOUNT-DISCONNECTED"] })
      .see(gone, 600);
    expect(guard.jobs).toEqual([]);
  });

  test.each([3, 12])("down or restarting to up when it answers (after %i s)", (seconds) => {
    const guard = pureGuard(imaging()).see().see(gone, seconds);
    expect(guard.see({ monitor: { connected: true, safe: true }, mount: TRACKING }).phases.link).toBe("up");
  });
});
