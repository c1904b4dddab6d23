import { expectedPierSide, hoursToFlip, mountPlace, usesPierSide } from "../../rig/state.ts";
import { CANCELLED, sleep, type Token } from "../../token.ts";
import { separationArcmin, type Equatorial } from "../../world/sky.ts";
import { HOUR_MS, MINUTE_MS } from "../../world/units.ts";
import type { World } from "../../world/world.ts";
import { define } from "../entity.ts";
import type { Host } from "../host.ts";
import { missing } from "./needs.ts";

function msToEarliestFlip(world: World): number {
  const { minutesAfterMeridian, maxMinutesAfterMeridian } = world.scenario.profile.flip;
  return Math.max(0, hoursToFlip(world) * HOUR_MS - (maxMinutesAfterMeridian - minutesAfterMeridian) * MINUTE_MS);
}

/** Whether to flip before an item that takes `nextMs`. */
function isFlipDue(world: World, nextMs: number): boolean {
  const { minutesAfterMeridian, maxMinutesAfterMeridian, pauseMinutesBeforeMeridian } = world.scenario.profile.flip;
  const { mount } = world.state;
  let earliestMs = msToEarliestFlip(world);
  let latestMs = hoursToFlip(world) * HOUR_MS;
  if (pauseMinutesBeforeMeridian !== 0) {
    earliestMs -= (minutesAfterMeridian + pauseMinutesBeforeMeridian) * MINUTE_MS;
    latestMs = earliestMs;
  }
  if (earliestMs <= 0 && latestMs > 0) return true;
  if (!usesPierSide(world)) return latestMs <= nextMs + 2 * MINUTE_MS;

  const siderealHours = world.sky.siderealHours(world.clock.nowMs);
  if (latestMs <= nextMs) return mount.pierSide !== expectedPierSide(mount.place, siderealHours + hoursToFlip(world));
  if (mount.pierSide === expectedPierSide(mount.place, siderealHours)) return false;
  // On the wrong side with the next flip far off: this one was missed, within the last hour.
  const missedSinceMs = 11 * HOUR_MS - (maxMinutesAfterMeridian + pauseMinutesBeforeMeridian) * MINUTE_MS;
  return latestMs <= 12 * HOUR_MS && latestMs >= missedSinceMs;
}

const SLEW_RETRIES = 20;

/** The mount tracks on, past its limit, for as long as N.I.N.A. keeps trying. */
async function slewToOtherSide({ world, mount, journal }: Host, place: Equatorial, token: Token): Promise<void> {
  const origin = "AscomTelescope.MeridianFlip";
  for (let retry = 1; world.faults.strike("flipFails"); retry++) {
    if (retry > SLEW_RETRIES)
      return journal.log("ERROR", origin, "Failed to slew for Meridian Flip, even after retrying");
    journal.log("WARNING", origin, `Failed to slew for Meridian Flip. Retry ${retry} of ${SLEW_RETRIES} times`);
    await sleep(world.clock, MINUTE_MS, token);
  }
  await mount.slew(place, token, "flip");
}

/** No step's failure stops the flip or is reported, and nothing here looks at the safety monitor. */
async function flip(host: Host, place: Equatorial, waitMs: number, token: Token): Promise<void> {
  const { world, mount, accessories, journal } = host;
  const settings = world.scenario.profile.flip;
  const settle = (): Promise<void> => sleep(world.clock, Math.max(1, settings.settleSeconds) * 1000, token);
  const usesGuider = world.state.connected.guider && !world.scenario.rig.guider?.dithersOnly;

  if (usesGuider) await accessories.stopGuiding(token);
  journal.log("INFO", "MeridianFlipVM.PassMeridian", "Meridian Flip - Stopping tracking to pass meridian");
  await mount.setTracking(false);
  await sleep(world.clock, Math.max(1000, waitMs), token);
  journal.log("INFO", "MeridianFlipVM.PassMeridian", "Meridian Flip - Resuming tracking after passing meridian");
  await mount.setTracking(true);
  await slewToOtherSide(host, place, token);
  await settle();
  if (settings.autofocusAfterFlip) {
    journal.log("INFO", "MeridianFlipVM.AutoFocus", "Meridian Flip - Running Autofocus");
    if (await host.camera.autofocus(true, token)) host.history.noteFocus(world);
  }
  if (settings.recenter && !(await mount.center(place, "flip", token))) {
    journal.log("ERROR", "MeridianFlipVM.Recenter", "Center after meridian flip failed. Continuing without it");
  }
  if (usesGuider) await accessories.startGuiding(token);
  await settle();
}

export const meridianFlip = define(
  "trigger",
  "Trigger.MeridianFlip.MeridianFlipTrigger",
  "Meridian Flip",
  {},
  (_, host) => {
    const { world, journal } = host;
    const { state, clock } = world;
    const settings = world.scenario.profile.flip;
    let latestFlipMs = 0;
    let last: { atMs: number; place: Equatorial } | undefined;
    return {
      issues: () => missing(host, "mount"),
      warnings: () => [
        ...(settings.recenter ? missing(host, "camera") : []),
        ...(settings.autofocusAfterFlip ? missing(host, "focuser") : []),
      ],
      latestFlipMs: () => latestFlipMs,
      isDue(next) {
        if (!state.connected.mount || state.mount.atPark || state.mount.atHome || !state.mount.tracking) {
          latestFlipMs = 0;
          return false;
        }
        const justFlipped =
          last && clock.nowMs - last.atMs < 11 * HOUR_MS && separationArcmin(last.place, state.mount.place) < 20;
        if (!settings.useSideOfPier && justFlipped) return false;
        const pauseMinutes = settings.pauseMinutesBeforeMeridian;
        const earlierMinutes = pauseMinutes === 0 ? 0 : settings.maxMinutesAfterMeridian + pauseMinutes;
        latestFlipMs = clock.nowMs + hoursToFlip(world) * HOUR_MS - earlierMinutes * MINUTE_MS;
        return isFlipDue(world, next.estimateMs());
      },
      async run(context, token) {
        const target = (context.behaviour.target?.() ?? context.target())?.place;
        const place =
          target && (target.raHours !== 0 || target.decDeg !== 0) ? world.sky.ofDate(target) : mountPlace(world);
        const waitMs = msToEarliestFlip(world);
        last = { atMs: clock.nowMs, place };
        journal.emit("MOUNT-BEFORE-FLIP");
        journal.log("INFO", "MeridianFlipVM.DoMeridianFlip", "Meridian Flip - Initializing Meridian Flip. ");
        await flip(host, place, waitMs > 2 * HOUR_MS ? 0 : waitMs, token).catch((error: unknown) => {
          if (error !== CANCELLED) throw error;
          journal.log("INFO", "MeridianFlipVM.DoMeridianFlip", "Meridian Flip - Cancelled by user");
        });
        journal.log("INFO", "MeridianFlipVM.DoMeridianFlip", "Meridian Flip - Exiting meridian flip");
        journal.emit("MOUNT-AFTER-FLIP");
      },
      summary: () => ({ TimeToFlip: state.connected.mount ? hoursToFlip(world) : 0 }),
    };
  },
);
