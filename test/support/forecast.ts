import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

type Reply = { status?: number; headers?: Record<string, string>; body?: string } | "silence";

/** A local stand-in for a forecast service. Assign to `answer` to change what it says. */
export async function startForecastService(answer: (request: IncomingMessage) => Reply) {
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  const service = { url: "", requests: [] as IncomingMessage[], answer, close };
  const server = createServer((request, response) => {
    service.requests.push(request);
    const reply = service.answer(request);
    if (reply !== "silence") response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void close());
  service.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/forecast`;
  return service;
}

/** Open-Meteo's reply for three days from `from`. */
export function openMeteo(from: string, cloudAt: (atMs: number) => number | null) {
  const time = Array.from({ length: 72 }, (_, hour) => Date.parse(from) / 1000 + hour * 3600);
  return {
    body: JSON.stringify({
      utc_offset_seconds: 0,
      hourly: { time, cloud_cover: time.map((at) => cloudAt(at * 1000)) },
    }),
  };
}
