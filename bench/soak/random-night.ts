// One seed, one night: a rig, a site, a wishlist and what goes wrong.
import type { RoofPolicy } from "../../mcp/base/settings.ts";
import type { FaultInput, ScenarioInput } from "../../simulator/index.ts";

export interface Kill {
  what: "supervisor" | "tool server";
  atSeconds: number;
  /** It dies this many of its own requests later, so that it is caught in the middle of something. */
  afterRequests: number;
  downSeconds: number;
}

export interface Night {
  seed: number;
  startMs: number;
  endMs: number;
  roof: RoofPolicy;
  scenario: ScenarioInput;
  wishlist: string;
  kills: Kill[];
  /** Seconds from the start in which nobody could have imaged, or a person chose not to. */
  closed: [number, number][];
  /** What makes this night what it is, for the tally. */
  traits: string[];
  faults: string[];
}

class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  /** Mulberry32. */
  unit(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return Math.floor(low + this.unit() * (high - low + 1));
  }

  chance(share: number): boolean {
    return this.unit() < share;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }
}

const HOUR = 3600;
const AUTUMN = ["M31", "M33", "Heart Nebula", "M45", "NGC 7000", "M42", "M81", "NGC 891", "Rosette Nebula", "M1"];
const SPRING = ["M81", "M51", "M101", "M44", "M65", "M3", "M13", "NGC 2403", "M106"];
const SOUTH = ["NGC 253", "47 Tuc", "M8", "M20", "NGC 6744", "Helix Nebula", "M83", "NGC 55"];
const SUMMER = ["NGC 7000", "M13", "M57", "M27", "M92", "NGC 6888"];

/** `noon` begins the night's date; `dark` is roughly when it is dark, in hours after that. */
const SITES = [
  {
    name: "Texas",
    weight: 6,
    at: [31.5, -99.4],
    zone: "America/Chicago",
    noon: "2026-11-09T12:00-06:00",
    dark: [7, 17.7],
    targets: AUTUMN,
  },
  {
    name: "Texas under the Moon",
    weight: 2,
    at: [31.5, -99.4],
    zone: "America/Chicago",
    noon: "2026-11-17T12:00-06:00",
    dark: [7, 17.7],
    targets: AUTUMN,
  },
  {
    name: "southern",
    weight: 4,
    at: [-31.3, 149.1],
    zone: "Australia/Sydney",
    noon: "2026-08-12T12:00+10:00",
    dark: [7, 17.3],
    targets: SOUTH,
  },
  {
    name: "clocks go back",
    weight: 2,
    at: [48.1, 11.6],
    zone: "Europe/Berlin",
    noon: "2027-10-30T12:00+02:00",
    dark: [7.8, 18.1],
    targets: AUTUMN,
  },
  {
    name: "clocks go forward",
    weight: 2,
    at: [40, -105],
    zone: "America/Denver",
    noon: "2027-03-13T12:00-07:00",
    dark: [7.6, 16.7],
    targets: SPRING,
  },
  {
    name: "nautical twilight only",
    weight: 1,
    at: [52.5, 13.4],
    zone: "Europe/Berlin",
    noon: "2026-06-14T12:00+02:00",
    dark: [11.7, 14.5],
    targets: SUMMER,
  },
  {
    name: "60 N in June",
    weight: 1,
    at: [60, 24.9],
    zone: "Europe/Helsinki",
    noon: "2026-06-14T12:00+03:00",
    dark: [12, 15],
    targets: SUMMER,
  },
] as const;

type Site = (typeof SITES)[number];

function rollRig(dice: Dice, traits: string[]): { rig: NonNullable<ScenarioInput["rig"]>; roof: RoofPolicy } {
  const trait = (name: string, share: number): boolean => dice.chance(share) && traits.push(name) > 0;
  const roof = dice.pick(["clear", "clear", "clear", "controlled", "independent"] as const);
  traits.push(`roof ${roof}`);
  const colour = trait("colour camera, no wheel", 0.2);
  const mount = {
    canPark: roof === "controlled" || !trait("mount only homes", 0.12),
    parked: !trait("mount left tracking", 0.08),
  };
  const dome = { controlled: { shutterOpen: false }, independent: { closesWhenUnsafe: true }, clear: dice.chance(0.3) }[
    roof
  ];
  const rig = {
    camera: { colour, cooler: !trait("no cooler", 0.12), shutter: dice.chance(0.2) },
    filterWheel: !colour,
    guider: !trait("no guider", 0.15),
    focuser: !trait("no focuser", 0.15),
    rotator: trait("rotator", 0.15),
    flatDevice: !trait("no flat panel", 0.5),
    safetyMonitor: roof !== "clear" || !trait("no monitor", 0.15),
    mount,
    dome,
  };
  return { rig, roof };
}

