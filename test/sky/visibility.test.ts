import { expect, test } from "vitest";
import { startObservatory } from "../support/observatory.ts";

test("names and coordinates get tonight's windows, by N.I.N.A.'s clock", async () => {
  const { ok } = await startObservatory();
  const { data } = await ok("get_visibility", {
    targets: ["m31", { name: "Mine", ra_hours: 0.7123, dec_deg: 41.269 }, { name: "47 Tuc" }],
  });
  const [named, placed, southern] = data.targets;
  expect(data.at).toBe("2026-11-09T17:00:00-06:00");
  expect(data.night.dusk).toMatch(/^2026-11-09T19:0/);
  expect(named.altitude_deg).toBeCloseTo(placed.altitude_deg, 1);
  expect(named.transit).toMatch(/^2026-11-09T22:0/);
  expect(named.windows).toEqual([{ start: data.night.dusk, end: expect.stringMatching(/^2026-11-10T03:/) }]);
  expect(southern.windows).toEqual([]);
});

test("a time with no zone is the observatory's, and limits can be changed", async () => {
  const { ok } = await startObservatory();
  const { data } = await ok("get_visibility", { targets: ["M31"], at: "2026-11-09T22:05", min_altitude: 75 });
  expect(data.at).toBe("2026-11-09T22:05:00-06:00");
  expect(data.targets[0].altitude_deg).toBeCloseTo(80.1, 0);
  expect(data.targets[0].windows[0].start).toMatch(/^2026-11-09T21:/);
});

test("a night with no astronomical darkness offers nautical twilight", async () => {
  const { ok } = await startObservatory({
    scenario: { site: { latitudeDeg: 52.5, longitudeDeg: 13.4 } },
    start: "2026-06-14T20:00:00+02:00",
  });
  const { data } = await ok("get_visibility", { targets: ["M13"] });
  expect(data).toMatchObject({ night: null, note: expect.stringContaining("nautical"), targets: [{ windows: [] }] });
  const nautical = (await ok("get_visibility", { targets: ["M13"], twilight: "nautical" })).data;
  expect(nautical.targets[0].windows).toEqual([{ start: data.nautical_night.dusk, end: data.nautical_night.dawn }]);
});

test("bad input is refused with its remedy, and a long list keeps its text short", async () => {
  const { ok, fails } = await startObservatory();
  expect(await fails("get_visibility", { targets: ["Andromeda Galxy"] })).toContain("M 31");
  expect(await fails("get_visibility", { targets: [{ name: "X", ra_hours: 3 }] })).toContain("dec_deg");
  expect(await fails("get_visibility", { targets: [{ name: "X", ra_hours: 83, dec_deg: 0 }] })).toContain("ra_hours");
  expect(await fails("get_visibility", { targets: [], at: "soonish" })).toContain("not a time");
  const { text, data } = await ok("get_visibility", {
    targets: Array.from({ length: 100 }, (_, index) => `M${index + 1}`),
  });
  expect(data.targets).toHaveLength(100);
  expect(text.length).toBeLessThan(8000);
  expect(text).toContain("Ask again");
});
