import { rmSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { expect, it } from "vitest";
import { serve, Simulator } from "../../simulator/index.ts";
import { at, beginNight, lightsOf } from "../report/support.ts";
import { connectTools } from "../support/observatory.ts";

const SCENARIO = { plugins: ["Advanced API"], profile: { fileType: "XISF" as const } };
const FAULTS = [
  { kind: "thinCloud" as const, at: at("20:00"), until: at("20:40") },
  { kind: "softFocus" as const, at: at("21:10"), until: at("21:30") },
];

/** How many of the 40 lights each tool takes for kept. */
const KEPT: Record<string, (data: any) => number> = {
  get_season: ({ targets }) => Math.round(targets[0].goals[0].hours_kept * 12),
  get_night_status: ({ progress }) => Math.round(progress[0].hours_kept * 12),
  plan_night: ({ blocks }) => 40 - sumBy(blocks, ({ frames }: any) => sumBy(frames, ({ count }: any) => count)),
  list_frames: ({ frames }) => frames.filter(({ verdict }: any) => verdict === "kept").length,
  write_report: ({ remaining }) => Math.round(remaining[0].hours_kept * 12),
};

it("grades a night with no Session Metadata alike in every tool, also after N.I.N.A. has forgotten it", async () => {
  const night = await beginNight({ ...SCENARIO, faults: FAULTS }, "- M31 L 300s x 40 from 19:10\n");
  await night.runTo(at("09:00"));
  const lights = lightsOf(night);
  const most = Math.max(...lights.map(({ stars }) => stars!));
  const ruined = lights.filter(({ stars, hfr }) => stars! < most / 3 || hfr! > 3).map(({ path }) => path);
  expect([lights.length, ruined.length > 8]).toEqual([40, true]);

  for (const [name, kept] of Object.entries(KEPT)) {
    rmSync(join(night.dir, ".nina-planner", "ledger"), { recursive: true });
    const { ok } = await connectTools(night.env, night.dir);
    expect.soft(kept((await ok(name)).data), name).toBe(40 - ruined.length);
  }

  const restarted = new Simulator({ scenario: SCENARIO, startMs: Date.parse(at("10:00")), imagesDir: night.imagesDir });
  const served = await serve(restarted, { port: 0, speed: 0 });
  try {
    const { ok } = await connectTools({ NINA_ENDPOINT: served.endpoint }, night.dir);
    const { frames } = (await ok("list_frames", { verdict: "rejected" })).data;
    expect(frames.map(({ path }: any) => path)).toEqual(ruined);
    const { data } = await ok("write_report");
    expect(data.lights).toMatchObject({ planned: 40, taken: 40, rejected: ruined.length });
    expect(data.rejected.map(({ reason }: any) => reason)).toEqual(frames.map(({ reason }: any) => reason));
  } finally {
    await served.close();
  }
}, 120_000);
