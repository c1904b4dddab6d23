import type { Equatorial } from "../world/sky.ts";
import { degreesText, hoursText } from "../world/units.ts";
import type { World } from "../world/world.ts";

export interface Reply {
  status: number;
  contentType: string;
  body: string | Uint8Array;
}

/** An error that travels in the envelope, with HTTP 200. */
export class ApiError {
  readonly code: number;
  readonly message: string;

  constructor(code: number, message: string) {
    this.code = code;
    this.message = message;
  }
}

/** A request that the web server refuses before any handler runs. */
export class Refusal {
  readonly status: keyof typeof REASONS;

  constructor(status: keyof typeof REASONS) {
    this.status = status;
  }
}

/** A reply that is sent as it is, with no envelope. */
export class Raw {
  readonly reply: Reply;

  constructor(contentType: string, body: string | Uint8Array) {
    this.reply = { status: 200, contentType, body };
  }
}

const REASONS = { 400: "Bad Request", 404: "Not Found", 405: "Method Not Allowed", 500: "Internal Server Error" };

export function htmlReply(status: keyof typeof REASONS): Reply {
  const title = `${status} - ${REASONS[status]}`;
  const body = `<html><head><meta charset="utf-8"><title>${title}</title></head><body><h1>${title}</h1></body></html>`;
  return { status, contentType: "text/html", body };
}

/** The keys that Json.NET writes as doubles even when they are whole. */
const WHOLE_DOUBLE =
  /("(?:ExposureTime|Temperature|FocalLength|StDev|Mean|Median|Min|Max|HFR|HFRStDev|Duration|Time|Amount|PositionAngle|RASeconds|DecSeconds|From|To)":-?\d+)(?=[,}])/g;

function namesNonFinite(_: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** The socket and `sequence/state`: raw UTF-8, and whole doubles with a decimal. */
export function newtonsoftEnvelope(response: unknown, type: "API" | "Socket"): string {
  const envelope = { Response: response, Error: "", StatusCode: 200, Success: true, Type: type };
  return JSON.stringify(envelope, namesNonFinite).replace(WHOLE_DOUBLE, "$1.0");
}

/** Every other reply: no null members, and anything that is unsafe in HTML escaped. */
export function envelopeReply(response: unknown, error?: ApiError): Reply {
  const envelope = {
    Response: response,
    Error: error?.message ?? "",
    StatusCode: error?.code ?? 200,
    Success: !error,
    Type: "API",
  };
  // A replacer is slow, and only null and numbers that are not finite need it. Both would show as null.
  const plain = JSON.stringify(envelope);
  const json = plain.includes("null")
    ? JSON.stringify(envelope, (key, value: unknown) => namesNonFinite(key, value ?? undefined))
    : plain;
  const body = json.replace(/\\[\\"]|e[+]\d+[,}\]]|[+<>&'\u007f-\uffff]/g, (match) => {
    if (match === "\\\\" || match.startsWith("e")) return match;
    return `\\u${match
      .charCodeAt(match.length - 1)
      .toString(16)
      .toUpperCase()
      .padStart(4, "0")}`;
  });
  return { status: 200, contentType: "application/json", body };
}

/** Query parameters, converted as strictly as the web server converts them. */
export class Query {
  private readonly values: URLSearchParams;

  constructor(search: string) {
    this.values = new URLSearchParams(search);
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  require(name: string): this {
    if (!this.has(name)) throw new Refusal(400);
    return this;
  }

  text(name: string): string {
    return this.values.get(name) ?? "";
  }

  flag(name: string): boolean {
    return this.matching(name, /^(true|false)$/i).toLowerCase() === "true";
  }

  number(name: string): number {
    return Number(this.matching(name, /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i));
  }

  integer(name: string): number {
    return Number(this.matching(name, /^[+-]?\d+$/));
  }

  private matching(name: string, pattern: RegExp): string {
    if (this.has(name) && !pattern.test(this.text(name))) throw new Refusal(400);
    return this.text(name);
  }
}

export function wireCoordinates(
  { sky, clock }: World,
  { raHours, decDeg }: Equatorial,
  epoch: "J2000" | "JNOW",
): object {
  return {
    RA: raHours,
    RAString: hoursText(raHours),
    RADegrees: raHours * 15,
    Dec: decDeg,
    DecString: degreesText(decDeg),
    Epoch: epoch,
    DateTime: { Now: sky.zone.iso(clock.nowMs), UtcNow: new Date(clock.nowMs).toISOString() },
  };
}
