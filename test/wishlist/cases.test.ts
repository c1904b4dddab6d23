// Whole lists, from the file to the plans and frames that come of them. Each is a folder of test/fixtures/wishlists.
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { expect, test } from "vitest";
import { packagePath, readText } from "../../mcp/base/files.ts";
import { separationDeg } from "../../mcp/sky/panes.ts";
import { cometLine } from "../support/comets.ts";
import { expectCleanEnd, framesOf, plansOf } from "../support/nights.ts";
import { EVENING, startObservatory } from "../support/observatory.ts";

async function open(name: string, more: object = {}) {
  const folder = packagePath("test", "fixtures", "wishlists", name);
  const file = join(folder, "scenario.json");
  const scenario = { ...(existsSync(file) && JSON.parse(readText(file))), ...more };
  const observatory = await startObservatory({ scenario, start: scenario.start ?? EVENING });
  cpSync(folder, observatory.dir, { recursive: true, filter: (path) => path !== file });
  const wishlist = readdirSync(folder).find((each) => /\.(?:csv|skylist)$/.test(each));
  const preview = async () => (await observatory.ok("plan_night", { wishlist })).data;
  const run = async () => {
    await observatory.ok("run_night", { wishlist });
    return plansOf(observatory);
  };
  return { ...observatory, preview, run };
}

/** `{ M33: ["L 60s x 30"] }`, over all of the night's blocks. */
function shotsOf({ blocks }: any) {
  const counts: Record<string, Record<string, number>> = {};
  for (const { target, frames } of blocks) {
    for (const { filter_name, exposure_time_seconds, count } of frames) {
      const [own, key] = [(counts[target] ??= {}), `${filter_name} ${exposure_time_seconds}s`];
      own[key] = (own[key] ?? 0) + count;
    }
  }
  const listed = (own: object) => Object.entries(own).map((entry) => entry.join(" x "));
  return Object.fromEntries(Object.entries(counts).map(([target, own]) => [target, listed(own).sort()]));
}

const skipsOf = ({ skipped }: any) => Object.fromEntries(skipped.map(({ target, reason }: any) => [target, reason]));

test.each<[string, number, Record<string, [number, number]>]>([
  ["known-number-refused", 10, { "Hourglass Nebula (Sh2-106)": [20.457, 37.38], "NGC2244-Rosette": [6.533, 4.95] }],
  [
    "ra-degrees-csv",
    1,
    { "field one": [0.7123, 41.269], "field two": [1.5641, 30.66], "field three": [5.5881, -5.391] },
  ],
  ["two-objects", 3, { "M81 & M82": [9.929, 69.37], "Horsehead and Flame": [5.689, -2.16] }],
  ["part-of-an-object", 12, { "Elephant's Trunk": [21.6, 57.5], "Cone Nebula": [6.686, 9.43] }],
  ["off-centre", 8, { "Rosette Nebula": [6.533, 4.95] }],
  ["missing-catalogues", 3, { "Abell 31": [8.903, 8.9], "Arp 273": [2.358, 39.37], "WR 134": [20.17, 36.18] }],
  [
    "missing-nicknames",
    20,
    { "Cygnus Wall": [20.983, 43.58], "Squid Nebula": [21.197, 59.98], "Propeller Nebula": [20.27, 43.68] },
  ],
  [
    "nickname-beats-number",
    20,
    {
      "Ghost Nebula (IC 63)": [0.991, 60.9],
      "Dolphin Nebula (Sh2-188)": [1.51, 58.4],
      "Skull Nebula (NGC 2237)": [6.533, 4.95],
    },
  ],
])("%s points within %d′", async (name, withinArcmin, places) => {
  const plans = await (await open(name)).run();
  expect(plans.map(({ target }) => target).sort()).toEqual(Object.keys(places).sort());
  for (const { target, pointings } of plans) {
    const [raHours, decDeg] = places[target]!;
    const at = { raHours: pointings[0].ra_hours, decDeg: pointings[0].dec_deg };
    expect(separationDeg(at, { raHours, decDeg }) * 60, target).toBeLessThan(withinArcmin);
  }
});

test.each<[string, string[], Record<string, RegExp>]>([
  ["ra-degrees-named", [], { M31: /93° from M 31.*degrees/ }],
  ["csv-status-column", ["M33"], { M31: /done/ }],
  ["csv-equinox-column", [], { "Chart field": /J2000/ }],
  ["epoch-of-date", [], { "Field A": /J2000/, "Field B": /J2000/ }],
  ["csv-names-only", ["M31", "M33"], {}],
  ["skysafari-list", ["M 33", "NGC 2403"], {}],
])("%s plans %j", async (name, planned, reasons) => {
  const night = await (await open(name)).preview();
  expect(Object.keys(shotsOf(night)).sort()).toEqual(planned);
  const expected = Object.entries(reasons).map(([target, reason]) => [target, expect.stringMatching(reason)]);
  expect(skipsOf(night)).toEqual(Object.fromEntries(expected));
});

const maxFr = ["Ha", "OIII", "SII"].map((line) => `Astronomik MaxFR ${line} 6nm`);

