import { describe, expect, it } from "vitest";
import { readText } from "../../mcp/base/files.ts";
import { parseWishlist } from "../../mcp/wishlist/index.ts";
import { startObservatory } from "../support/observatory.ts";
import { referencePath } from "../support/reference.ts";

describe("exported target lists", () => {
  it.each([
    ["list-j2000.csv", "IC 1396", 21 + 38 / 60 + 59 / 3600, 57 + 30 / 60 + 50 / 3600],
    ["list-2020-header.csv", "NGC 4150", 12 + 10 / 60 + 33 / 3600, 30 + 24 / 60 + 7 / 3600],
    ["list-target-scheduler-messier.csv", "M2", 21 + 33.5 / 60, -49 / 60],
  ])("%s is a wishlist", async (file, name, raHours, decDeg) => {
    const path = referencePath("mosaic", file);
    const text = readText(path);
    const { wishes } = parseWishlist(text);
    expect(wishes).toHaveLength(text.trim().split("\n").length - 1);
    expect(wishes.filter((wish) => wish.skip ?? !wish.target.at)).toEqual([]);
    expect(wishes.find((wish) => wish.target.name === name)!.target.at).toEqual({
      raHours: expect.closeTo(raHours, 6),
      decDeg: expect.closeTo(decDeg, 6),
    });

    const { data } = await (await startObservatory()).ok("plan_night", { wishlist: path });
    expect(data.blocks.length).toBeGreaterThan(0);
    expect(new Set([...data.blocks, ...data.skipped].map((entry) => entry.target)).size).toBe(wishes.length);
  });
});
