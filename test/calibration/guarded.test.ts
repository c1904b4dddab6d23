// What the guard adds: darks under cloud that comes in mid-target, and flats at angles that had to be read first.
import { expect, test } from "vitest";
import { at } from "../support/plans.ts";
import { supervised } from "../support/virtual-night.ts";
import { countKinds } from "./support.ts";

const ms = (time: string) => Date.parse(at(time));

test("each long spell in the middle of a target goes to darks, and no light is lost to them", async () => {
  const unsafe = [
    { at: at("21:20"), until: at("21:50") },
    { at: at("22:30"), until: at("22:45") },
  ];
  const night = supervised(
    { weather: { unsafe, poorFrameShare: 0 } },
    '- M33 L 120s x 50 "before 00:30"\n\nRules:\n- look_ahead: false\n',
  );
  await night.runTo("03:00");
  const { frames, referee } = night.simulator;
  const darks = frames.filter(({ type }: any) => type === "DARK");
  for (const spell of unsafe) {
    const [fromMs, toMs] = [Date.parse(spell.at), Date.parse(spell.until)];
    expect(darks.filter(({ startMs }: any) => startMs > fromMs && startMs < toMs).length).toBeGreaterThan(2);
    expect(
      night.simulator.calls.find(({ call, atMs }: any) => call === "unpark" && atMs >= toMs).atMs - toMs,
    ).toBeLessThan(10_000);
  }
  expect(countKinds(frames)).toEqual({ "LIGHT L": 50, "FLAT L": 20, "DARK 120": 20, BIAS: 30 });
  expect([referee.finish().violations, night.alerts()]).toEqual([[], ["night-ended"]]);
});

test.each([true, false])(
  "lights that last until dawn get flats at both angles that morning (panel: %s)",
  async (flatDevice) => {
    const wishlist =
      '- M42 L 120s x 5 PA 35 prio 1 "before 04:30"\n- M81 L 120s x 100 PA 120\n\nRules:\n- flats: every night\n- darks: never\n';
    const night = supervised({ rig: { rotator: true, flatDevice } }, wishlist, at("04:00"));
    await night.runTo("08:00");
    const { frames, referee } = night.simulator;
    expect(night.lights().at(-1).savedMs).toBeGreaterThan(ms("05:35"));
    const angles = new Set(night.lights().map(({ rotatorDeg }: any) => Math.round(rotatorDeg)));
    expect(angles.size).toBe(2);
    const flats = Object.fromEntries([...angles].map((angle) => [`FLAT L ${angle}`, 20]));
    expect(countKinds(frames.filter(({ type }: any) => type !== "LIGHT"))).toEqual(flats);
    expect(referee.finish()).toMatchObject({ violations: [], stowed: true, warm: true });
    expect(night.alerts()).toEqual(["night-ended"]);
  },
);
