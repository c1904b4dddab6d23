import { EventEmitter } from "node:events";
import type { Transport } from "../../../mcp/nina/transport.ts";

export type WireEvent = { Event: string } & Record<string, unknown>;

/**
 * N.I.N.A.'s event socket and history alone, in memory, for a virtual clock. Unlike the simulator it raises whatever
 * events it is told to.
 */
export function eventSource() {
  let history: WireEvent[] = [];
  let launches = 1;
  const sockets = new Set<Socket>();

  class Socket extends EventEmitter {
    static readonly CLOSING = 2;
    readyState = 0;
    silent = false;
    addEventListener = this.on;
    removeEventListener = this.off;
    close = this.terminate;

    constructor() {
      super();
      source.attemptsAtMs.push(Date.now());
      queueMicrotask(() => {
        if (this.readyState !== 0) return;
        if (!source.reachable) return void this.emit("error", new Error("refused"));
        this.readyState = 1;
        sockets.add(this);
        this.emit("open", {});
      });
    }

    ping() {
      if (!this.silent) queueMicrotask(() => this.emit("pong"));
    }

    terminate() {
      if (this.readyState === 3) return;
      this.readyState = 3;
      sockets.delete(this);
      queueMicrotask(() => this.emit("close", {}));
    }
  }

  const transport: Transport = async ({ url }) => {
    if (!source.reachable) throw new Error("refused");
    const routes: Record<string, unknown> = {
      "/v2/api/time": new Date(Date.now()).toISOString(),
      "/v2/api/application-start": `launch ${launches}`,
      "/v2/api/event-history": source.historyReadable ? history : "?",
    };
    const body = JSON.stringify({ Response: routes[url], Error: "", StatusCode: 200, Success: true, Type: "API" });
    return { status: url in routes ? 200 : 404, contentType: "application/json", body };
  };

  const source = {
    WebSocket: Socket,
    transport,
    reachable: true,
    historyReadable: true,
    attemptsAtMs: [] as number[],
    openSockets: () => sockets.size,
    /** A string is a sequence's own message, which never reaches the history. */
    raise(event: WireEvent | string) {
      if (typeof event !== "string") history.push({ ...event, Time: new Date(Date.now()).toISOString() });
      const data = JSON.stringify({ Response: event, Error: "", StatusCode: 200, Success: true, Type: "Socket" });
      for (const socket of sockets) if (!socket.silent) socket.emit("message", { data });
    },
    drop: () => sockets.forEach((socket) => socket.terminate()),
    /** Leaves the links half open. */
    silence: () => sockets.forEach((socket) => (socket.silent = true)),
    restart() {
      launches += 1;
      history = [];
      source.drop();
    },
  };
  return source;
}
