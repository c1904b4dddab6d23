import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cometLine } from "../support/comets.ts";
import { connectTools, startObservatory } from "../support/observatory.ts";

const checkOf = ({ data }: any) => data.checks.find(({ name }: any) => name === "wishlist");

it("judges lines with what Filters: says, and echoes them", async () => {
  const { call, write } = await startObservatory({
    scenario: { rig: { filterWheel: { filters: ["Slot 1", "Slot 2"] } } },
  });
  write("PLAN.md", "- NGC 281 two hours of Ha\nFilters:\n- Slot 2 is Ha");
  expect(checkOf(await call("check_setup", {}))).toMatchObject({
    status: "ok",
    detail: expect.stringMatching(/line 1: NGC 281 +Ha 2h/),
  });
  write("PLAN.md", "- NGC 281 Ha 2h\nFilters:\n- Slot 7 is Ha");
  expect(checkOf(await call("check_setup", {})).fix).toMatch(/line 1: .*no filter[^]*line 3: "Slot 7"/);
});

it("knows pairs and comets while N.I.N.A. is closed", async () => {
  const { dir, env, served } = await startObservatory();
  await served.close();
  writeFileSync(join(dir, "CometEls.txt"), cometLine());
  writeFileSync(join(dir, "PLAN.md"), "- M81 & M82\n- 901P\n- M31 RA 10.68 Dec 41.27");
  const { call } = await connectTools(env, dir);
  expect(checkOf(await call("check_setup", {})).fix.match(/line \d/g)).toEqual(["line 3"]);
});
