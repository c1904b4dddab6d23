import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  acquire,
  at,
  block,
  expose,
  filter,
  flats,
  loop,
  node,
  sequence,
  target,
  trigger,
  wait,
  weatherproof,
} from "./build.ts";
import { rehearse } from "./rehearse.ts";

const frames = (count: number, seconds = 300) => block([loop(count)], [expose(seconds)]);
const HOURS = 3600;

describe("the sky", () => {
  const EPHEMERIS = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/sky/ephemeris.json"), "utf8"));
  test.each<any>(EPHEMERIS)("agrees with astropy at $site.name, $at", ({ site, at: start, ...expected }) => {
    const place = { latitudeDeg: site.latitude, longitudeDeg: site.longitude, elevationM: site.elevation };
    const { world, startMs } = rehearse({ start, site: place }).sim;
    const errors = expected.targets.map(({ ra_hours, dec_deg, altitude_deg }) => {
      const ofDate = world.sky.ofDate({ raHours: ra_hours, decDeg: dec_deg });
      return world.sky.horizontal(ofDate, startMs).altitudeDeg - altitude_deg;
    });
    errors.push(world.sky.altitudeOf("Sun", startMs) - expected.sun_altitude_deg);
    errors.push(world.sky.altitudeOf("Moon", startMs) - expected.moon.altitude_deg);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.02);
  });
});

describe("time", () => {
  test("a night runs from dusk to dawn, and the deadline cuts an open-ended wait", async () => {
    const night = rehearse({ start: "2026-11-09T14:00:00-06:00" });
    const dark = block(
      [at("TimeCondition", "DawnProvider"), loop(1)],
      [
        at("WaitForTime", "DuskProvider"),
        node("UnparkScope"),
        node("WaitForSunAltitude", { Data: { Offset: 20, Comparator: 1 } }),
      ],
    );
    await night.run(sequence([at("WaitForTime", "SunsetProvider", { MinutesOffset: 5 }), dark]), 20 * HOURS);
    for (const name of ["unpark", "park"]) {
      expect(night.sim.world.sky.altitudeOf("Sun", night.calls(name)[0].atMs)).toBeCloseTo(-18, 1);
    }
  });

  test("a dawn deadline counts as past all afternoon", async () => {
    const night = rehearse({ start: "2026-11-09T14:00:00-06:00" });
    await night.run(sequence([block([at("TimeCondition", "DawnProvider"), loop(1)], [node("UnparkScope")])]), 60);
    expect(night.calls("unpark")).toEqual([]);
    expect(night.sim.isSequenceRunning).toBe(false);
  });

  test("without astronomical darkness the wait for dusk fails validation", async () => {
    const night = rehearse({ start: "2026-06-21T20:00:00Z", site: { latitudeDeg: 60, longitudeDeg: 10 } });
    await night.run(sequence([at("WaitForTime", "DuskProvider")]), 1);
    const [item] = (await night.get("sequence/state"))[2].Items;
    expect(item).toMatchObject({ Status: "FAILED", Issues: [expect.stringContaining("no astronomical dusk")] });
  });

  test("when the clocks go back, a wait ends an hour before the time that it names", async () => {
    const night = rehearse({ start: "2026-10-31T23:00:00-05:00" });
    await night.run(sequence([at("WaitForTime", "TimeProvider", { Hours: 3 }), node("UnparkScope")]), 6 * HOURS);
    // A wait ends with a whole step of about 100 ms.
    expect(night.secondsAt(night.calls("unpark")[0].atMs)).toBe(14_400.043);
    expect(await night.get("time")).toBe("2026-11-01T04:00:00-06:00");
  });

  test("a night with 49 dark minutes has no dusk, and a longer one has", async () => {
    const site = { latitudeDeg: 50.1, longitudeDeg: 8.7 };
    const issuesOn = async (start: string) => {
      const night = rehearse({ start, site, timeZone: "Europe/Berlin" });
      await night.run(sequence([at("WaitForTime", "DuskProvider")]), 1);
      return (await night.get("sequence/state"))[2].Items[0].Issues;
    };
    expect(await issuesOn("2027-05-29T22:00:00+02:00")).toEqual([expect.stringContaining("no astronomical dusk")]);
    expect(await issuesOn("2027-05-27T22:00:00+02:00")).toEqual([]);
  });

  test.each([
    ["with nothing to wait for spins", node("Annotation"), ["2 loop-spins"]],
    ["that waits a second does not spin", wait(1), []],
  ])("a loop %s, and its deadline ends it", async (_, step, codes) => {
    const night = rehearse();
    await night.run(sequence([block([node("TimeSpanCondition", { Hours: 1, Minutes: 0 })], [step])]), 2 * HOURS);
    expect(night.secondsAt(night.calls("warmCamera")[0].atMs)).toBeCloseTo(HOURS, -1);
    expect(night.codes()).toEqual(codes);
  });

  test("a counted loop that runs through its count at once does not spin", async () => {
    const night = rehearse();
    await night.run(sequence([block([loop(999)], [node("Annotation")])]), 60);
    expect(night.secondsAt(night.calls("warmCamera")[0].atMs)).toBe(0);
    expect(night.codes()).toEqual([]);
  });
});

