import { expect, test } from "vitest";
import { findNight, findSunCrossingMs, moonPath, moonTrack, targetTrack } from "../../mcp/sky/ephemeris.ts";
import { describeVisibility } from "../../mcp/sky/visibility.ts";
import { bandOf, DEFAULT_MOON_LIMITS, requiredSeparationDeg } from "../../mcp/sky/moon-avoidance.ts";
import { targetWindows } from "../../mcp/sky/windows.ts";
import { DAY_MS, HOUR_MS } from "../../mcp/base/time.ts";
import { problem, siteOf, skyFixture, TEXAS } from "../schedule/problems.ts";

const near = (actual: number, expected: number, within: number) =>
  expect(Math.abs(actual - expected)).toBeLessThan(within);

test.each(skyFixture("ephemeris"))("$site.name at $at agrees with astropy", (expected) => {
  const site = siteOf(expected.site);
  const atMs = Date.parse(expected.at);
  const rig: any = { profile: { site }, horizon: [], zone: () => 0 };
  const targets = expected.targets.map(({ name, ra_hours, dec_deg }: any) => ({
    name,
    raHours: ra_hours,
    decDeg: dec_deg,
  }));
  const { sky, rows }: any = describeVisibility(rig, targets, atMs, {});
  near(sky.sun_altitude_deg, expected.sun_altitude_deg, 0.01);
  near(sky.moon.altitude_deg, expected.moon.altitude_deg, 0.01);
  near(sky.moon.illumination, expected.moon.illumination, 0.005);
  near(moonPath(site)(atMs).separationDeg(moonTrack(site, atMs)), 0, 0.01);
  if (!expected.night) expect(sky.night).toBeNull();
  else for (const edge of ["dusk", "dawn"]) near(Date.parse(sky.night[edge]), Date.parse(expected.night[edge]), 10_000);
  for (const [index, target] of expected.targets.entries()) {
    for (const key of ["altitude_deg", "azimuth_deg", "moon_separation_deg"]) near(rows[index][key], target[key], 0.01);
  }
});

const { night } = problem([]);

test("a night has the same ends whenever it is asked for, and the next begins at dawn", () => {
  for (const atMs of [night.startMs - 9 * HOUR_MS, night.startMs, night.endMs - 1])
    expect(findNight(TEXAS, atMs, "astronomical")).toEqual(night);
  near(findNight(TEXAS, night.endMs, "astronomical")!.startMs, night.startMs + DAY_MS, 120_000);
  near(findSunCrossingMs(TEXAS, night.startMs + HOUR_MS, -18, "rising", DAY_MS)!, night.endMs, 1500);
  expect(findSunCrossingMs(TEXAS, night.startMs + HOUR_MS, -18, "setting", 12 * HOUR_MS)).toBeNull();
});

test("the polar night is cut into days", () => {
  const atMs = Date.parse("2026-06-21T00:00:00Z");
  const dark = findNight({ latitudeDeg: -90, longitudeDeg: 0, elevationM: 2800 }, atMs, "astronomical");
  expect(dark).toEqual({ startMs: atMs - 12 * HOUR_MS, endMs: atMs + 12 * HOUR_MS });
});

test("a tree splits a window in two, at its own azimuths", () => {
  const m42 = { raHours: 5.588, decDeg: -5.39 };
  const horizon = [
    [0, 0],
    [150, 0],
    [150.01, 70],
    [160, 70],
    [160.01, 0],
    [360, 0],
  ].map(([azimuthDeg, altitudeDeg]) => ({ azimuthDeg, altitudeDeg }));
  const windows = targetWindows(TEXAS, m42, night, { minAltitudeDeg: 30, horizonOffsetDeg: 2, horizon });
  const track = targetTrack(TEXAS, m42, night.startMs);
  expect(windows).toHaveLength(2);
  near(track.altitudeDeg(windows[0].startMs), 30, 0.01);
  near(track.azimuthDeg(windows[0].endMs), 150, 0.03);
  near(track.azimuthDeg(windows[1].startMs), 160, 0.03);
});

test("the required Moon separation halves at its width", () => {
  expect([0, -14].map((days) => requiredSeparationDeg(DEFAULT_MOON_LIMITS.broadband, days))).toEqual([120, 60]);
  expect([0, 7].map((days) => requiredSeparationDeg(DEFAULT_MOON_LIMITS.narrowband, days))).toEqual([60, 30]);
});

test("filters are classified as people spell them", () => {
  const narrow =
    "Ha,HA,H-alpha,H_Alpha,Hα,H,O,S,Oiii,O3,O-III,SII,S2,[NII],Ha 3nm,Ha7nm,HaOIII,L-eXtreme,L-eNhance,L-Ultimate,ALP-T,NBZ,Dual Band,Duo-Band,Antlia 3nm";
  const broad = "L,Lum,Luminance,R,G,B,Red,Green,Blue,Clear,UV/IR,L-Pro,CLS,OSC,None,Sloan r,L-Quad Enhance,IR 850nm";
  expect(narrow.split(",").filter((name) => bandOf(name) !== "narrowband")).toEqual([]);
  expect([...broad.split(","), "", null].filter((name) => bandOf(name) !== "broadband")).toEqual([]);
});
