import type { Nina } from "../nina.ts";
import { CANCELLED } from "../token.ts";
import { applicationRoutes } from "./application.ts";
import { equipmentRoutes } from "./equipment.ts";
import { imageRoutes } from "./images.ts";
import { profileRoutes } from "./profile.ts";
import { hasVersion, type Call, type Routes } from "./route.ts";
import { postSequence, sequenceRoutes } from "./sequence.ts";
import { ApiError, envelopeReply, htmlReply, Query, Raw, Refusal, type Reply } from "./wire.ts";

export interface Request {
  method: string;
  /** The path and the query, from /v2/api on. */
  url: string;
  body?: string | Uint8Array;
}

const PREFIX = "/v2/api/";
const ROUTES = new Map<string, Routes[string]>(
  Object.entries({ ...applicationRoutes, ...equipmentRoutes, ...imageRoutes, ...profileRoutes, ...sequenceRoutes }),
);
const ADDED_IN = new Map([
  ["profile/horizon", "2.2.3"],
  ["time", "2.2.6"],
  ["application-start", "2.2.6"],
  ["version/nina", "2.2.6"],
  ["application/logs", "2.2.6"],
  ["sequence/load", "2.2.6"],
  ["prepared-image", "2.2.9"],
  ["plugin/settings", "2.2.12"],
  ["equipment/info", "2.2.15"],
  ["sequence/skip", "2.2.15"],
]);

export async function answer(nina: Nina, request: Request, note: Call["note"]): Promise<Reply> {
  const [fullPath = "", ...search] = request.url.split("?");
  const path = fullPath.startsWith(PREFIX) ? fullPath.slice(PREFIX.length).replace(/\/$/, "") : "";
  const index = /\/(-?\d+)$/.exec(path)?.[1];
  const route = ROUTES.get(index ? path.replace(/-?\d+$/, "{index}") : path);
  const addedIn = ADDED_IN.get(path);
  if (!route || (addedIn && !hasVersion(nina, addedIn))) return htmlReply(404);
  const method = request.method.toUpperCase();
  const isLoad = method === "POST" && path === "sequence/load";
  if (method !== "GET" && !isLoad) return htmlReply(405);

  const body = typeof request.body === "string" ? request.body : new TextDecoder().decode(request.body);
  try {
    const call = { nina, query: new Query(search.join("?")), index: Number(index), body, note };
    const response = await (isLoad ? postSequence : route)(call);
    return response instanceof Raw ? response.reply : envelopeReply(response);
  } catch (error) {
    if (error === CANCELLED) throw error;
    if (error instanceof Refusal) return htmlReply(error.status);
    return envelopeReply("", error instanceof ApiError ? error : new ApiError(500, "Unknown error"));
  }
}
