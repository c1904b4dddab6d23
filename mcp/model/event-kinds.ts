// What N.I.N.A.'s events say about how the time was spent.

/** Not one of N.I.N.A.'s: the safety monitor was found disconnected at this time. */
export const MONITOR_LOST = "SAFETY-LOST";

/** The rig is at work from one of these until it rests. */
export const WORK = new Set(["MOUNT-UNPARKED", "MOUNT-BEFORE-FLIP", "AUTOFOCUS-STARTING", "GUIDER-START"]);
export const REST = new Set(["MOUNT-PARKED", "MOUNT-HOMED", "SEQUENCE-FINISHED"]);

/** Time is lost from one of these on. Each has words for an event that brings none. */
export const FAILURES = new Map([
  ["SEQUENCE-ENTITY-FAILED", "An instruction failed"],
  ["ERROR-PLATESOLVE", "A plate solve failed"],
  ["CAMERA-DOWNLOAD-TIMEOUT", "The camera's download timed out"],
]);

/** Time was lost until one of these, because a driver drops out without an event. */
export const RECOVERIES = new Set(["SAFETY-CONNECTED", "CAMERA-CONNECTED", "MOUNT-CONNECTED", MONITOR_LOST]);

export const isReportedEvent = (name: string): boolean =>
  WORK.has(name) || REST.has(name) || FAILURES.has(name) || RECOVERIES.has(name);
