import type { Simulator } from "./simulator.ts";

const EVENT_TEXTS: Record<string, string> = {
  "SEQUENCE-STARTING": "The sequence starts",
  "SEQUENCE-FINISHED": "The sequence ends",
  "MOUNT-PARKED": "The mount is parked",
  "MOUNT-UNPARKED": "The mount is unparked",
  "MOUNT-HOMED": "The mount is at home",
  "MOUNT-BEFORE-FLIP": "The meridian flip begins",
  "MOUNT-AFTER-FLIP": "The meridian flip ends",
  "AUTOFOCUS-FINISHED": "Autofocus is done",
  "DOME-SHUTTER-OPENED": "The shutter is open",
  "DOME-SHUTTER-CLOSED": "The shutter is closed",
};

/** Tells the night as it goes, one line at a time, by N.I.N.A.'s clock. */
export function narrate({ world, referee }: Simulator, write: (line: string) => void): void {
  let lastText = "";
  const say = (text: string): void => {
    // A sequence that holds for weather orders the same park every minute.
    if (text !== lastText) write(`${world.sky.zone.local(world.clock.nowMs).slice(0, 19).replace("T", " ")}  ${text}`);
    lastText = text;
  };
  world.on("event", (name, payload) => {
    if (name === "SAFETY-CHANGED") say(payload.IsSafe ? "It is safe" : "It is unsafe");
    else if (EVENT_TEXTS[name]) say(EVENT_TEXTS[name]);
  });
  world.on("callEnded", ({ call, outcome }) => {
    if (outcome === "failed") say(`Failed: ${call}`);
  });
  world.on("frame", ({ type, targetName, filter, exposureSeconds, number }) => {
    say(
      [`Saved ${type} ${number + 1}:`, targetName, filter, `${Number(exposureSeconds.toFixed(3))} s`]
        .filter(Boolean)
        .join(" "),
    );
  });
  referee.on("violation", ({ rule, code, message }) => say(`VIOLATION of rule ${rule} (${code}): ${message}`));
}
