import type { z } from "zod";
import { describeIssues, messageOf, UserError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { sleep } from "../base/time.ts";
import type { Picture } from "../model/answer.ts";
import { type HttpReply, type HttpRequest, httpTransport, type Transport } from "./transport.ts";
import { envelopeSchema } from "./wire.ts";

export const MIN_API_VERSION = "2.2.15";
const REQUEST_TIMEOUT_MS = 10_000;
const READ_RETRY_MS = 300;

export type NinaFault = "down" | "slow" | "starting" | "too-old" | "garbled" | "refused";

export class NinaError extends UserError {
  readonly fault: NinaFault;
  /** N.I.N.A.'s own words, when it refused. */
  readonly reason: string;

  constructor(fault: NinaFault, message: string, reason = "") {
    super(message);
    this.fault = fault;
    this.reason = reason;
  }
}

export const isFault = (error: unknown, ...faults: NinaFault[]): error is NinaError =>
  error instanceof NinaError && faults.includes(error.fault);

export interface CallOptions {
  query?: Record<string, string | number | boolean>;
  body?: string;
  timeoutMs?: number;
}

const decoder = new TextDecoder();

/** The Advanced API's envelope, deadlines and failures. The files beside this one know the routes. */
export class NinaClient {
  readonly endpoint: string;
  readonly #transport: Transport;
  readonly #log: Log | undefined;
  /** A polled route mostly repeats itself, and then needs no parsing. */
  readonly #lastReads = new Map<string, { text: string; schema: z.ZodType; value: unknown }>();

  constructor(endpoint: string, options: { log?: Log; transport?: Transport } = {}) {
    this.endpoint = endpoint;
    this.#transport = options.transport ?? httpTransport(endpoint);
    this.#log = options.log;
  }

  /** For routes without side effects, which may be asked twice: N.I.N.A. garbles a reply that races a change. */
  async read<T>(route: string, schema: z.ZodType<T>, options: CallOptions = {}): Promise<T> {
    try {
      return await this.#json(route, schema, options);
    } catch (error) {
      if (!isFault(error, "garbled") && !(isFault(error, "refused") && error.reason === "Unknown error")) throw error;
      await sleep(READ_RETRY_MS);
      return this.#json(route, schema, options);
    }
  }

  /** Sent exactly once. The reply says only that it was accepted: read the state back. */
  async command(route: string, options: CallOptions = {}): Promise<string> {
    const response = this.#open(route, await this.#send(route, options));
    this.#log?.(`nina < ${route} ${JSON.stringify(response)}`);
    return String(response);
  }

  /** Binary routes report their errors as JSON. */
  async picture(route: string, options: CallOptions = {}): Promise<Picture> {
    const reply = await this.#send(route, options);
    if (!reply.contentType.startsWith("image/")) {
      this.#open(route, reply);
      throw this.#garbled(route, "no picture");
    }
    this.#log?.(`nina < ${route} ${reply.contentType}, ${reply.body.length} bytes`);
    return { mimeType: reply.contentType.includes("png") ? "image/png" : "image/jpeg", bytes: Buffer.from(reply.body) };
  }

  async #json<T>(route: string, schema: z.ZodType<T>, options: CallOptions): Promise<T> {
    const reply = await this.#send(route, options);
    const text = typeof reply.body === "string" ? reply.body : decoder.decode(reply.body);
    const last = this.#lastReads.get(route);
    if (last?.text === text && last.schema === schema && !this.#log) return last.value as T;
    const parsed = schema.safeParse(this.#open(route, { ...reply, body: text }));
    if (!parsed.success) throw this.#garbled(route, `an unexpected shape (${describeIssues(parsed.error)})`);
    // Only parsed fields are logged: the raw profile holds API keys.
    this.#log?.(`nina < ${route} ${JSON.stringify(parsed.data)}`);
    this.#lastReads.set(route, { text, schema, value: parsed.data });
    return parsed.data;
  }

  #send(route: string, { query, body, timeoutMs = REQUEST_TIMEOUT_MS }: CallOptions): Promise<HttpReply> {
    const pairs = Object.entries(query ?? {}).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const url = `/v2/api/${route}${pairs.length > 0 ? `?${pairs.join("&")}` : ""}`;
    const request: HttpRequest = { method: body === undefined ? "GET" : "POST", url, body };
    this.#log?.(`nina > ${request.method} ${url}`);

    return new Promise((resolve, reject) => {
      let abort: (() => void) | undefined;
      const timer = setTimeout(() => {
        const message =
          `N.I.N.A. at ${this.endpoint} did not answer ${route} within ${timeoutMs / 1000} s (timed out). ` +
          "Look for an open dialog on its desktop. A command may still take effect: read the state before you try again.";
        reject(this.#fail("slow", message));
        abort?.();
      }, timeoutMs);
      const unreachable = (error: unknown): NinaError =>
        this.#fail(
          "down",
          `Cannot reach N.I.N.A. at ${this.endpoint} (${(error as NodeJS.ErrnoException).code ?? messageOf(error)}). ` +
            "Start N.I.N.A. with the Advanced API plugin enabled, or correct NINA_ENDPOINT. " +
            "Under WSL, localhost needs networkingMode=mirrored in .wslconfig.",
        );
      this.#transport(request, (onDeadline) => (abort = onDeadline))
        .then(resolve, (error: unknown) => reject(unreachable(error)))
        .finally(() => clearTimeout(timer));
    });
  }

  /** The envelope's payload. N.I.N.A. sends its own errors with HTTP 200. */
  #open(route: string, reply: HttpReply): unknown {
    if (reply.status === 404) {
      throw this.#fail(
        "too-old",
        `N.I.N.A. at ${this.endpoint} has no route ${route} (HTTP 404). Update the Advanced API plugin to ` +
          `version ${MIN_API_VERSION} or later, and check that NINA_ENDPOINT is its port.`,
      );
    }
    const text = typeof reply.body === "string" ? reply.body : decoder.decode(reply.body);
    let envelope: z.infer<typeof envelopeSchema>;
    try {
      envelope = envelopeSchema.parse(JSON.parse(text));
    } catch {
      const what = text.trim() === "" ? "an empty reply" : /^\s*</.test(text) ? "HTML" : "unreadable text";
      throw this.#garbled(route, `${what} (HTTP ${reply.status})`);
    }
    if (envelope.Success && reply.status < 300) return envelope.Response;
    const reason = envelope.Error || `status ${envelope.StatusCode}`;
    if (/not initiali[sz]ed/i.test(reason)) {
      throw this.#fail("starting", `N.I.N.A. is still starting (${reason}). Wait about 10 s and try again.`, reason);
    }
    const hint = reason === "Unknown error" ? " The cause is only in N.I.N.A.'s own log." : "";
    throw this.#fail("refused", `N.I.N.A. refused ${route}: ${reason}.${hint}`, reason);
  }

  #garbled(route: string, what: string): NinaError {
    return this.#fail(
      "garbled",
      `${this.endpoint} answered ${route} with ${what}, not the Advanced API's JSON. Check that NINA_ENDPOINT is the ` +
        `Advanced API's port and that the plugin is version ${MIN_API_VERSION} or later, then try again.`,
    );
  }

  #fail(fault: NinaFault, message: string, reason?: string): NinaError {
    this.#log?.(`nina ! ${message}`);
    return new NinaError(fault, message, reason);
  }
}