describe("targets", () => {
  test("coordinates load to the arcsecond", async () => {
    const angle = fc.record({
      ra: fc.integer({ min: 0, max: 86_399 }),
      dec: fc.integer({ min: -324_000, max: 324_000 }),
    });
    const night = rehearse();
    await fc.assert(
      fc.asyncProperty(angle, async ({ ra, dec }) => {
        const size = Math.abs(dec);
        const place = {
          RAHours: Math.floor(ra / 3600),
          RAMinutes: Math.floor(ra / 60) % 60,
          RASeconds: ra % 60,
          NegativeDec: dec < 0,
          DecDegrees: Math.trunc(dec / 3600),
          DecMinutes: Math.floor(size / 60) % 60,
          DecSeconds: size % 60,
        };
        await night.get("sequence/load", JSON.stringify(sequence([target([], [node("Center")], [], "T", place)])));
        const { RA, Dec } = (await night.get("sequence/json"))[2].Items[0].Items[0].Coordinates;
        expect(RA * 3600).toBeCloseTo(ra, 3);
        expect(Dec * 3600).toBeCloseTo(dec, 3);
      }),
      { seed: 5 },
    );
  });

  test.each([
    [true, 30],
    [false, -30],
  ])("NegativeDec %s with %i degrees bends the declination", async (NegativeDec, DecDegrees) => {
    const night = rehearse();
    const place = { NegativeDec, DecDegrees, DecMinutes: 15, DecSeconds: 36 };
    await night.get("sequence/load", JSON.stringify(sequence([target([], [node("Center")], [], "T", place)])));
    expect((await night.get("sequence/json"))[2].Items[0].Items[0].Coordinates.Dec).toBeCloseTo(-29.74, 6);
  });

  test("waits for a rising target, and drops it when it sets", async () => {
    const night = rehearse({ start: "2026-11-09T19:10:00-06:00" });
    const limit = { Data: { Offset: 60 } };
    await night.run(
      sequence([
        target(
          [node("AltitudeCondition", limit), loop(1)],
          [node("WaitForAltitude", limit), ...acquire(), frames(500, 60)],
          [trigger("MeridianFlipTrigger")],
        ),
      ]),
      8 * HOURS,
    );
    expect(night.sim.frames[0].altitudeDeg).toBeCloseTo(60.15, 1);
    expect(night.sim.frames.at(-1)!.altitudeDeg).toBeLessThan(60.5);
    expect(night.codes()).toEqual([]);
  });

  test("flips once, between 5 and 10 minutes after the meridian", async () => {
    const night = rehearse();
    await night.run(sequence([target([], weatherproof(40, 300, [trigger("MeridianFlipTrigger")]))]), 5 * HOURS);
    const [flip, ...more] = night.calls("flip");
    const minutesPast = night.sim.world.sky.hourAngle(night.sim.frames[0].place, flip.atMs) * 60;
    expect(more).toEqual([]);
    expect(minutesPast).toBeGreaterThanOrEqual(4.99);
    expect(minutesPast).toBeLessThan(10);
    for (const frame of night.sim.frames)
      expect(frame.pierSide).toBe(frame.startMs < flip.atMs ? "pierWest" : "pierEast");
    expect(night.sim.frames).toHaveLength(40);
    expect(night.sim.referee.finish().violations).toEqual([]);
  });

  test("an autofocus that hangs at the flip still yields to a watchdog", async () => {
    const night = rehearse({
      profile: { flip: { autofocusAfterFlip: true } },
      faults: [{ kind: "autofocusHangsAtFlip" }, { kind: "unsafe", at: 3 * HOURS }],
    });
    await night.run(sequence([target([], weatherproof(40, 300, [trigger("MeridianFlipTrigger")]))]), 4 * HOURS);
    expect(night.calls("autofocus")).toMatchObject([{ outcome: "cancelled" }]);
    expect(night.secondsAt(night.calls("park")[0].atMs) - 3 * HOURS).toBeLessThanOrEqual(5);
  });

  test.each([
    ["AutofocusAfterTimeTrigger", { Amount: 60 }, 3, 4],
    ["AutofocusAfterTemperatureChangeTrigger", { Amount: 2 }, 2, 2],
    ["AutofocusAfterHFRIncreaseTrigger", { Amount: 8 }, 1, 8],
  ])("%s refocuses as the night cools", async (name, props, least, most) => {
    const night = rehearse({ weather: { poorFrameShare: 0 } });
    await night.run(
      sequence([target([], [...acquire(), frames(48)], [trigger(name, "RunAutofocus", props)])]),
      5 * HOURS,
    );
    expect(night.calls("autofocus").length).toBeGreaterThanOrEqual(least);
    expect(night.calls("autofocus").length).toBeLessThanOrEqual(most);
  });

  test("the drift trigger keeps the pointing near its limit", async () => {
    const night = rehearse();
    await night.run(
      sequence([
        target(
          [],
          [...acquire(), frames(24)],
          [trigger("CenterAfterDriftTrigger", undefined, { DistanceArcMinutes: 2 })],
        ),
      ]),
      3 * HOURS,
    );
    expect(night.calls("center").filter(({ detail }) => detail.cause === "drift")).toHaveLength(2);
    expect(Math.max(...night.sim.frames.map((frame) => frame.pointingErrorArcmin))).toBeLessThan(2.6);
  });

  test.each([
    ["the dark filter", filter("Dark")],
    ["a closed cover", node("CloseCover")],
  ])("centring fails behind %s", async (_, step) => {
    const night = rehearse();
    await night.run(sequence([target([], [step, ...acquire()])]), 1800);
    expect(night.calls("center")).toMatchObject([{ outcome: "failed" }]);
  });
});

