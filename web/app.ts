// The routes. None takes a path: the page's own files are fixed, and reports and pictures go by a list.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { compress } from "hono/compress";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { describeIssues, messageOf, UserError } from "../mcp/base/errors.ts";
import { packagePath } from "../mcp/base/files.ts";
import type { Context } from "../mcp/context.ts";
import { reportPath } from "../mcp/store/reports.ts";
import { type Access, guardAccess } from "./access.ts";
import { actionRoutes } from "./actions.ts";
import { bytesOf } from "./folders.ts";
import { seasonView } from "./lines.ts";
import type { Live, Tools } from "./live.ts";
import { tonightView } from "./tonight.ts";

const MAX_BODY_BYTES = 10_000;
const HTML = "text/html; charset=utf-8";
const built = (name: string): string => packagePath("dist", "web", "page", name);
const font = (weight: number): string =>
  createRequire(import.meta.url).resolve(`@fontsource/inter/files/inter-latin-${weight}-normal.woff2`);
const FILES = [
  ["/", built("index.html"), HTML],
  ["/main.js", built("main.js"), "text/javascript; charset=utf-8"],
  ["/index.css", built("index.css"), "text/css; charset=utf-8"],
  ["/icon.svg", built("icon.svg"), "image/svg+xml"],
  ["/regular.woff2", font(400), "font/woff2"],
  ["/bold.woff2", font(600), "font/woff2"],
] as const;

const PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
// A report is a file in the owner's folder, so it gets an origin of its own and may run nothing.
const REPORT_POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'";

const choiceSchema = z.object({
  night: z.string().optional(),
  target: z.string().optional(),
  verdict: z.enum(["kept", "rejected"]).optional(),
  limit: z.coerce.number().int().min(1),
});

export function createApp(context: Context, access: Access, live: Live, tools: Tools): Hono {
  const app = new Hono();
  app.use(secureHeaders({ referrerPolicy: "same-origin", strictTransportSecurity: false }));
  app.use((request, next) => {
    request.header("Cache-Control", "no-store");
    request.header("Content-Security-Policy", PAGE_POLICY);
    return next();
  });
  app.use(guardAccess(access), bodyLimit({ maxSize: MAX_BODY_BYTES }));
  app.get("/api/pulse", (request) => request.json(live.pulse()));
  app.use(compress());

  for (const [path, file, type] of FILES) {
    const bytes = readFileSync(file);
    app.get(path, (request) => request.body(bytes, 200, { "Content-Type": type }));
  }
  app.get("/api/tonight", async (request) => request.json(await tonightView(live)));
  app.get("/api/season", (request) => request.json(seasonView(live.season.shown)));
  app.get("/api/nights", (request) => request.json(live.reports.shown));
  app.get("/api/frames", async (request) => {
    const choice = choiceSchema.safeParse(request.req.query());
    if (!choice.success) throw new UserError(describeIssues(choice.error));
    return request.json(await live.frames.view(choice.data));
  });
  app.get("/thumbnails/:night/:name", async (request) => {
    const bytes = await live.thumbnails.read(request.req.param("night"), request.req.param("name"));
    const headers = { "Content-Type": "image/jpeg", "Cache-Control": "private, max-age=31536000, immutable" };
    return bytes ? request.body(bytes, 200, headers) : request.notFound();
  });
  app.get("/reports/:date", async (request) => {
    const report = live.reports.shown.value?.find(({ date }) => date === request.req.param("date"));
    const bytes = report && (await bytesOf(reportPath(context.projectDir, report.date, "html")));
    const headers = { "Content-Type": HTML, "Content-Security-Policy": REPORT_POLICY };
    return bytes ? request.body(bytes, 200, headers) : request.notFound();
  });
  app.route("/api", actionRoutes(context, live, tools));

  app.onError((error, request) => {
    if ("getResponse" in error) return error.getResponse();
    if (error instanceof UserError) return request.text(error.message, 422);
    context.log(`${request.req.path} failed: ${messageOf(error)}`);
    return request.text(messageOf(error), 500);
  });
  return app;
}
