import { expect, test } from "vitest";
import { moonlight, scattering, airGlow } from "../../mcp/sky/moonlight.ts";
import { BACKYARD, hoursFor, startSeason, withRules } from "./support.ts";

const SQUID = "- Squid RA 21h11m48s Dec +59d59m00s OIII 600s 20h";
const FULL_MOON_PLAN = `${SQUID}\n- NGC 7000 Ha 20h\n- Elephant's Trunk Ha 20h`;
const NEW_MOON_PLAN = "- Eastern Veil HOO 10h\n- Soul Nebula SHO 20h\n- M31 LRGB 12h";
const FULL_MOON = { scenario: BACKYARD, start: "2026-10-26T16:00:00+01:00" };

test("OIII has a stricter limit than Ha, which a narrowband rule, its filter or its line replaces", async () => {
  const { preview } = await startSeason(FULL_MOON);
  expect((await preview(SQUID)).skipped[0].reason).toMatch(/69° away; tonight OIII needs 89°/);
  const allowed = [
    SQUID.replace("OIII", "Ha"),
    SQUID.replace("OIII", "SII"),
    `${SQUID} moon 50°`,
    `${SQUID}\n\nFilters:\n- OIII  moon 50° 10d`,
    withRules(SQUID, "narrowband_separation_deg: 60"),
  ];
  for (const plan of allowed) expect(hoursFor(await preview(plan), /Squid/), plan).toBeGreaterThan(5);
  const strict = { rules: { moon_avoidance: { narrowband_separation_deg: 100 } } };
  expect((await preview(FULL_MOON_PLAN, strict)).blocks).toEqual([]);
});

test.each([true, false])("a full Moon goes to Ha even where OIII is allowed (look_ahead: %s)", async (look_ahead) => {
  const { preview } = await startSeason(FULL_MOON);
  const moon_avoidance = { narrowband_separation_deg: 60 };
  for (const rules of [{ look_ahead }, { look_ahead, moon_avoidance }]) {
    const night = await preview(FULL_MOON_PLAN, { rules });
    expect(hoursFor(night, /Ha$/)).toBeGreaterThan(7);
    expect(hoursFor(night, /OIII/)).toBeLessThan(0.5);
  }
  const free = await preview(FULL_MOON_PLAN, { rules: { look_ahead: false, moon_avoidance, moon_cost: false } });
  expect(hoursFor(free, /OIII/)).toBeGreaterThan(1);
});

test.each([
  [{ scenario: BACKYARD, start: "2026-10-10T17:00:00+02:00" }, 4.5],
  [{ scenario: BACKYARD, start: "2026-11-09T16:00:00+01:00" }, 3],
  [{}, 3.5],
])("a new Moon gives M31 its broadband hours (%#)", async (options, hours) => {
  const night = await (await startSeason(options)).preview(NEW_MOON_PLAN);
  expect(hoursFor(night, /M31/)).toBeGreaterThan(hours);
  expect(hoursFor(night, /Ha$|SII/)).toBeLessThan(1);
  expect(night.text).toMatch(/"M31": .*moonless hours, which broadband needs/);
});

test("a full Moon 60° away brightens a rural sky by the two to three magnitudes that observers know", () => {
  const magnitudes = 2.5 * Math.log10(1 + moonlight(0, 60) * scattering(60) * airGlow(60));
  expect(magnitudes).toBeGreaterThan(2);
  expect(magnitudes).toBeLessThan(3);
  expect(moonlight(7.4, 60) / moonlight(0, 60)).toBeCloseTo(0.09, 2);
});
