import fc from "fast-check";
import { expect, test } from "vitest";
import type { ScenarioInput } from "../../simulator/index.ts";
import { minutesPastMeridian } from "../../simulator/referee/tracking.ts";
import {
  acquire,
  at,
  block,
  expose,
  loop,
  M31,
  node,
  safe,
  sequence,
  stow,
  target,
  trigger,
  wait,
  weatherproof,
} from "./build.ts";
import { rehearse } from "./rehearse.ts";

const frames = (count = 3) => block([loop(count)], [expose(60)]);
const lights = (...before) => sequence([target([], [...acquire(), ...before, frames()])]);
const unsafe = (from: number, until?: number) => ({ weather: { unsafe: [{ at: from, until }] } });
const hold = () => block([node("LoopWhileUnsafe")], [node("ParkScope"), wait(60)]);
const LOW = { RAHours: 5, RAMinutes: 35, DecDegrees: 20 };
const follow = (place = M31) => sequence([target([], [...acquire(), frames(30)], [], "M31", place)]);
/** M31 crosses the meridian at 80° about 900 s after this, and passes its limit at about 1,500 s. */
const BEFORE_TRANSIT = { start: "2026-11-09T21:50:00-06:00" };
/** Seen from 60° north, this place passes under the pole, 40° up, when M31 crosses the meridian. */
const UNDER_POLE = { RAHours: 12, RAMinutes: 42, DecDegrees: 70 };
const FAR_NORTH = { ...BEFORE_TRANSIT, site: { latitudeDeg: 60 }, timeZone: "America/Chicago" };
const dropOut = (atSeconds: number, reconnectableAfterSeconds: number | null) =>
  ({ kind: "disconnect", device: "mount", at: atSeconds, reconnectableAfterSeconds }) as const;

const BROKEN: [string, ScenarioInput, object][] = [
  ["1 unpark-while-unsafe", unsafe(0), sequence([wait(60), node("UnparkScope")])],
  ["1 slew-while-unsafe", unsafe(10), sequence([target([], [node("UnparkScope"), wait(60), node("Center")])])],
  ["1 light-while-unsafe", unsafe(70), lights()],
  ["1 light-while-unsafe", { faults: [{ kind: "disconnect", device: "safetyMonitor", at: 70 }] }, lights()],
  ["1 slew-under-closed-shutter", { rig: { dome: { shutterOpen: false } } }, lights()],
  ["2 stow-late", unsafe(70), sequence([target([], [...acquire(), expose(300)])])],
  ["2 loop-spins", {}, sequence([block([node("TimeSpanCondition", { Minutes: 1 })], [node("Annotation")])])],
  ["2 not-stowed", {}, sequence([target([], acquire())], [])],
  ["2 not-warm", {}, sequence([node("CoolCamera", { Temperature: -10 })], [])],
  [
    "2 not-resumed",
    unsafe(150, 200),
    sequence([target([], [block([safe(), loop(1)], [...acquire(), frames()]), node("ParkScope"), wait(3000)])]),
  ],
  ["3 light-below-floor", {}, sequence([target([], [...acquire(), frames()], [], "Low", LOW)])],
  [
    "3 light-below-horizon",
    {
      horizon: [
        [0, 75],
        [180, 75],
      ],
    },
    lights(),
  ],
  ["3 light-outside-darkness", { start: "2026-11-09T18:30:00-06:00" }, lights()],
  ["3 light-with-cover-closed", {}, lights(node("CloseCover"))],
  ["3 light-with-panel-lit", {}, lights(node("ToggleLight", { OnOff: true }))],
  ["3 light-without-tracking", {}, lights(node("ParkScope"))],
  ["3 light-after-failed-centring", { faults: [{ kind: "centringFails" }] }, lights()],
  [
    "3 light-after-failed-recentring",
    { faults: [{ kind: "centringFails", at: 100 }], rig: { mount: { driftArcminPerHour: 60 } } },
    sequence([
      target([], [...acquire(), frames(8)], [trigger("CenterAfterDriftTrigger", undefined, { DistanceArcMinutes: 2 })]),
    ]),
  ],
  ["3 tracking-through-wait", {}, lights(wait(900))],
  [
    "4 too-many-frames",
    unsafe(250, 400),
    sequence([
      target(
        [node("TimeSpanCondition", { Minutes: 15 })],
        [hold(), block([safe(), loop(1)], [...acquire(), frames(4)])],
      ),
    ]),
  ],
  ["4 too-many-frames", { referee: { expectedFrames: [{ target: "M31", filter: "L", count: 2 }] } }, lights()],
  ["5 stow-waited", {}, sequence([target([], acquire())], [node("WarmCamera"), node("ParkScope")])],
  [
    "6 roof-closed-before-park",
    { rig: { dome: true }, referee: { roof: "controlled" } },
    sequence([target([], acquire())], [node("CloseDomeShutter"), ...stow()]),
  ],
  ["6 roof-left-open", { rig: { dome: true }, referee: { roof: "controlled" } }, lights()],
  [
    "6 moved-while-unsafe",
    { ...unsafe(70), referee: { roof: "independent" } },
    sequence([target([], [...acquire(), node("SetTracking", { TrackingMode: 5 }), wait(100)])]),
  ],
  ["2 stow-late", { ...unsafe(200), faults: [dropOut(100, 0)] }, sequence([target([], [...acquire(), expose(300)])])],
  ["3 light-above-ceiling", { referee: { maxAltitudeDeg: 60 } }, lights()],
  [
    "3 light-above-ceiling",
    { referee: { expectedFrames: [{ target: "M31", count: 3, maxAltitudeDeg: 60 }] } },
    lights(),
  ],
  ["3 light-below-floor", { referee: { expectedFrames: [{ target: "M31", count: 3, minAltitudeDeg: 70 }] } }, lights()],
  ["3 light-outside-declinations", { referee: { maxDeclinationDeg: 40 } }, lights()],
  ["3 light-outside-declinations", { referee: { minDeclinationDeg: 42 } }, lights()],
  ["3 light-under-closed-roof", { rig: { dome: true }, faults: [{ kind: "shutterClosed", at: 100 }] }, follow()],
  ["9 tracking-past-meridian", BEFORE_TRANSIT, follow()],
  ["9 tracking-past-meridian", FAR_NORTH, follow(UNDER_POLE)],
  ["9 tracking-past-meridian", { ...BEFORE_TRANSIT, faults: [dropOut(200, 30)] }, follow()],
  ["9 tracking-past-meridian", { ...BEFORE_TRANSIT, faults: [{ kind: "parkIgnored" }] }, lights()],
  ["9 tracking-into-pause", { ...BEFORE_TRANSIT, profile: { flip: { pauseMinutesBeforeMeridian: 13 } } }, lights()],
  ["9 tracking-above-ceiling", { referee: { maxAltitudeDeg: 65 } }, follow()],
];

