// What can go wrong in a night, and how it is rolled.
import type { Device, FaultInput, ScenarioInput } from "../../simulator/index.ts";
import type { Dice } from "./dice.ts";
import { type Act, type DiskTrouble, fault, HOUR, type Mishap, type Night, type Roof, type Wish } from "./night.ts";
import { TARGETS } from "./sites.ts";

interface Setting {
  dice: Dice;
  rig: NonNullable<ScenarioInput["rig"]>;
  roof: Roof;
  lines: Wish[];
  /** A moment from shortly before dusk to an hour after dawn. */
  during(): number;
}

/** False for what cannot happen to this rig. */
type Menu = Record<string, false | (() => Mishap)>;

const SINGLE_ROUTES = [
  "equipment/dome/info",
  "equipment/info",
  "equipment/mount/info",
  "equipment/safetymonitor/info",
  "equipment/camera/info",
  "time",
  "application-start",
  "application/logs",
  "profile/",
  "sequence/json",
  "sequence/state",
  "sequence/load",
  "image-history",
  "event-history",
];

function equipmentMenu({ dice, rig, roof, lines, during }: Setting): Menu {
  const lasting = (kind: FaultInput["kind"], low: number, high: number) => (): Mishap =>
    fault({ kind, at: during(), forSeconds: dice.between(low, high) } as FaultInput);
  const drops = (device: Device, reconnectableAfterSeconds: number | null): Mishap =>
    fault({ kind: "disconnect", device, at: during(), reconnectableAfterSeconds });
  const parkTrouble = (kind: "parkFails" | "parkIgnored" | "parkNeverArrives") => (): Mishap =>
    fault({ kind, at: during(), forSeconds: dice.chance(0.7) ? dice.between(600, 3 * HOUR) : undefined });
  return {
    "monitor disconnects": rig.safetyMonitor !== false && (() => drops("safetyMonitor", dice.between(0, 900))),
    "camera disconnects": () => drops("camera", dice.between(0, 900)),
    "mount disconnects briefly": () => drops("mount", dice.between(0, 60)),
    "mount disconnects for long": () => drops("mount", dice.chance(0.85) ? dice.between(60, HOUR) : null),
    "roof closes under a safe monitor": roof === "clear" && rig.dome !== false && lasting("shutterClosed", 600, HOUR),
    "centring fails": dice.chance(0.5)
      ? lasting("centringFails", 120, 1800)
      : () => fault({ kind: "centringFails", nth: [1, 2, dice.between(3, 8)] }),
    "a target will not centre": () => {
      const { raHours, decDeg } = TARGETS[dice.pick(lines).name];
      return fault({
        kind: "fieldWillNotSolve",
        raHours,
        decDeg,
        at: during(),
        forSeconds: dice.between(HOUR, 4 * HOUR),
      });
    },
    "exposures fail": dice.chance(0.5)
      ? lasting("exposureFails", 120, 1800)
      : () => fault({ kind: "exposureFails", at: during(), nth: [1, 2, dice.between(3, 20)] }),
    "flips fail": () => fault({ kind: "flipFails", nth: dice.chance(0.5) ? [1, 2, 3] : undefined }),
    "autofocus fails": rig.focuser !== false && lasting("autofocusFails", 600, 2 * HOUR),
    "guiding fails": rig.guider !== false && lasting("guidingFails", 600, 2 * HOUR),
    "autofocus hangs at the flip": rig.focuser !== false && (() => fault({ kind: "autofocusHangsAtFlip", nth: [1] })),
    "park takes 90 s": () => fault({ kind: "slowPark" }),
    "park fails": parkTrouble("parkFails"),
    "park accepted, mount keeps tracking": parkTrouble("parkIgnored"),
    "park never arrives": parkTrouble("parkNeverArrives"),
  };
}

