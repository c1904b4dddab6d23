import { expect, test } from "vitest";
import { hoursFor, startSeason, withRules } from "./support.ts";

const SINGLE = { rules: { look_ahead: false } };
const reasonOf = (night: any, name: string) => night.blocks.find(({ target }: any) => target === name).reason;

test("a target that is about to set goes before favourites that can wait, and says why", async () => {
  const { preview } = await startSeason({ start: "2026-12-06T17:00:00-06:00" });
  const plan = "- Eastern Veil Ha 4h prio 3\n- M31 Ha 10h prio 2\n- Heart Nebula Ha 10h prio 2";
  expect(hoursFor(await preview(plan, SINGLE), /Veil/)).toBe(0);
  const night = await preview(plan);
  expect(hoursFor(night, /Veil/)).toBeGreaterThan(1);
  expect(reasonOf(night, "Eastern Veil")).toMatch(/last 4 weeks of its season/);
  expect(night.blocks.every(({ reason }: any) => reason.length > 10)).toBe(true);
});

test("a picture's last frame is taken, although it costs a slew", async () => {
  const { preview, addLights } = await startSeason();
  const plan = "- M33 Ha 300s x 100 prio 2\n- M31 Ha 80h prio 2\n- Heart Nebula Ha 80h prio 2";
  addLights((await preview("- M33 Ha 300s x 100")).blocks[0], "Ha", 99);
  const night = await preview(withRules(plan, "season_end: 2027-02-28"));
  expect(hoursFor(night, /M33/)).toBe(300 / 3600);
  expect(reasonOf(night, "M33")).toContain("99% done");
});

test("of two like targets with time for one, the one that is begun goes on", async () => {
  const { preview, addLights } = await startSeason();
  const lines = ["- North RA 2h Dec +40 Ha 300s x 400", "- South RA 2h Dec +20 Ha 300s x 400"];
  const plan = withRules(lines.join("\n"), "season_end: 2026-11-19");
  addLights((await preview(lines[1])).blocks[0], "Ha", 200, "2026-11-05T02:00:00Z");
  expect(hoursFor(await preview(plan, SINGLE), /South/)).toBeLessThan(2);
  expect(hoursFor(await preview(plan), /South/)).toBeGreaterThan(5);
});

test.each([true, false])("finish first outranks any priority (look_ahead: %s)", async (look_ahead) => {
  const { preview } = await startSeason();
  const night = await preview("- M31 L 10h prio 1\n- M33 Ha 10h prio 5 finish first", { rules: { look_ahead } });
  expect(hoursFor(night, /M31/)).toBe(0);
  expect(reasonOf(night, "M33")).toContain("finish first");
});

test("a near date takes time from a higher priority, and a far or past one does not", async () => {
  const { preview } = await startSeason();
  const nightFor = (by: string) => preview(`- M31 L 10h prio 1\n- M33 L 10h prio 3 by ${by}`);
  const near = await nightFor("2026-11-20");
  expect(hoursFor(near, /M33/)).toBeGreaterThan(6);
  expect(reasonOf(near, "M33")).toContain("due by 2026-11-20");
  expect(hoursFor(await nightFor("2027-02-20"), /M31/)).toBeGreaterThan(4);
  const past = await nightFor("2026-11-01");
  expect(hoursFor(past, /M31/)).toBeGreaterThan(6);
  expect(past.text).not.toContain("due by");
});

test("no night after season_end is counted on", async () => {
  const { preview } = await startSeason({ start: "2026-12-06T17:00:00-06:00" });
  const plan = "- Eastern Veil Ha 4h prio 3\n- M31 Ha 20h prio 2";
  const night = await preview(withRules(plan, "season_end: 2026-12-10"));
  expect(hoursFor(night, /Veil/)).toBe(0);
  expect(reasonOf(night, "M31")).toContain("last 5 nights of its season");
});

test("a mosaic's panes advance evenly, and one that is ahead waits", async () => {
  const { preview, addLights } = await startSeason();
  const plan = "- Soul Nebula 2x2 mosaic Ha 300s 6h per pane";
  const byPane = ({ blocks }: any) =>
    [1, 2, 3, 4].map((pane) =>
      hoursFor({ blocks: blocks.filter((block: any) => block.pointing_index === pane) }, /Ha/),
    );
  const first = await preview(plan);
  expect(Math.max(...byPane(first)) - Math.min(...byPane(first))).toBeLessThanOrEqual(0.6);
  addLights({ ...first.blocks[0], pointing_index: 1 }, "Ha", 48);
  const [ahead, ...rest] = byPane(await preview(plan));
  expect(ahead).toBe(0);
  expect(Math.min(...rest)).toBeGreaterThan(2);
});

test("a plan is the same whatever was planned before it", async () => {
  const { preview } = await startSeason();
  const plans = ["", " from December", " after midnight", " at most 1h a night", " above 60°", " by 2026-11-15"].map(
    (limit) => `- M33 L 30h${limit}\n- M31 L 30h\n- M45 L 30h\n\nRules:\n- season_end: 2026-12-31`,
  );
  const blocksOf = async (order: string[]) => {
    const all = [];
    for (const plan of order) all.push((await preview(plan)).blocks);
    return all;
  };
  expect(await blocksOf(plans)).toEqual((await blocksOf(plans.toReversed())).toReversed());
});