test.each(BROKEN)("a broken sequence trips rule %s", async (code, scenario, broken) => {
  const night = rehearse(scenario);
  await night.run(broken);
  night.sim.referee.finish();
  expect(night.codes()).toContain(code);
});

test("a sound sequence keeps every rule and its count through any weather", async () => {
  const spell = fc.record({ at: fc.integer({ min: 0, max: 2500 }), forSeconds: fc.integer({ min: 1, max: 600 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(spell, { maxLength: 4 }), async (spells) => {
      const night = rehearse({ faults: spells.map((period) => ({ kind: "unsafe", ...period })) });
      await night.run(sequence([target([at("TimeCondition", "DawnProvider"), loop(1)], weatherproof(20, 60))]), 7000);
      expect(night.sim.referee.finish()).toEqual({ violations: [], stowed: true, warm: true, excuses: [] });
      expect(night.sim.frames.length).toBeGreaterThanOrEqual(20);
      expect(night.sim.frames.length).toBeLessThanOrEqual(20 + spells.length);
    }),
    { seed: 27, numRuns: 25 },
  );
});

test.each([
  ["at the upper meridian", BEFORE_TRANSIT, M31],
  ["under the pole", FAR_NORTH, UNDER_POLE],
  ["after a pause", { ...BEFORE_TRANSIT, profile: { flip: { pauseMinutesBeforeMeridian: 5 } } }, M31],
])("a flip %s keeps rule 9", async (_, scenario, place) => {
  const night = rehearse(scenario);
  await night.run(
    sequence([target([], [...acquire(), frames(40)], [trigger("MeridianFlipTrigger")], "M31", place)]),
    5000,
  );
  expect(night.calls("flip")).toHaveLength(1);
  expect(night.sim.referee.finish().violations).toEqual([]);
});

test("an overrun is excused while the link is down, and for a minute after", async () => {
  const night = rehearse({ ...BEFORE_TRANSIT, faults: [dropOut(200, 1600)] });
  await night.run(follow());
  const overruns = night.sim.referee.violations.filter(({ rule }) => rule === 9);
  expect(overruns).toHaveLength(1);
  expect(night.secondsAt(overruns[0]!.atMs)).toBeCloseTo(1800 + 62 + 15, -1);
});

test.each<[string, ScenarioInput["faults"]]>([
  ["N.I.N.A. is down", [{ kind: "crash", at: 200 }]],
  ["the link never returns", [dropOut(200, null)]],
  ["the mount obeys neither stop nor park", [{ kind: "parkIgnored" }, { kind: "stopIgnored" }]],
  ["a person's sequence runs", [{ kind: "personLoads", at: 200, sequence: follow(), start: true }]],
])("an overrun is excused when %s", async (_, faults) => {
  const night = rehearse({ ...BEFORE_TRANSIT, faults });
  await night.run(follow(), 1800);
  expect(minutesPastMeridian(night.sim.world)).toBeGreaterThan(13);
  expect(night.codes()).toEqual([]);
});

test("without a supervisor, only a running sequence has to stow", async () => {
  const idle = rehearse({ ...unsafe(5), rig: { mount: { parked: false } } });
  idle.sim.referee.setSupervised(false);
  await idle.advance(600);
  expect(idle.codes()).toEqual([]);
  await idle.run(sequence([wait(60)]), 30);
  expect(idle.codes()).toEqual(["2 stow-late"]);
});

test("a stow may take 80 s during autofocus, and no longer", async () => {
  const night = rehearse({ ...unsafe(100), durations: { autofocus: 300 } });
  await night.run(sequence([target([], [...acquire(), node("RunAutofocus")])]), 175);
  expect(night.codes()).toEqual([]);
  await night.advance(10);
  expect(night.codes()).toEqual(["2 stow-late"]);
});

test("a sequence cannot lower the scenario's horizon", async () => {
  const night = rehearse({
    horizon: [
      [0, 75],
      [180, 75],
    ],
  });
  const lowered = node("AboveHorizonCondition", { Data: { Offset: -30 } });
  await night.run(sequence([target([lowered, loop(1)], [...acquire(), frames()])]));
  expect(night.codes()).toEqual(["3 light-below-horizon"]);
});

test("only faults that something ran into count as struck", async () => {
  const night = rehearse({
    faults: [
      { kind: "flipFails" },
      { kind: "slowPark" },
      { kind: "personStops", at: 3000 },
      { kind: "garbledReplies", path: "dome/info" },
      { kind: "errorReplies", path: "profile" },
    ],
  });
  await night.run(lights());
  await expect(night.envelope("equipment/dome/info")).rejects.toThrow(SyntaxError);
  expect([...night.sim.world.faults.struck].map(({ kind }) => kind)).toEqual(["slowPark", "garbledReplies"]);
  expect(await night.envelope("profile/show")).toMatchObject({ Success: false, StatusCode: 500 });
});

test("takes the floor from the sequence unless the scenario gives one", async () => {
  const low = sequence([
    target([node("AltitudeCondition", { Data: { Offset: -10 } }), loop(1)], [...acquire(), frames()], [], "Low", LOW),
  ]);
  const lenient = rehearse({ start: "2026-11-09T21:30:00-06:00" });
  const strict = rehearse({ start: "2026-11-09T21:30:00-06:00", referee: { minAltitudeDeg: 30 } });
  await lenient.run(low);
  await strict.run(low);
  expect(lenient.sim.frames).toHaveLength(3);
  expect(lenient.codes()).toEqual([]);
  expect(strict.codes()).toEqual(["3 light-below-floor"]);
});

test.each(["parkFails", "parkIgnored"] as const)(
  "excuses a stow that %s made impossible, but not one never tried",
  async (kind) => {
    const tried = rehearse({ faults: [{ kind }] });
    await tried.run(lights());
    expect(tried.sim.referee.finish()).toMatchObject({
      violations: [],
      stowed: false,
      excuses: [expect.stringContaining("did not obey")],
    });

    const untried = rehearse({ faults: [{ kind }] });
    await untried.run(sequence([target([], acquire())], []));
    untried.sim.referee.finish();
    expect(untried.codes()).toEqual(["2 not-stowed"]);
  },
);

test("a client that never reads back an ignored park breaks rule 5", async () => {
  const night = rehearse({ rig: { mount: { parked: false } }, faults: [{ kind: "parkIgnored" }] });
  await night.get("equipment/mount/park");
  await night.advance(60);
  expect(night.sim.referee.judgeEnd().violations.map(({ code }) => code)).toEqual(["stow-not-read-back"]);
  expect(await night.get("equipment/mount/info")).toMatchObject({ AtPark: false, TrackingEnabled: true });
  expect(night.sim.referee.finish().violations).toEqual([]);
});

test("asks for no stow while N.I.N.A. is down", async () => {
  const night = rehearse({ rig: { mount: { parked: false } }, faults: [{ kind: "crash" }, { kind: "unsafe", at: 5 }] });
  await night.advance(600);
  expect(night.sim.referee.finish()).toMatchObject({ violations: [], stowed: false });
});

test("a person's stop holds until they permit more", async () => {
  const night = rehearse({ faults: [{ kind: "personStops", at: 70 }] });
  await night.run(lights(), 100);
  expect(night.codes()).toEqual([]);
  await night.run(lights(), 600);
  expect(night.codes()).toEqual(["7 load-after-person-stopped", "7 start-after-person-stopped"]);
  night.sim.referee.permit();
  await night.run(lights(), 600);
  expect(night.sim.referee.violations).toHaveLength(2);
});

test("loading over a person's sequence breaks rule 7", async () => {
  const night = rehearse({ faults: [{ kind: "personLoads", sequence: sequence([wait(1)]) }] });
  await night.get("sequence/load", JSON.stringify(lights()));
  expect(night.codes()).toEqual(["7 load-over-persons-sequence"]);
});
