import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { catalogueObjects, lookUp, resolveName, searchCatalogue } from "../../mcp/sky/catalogue.ts";
import { connectTools, startObservatory } from "../support/observatory.ts";

describe("names", () => {
  it.each([
    ["M 31", ["m31", "M-31", "Messier 31", "NGC0224", "andromeda", "The Andromeda Galaxy", "M31 (Andromeda Galaxy)"]],
    ["NGC 891", ["NGC0891", "ngc_891", "C23", "Caldwell 23", "ＮＧＣ８９１"]],
    ["Sh2-155", ["sh2-155", "SH 2-155", "Sh2 155", "Sharpless 155", "sharpless 2-155", "cave nebula", "C 9"]],
    ["B 33", ["horsehead", "Horse Head Nebula", "Barnard 33", "b033"]],
    ["IC 1805", ["Heart Nebula", "heart", "Sh2-190"]],
    ["IC 1848", ["Soul Nebula"]],
    ["NGC 2237", ["Rosette", "Rosette Nebula"]],
    ["NGC 6960", ["Western Veil", "Veil Nebula (NGC 6960)", "Witch’s Broom"]],
    ["M 45", ["Pleiades", "Seven Sisters", "Pleiades cluster", "Mel 22"]],
    ["M 102", ["M102", "NGC 5866"]],
    ["Elephant's Trunk Nebula", ["Elephant's Trunk", "elephant trunk nebula", "IC 1396 Elephant's Trunk"]],
    ["Cone Nebula", ["Cone", "Cone Nebula (NGC 2264)"]],
    ["IC 1396", ["IC1396", "Sh2-131"]],
    ["IC 63", ["Ghost Nebula (IC 63)", "Ghost of Cassiopeia"]],
    ["vdB 141", ["Ghost Nebula"]],
    ["Sh2-188", ["Dolphin Nebula (Sh2-188)", "Shrimp"]],
    ["NGC 2244", ["NGC2244-Rosette", "Rosette Cluster"]],
    ["LDN 43", ["Bat Nebula (LDN 43)"]],
    ["Sh2-106", ["Hourglass Nebula (Sh2-106)"]],
    ["Sh2-274", ["Abell 21", "abell21"]],
    ["Abell 31", ["Abell 31", "PK 219+31.1", "pk219+31 1", "PN G219.1+31.2"]],
    ["ACO 31", ["ACO 31"]],
    ["Abell 426", ["Abell 426", "ACO426", "Perseus Cluster"]],
    ["SNR G116.9+00.1", ["Abell 85", "CTB 1", "CTB1", "G116.9+0.1"]],
    ["SNR G156.2+05.7", ["SNR G156.2+5.7", "G156.2+05.7"]],
    ["HCG 68", ["Hickson 68", "hcg068"]],
    ["WR 134", ["WR134", "Wolf-Rayet 134"]],
    ["NGC 6888", ["WR 136"]],
    ["Ou 4", ["Squid", "Squid Nebula", "OU4"]],
    ["Sh2-119", ["Clamshell"]],
    ["RCW 40", ["Gum 25"]],
    ["Vega", ["vega", "α Lyr", "Alpha Lyrae", "HD 172167"]],
    ["M 63", ["Sunflower"]],
    ["NGC 104", ["47 Tuc", "47 tucanae"]],
    ["NGC 5139", ["Omega Centauri", "ω Cen"]],
    ["NGC 3372", ["Eta Carinae", "η Carinae", "Carina Nebula"]],
    ["PGC 17223", ["LMC", "Large Magellanic Cloud"]],
    ["M 1", ["M1 Crab Nebula"]],
    ["NGC 2024", ["Flame Nebula"]],
  ])("finds %s", (name, spellings) => {
    expect(spellings.map((spelling) => lookUp(spelling).object?.name)).toEqual(spellings.map(() => name));
  });

  it.each([
    ["M", 110],
    ["C", 109],
    ["Sh2-", 313],
  ])("holds every %s number", (prefix, count) => {
    const names = Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
    expect(names.filter((name) => !lookUp(name).object)).toEqual([]);
  });

  it("finds each object by its own name", () => {
    expect(catalogueObjects().filter((object) => lookUp(object.name).object !== object)).toEqual([]);
  });

  it.each([
    ["Veil Nebula", /ambiguous.*NGC 6960.*NGC 6992/],
    ["pinwheel", /ambiguous.*M 101/],
    ["Andromedia", /not in the catalogue. Did you mean M 31/],
    ["Heart Galaxy", /not in the catalogue/],
    ["M31 Whirlpool Galaxy", /two objects.*Write "M 31" or "M 51" alone/],
    ["Bat Nebula", /ambiguous/],
    ["Abell 32", /not in the catalogue/],
    ["SNR G156.2-5.7", /not in the catalogue/],
    ["M111", /not in the catalogue. Give its coordinates/],
    ["constructor", /not in the catalogue/],
  ])("does not guess at %s", (name, message) => {
    expect(() => resolveName(name)).toThrow(message);
  });

  it("answers any text", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (text) => {
        const { object, problem } = lookUp(text);
        expect(Boolean(object)).not.toBe(Boolean(problem));
        expect(searchCatalogue(text, 5).length).toBeLessThanOrEqual(5);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe("find_targets", () => {
  it("looks a name up with N.I.N.A. down", async () => {
    const { served, env, dir } = await startObservatory();
    await served.close();
    const { ok } = await connectTools(env, dir);
    const { data } = await ok("find_targets", { query: "m31" });
    expect(data.targets[0]).toMatchObject({ name: "M 31", type: "galaxy", size_arcmin: 177.8 });
    expect(data.targets[0].aliases).toEqual(expect.arrayContaining(["Andromeda Galaxy", "NGC 224"]));
    expect(data.targets[0].ra_hours).toBeCloseTo(0.7123, 3);
    expect(data.targets[0].dec_deg).toBeCloseTo(41.269, 2);

    const near = await ok("find_targets", { query: "horshead", limit: 1 });
    expect(near.data).toMatchObject({ exact: false, targets: [{ name: "B 33" }] });
  });

  it("suggests what is up tonight and fits the field", async () => {
    const medianSize = (targets: any[]) => targets.map((t) => t.size_arcmin).sort((a, b) => a - b)[5];
    const wide = await (await startObservatory()).ok("find_targets");
    const narrow = await (
      await startObservatory({ scenario: { profile: { focalLengthMm: 2800 } } })
    ).ok("find_targets");
    expect(wide.data.targets).toHaveLength(10);
    expect(wide.text.length).toBeLessThan(8000);
    for (const target of [...wide.data.targets, ...narrow.data.targets]) {
      expect(90 - Math.abs(target.dec_deg - 31.5)).toBeGreaterThan(30);
      // In November the Sun is near 15 h.
      expect(Math.abs(target.ra_hours - 15)).toBeGreaterThan(3);
    }
    expect(medianSize(wide.data.targets)).toBeGreaterThan(45);
    expect(medianSize(narrow.data.targets)).toBeLessThan(30);
  });

  it("does not suggest what is done", async () => {
    const { ok, write } = await startObservatory();
    const names = async () => (await ok("find_targets")).data.targets.map(({ name }: any) => name);
    const [best] = await names();
    write("PLAN.md", `- ${best} (done)`);
    expect(await names()).not.toContain(best);
  });

  it("suggests emission nebulae under a full Moon", async () => {
    const { data } = await (await startObservatory()).ok("find_targets", { at: "2026-11-24", limit: 5 });
    expect(data.targets.map((target: any) => target.type).join()).not.toMatch(/galaxy|cluster|reflection/);
  });
});
