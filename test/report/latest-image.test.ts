import { decode } from "jpeg-js";
import { expect, test } from "vitest";
import { type Observatory, startObservatory } from "../support/observatory.ts";
import { loadByHand, report } from "./support.ts";

async function latest({ client }: Observatory) {
  const { content, structuredContent } = (await client.callTool({ name: "get_latest_image" })) as any;
  const picture = content.find(({ type }: any) => type === "image");
  return { data: structuredContent, width: picture && decode(Buffer.from(picture.data, "base64")).width };
}

test("before any frame it says so", async () => {
  expect(await (await startObservatory()).fails("get_latest_image")).toContain("No image has been saved");
});

test("it gives the last frame's statistics and a small picture", async () => {
  const observatory = await startObservatory();
  await loadByHand(observatory);
  const frame = observatory.simulator.frames.at(-1)!;
  const { data, width } = await latest(observatory);
  expect(data).toMatchObject({ image_type: "LIGHT", filter_name: "L", hfr: frame.hfr, stars: frame.stars });
  expect(frame.path.endsWith(data.file_name)).toBe(true);
  expect(width).toBeLessThanOrEqual(640);
});

test("an earlier frame is found by its path or by counting back, and the text names its target", async () => {
  const observatory = await startObservatory();
  await loadByHand(observatory);
  const { path, stars } = observatory.simulator.frames.at(-3)!;
  for (const which of [{ back: 2 }, { file: path }]) {
    const { data, text } = await observatory.ok("get_latest_image", which);
    expect([data.stars, path.endsWith(data.file_name)]).toEqual([stars, true]);
    expect(data.target).toMatch(`${JSON.parse(text).target} (plan-`);
  }
  expect(await observatory.fails("get_latest_image", { back: 99 })).toContain("Only 5 frames");
});

test("without thumbnails it shrinks the frame, and without that it still gives the statistics", async () => {
  const observatory = await startObservatory();
  await loadByHand(observatory);
  observatory.simulator.inject({ kind: "htmlReplies", path: "image/thumbnail" });
  expect((await latest(observatory)).width).toBe(640);
  expect((await report(observatory)).html).not.toContain("<img");
  observatory.simulator.inject({ kind: "emptyReplies", path: "image/4" });
  expect(await latest(observatory)).toMatchObject({ width: undefined, data: { warning: expect.any(String) } });
});
