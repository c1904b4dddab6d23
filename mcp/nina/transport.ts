import { request } from "node:http";

export interface HttpRequest {
  method: "GET" | "POST";
  /** Path and query, from `/v2/api`. */
  url: string;
  body?: string;
}

export interface HttpReply {
  status: number;
  contentType: string;
  body: string | Uint8Array;
}

/** Carries one request to N.I.N.A. `onAbort` registers how to give it up at the deadline. */
export type Transport = (request: HttpRequest, onAbort: (abort: () => void) => void) => Promise<HttpReply>;

/**
 * One connection per request: N.I.N.A. closes idle ones after 15 s, and a command lost in that race could not be
 * retried safely. `Content-Length` is explicit because N.I.N.A. reads a chunked body as empty and wipes its sequence.
 */
export function httpTransport(endpoint: string): Transport {
  return ({ method, url, body }, onAbort) =>
    new Promise((resolve, reject) => {
      const headers =
        body === undefined
          ? {}
          : { "Content-Type": "application/json; charset=utf-8", "Content-Length": Buffer.byteLength(body) };
      const outgoing = request(`http://${endpoint}${url}`, { method, headers, agent: false }, (incoming) => {
        const chunks: Buffer[] = [];
        incoming.on("data", (chunk: Buffer) => chunks.push(chunk));
        incoming.on("error", reject);
        incoming.on("end", () => {
          const contentType = incoming.headers["content-type"] ?? "";
          resolve({ status: incoming.statusCode ?? 0, contentType, body: Buffer.concat(chunks) });
        });
      });
      outgoing.on("error", reject);
      onAbort(() => outgoing.destroy());
      outgoing.end(body);
    });
}
