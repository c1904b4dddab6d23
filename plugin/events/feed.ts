import reconnectingWebSocket from "reconnecting-websocket";
import { WebSocket as NodeWebSocket } from "ws";
import { messageOf } from "../../mcp/base/errors.ts";
import type { Log } from "../../mcp/base/log.ts";
import { sleep } from "../../mcp/base/time.ts";
import { every } from "../../mcp/base/timers.ts";
import type { NinaClient } from "../../mcp/nina/client.ts";
import { type NinaEvent, parseSocketMessage, socketUrl } from "../../mcp/nina/events.ts";
import { CatchUp } from "./catch-up.ts";

// The package's types describe an ES module, while what loads is CommonJS that exports the class itself.
const ReconnectingWebSocket = reconnectingWebSocket as unknown as typeof reconnectingWebSocket.default;

const RETRY_MS = 5000;
const PING_EVERY_MS = 7500;

/** The part of the `ws` package's socket that the feed needs, beside the standard events, `close` and `readyState`. */
export interface EventSocket {
  on(event: "pong" | "error", listener: () => void): unknown;
  ping(): void;
  terminate(): void;
}

export type EventSocketClass = { new (url: string): EventSocket; readonly CLOSING: 2 };

export interface FeedSetup {
  nina: NinaClient;
  onEvent: (event: NinaEvent) => void;
  log: Log;
  signal: AbortSignal;
  WebSocket?: EventSocketClass;
}

/** Delivers each of N.I.N.A.'s events once, across dropped links and restarts, until `signal` aborts. */
export function startFeed({ nina, onEvent, log, signal, WebSocket = NodeWebSocket }: FeedSetup): void {
  const url = socketUrl(nina.endpoint);
  const catchUp = new CatchUp(nina);
  let link: EventSocket | undefined;
  /** Present while a link is open. */
  let linked: AbortController | undefined;
  let answered = true;
  let outageLogged = false;

  // The wrapper hides its socket, and with it ping and terminate.
  class Link extends WebSocket {
    constructor(address: string) {
      super(address);
      // The wrapper stops listening before it gives up a slow handshake, and an unheard error would end the process.
      this.on("error", () => {});
      this.on("pong", () => (answered = true));
      // oxlint-disable-next-line typescript/no-this-alias
      link = this;
    }
  }

  // The retry waits here, because the wrapper's own delay is a timer that closing it would leave behind.
  const urlAfterDelay = async (): Promise<string> => {
    if (link) {
      link.terminate();
      await sleep(RETRY_MS, signal);
    }
    return url;
  };
  const socket = new ReconnectingWebSocket(urlAfterDelay, undefined, {
    WebSocket: Link,
    minReconnectionDelay: 0,
    maxReconnectionDelay: 0,
  });

  async function fillGap(open: AbortSignal): Promise<void> {
    while (!open.aborted) {
      try {
        const missed = await catchUp.missed();
        if (missed.length > 0) log(`socket: caught up on ${missed.length} events from the history`);
        if (!signal.aborted) missed.forEach((event) => onEvent(event));
        return;
      } catch (error) {
        log(`socket: cannot read the history yet: ${messageOf(error)}`);
        await sleep(RETRY_MS, open);
      }
    }
  }

  // N.I.N.A. never pings, so silence alone proves nothing.
  function checkLiveness(): void {
    if (answered) {
      answered = false;
      link?.ping();
    } else {
      log("socket: no answer to a ping");
      socket.reconnect();
    }
  }

  socket.addEventListener("open", () => {
    log(`socket: connected to ${url}`);
    linked = new AbortController();
    answered = true;
    outageLogged = false;
    void fillGap(linked.signal);
    void every(PING_EVERY_MS, linked.signal, checkLiveness);
  });

  socket.addEventListener("message", ({ data }) => {
    answered = true;
    const event = parseSocketMessage(String(data));
    if (!event || signal.aborted) return;
    catchUp.heard(event);
    onEvent(event);
  });

  socket.addEventListener("close", () => {
    if (!outageLogged && !signal.aborted) {
      log(`socket: ${linked ? "lost" : "cannot reach"} ${url}; retrying every ${RETRY_MS / 1000} s`);
    }
    outageLogged = true;
    linked?.abort();
    linked = undefined;
    catchUp.gapBegan();
  });

  signal.addEventListener("abort", () => {
    linked?.abort();
    socket.close();
    // A polite close would wait for a peer that may be gone.
    link?.terminate();
  });
}
