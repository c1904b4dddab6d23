import { expect, test } from "vitest";
import { notify } from "../../plugin/notify.ts";
import { startInbox } from "../support/processes.ts";

const never = new AbortController().signal;

async function post(address: (url: string) => string) {
  const { url, posts } = await startInbox();
  await notify(address(url), "stall", "Cœur", never);
  return posts[0]!;
}

test.each([
  ["owner:made-up", "owner:made-up"],
  ["me%40home:p%C3%A4ss%3A100%", "me@home:päss:100%"],
  [":tk_made_up", ":tk_made_up"],
])("the credentials %s go in a header", async (typed, meant) => {
  const { headers, path } = await post((url) => `${url.replace("//", `//${typed}@`)}/ntfy-topic`);
  expect([headers.authorization, path]).toEqual([`Basic ${Buffer.from(meant).toString("base64")}`, "/ntfy-topic"]);
});

test.each(["/api/webhooks/1/a", "/api/v10/webhooks/1/a", "/api/v9/webhooks/1/ntfy?thread_id=2"])(
  "%s is Discord's",
  async (path) => {
    const { body } = await post((url) => url + path);
    expect(JSON.parse(body)).toEqual({ content: expect.stringContaining("Cœur"), allowed_mentions: { parse: [] } });
  },
);

test.each(["/topic", "/api/v10/webhooks/1/a/slack"])("%s gets JSON that an ntfy can show too", async (path) => {
  const { headers, body } = await post((url) => url + path);
  const title = "nina-planner: Imaging has stalled";
  expect(JSON.parse(body)).toEqual({ kind: "stall", title, message: "Cœur", text: `${title}\nCœur` });
  expect(headers).toMatchObject({ title, priority: "high", "x-template": "yes", "x-message": "{{.message}}" });
  expect(headers.authorization).toBeUndefined();
});

test("#ntfy asks for plain text", async () => {
  expect(await post((url) => `${url}/topic#ntfy`)).toMatchObject({ path: "/topic", body: "Cœur" });
});