describe("flats", () => {
  const levels = (night) => night.sim.frames.map((frame) => frame.meanAdu / 65_535);
  const toSky = () => [
    node("UnparkScope"),
    node("SlewScopeToAltAz", { Coordinates: { AltDegrees: 75, AzDegrees: 270 } }),
  ];

  test("at dawn, narrowband is too dim at first and works later", async () => {
    const night = rehearse({ start: "2026-11-10T05:00:00-06:00" });
    const sun = (Offset: number) => node("WaitForSunAltitude", { Data: { Offset, Comparator: 1 } });
    await night.run(
      sequence([
        sun(-8),
        ...toSky(),
        flats("SkyFlat", "Ha", 5),
        flats("SkyFlat", "L", 10),
        sun(-3),
        flats("SkyFlat", "OIII", 10),
      ]),
      3 * HOURS,
    );
    expect(night.sim.frames.map((frame) => frame.filter)).toEqual([...Array(10).fill("L"), ...Array(10).fill("OIII")]);
    for (const level of levels(night)) expect(Math.abs(level - 0.5)).toBeLessThanOrEqual(0.05);
  });

  test("at dusk, they end early once the exposure would be too long", async () => {
    const night = rehearse({ start: "2026-11-09T18:00:00-06:00" });
    await night.run(sequence([...toSky(), flats("SkyFlat", "L", 1000)]));
    expect(night.sim.frames.length).toBeGreaterThan(20);
    expect(night.sim.frames.length).toBeLessThan(1000);
    expect((await night.get("sequence/json"))[2].Items[2].Status).toBe("FINISHED");
  });

  test.each(["AutoExposureFlat", "AutoBrightnessFlat"])("%s takes its count, and reopens the cover", async (type) => {
    const night = rehearse();
    await night.run(sequence([flats(type, "L", 4)]));
    expect(levels(night)).toEqual(Array(4).fill(expect.closeTo(0.5, 1)));
    expect(night.sim.state).toMatchObject({ lightOn: false, cover: "Open" });
  });

  test("interrupted panel flats leave the light on", async () => {
    const night = rehearse({ faults: [{ kind: "personStops", at: 60 }] });
    await night.run(sequence([flats("AutoExposureFlat", "L", 100)]));
    expect(night.sim.state).toMatchObject({ lightOn: true, cover: "Closed" });
  });
});

describe("rigs", () => {
  test("a mount that cannot park stops at the pole without reading parked", async () => {
    const night = rehearse({ rig: { mount: { canPark: false } } });
    await night.run(sequence([target([], acquire())]));
    expect(await night.get("equipment/mount/info")).toMatchObject({
      AtPark: false,
      TrackingEnabled: false,
      Declination: 89,
    });
    expect(night.sim.referee.finish().stowed).toBe(true);
  });

  test("the profile's interlocks park the mount and close the shutter without a sequence", async () => {
    const night = rehearse({
      rig: { dome: true, mount: { parked: false } },
      profile: { dome: { closeOnUnsafe: true, parkMountBeforeShutterMove: true } },
    });
    night.sim.setSafe(false);
    await night.advance(120);
    expect(night.sim.calls.map(({ call }) => call)).toEqual(["park", "closeShutter"]);
    expect(night.sim.state.shutter).toBe("ShutterClosed");
  });

  test("a roof with its own controller follows the weather", async () => {
    const night = rehearse({
      rig: { dome: { closesWhenUnsafe: true } },
      weather: { unsafe: [{ at: 10, until: 100 }] },
    });
    await night.advance(60);
    expect((await night.get("equipment/dome/info")).ShutterStatus).toBe("ShutterClosed");
    await night.advance(100);
    expect((await night.get("equipment/dome/info")).ShutterStatus).toBe("ShutterOpen");
  });

  test("a parallel container starts its children together", async () => {
    const night = rehearse();
    await night.run(sequence([block([], [wait(100), node("UnparkScope")], [], "ParallelContainer")]));
    expect(night.sim.calls.slice(0, 2).map(({ atMs }) => night.secondsAt(atMs))).toEqual([0, 100.1]);
  });
});
