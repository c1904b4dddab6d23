// One seed, one night: a site, a rig, a wishlist and what goes wrong.
import type { ScenarioInput } from "../../simulator/index.ts";
import { Dice } from "./dice.ts";
import { rollMishaps } from "./mishaps.ts";
import { HOUR, type Night, type Roof, type Wish } from "./night.ts";
import { type Site, SITES } from "./sites.ts";

/** Rolls for a trait, and notes it if it comes up. */
type Trait = (name: string, share: number) => boolean;

function rollRig(dice: Dice, trait: Trait, roof: Roof): NonNullable<ScenarioInput["rig"]> {
  const colour = trait("colour camera, no wheel", 0.2);
  const mount = {
    canPark: roof === "controlled" || !trait("mount only homes", 0.12),
    parked: !trait("mount left tracking", 0.08),
  };
  const dome = { controlled: { shutterOpen: false }, independent: { closesWhenUnsafe: true }, clear: dice.chance(0.3) }[
    roof
  ];
  return {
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
}

/** Low ground all round, and one or two trees or walls that rise well above the altitude floor. */
function rollHorizon(dice: Dice): [number, number][] {
  const obstacles = Array.from({ length: dice.between(1, 2) }, () => ({
    fromDeg: dice.between(0, 359),
    widthDeg: dice.between(20, 100),
    heightDeg: dice.between(35, 65),
  }));
  return Array.from({ length: 72 }, (_, index) => {
    const azimuthDeg = index * 5;
    const here = obstacles.filter(({ fromDeg, widthDeg }) => (azimuthDeg - fromDeg + 360) % 360 <= widthDeg);
    return [azimuthDeg, Math.max(10, ...here.map(({ heightDeg }) => heightDeg))];
  });
}

function rollWishes(dice: Dice, site: Site, hasWheel: boolean, lengths: number[]): Wish[] {
  const names = new Set(Array.from({ length: dice.between(2, 5) }, () => dice.pick(site.targets)));
  return [...names].map((name) => {
    const filters = hasWheel ? dice.pick([["L"], ["Ha"], ["Ha", "OIII"], ["L", "R"], ["R", "G", "B"]]) : [""];
    const seconds = dice.pick(lengths);
    const count = Math.ceil(dice.between(HOUR, 4 * HOUR) / seconds / filters.length);
    return { name, filters, seconds, count, priority: dice.between(1, 3) };
  });
}

export function randomNight(seed: number): Night {
  const dice = new Dice(seed);
  const site = dice.pick(SITES.flatMap((candidate) => Array<Site>(candidate.weight).fill(candidate)));
  const roof = dice.pick(["clear", "clear", "clear", "controlled", "independent"] as const);
  const traits = [site.name, `roof ${roof}`];
  const trait: Trait = (name, share) => dice.chance(share) && traits.push(name) > 0;
  const rig = rollRig(dice, trait, roof);
  const horizon = trait("horizon", 0.5) ? rollHorizon(dice) : [];
  const wishes: Night["wishes"] = {
    lines: rollWishes(
      dice,
      site,
      rig.filterWheel !== false,
      trait("10-minute frames", 0.15) ? [600] : [120, 180, 300, 300],
    ),
    twilight: site.name === "nautical twilight only" ? "nautical" : "astronomical",
    ceilingDeg: trait("altitude ceiling", 0.15) ? dice.between(65, 82) : undefined,
  };
  const flip = {
    pauseMinutesBeforeMeridian: trait("pause before the meridian", 0.15) ? dice.pick([5, 10]) : 0,
    useSideOfPier: !trait("no side of pier", 0.15),
    autofocusAfterFlip: rig.focuser !== false && dice.chance(0.3),
  };

  const [dusk, dawn] = site.dark;
  const loadHours = dice.pick([2, 5, dusk - 0.3, dusk - 0.3, dusk + 1, dusk + 2, 13, dawn + 0.2]);
  const noonMs = Date.parse(site.noon);
  const startMs = noonMs + Math.round(loadHours * HOUR + dice.between(0, 600)) * 1000;
  const fromNoon = (hours: number): number => Math.max(0, Math.round(hours * HOUR - (startMs - noonMs) / 1000));
  const during = (): number => dice.between(fromNoon(dusk - 0.3), fromNoon(dawn + 1));
  const mishaps = trait("nothing goes wrong", 0.04)
    ? {}
    : rollMishaps({ dice, rig, roof, lines: wishes.lines, during });
  wishes.retakes = "thin cloud" in mishaps;
  flip.autofocusAfterFlip ||= "autofocus hangs at the flip" in mishaps;
  // The sequence crosses the meridian by a park and a slew. N.I.N.A.'s own flip runs only without side of pier.
  if ("flips fail" in mishaps || "autofocus hangs at the flip" in mishaps) {
    flip.useSideOfPier &&= !trait("no side of pier", 0.8);
  }

  const scenario: ScenarioInput = {
    seed,
    site: { latitudeDeg: site.at[0], longitudeDeg: site.at[1] },
    timeZone: site.zone,
    horizon,
    weather: wishes.retakes ? { poorFrameShare: 0 } : {},
    rig,
    // The product refuses a controlled roof without this interlock.
    profile: { flip, dome: { refuseUnsafeShutterMove: roof === "controlled" } },
  };
  return { id: String(seed), startMs, endMs: noonMs + 23.5 * HOUR * 1000, roof, scenario, wishes, mishaps, traits };
}