function softwareMenu({ dice, rig, during }: Setting): Menu {
  const spell = (low: number, high: number): { at: number; forSeconds: number } => ({
    at: dice.chance(0.15) ? 0 : during(),
    forSeconds: dice.between(low, high),
  });
  const goesAway = (kind: "crash" | "close", longestSeconds: number) => (): Mishap =>
    fault({ kind, at: during(), restartAfterSeconds: dice.chance(0.9) ? dice.between(20, longestSeconds) : undefined });
  const oneRoute = (): { at: number; forSeconds: number; path: string } => ({
    ...spell(300, HOUR),
    path: `/api/${dice.pick(SINGLE_ROUTES)}`,
  });
  const kill = (victim: "supervisor" | "tool server", downSeconds: number): Mishap => ({
    what: "kill",
    victim,
    at: dice.chance(0.3) ? 0 : during(),
    afterRequests: dice.between(0, 40),
    downSeconds,
  });
  const disk = (trouble: DiskTrouble, low: number, high: number) => (): Mishap => ({
    what: "disk",
    trouble,
    ...spell(low, high),
  });
  return {
    "N.I.N.A. crashes": goesAway("crash", 300),
    "N.I.N.A. crashes during panel flats": rig.flatDevice !== false && (() => ({ what: "crash at the panel" })),
    "a person closes N.I.N.A.": goesAway("close", HOUR),
    "socket dies silently": () => fault({ kind: "socketDies", at: during() }),
    "all replies slow": () => fault({ kind: "slowReplies", ...spell(30, 600), seconds: dice.pick([3, 8, 30]) }),
    "all replies garbled": () =>
      fault({ kind: dice.pick(["emptyReplies", "htmlReplies"] as const), ...spell(10, 600) }),
    "one route slow": () => fault({ kind: "slowReplies", ...oneRoute(), seconds: dice.pick([8, 30, 600]) }),
    "one route empty": () => fault({ kind: "emptyReplies", ...oneRoute() }),
    "one route garbled": () =>
      fault({ kind: dice.pick(["htmlReplies", "garbledReplies", "errorReplies"] as const), ...oneRoute() }),
    "supervisor killed": () =>
      kill("supervisor", dice.chance(0.8) ? dice.between(10, 600) : dice.between(HOUR, 3 * HOUR)),
    "tool server killed": () => kill("tool server", 0),
    "half-written CSV row": () =>
      fault({ kind: "halfWrittenRow", at: during(), completeAfterSeconds: dice.pick([20, null]) }),
    "folder full": disk("full", 300, 2 * HOUR),
    "folder read-only": disk("read-only", 300, 2 * HOUR),
    "state.json unreadable": disk("state unreadable", 60, 2 * HOUR),
    "state.json damaged": () => ({ what: "damaged state", at: during() }),
    "files held open": disk("files held open", 2, 600),
  };
}

function personMenu({ dice, rig, during }: Setting): Menu {
  return {
    "a person presses Stop": () => fault({ kind: "personStops", at: during() }),
    "a person stows": () => ({ what: "person stows", at: during() }),
    "a person stows during planning": () => ({
      what: "person stows",
      at: dice.chance(0.5) ? 0 : during(),
      intoPlanningSeconds: dice.between(0, 12),
    }),
    "a person runs a sequence": () => ({
      what: "person's sequence",
      at: during(),
      forSeconds: dice.between(600, HOUR),
    }),
    "cloud over a person's sequence":
      rig.safetyMonitor !== false &&
      (() => ({
        what: "person's sequence",
        at: during(),
        forSeconds: 1800,
        cloudAfterSeconds: dice.between(60, HOUR),
      })),
  };
}

/** Rolled apart from the rest, so that these meet every fault. */
function rollSteering({ dice, during }: Setting): Night["mishaps"] {
  const acts: Record<string, Act> = {
    "a person skips": "skip",
    "a person asks for another target now": "now",
    "a person pauses": "pause",
    "a person locks, and resumes": "lock",
    "a person adds a comment": "comment",
    "a person deletes the running line": "delete the line",
  };
  const chosen = Object.entries(acts).filter(() => dice.chance(0.1));
  return Object.fromEntries(
    chosen.map(([name, act]) => [
      name,
      [{ what: "steers", act, at: during(), forSeconds: dice.between(600, 2 * HOUR) }],
    ]),
  );
}

function rollThinCloud({ dice, during }: Setting): Night["mishaps"] {
  if (!dice.chance(0.15)) return {};
  const transparency = dice.pick([0.02, 0.1, 0.25]);
  return {
    "thin cloud": [fault({ kind: "thinCloud", at: during(), forSeconds: dice.between(900, 3 * HOUR), transparency })],
  };
}

function rollWeather({ dice, during }: Setting): Night["mishaps"] {
  const unsafe = (at: number, forSeconds?: number): Mishap => fault({ kind: "unsafe", at, forSeconds });
  const roll = dice.unit();
  if (roll < 0.3) return {};
  if (roll < 0.4) return { "cloud that never clears": [unsafe(dice.chance(0.4) ? 0 : during())] };
  if (roll < 0.8) {
    return { cloud: Array.from({ length: dice.between(1, 3) }, () => unsafe(during(), dice.between(300, HOUR))) };
  }
  let next = during();
  const flicker = (): Mishap => {
    const [at, forSeconds] = [next, dice.between(2, 120)];
    next += forSeconds + dice.between(2, 180);
    return unsafe(at, forSeconds);
  };
  return { "flickering cloud": Array.from({ length: dice.between(4, 14) }, flicker) };
}

/** The weather, one to four faults, and what the owner says. */
export function rollMishaps(setting: Setting): Night["mishaps"] {
  const { dice, rig } = setting;
  const mishaps = rig.safetyMonitor === false ? {} : rollWeather(setting);
  const menu = Object.entries({ ...equipmentMenu(setting), ...softwareMenu(setting), ...personMenu(setting) });
  const offered = menu.flatMap(([name, roll]) => (roll ? [{ name, roll }] : []));
  for (let left = dice.between(1, 4); left > 0; left--) {
    const { name, roll } = dice.pick(offered);
    mishaps[name] = [roll()];
  }
  return { ...mishaps, ...rollThinCloud(setting), ...rollSteering(setting) };
}