function rollWishlist(dice: Dice, site: Site, colour: boolean): string {
  const names = new Set(Array.from({ length: dice.between(2, 5) }, () => dice.pick<string>(site.targets)));
  const lines = [...names].map((name) => {
    const filters = colour ? [""] : dice.pick([["L"], ["Ha"], ["Ha", "OIII"], ["L", "R"], ["R", "G", "B"]]);
    const seconds = dice.pick([120, 180, 300, 300]);
    const count = Math.ceil(dice.between(HOUR, 4 * HOUR) / seconds / filters.length);
    const groups = dice.chance(0.15) ? "" : filters.map((filter) => `${filter} ${seconds}s x ${count}`).join(", ");
    return `- ${name}  ${groups}  prio ${dice.between(1, 3)}`;
  });
  const rules = site.name === "nautical twilight only" ? "\nRules:\n- twilight: nautical\n" : "";
  return `# Tonight\n\n${lines.join("\n")}\n${rules}`;
}

function rollWeather(dice: Dice, during: () => number, faults: string[]): [number, number][] {
  const kind = dice.pick([
    "clear",
    "clear",
    "clear",
    "cloud",
    "cloud",
    "cloud",
    "cloud",
    "flickering cloud",
    "flickering cloud",
    "cloud that never clears",
  ]);
  if (kind === "clear") return [];
  faults.push(kind);
  if (kind === "cloud that never clears") return [[dice.chance(0.4) ? 0 : during(), 2 * 24 * HOUR]];
  if (kind === "cloud") {
    return Array.from({ length: dice.between(1, 3) }, during).map((at) => [at, at + dice.between(300, HOUR)]);
  }
  let at = during();
  return Array.from({ length: dice.between(4, 14) }, () => {
    const spell: [number, number] = [at, at + dice.between(2, 120)];
    at = spell[1] + dice.between(2, 180);
    return spell;
  });
}

