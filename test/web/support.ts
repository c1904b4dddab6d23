import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import type { Observatory } from "../support/observatory.ts";
import { type Place, startCli, until } from "../support/processes.ts";

type Running = ReturnType<typeof startCli>;

const addressOf = (run: Running) => until(() => /The live page: (\S+)\n/.exec(run.output())?.[1], "the page's address");

/** Starts `run --web`, and gives the address that it prints, on loopback. */
export async function startPage(place: Place, address = "0", ...flags: string[]) {
  const run = startCli(place, "run", "--web", address, ...flags);
  const printed = await addressOf(run);
  const url = new URL(printed);
  url.hostname = "127.0.0.1";
  return { run, printed, url: url.href, origin: url.origin, token: url.searchParams.get("token") ?? "" };
}

/** Unlike fetch, this sends the headers and the path exactly as they are given. With a body it is a POST. */
export function send(origin: string, path: string, headers: Record<string, string> = {}, body?: unknown) {
  const json = body === undefined ? {} : { "content-type": "application/json" };
  const options = { path, method: body === undefined ? "GET" : "POST", headers: { ...json, ...headers }, agent: false };
  return new Promise<{ status?: number; headers: any; text: string }>((resolve, reject) => {
    request(origin, options, async (reply) => {
      resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) });
    })
      .on("error", reject)
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
}

export const read = async (origin: string, view: string) => JSON.parse((await send(origin, `/api/${view}`)).text);

export const planOf = ({ dir }: Pick<Observatory, "dir">) => readFileSync(join(dir, "PLAN.md"), "utf8");

/** Fetches every file of a `demo --web` page and its first picture, and then ends the demo. */
export async function watchDemo(demo: Running) {
  const { origin } = new URL(await addressOf(demo));
  const { text: html } = await send(origin, "/");
  const { text: css } = await send(origin, "/index.css");
  const picture = await until(
    async () => (await read(origin, "tonight")).value?.lights?.last.picture,
    "a picture",
    150_000,
  );
  const named = (html + css).match(/\w+\.(js|css|svg|woff2)\b/g) ?? [];
  expect(named).toEqual(expect.arrayContaining(["main.js", "regular.woff2"]));
  for (const path of [...named, picture]) expect((await send(origin, `/${path}`)).status, path).toBe(200);
  demo.child.kill();
  await demo.ended;
}
