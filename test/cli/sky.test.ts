import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cometLine } from "../support/comets.ts";
import { startObservatory } from "../support/observatory.ts";
import { startCli } from "../support/processes.ts";

test("comets saves the orbits, and keeps them when a later answer is something else", async () => {
  const answers: [number, string][] = [
    [200, cometLine()],
    [200, "<html>Please log in</html>"],
    [503, cometLine({ name: "902P/Other" })],
  ];
  const server = createServer((_request, response) => {
    const [status, body] = answers.shift()!;
    response.writeHead(status).end(body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { dir, env } = await startObservatory();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const download = () => startCli({ dir, env: { ...env, NINA_COMETS_URL: url } }, "comets").ended;

  expect(await download()).toMatchObject({ code: 0, stdout: expect.stringMatching(/of 1 comets[^]*901P\/Example/) });
  expect(await download()).toMatchObject({ code: 1, stderr: expect.stringContaining("no list of orbits") });
  expect(await download()).toMatchObject({ code: 1, stderr: expect.stringContaining("answered 503") });
  expect(readFileSync(join(dir, "CometEls.txt"), "utf8")).toBe(cometLine());
});

test("frame takes a name of several words, and prints the picture's path", async () => {
  const words = ["frame", "Soul", "Nebula", "--mosaic", "3x2", "--overlap", "15%"];
  const { code, stdout } = await startCli(await startObservatory(), ...words).ended;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Row 2, column 3[^]*- Soul Nebula +3x2 mosaic 15%/)]);
  const path = /Picture: (.*)/.exec(stdout)![1]!;
  expect(readFileSync(path).subarray(1, 4).toString()).toBe("PNG");
  rmSync(path);
});