export function randomNight(seed: number): Night {
  const dice = new Dice(seed);
  const site = dice.pick(SITES.flatMap((candidate) => Array<Site>(candidate.weight).fill(candidate)));
  const traits: string[] = [site.name];
  const names: string[] = [];
  const { rig, roof } = rollRig(dice, traits);
  const wishlist = rollWishlist(dice, site, rig.filterWheel === false);

  const [duskHours, dawnHours] = site.dark;
  const loadHours = dice.pick([
    2,
    5,
    duskHours - 0.3,
    duskHours - 0.3,
    duskHours + 1,
    duskHours + 2,
    13,
    dawnHours + 0.2,
  ]);
  const noonMs = Date.parse(site.noon);
  const startMs = noonMs + Math.round(loadHours * HOUR + dice.between(0, 600)) * 1000;
  const fromNoon = (hours: number): number => Math.max(0, Math.round((noonMs + hours * HOUR * 1000 - startMs) / 1000));
  const during = (): number => dice.between(fromNoon(duskHours - 0.3), fromNoon(dawnHours + 1));

  const unsafe = rig.safetyMonitor ? rollWeather(dice, during, names) : [];
  const closed = [...unsafe];
  const faults: FaultInput[] = [];
  const kills: Kill[] = [];
  const spell = (low: number, high: number): { at: number; forSeconds: number } => ({
    at: during(),
    forSeconds: dice.between(low, high),
  });
  const disconnect = (device: "safetyMonitor" | "camera"): number =>
    faults.push({ kind: "disconnect", device, at: during(), reconnectableAfterSeconds: dice.between(0, 900) });
  const kill = (what: Kill["what"], downSeconds: number): number =>
    kills.push({ what, atSeconds: dice.chance(0.3) ? 0 : during(), afterRequests: dice.between(0, 40), downSeconds });

  const menu: Record<string, false | (() => unknown)> = {
    "monitor disconnects": rig.safetyMonitor !== false && (() => disconnect("safetyMonitor")),
    "camera disconnects": () => disconnect("camera"),
    "closed shutter under a safe monitor":
      roof === "clear" &&
      rig.dome !== false &&
      (() => {
        const { at, forSeconds } = spell(600, HOUR);
        faults.push({ kind: "shutterClosed", at, forSeconds });
        closed.push([at, at + forSeconds]);
      }),
    "centring fails": () =>
      faults.push({
        kind: "centringFails",
        ...(dice.chance(0.5) ? spell(120, 1800) : { nth: [1, 2, dice.between(3, 8)] }),
      }),
    "autofocus fails":
      rig.focuser !== false && (() => faults.push({ kind: "autofocusFails", ...spell(600, 2 * HOUR) })),
    "guiding fails": rig.guider !== false && (() => faults.push({ kind: "guidingFails", ...spell(600, 2 * HOUR) })),
    "autofocus hangs at the flip":
      rig.focuser !== false && (() => faults.push({ kind: "autofocusHangsAtFlip", nth: [1] })),
    "park takes 90 s": () => faults.push({ kind: "slowPark" }),
    "park fails": () =>
      faults.push({ kind: "parkFails", ...(dice.chance(0.7) ? spell(600, 3 * HOUR) : { at: during() }) }),
    "park accepted, mount keeps tracking": () =>
      faults.push({ kind: "parkIgnored", ...(dice.chance(0.7) ? spell(600, 3 * HOUR) : { at: during() }) }),
    "N.I.N.A. crashes": () =>
      faults.push({
        kind: "crash",
        at: during(),
        restartAfterSeconds: dice.chance(0.9) ? dice.between(20, 300) : undefined,
      }),
    "socket dies silently": () => faults.push({ kind: "socketDies", at: during() }),
    "slow replies": () => faults.push({ kind: "slowReplies", ...spell(30, 600), seconds: dice.pick([3, 8, 30]) }),
    "empty replies": () => faults.push({ kind: "emptyReplies", ...spell(10, 600) }),
    "HTML replies": () => faults.push({ kind: "htmlReplies", ...spell(10, 600) }),
    "supervisor killed": () =>
      kill("supervisor", dice.chance(0.8) ? dice.between(10, 600) : dice.between(HOUR, 3 * HOUR)),
    "tool server killed": () => kill("tool server", 0),
    "half-written CSV row": () =>
      faults.push({ kind: "halfWrittenRow", at: during(), completeAfterSeconds: dice.pick([20, null]) }),
    "interrupted panel flats": rig.flatDevice !== false && (() => traits.push(INTERRUPT_PANEL)),
    "a person presses stop": () => faults.push({ kind: "personStops", at: during() }),
  };
  const offered = Object.keys(menu).filter((name) => menu[name]);
  for (const name of new Set(Array.from({ length: dice.between(1, 4) }, () => dice.pick(offered)))) {
    (menu[name] as () => unknown)();
    names.push(name);
  }

  const scenario: ScenarioInput = {
    seed,
    site: { latitudeDeg: site.at[0], longitudeDeg: site.at[1] },
    timeZone: site.zone,
    rig,
    profile: {
      flip: {
        autofocusAfterFlip:
          rig.focuser !== false && (names.includes("autofocus hangs at the flip") || dice.chance(0.3)),
      },
      // The setup check insists on this interlock for a controlled roof.
      dome: { refuseUnsafeShutterMove: roof === "controlled" },
    },
    weather: { unsafe: unsafe.map(([at, until]) => ({ at, until })) },
    faults,
    referee: { roof, minAltitudeDeg: 30, maxSunAltitudeDeg: site.name === "nautical twilight only" ? -12 : -18 },
  };
  const endMs = noonMs + 23.5 * HOUR * 1000;
  return { seed, startMs, endMs, roof, scenario, wishlist, kills, closed, traits, faults: names };
}

/** No fixed time would hit the panel flats, so the runner crashes N.I.N.A. when it sees the panel lit. */
export const INTERRUPT_PANEL = "crash during panel flats";
