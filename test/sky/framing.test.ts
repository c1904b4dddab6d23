import { describe, expect, it } from "vitest";
import { connectTools, startObservatory } from "../support/observatory.ts";

const ROTATOR = { scenario: { rig: { rotator: true } } };

describe("frame_target", () => {
  it("says what fits the rig's own field, and suggests a grid that does", async () => {
    const { ok } = await startObservatory(ROTATOR);
    const small = (await ok("frame_target", { target: "M33" })).data;
    expect(small).toMatchObject({ fits: true, line: "- M33", panes: [{ row: 1, column: 1, position_angle_deg: 0 }] });
    expect(small.field_arcmin[0]).toBeCloseTo(152, -1);

    const { data, text } = await ok("frame_target", { target: "Heart and Soul" });
    expect([data.fits, text]).toEqual([false, expect.stringMatching(/does not fit[^]*Suggested/)]);
    const { line: _line, ...suggested } = data.suggested;
    const covered = (await ok("frame_target", { target: "Heart and Soul", ...suggested })).data;
    expect(covered).toMatchObject({ fits: true, line: data.suggested.line });
    expect(covered.panes).toHaveLength(suggested.rows * suggested.columns);
  });

  it("suggests the angle that lays a galaxy along the sensor", async () => {
    const { ok } = await startObservatory();
    const field_arcmin = [200, 100];
    const { data } = await ok("frame_target", { target: "M31", field_arcmin });
    // Its long axis is at 35°, and the frame's top is square to that.
    expect(data).toMatchObject({ fits: false, suggested_angle_deg: 125, suggested: { rows: 1, columns: 1 } });
    expect((await ok("frame_target", { target: "M31", field_arcmin, position_angle_deg: 125 })).data.fits).toBe(true);
  });

  it("keeps panes square with a rotator, and at the camera's angle without one", async () => {
    const angles = async (options: object) => {
      const { ok } = await startObservatory(options);
      const { data } = await ok("frame_target", { target: "Soul Nebula", rows: 1, columns: 2 });
      return data.panes.map((pane: any) => Math.round(pane.position_angle_deg));
    };
    expect(await angles(ROTATOR)).toEqual([2, 358]);
    expect(await angles({ env: { NINA_CAMERA_ANGLE: "30" } })).toEqual([30, 30]);
  });

  it("draws a picture, whatever the name holds", async () => {
    const { client } = await startObservatory();
    const input = { target: "<b>&\u0001", ra_hours: 23.99, dec_deg: 89.5, rows: 2, columns: 2, chart: true };
    const { content }: any = await client.callTool({ name: "frame_target", arguments: input });
    expect(Buffer.from(content[1].data, "base64").subarray(1, 4).toString()).toBe("PNG");
  });

  it("works with N.I.N.A. down once the field is given", async () => {
    const { served, env, dir } = await startObservatory();
    await served.close();
    const { ok, fails } = await connectTools(env, dir);
    expect(await fails("frame_target", { target: "M42" })).toMatch(/field_arcmin/);
    expect((await ok("frame_target", { target: "M57", field_arcmin: [20, 15] })).data.fits).toBe(true);
  });

  it.each([
    [{}, /Give target/],
    [{ target: "M31", ra_hours: 1 }, /both ra_hours and dec_deg/],
    [{ target: "Andromedia" }, /Did you mean M 31/],
    [{ target: "M31", rows: 100, columns: 100 }, /over the limit/],
  ])("refuses %j", async (input, message) => {
    expect(await (await startObservatory()).fails("frame_target", input)).toMatch(message);
  });
});
