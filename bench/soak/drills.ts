// Hand-built nights, each aimed at one way in which the product could break. Changing the dice leaves them as they are.
import { fault, HOUR, type Night } from "./night.ts";

/** At the simulator's own site it is dark, the Moon is new, and M31 stands 62° high in the north-east. */
const START_MS = Date.parse("2026-11-09T20:00:00-06:00");
/** M31 sinks behind it at about 23:15, with frames left to take. */
const WALL: [number, number][] = [
  [0, 10],
  [270, 10],
  [275, 70],
  [330, 70],
  [335, 10],
];

function drill(id: string, mishaps: Night["mishaps"], scenario: Night["scenario"] = {}): Night {
  return {
    id,
    startMs: START_MS,
    endMs: START_MS + 15.5 * HOUR * 1000,
    roof: "clear",
    scenario,
    wishes: {
      lines: [{ name: "M31", filters: ["L"], seconds: 300, count: 40, priority: 1 }],
      twilight: "astronomical",
    },
    mishaps,
    traits: [],
  };
}

export const DRILLS: Night[] = [
  drill("reload", { "N.I.N.A. crashes": [fault({ kind: "crash", at: HOUR, restartAfterSeconds: 60 })] }),
  drill("wall", {}, { horizon: WALL }),
  // A scheduled block ends before the wall anyway. Here only the sequence's own horizon condition ends it.
  { ...drill("wall-by-hand", {}, { horizon: WALL }), isLoadedByHand: true },
  drill(
    "roof",
    { "roof closes under a safe monitor": [fault({ kind: "shutterClosed", at: 1800, forSeconds: 1800 })] },
    { rig: { dome: true } },
  ),
  drill("left-out", {
    "a person presses Stop": [fault({ kind: "personStops", at: 1200 })],
    cloud: [fault({ kind: "unsafe", at: 1800, forSeconds: 600 })],
  }),
  drill("unprotected", {
    "cloud over a person's sequence": [
      { what: "person's sequence", at: 1200, forSeconds: HOUR, cloudAfterSeconds: 600 },
    ],
  }),
  drill("steered", {
    "a person pauses": [{ what: "steers", act: "pause", at: 1500, forSeconds: 1200 }],
    "a person locks, and resumes": [{ what: "steers", act: "lock", at: 4500, forSeconds: 1200 }],
    "a person adds a comment": [{ what: "steers", act: "comment", at: 5200, forSeconds: 0 }],
    "a person deletes the running line": [{ what: "steers", act: "delete the line", at: 2.5 * HOUR, forSeconds: 0 }],
  }),
  drill("lost-link", {
    "mount disconnects for long": [
      fault({ kind: "disconnect", device: "mount", at: 1.8 * HOUR, reconnectableAfterSeconds: 300 }),
    ],
  }),
];