test.each<[string, Record<string, string[]>]>([
  ["filter-product-names", { "NGC 281": maxFr.slice(0, 1), "NGC 1499": maxFr }],
  ["filter-numbered-names", { M33: ["1-Lum", "2-Red", "3-Green", "4-Blue"], "NGC 281": ["Ha 6,5nm"] }],
  ["filter-exact-name", { "NGC 281": ["HaO3"] }],
  ["filter-quad-band", { M33: ["LPro"], "NGC 1499": ["FQuad"] }],
  ["dust-gets-narrowband", { "LBN 762": ["L", "R", "G", "B"], "LBN 552": ["L", "R", "G", "B"] }],
  ["nebula-gets-cluster-defaults", { "NGC 2244": ["Ha", "OIII", "SII"] }],
])("%s gets its filters", async (name, filters) => {
  const plans = await (await open(name)).run();
  const got = plans.map(({ target, light_frames }) => [target, light_frames.map((group: any) => group.filter_name)]);
  expect(Object.fromEntries(got)).toEqual(filters);
});

test.each<[string, Record<string, string[]>]>([
  ["csv-frame-columns", { "Heart Nebula": ["Ha 600s x 10"], M33: ["L 60s x 30"] }],
  ["scheduler-export", { M31: ["L 120s x 10"], "Heart Nebula": ["Ha 300s x 20"], M45: ["L 120s x 50"] }],
])("%s gets its frames", async (name, shots) => {
  expect(shotsOf(await (await open(name, { rig: { rotator: true } })).preview())).toEqual(shots);
});

test("a timetable is kept", async () => {
  const night = await (await open("timetable")).preview();
  expect(shotsOf(night)).toEqual({ M33: ["L 60s x 30"], M42: ["Ha 180s x 20"] });
  for (const { target, first_exposure, end } of night.blocks) {
    const [from, until] = target === "M33" ? ["20:00", "22:00"] : ["01:00", "03:30"];
    expect([first_exposure.slice(11, 16) >= from, end.slice(11, 16) <= until]).toEqual([true, true]);
  }
});

test("priorities in words are read", async () => {
  const { understood } = await (await open("csv-priority-words")).preview();
  expect(understood.map(({ as }: any) => /prio \d/.exec(as)?.[0])).toEqual(["prio 1", "prio 3"]);
});

test("slots whose names tell nothing are remarked on", async () => {
  const { notes } = await (await open("filter-unnamed-slots")).preview();
  expect(JSON.stringify(notes)).toMatch(/names tell nothing.*Slot 0 was picked/);
});

test("a line's set point cools the sensor", async () => {
  expect(await (await open("sensor-temperature")).run()).toMatchObject([{ cooler: { setpoint_celsius: -20 } }]);
});

test.each(["altitude-ceiling-rule", "altitude-ceiling-line"])("%s is kept", async (name) => {
  const observatory = await open(name, { start: "2026-11-09T21:30:00-06:00", referee: { maxAltitudeDeg: 75 } });
  await observatory.run();
  await expectCleanEnd(observatory);
  expect(framesOf(observatory)).toHaveLength(20);
});

test("a season's list is understood whole, and runs", async () => {
  const observatory = await open("season");
  const { understood, notes } = await observatory.preview();
  expect(understood.map(({ as }: any) => as.replace(/ +/g, " "))).toEqual([
    "Heart Nebula SII 10h; Ha OIII 5h each",
    "M33 L R G B 3h each finish first",
    "Soul Nebula 2x2 mosaic 15% Ha 300s x 24",
    "M31 L 120s x 120; R G B 120s x 40; Ha 300s x 36",
    "Eastern Veil Ha OIII 5h each",
    "NGC 7000 SII Ha OIII 3h each",
    "Elephant's Trunk Ha 6h; OIII SII 4h each",
    "Iris Nebula L R G B 2h each when the moon is down",
    "M45 R G B 60s x 60",
    "M42 L 10s x 60; L 120s x 30; R G B 60s x 20 above 20°",
    "Squid Nebula OIII 600s 20h when the moon is down",
    "Bubble Nebula SII Ha OIII 2h40m each; R G B 30s x 20",
    "Shark Nebula L R G B 2h30m each",
    "Horsehead Ha 5h within 2h of the meridian",
    "M81 and M82 L R G B 2h30m each from 2026-12-01",
  ]);
  expect(notes).toEqual([]);
  await observatory.run();
  await expectCleanEnd(observatory);
  expect(framesOf(observatory).length).toBeGreaterThan(50);
});

test("a portable rig's list is understood whole, and runs", async () => {
  const observatory = await open("portable");
  observatory.write("CometEls.txt", cometLine({ name: "10P/Tempel", incl: 25, node: 130, peri: 290 }));
  const night = await observatory.preview();
  expect(skipsOf(night)).toEqual({ M45: expect.stringMatching(/Too low/) });
  expect(night.notes.filter(({ text }: any) => !/no filter wheel/.test(text))).toEqual([]);
  await observatory.run();
  await expectCleanEnd(observatory);
  expect(Object.keys(shotsOf(night)).sort()).toEqual(["Carina Nebula", "Comet 10P/Tempel", "Tarantula"]);
  // Four hours of darkness do not surely hold all 66 frames, so the last few of Carina's are not promised.
  const promised = night.blocks.flatMap(({ target, frames }: any) => (target === "Carina Nebula" ? frames : []));
  const taken = (name: string) => framesOf(observatory).filter(({ path }) => path.includes(name)).length;
  expect([taken("Tarantula"), taken("Tempel")]).toEqual([12, 30]);
  expect(taken("Carina")).toBeGreaterThanOrEqual(
    Math.max(
      sumBy(promised, ({ count }: any) => count),
      21,
    ),
  );
  expect(taken("Carina")).toBeLessThanOrEqual(24);
});
