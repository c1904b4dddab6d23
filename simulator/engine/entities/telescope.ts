import type { Token } from "../../token.ts";
import type { Equatorial } from "../../world/sky.ts";
import { wireCoordinates } from "../../api/wire.ts";
import { define, type Entity, type ItemBehaviour } from "../entity.ts";
import { altAz, boolean, choice, coordinates, number, type Props } from "../fields.ts";
import type { Host } from "../host.ts";
import { centre, solveAndRotate, type CentringCause } from "../procedures/centring.ts";
import { missing, orFail, unable } from "./needs.ts";

export const TRACKING_MODES = ["Sidereal", "Lunar", "Solar", "King", "Custom", "Stopped"] as const;
const PLACE_FIELDS = { Inherited: boolean(), Coordinates: coordinates };

async function whileNotGuiding<T>(host: Host, token: Token, move: () => Promise<T>): Promise<T> {
  const wasGuiding = await host.accessories.stopGuiding(token);
  const result = await move();
  if (wasGuiding) await host.accessories.startGuiding(token);
  return result;
}

function refuseIfParked(host: Host): void {
  if (host.world.state.mount.atPark)
    throw new Error("Telescope is parked. You may need to unpark your scope before slewing.");
}

/** No instruction looks at a slew's result, so a refused one goes unnoticed. */
async function slewTo(host: Host, j2000: Equatorial, token: Token): Promise<void> {
  refuseIfParked(host);
  await host.mount.slew(host.world.sky.ofDate(j2000), token, { j2000 });
}

export async function slewAndCenter(host: Host, j2000: Equatorial, cause: CentringCause, token: Token): Promise<void> {
  const centred = whileNotGuiding(host, token, async () => {
    await slewTo(host, j2000, token);
    return centre(host, j2000, cause, token);
  });
  await orFail(centred, "Platesolve failed");
}

/** The nearest target overrides an instruction's own coordinates, whatever the file says. */
function inheritsPlace(props: Props<typeof PLACE_FIELDS>, host: Host, self: Entity): Omit<ItemBehaviour, "run"> {
  return {
    loaded() {
      props.Inherited = self.target() !== undefined;
      props.Coordinates = self.target()?.place ?? props.Coordinates;
    },
    issues: () => missing(host, "mount"),
    summary: () => ({ Coordinates: wireCoordinates(host.world, props.Coordinates, "J2000") }),
  };
}

export const park = define("item", "SequenceItem.Telescope.ParkScope", "Park Scope", {}, (_, host) => ({
  issues: () => missing(host, "mount"),
  async run(token) {
    await host.accessories.stopGuiding(token);
    await orFail(host.mount.park(token), "Failed to park telescope");
  },
}));

export const unpark = define("item", "SequenceItem.Telescope.UnparkScope", "Unpark Scope", {}, (_, host) => ({
  issues: () => missing(host, "mount"),
  run: (token) => orFail(host.mount.unpark(token), "Failed to unpark telescope"),
}));

export const findHome = define("item", "SequenceItem.Telescope.FindHome", "Find Home", {}, (_, host) => ({
  issues: () =>
    unable(
      host,
      "mount",
      host.world.scenario.rig.mount?.canHome,
      "The telescope does not have a home location capabiltiy.",
    ),
  async run(token) {
    await host.accessories.stopGuiding(token);
    // N.I.N.A. ignores the result.
    await host.mount.findHome(token);
  },
}));

export const setTracking = define(
  "item",
  "SequenceItem.Telescope.SetTracking",
  "Set Tracking",
  { TrackingMode: choice(TRACKING_MODES) },
  (props, host) => ({
    issues: () =>
      unable(host, "mount", props.TrackingMode in TRACKING_MODES, "Tracking mode not supported by the mount"),
    run: () => host.mount.setTracking(TRACKING_MODES[props.TrackingMode] !== "Stopped"),
    summary: () => ({ TrackingMode: TRACKING_MODES[props.TrackingMode] }),
  }),
);

export const slewToRaDec = define(
  "item",
  "SequenceItem.Telescope.SlewScopeToRaDec",
  "Slew To Ra/Dec",
  PLACE_FIELDS,
  (props, host, self) => ({
    ...inheritsPlace(props, host, self),
    run(token) {
      refuseIfParked(host);
      return whileNotGuiding(host, token, () => slewTo(host, props.Coordinates, token));
    },
  }),
);

export const slewToAltAz = define(
  "item",
  "SequenceItem.Telescope.SlewScopeToAltAz",
  "Slew To Alt/Az",
  { Coordinates: altAz },
  (props, host) => ({
    issues: () => missing(host, "mount"),
    run(token) {
      refuseIfParked(host);
      const { sky, clock } = host.world;
      return whileNotGuiding(host, token, () => host.mount.slew(sky.equatorial(props.Coordinates, clock.nowMs), token));
    },
    summary: () => ({ Coordinates: altAz.show?.(props.Coordinates) }),
  }),
);

export const center = define(
  "item",
  "SequenceItem.Platesolving.Center",
  "Slew and center",
  PLACE_FIELDS,
  (props, host, self) => ({
    ...inheritsPlace(props, host, self),
    run(token) {
      host.journal.emit("MOUNT-CENTER");
      return slewAndCenter(host, props.Coordinates, "instruction", token);
    },
  }),
);

export const centerAndRotate = define(
  "item",
  "SequenceItem.Platesolving.CenterAndRotate",
  "Slew, center and rotate",
  { PositionAngle: number(), ...PLACE_FIELDS },
  (props, host, self) => {
    const base = inheritsPlace(props, host, self);
    return {
      ...base,
      loaded() {
        base.loaded?.();
        props.PositionAngle = self.target()?.positionAngleDeg ?? props.PositionAngle;
      },
      issues: () => missing(host, "mount", "rotator"),
      async run(token) {
        refuseIfParked(host);
        const { Coordinates, PositionAngle } = props;
        const centred = whileNotGuiding(host, token, async () => {
          await slewTo(host, Coordinates, token);
          return centre(host, Coordinates, "instruction", token, async () => {
            if (!(await solveAndRotate(host, Coordinates, PositionAngle, token))) return false;
            await slewTo(host, Coordinates, token);
            return true;
          });
        });
        await orFail(centred, "Platesolve failed");
      },
    };
  },
);
