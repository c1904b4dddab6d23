import { Body, Observer, SearchAltitude } from "astronomy-engine";
import { readdirSync, rmSync } from "node:fs";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { catalogueObjects } from "../../mcp/sky/catalogue.ts";
import { promised, reasons, startPlanner } from "./support.ts";

const ms = (iso: string) => Date.parse(iso);

describe("plan_night", () => {
  it("previews PLAN.md and changes nothing", async () => {
    const { write, ok, dir, loaded } = await startPlanner();
    write(
      "PLAN.md",
      '- M31 L 120s x 10\n- M42 ha 60s x 5 "if dry"\n- Andromedia\n- 47 Tuc\n- M33 Foo 60s x 5\n- [x] M1',
    );
    const { text, data } = await ok("plan_night");
    expect(data.night.dusk).toMatch(/^2026-11-09T19:0\d:\d\d-06:00$/);
    expect(promised(data)).toEqual({ "M31 L 120": 10, "M42 Ha 60": 5 });
    expect(ms(data.blocks[0].first_exposure) - ms(data.blocks[0].start)).toBe(300_000);
    expect(reasons(data)).toEqual({
      Andromedia: expect.stringContaining("Did you mean M 31"),
      "47 Tuc": expect.stringContaining("never rises"),
      M33: expect.stringContaining('no filter "Foo"'),
      M1: "Marked as done.",
    });
    for (const { reason } of data.skipped) expect(text).toContain(reason);
    expect(text).toContain('line 2: Not understood: "if dry"');
    expect(readdirSync(dir)).toEqual(["PLAN.md"]);
    expect(loaded).toEqual([]);
  });

  it("takes a path, literal Markdown or candidates, and says what is missing", async () => {
    const { write, ok, fails } = await startPlanner();
    expect(await fails("plan_night")).toMatch(/no PLAN\.md.*candidates/);
    expect(await fails("plan_night", { wishlist: "other.md" })).toMatch(/other\.md \(not found\)/);
    expect(await fails("plan_night", { candidates: [{ name: "X", ra_hours: 1 }] })).toMatch(
      /both ra_hours and dec_deg/,
    );
    expect(await fails("plan_night", { rules: { min_alt: 3 } })).toMatch(/did you mean "min_altitude"/);
    const light_frames = [{ filter_name: "L", exposure_time_seconds: 60, total_count: 5 }];
    for (const input of [
      { wishlist: write("lists/a.md", "- M31 L 60s x 5") },
      { wishlist: "- M31 L 60s x 5", rules: null, candidates: null },
      { candidates: [{ name: "M31", light_frames }] },
      { wishlist: "- Andromeda Galaxy", candidates: [{ name: "M31", light_frames }] },
    ]) {
      expect(promised((await ok("plan_night", input)).data)).toEqual({ "M31 L 60": 5 });
    }
  });

  it("lays the call's rules over the file's, which also hold for candidates", async () => {
    const { preview } = await startPlanner();
    const text = "- M42 L 60s x 5\n\nRules:\n- min_altitude: 60";
    expect(reasons(await preview(text)).M42).toMatch(/60°/);
    expect(reasons(await preview(text, { candidates: [{ name: "M43" }] })).M43).toMatch(/60°/);
    expect(promised(await preview(text, { rules: { min_altitude: 40 } }))).toEqual({ "M42 L 60": 5 });
  });

  it("keeps to time windows, in the observatory's local time", async () => {
    const { preview, ok } = await startPlanner();
    const { blocks } = await preview('- M31 L 60s x 900 22:00-23:00\n- M33 L 60s x 900 "after midnight"');
    expect(blocks.map((block: any) => block.target)).toEqual(["M31", "M33"]);
    expect(ms(blocks[0].start)).toBeGreaterThanOrEqual(ms("2026-11-09T22:00-06:00"));
    expect(ms(blocks[0].end)).toBeLessThanOrEqual(ms("2026-11-09T23:00-06:00"));
    expect(ms(blocks[1].start)).toBeGreaterThanOrEqual(ms("2026-11-10T00:00-06:00"));
    const { data } = await ok("plan_night", { candidates: [{ name: "M31", window: "after supper" }] });
    expect(reasons(data).M31).toMatch(/window "after supper" is not understood/);
  });

  it("ends a window at moonrise, and names the override when the Moon rules a target out", async () => {
    const { preview } = await startPlanner({ start: "2026-11-27T17:00:00-06:00" });
    const data = await preview('- Heart Nebula Ha 60s x 900 "before the moon comes up"\n- M81 L 60s x 5');
    const moonrise = SearchAltitude(Body.Moon, new Observer(31.5, -99.4, 470), 1, new Date(data.night.dusk), 1, 0)!;
    const earlySeconds = (moonrise.date.getTime() - ms(data.blocks.at(-1).end)) / 1000;
    expect(earlySeconds).toBeGreaterThanOrEqual(0);
    expect(earlySeconds).toBeLessThan(120);
    expect(reasons(data).M81).toMatch(/moon_avoidance: false/);
  });

  it("starts now in the middle of the night, and uses start and end as given", async () => {
    const { preview, fails } = await startPlanner({ start: "2026-11-10T01:00:00-06:00" });
    expect((await preview("- M45 L 60s x 900")).blocks[0].start).toBe("2026-11-10T01:00:00-06:00");
    const { night } = await preview("- M45", { start: "2026-11-12T04:00:00Z", end: "23:30" });
    expect(night).toMatchObject({ start: "2026-11-11T22:00:00-06:00", end: "2026-11-11T23:30:00-06:00" });
    const byDay = (await preview("- M45", { start: "2026-11-12" })).night;
    expect([byDay.start, byDay.end]).toEqual([byDay.dusk, byDay.dawn]);
    expect(await fails("plan_night", { start: "soon" })).toMatch(/not a time/);
    expect(await fails("plan_night", { start: "03:00", end: "02:00" })).toMatch(/later than start/);
    expect(await fails("plan_night", { end: "2027-01-01T00:00" })).toMatch(/24 hours/);
  });

  it("adds a PNG when asked, also for an empty list", async () => {
    const { client } = await startPlanner();
    for (const wishlist of ["- M31\n- M42\n- 47 Tuc", "# Nothing yet"]) {
      const { content } = (await client.callTool({ name: "plan_night", arguments: { wishlist, chart: true } })) as any;
      const image = content.find((block: any) => block.type === "image");
      expect(PNG.sync.read(Buffer.from(image.data, "base64")).width).toBeGreaterThan(400);
    }
  });

  it("offers nautical twilight on a light night", async () => {
    const scenario = { site: { latitudeDeg: 52, longitudeDeg: 0 }, timeZone: "Europe/London" };
    const { preview } = await startPlanner({ scenario, start: "2026-06-15T18:00:00+01:00" });
    const data = await preview("- NGC 7000 Ha 60s x 5");
    expect(data).toMatchObject({ night: null, blocks: [] });
    expect(reasons(data)["NGC 7000"]).toMatch(/twilight: nautical/);
    expect(promised(await preview("- NGC 7000 Ha 60s x 5\ntwilight: nautical"))).toEqual({ "NGC 7000 Ha 60": 5 });
  });

  it("allows for the roof, and for no more than the rig has", async () => {
    const secondsOf = async (options: object) => {
      const [block] = (await (await startPlanner(options)).preview("- M31 L 60s x 10 before 21:00")).blocks;
      return [ms(block.first_exposure) - ms(block.start), ms(block.end) - ms(block.first_exposure)].map(
        (t) => t / 1000,
      );
    };
    expect(await secondsOf({ scenario: { rig: { guider: false, focuser: false } } })).toEqual([300, 670]);
    expect(await secondsOf({ scenario: { rig: { dome: true } }, env: { NINA_ROOF: "controlled" } })).toEqual([
      420, 868,
    ]);
  });

  it("never takes frames that cannot be counted for none", async () => {
    const untraceable = await startPlanner({ scenario: { profile: { filePattern: "$$IMAGETYPE$$\\$$FRAMENR$$" } } });
    expect(reasons(await untraceable.preview("- M31")).M31).toContain("$$TARGETNAME$$");
    const { imagesDir, fails } = await startPlanner();
    rmSync(imagesDir, { recursive: true });
    expect(await fails("plan_night", { wishlist: "- M31" })).toMatch(/image folder.*cannot be read/);
  });

  it("answers 200 lines in under 8,000 characters, and its arguments fit their budget", async () => {
    const { write, ok, client } = await startPlanner();
    const names = catalogueObjects()
      .slice(0, 200)
      .map(({ name }) => name);
    write("PLAN.md", names.map((name, index) => `- ${name} "remark number ${index}, which goes on a bit"`).join("\n"));
    const { text, data } = await ok("plan_night");
    expect(text.length).toBeLessThan(8000);
    expect(new Set([...data.blocks, ...data.skipped].map((entry) => entry.target)).size).toBe(200);
    expect(data.notes.filter((note: any) => note.text.includes("remark number"))).toHaveLength(200);
    expect(names.filter((name) => !text.includes(`"${name}"`))).toEqual([]);
    const tool = (await client.listTools()).tools.find(({ name }) => name === "plan_night");
    expect(JSON.stringify(tool!.inputSchema).length).toBeLessThan(2200);
  });
});
