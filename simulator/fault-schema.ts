import { z } from "zod";

export const DEVICES = [
  "camera",
  "filterWheel",
  "focuser",
  "rotator",
  "mount",
  "guider",
  "switch",
  "flatDevice",
  "weather",
  "dome",
  "safetyMonitor",
] as const;
export type Device = (typeof DEVICES)[number];

export const seconds = z.number().min(0).max(1e7);
export const isoTime = z
  .string()
  // People also put a space for the T, and leave out the seconds or the offset's colon.
  .overwrite((text) =>
    text
      .replace(/^(\S+)[ T](\d\d:\d\d)(:[\d.]+)?/, (_, date, time, rest = ":00") => `${date}T${time}${rest}`)
      .replace(/([+-]\d\d)(\d\d)$/, "$1:$2"),
  )
  .pipe(z.iso.datetime({ offset: true, error: "Give a time with its zone, such as 2026-10-08T22:00:00-05:00" }));
export const moment = z.union([seconds, isoTime], {
  error: "Give seconds from the start, or a time with its zone such as 2026-10-08T22:00:00-05:00",
});
export type Moment = z.infer<typeof moment>;

/** Without `at` a fault starts at once. Without `until` or `forSeconds` it never ends. */
const instant = { at: moment.optional() };
const period = { ...instant, until: moment.optional(), forSeconds: seconds.optional() };
/** `nth` counts the calls made since the fault began, from 1. */
const calls = { ...period, nth: z.array(z.int().min(1)).optional() };
/** `path` limits the fault to routes that contain this text. */
const replies = { ...calls, path: z.string().optional() };

export const faultSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal(["unsafe", "shutterClosed"]), ...period }),
  z.strictObject({
    kind: z.literal("disconnect"),
    ...instant,
    device: z.enum(DEVICES),
    /** Null: it never comes back. */
    reconnectableAfterSeconds: seconds.nullable().default(0),
  }),
  z.strictObject({
    kind: z.literal([
      "centringFails",
      "autofocusFails",
      "guidingFails",
      "exposureFails",
      "autofocusHangsAtFlip",
      "flipFails",
      "parkFails",
      "parkIgnored",
      "parkNeverArrives",
      "stopIgnored",
    ]),
    ...calls,
  }),
  z.strictObject({ kind: z.literal("slowPark"), ...calls, seconds: seconds.default(90) }),
  z.strictObject({ kind: z.literal(["crash", "close"]), ...instant, restartAfterSeconds: seconds.optional() }),
  z.strictObject({ kind: z.literal(["restart", "socketDies", "personStops"]), ...instant }),
  z.strictObject({ kind: z.literal("slowReplies"), ...replies, seconds: seconds.default(30) }),
  z.strictObject({ kind: z.literal(["emptyReplies", "htmlReplies", "garbledReplies", "errorReplies"]), ...replies }),
  z.strictObject({
    kind: z.literal("halfWrittenRow"),
    ...instant,
    /** Null: the rest of the row is never written. */
    completeAfterSeconds: seconds.nullable().default(20),
  }),
  z.strictObject({
    kind: z.literal("personLoads"),
    ...instant,
    sequence: z.record(z.string(), z.unknown()),
    start: z.boolean().default(false),
  }),
]);
export type Fault = z.output<typeof faultSchema>;
export type FaultInput = z.input<typeof faultSchema>;
