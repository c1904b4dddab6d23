import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { performance } from "node:perf_hooks";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocketServer } from "ws";
import type { Reply } from "./api/wire.ts";
import { messageOf } from "./engine/entity.ts";
import type { FaultInput } from "./scenario.ts";
import type { Simulator } from "./simulator.ts";

export interface Served {
  /** host:port */
  endpoint: string;
  /** Virtual seconds for each real second. At 0 the caller moves the clock. */
  setSpeed(speed: number): void;
  close(): Promise<void>;
}

const TICK_MS = 5;
const MAX_WORK_MS = 25;
const MAX_BODY_BYTES = 200_000_000;

function jsonReply(status: number, value: unknown): Reply {
  return { status, contentType: "application/json", body: JSON.stringify(value) };
}

/** The simulator's own routes, which answer even while N.I.N.A. is down. */
function control(simulator: Simulator, route: string, body: string): Reply {
  if (route === "GET /simulator/referee") {
    const { violations: ifEndedNow, ...state } = simulator.referee.judgeEnd();
    return jsonReply(200, { violations: simulator.referee.violations, ...state, ifEndedNow });
  }
  if (route === "GET /simulator/struck") return jsonReply(200, [...simulator.world.faults.struck]);
  if (route !== "POST /simulator/fault")
    return jsonReply(404, { error: "Use GET /simulator/referee, GET /simulator/struck or POST /simulator/fault." });
  try {
    simulator.inject(JSON.parse(body) as FaultInput);
    return jsonReply(200, { injected: true });
  } catch (error) {
    return jsonReply(400, { error: messageOf(error) });
  }
}

async function respond(simulator: Simulator, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method = "GET", url = "/", headers } = request;
  if (Number(headers["content-length"]) > MAX_BODY_BYTES) return void response.writeHead(413).end();
  const body = await text(request);
  const reply = url.startsWith("/simulator/")
    ? control(simulator, `${method} ${url}`, body)
    : // N.I.N.A. reads a body by its length only, so a chunked one counts as empty.
      await simulator.request({ method, url, body: headers["content-length"] ? body : "" });
  response.writeHead(reply.status, {
    "Content-Type": reply.contentType,
    "Content-Length": Buffer.byteLength(reply.body),
  });
  response.end(reply.body);
}

/** Serves a simulator on 127.0.0.1, and moves its clock. While N.I.N.A. is down, connections are reset. */
export async function serve(simulator: Simulator, options: { port?: number; speed?: number } = {}): Promise<Served> {
  const server = createServer((request, response) => {
    respond(simulator, request, response).catch(() => request.socket.destroy());
  });
  server.keepAliveTimeout = 15_000;
  const sockets = new WebSocketServer({ noServer: true, autoPong: false });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    if (!simulator.isUp) return void socket.destroy();
    if (request.url !== "/v2/socket") return void socket.end("HTTP/1.1 404 Not Found\r\n\r\n");
    if (request.headers["sec-websocket-protocol"]) return void socket.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    sockets.handleUpgrade(request, socket, head, (client) => {
      const subscription = simulator.subscribe(
        (message) => client.send(message),
        () => client.terminate(),
      );
      client.on("ping", (data) => subscription.answersPing() && client.pong(data));
      client.on("close", subscription).on("error", () => client.terminate());
    });
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");

  let speed = options.speed ?? 1;
  const closing = new AbortController();
  const pace = async (): Promise<void> => {
    for (let lastMs = performance.now(); !closing.signal.aborted;) {
      await delay(TICK_MS);
      const tickMs = performance.now();
      const tickSpeed = speed;
      // Time that the computer cannot keep up with is dropped, not owed.
      const mustPause = (): boolean => speed !== tickSpeed || performance.now() - tickMs > MAX_WORK_MS;
      const stepMs = Math.min(tickMs - lastMs, speed > 1 ? 100 : Infinity) * speed;
      if (speed > 0) await simulator.clock.runUntil(simulator.clock.nowMs + stepMs, mustPause);
      lastMs = tickMs;
    }
  };
  const pacing = pace();

  return {
    endpoint: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    setSpeed: (wanted) => void (speed = wanted),
    async close() {
      closing.abort();
      await pacing;
      for (const client of sockets.clients) client.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
