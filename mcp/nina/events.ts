import { z } from "zod";
import { parseTime, type Zone } from "../base/time.ts";
import { CONTAINER } from "../model/container-names.ts";
import type { NinaClient } from "./client.ts";

export interface NinaEvent {
  /** `SAFETY-CHANGED`, or for a sequence's own message the part before the colon: `ACQUISITION-FINISHED`. */
  name: string;
  /** The other fields as N.I.N.A. spells them. A sequence's own message has `Message`. */
  payload: Record<string, unknown>;
  /** Only the history has times. */
  atMs?: number;
}

export type TimedEvent = Required<NinaEvent>;

/** What a `SAFETY-CHANGED` event reports. */
export const reportsSafe = ({ payload }: NinaEvent): boolean => payload.IsSafe === true;

/** `Center: Plate solve failed`, or empty for an event that names no failure. */
export const failureText = ({ payload }: NinaEvent): string =>
  [payload.Entity, payload.Error].filter((part) => typeof part === "string" && part).join(": ");

/** At dawn the first sky flat fails until the sky is bright enough, as it is meant to. */
export const isExpectedFailure = ({ payload }: NinaEvent): boolean => payload.Entity === CONTAINER.firstFlat;

export const socketUrl = (endpoint: string): string => `ws://${endpoint}/v2/socket`;

const eventSchema = z.looseObject({ Event: z.string() });
const socketMessageSchema = z.object({ Response: z.union([z.string(), eventSchema]) });

/** One socket message, or undefined if it is not an event. */
export function parseSocketMessage(text: string): NinaEvent | undefined {
  let response: z.infer<typeof socketMessageSchema>["Response"];
  try {
    response = socketMessageSchema.parse(JSON.parse(text)).Response;
  } catch {
    return undefined;
  }
  if (typeof response === "string") {
    return { name: /^([A-Z-]+):/.exec(response)?.[1] ?? "MESSAGE", payload: { Message: response } };
  }
  const { Event: name, ...payload } = response;
  return { name, payload };
}

const historySchema = z.array(eventSchema.extend({ Time: z.string() }));

/** Everything since N.I.N.A. started, in the order it was recorded. */
export async function readEventHistory(nina: NinaClient, zone: Zone): Promise<TimedEvent[]> {
  const entries = await nina.read("event-history", historySchema);
  return entries.map(({ Event: name, Time: time, ...payload }) => ({
    name,
    payload,
    // Target Scheduler's zoneless stamps are UTC; all others are local.
    atMs: parseTime(time, name.startsWith("TS-") ? () => 0 : zone),
  }));
}
