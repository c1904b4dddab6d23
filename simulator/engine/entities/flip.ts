import { expectedPierSide, hoursToFlip, usesPierSide } from "../../rig/state.ts";
import { CANCELLED, sleep, type Token } from "../../token.ts";
import { separationArcmin, type Equatorial } from "../../world/sky.ts";
import { HOUR_MS, MINUTE_MS } from "../../world/units.ts";
import type { World } from "../../world/world.ts";
import { define, messageOf } from "../entity.ts";
import type { Host } from "../host.ts";
import { runAutofocus } from "../procedures/autofocus.ts";
import { centre } from "../procedures/centring.ts";
import { missing } from "./needs.ts";

const ORIGIN = "MeridianFlipVM.DoMeridianFlip";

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

/** N.I.N.A. counts these waits down a second at a time, and drops the fraction. */
function countDown({ clock }: World, durationMs: number, token: Token): Promise<void> {
  return sleep(clock, Math.max(1, Math.floor(durationMs / 1000)) * 1000, token);
}

/** No step's failure stops the flip or is reported, and nothing here looks at the safety monitor. */
async function flip(host: Host, j2000: Equatorial, waitMs: number, token: Token): Promise<void> {
  const { world, mount, accessories, journal } = host;
  const settings = world.scenario.profile.flip;
  const settle = (): Promise<void> => countDown(world, settings.settleSeconds * 1000, token);
  const usesGuider = world.state.connected.guider && !world.scenario.rig.guider?.dithersOnly;

  if (usesGuider) await accessories.stopGuiding(token);
  journal.log("INFO", "MeridianFlipVM.PassMeridian", "Meridian Flip - Stopping tracking to pass meridian");
  await mount.setTracking(false);
  await countDown(world, waitMs, token);
  journal.log("INFO", "MeridianFlipVM.PassMeridian", "Meridian Flip - Resuming tracking after passing meridian");
  await mount.setTracking(true);
  await mount.flip(world.sky.ofDate(j2000), token);
  await settle();
  if (settings.autofocusAfterFlip) {
    journal.log("INFO", "MeridianFlipVM.AutoFocus", "Meridian Flip - Running Autofocus");
    if (await runAutofocus(host, true, token)) host.history.noteFocus(world);
  }
  if (settings.recenter && !(await centre(host, j2000, "flip", token))) {
    journal.log("ERROR", "MeridianFlipVM.Recenter", "Center after meridian flip failed. Continuing without it");
  }
  if (usesGuider) await accessories.startGuiding(token);
  await settle();
}

/** A cancelled flip leaves things as they are. One that a step's error ends resumes guiding and tracking. */
async function recover({ accessories, mount, journal }: Host, error: unknown, token: Token): Promise<void> {
  if (error === CANCELLED) return journal.log("INFO", ORIGIN, "Meridian Flip - Cancelled by user");
  journal.log("ERROR", ORIGIN, `Meridian Flip failed - ${messageOf(error)}`);
  await accessories.startGuiding(token).catch((cause: unknown) => journal.log("ERROR", ORIGIN, messageOf(cause)));
  await mount.setTracking(true);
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
        const j2000 = target && (target.raHours !== 0 || target.decDeg !== 0) ? target : host.mount.position();
        const waitMs = msToEarliestFlip(world);
        // The flip is recorded before it is made. Without side of pier, one that is cancelled is never made up.
        last = { atMs: clock.nowMs, place: world.sky.ofDate(j2000) };
        journal.emit("MOUNT-BEFORE-FLIP");
        journal.log("INFO", ORIGIN, "Meridian Flip - Initializing Meridian Flip. ");
        await flip(host, j2000, waitMs > 2 * HOUR_MS ? 0 : waitMs, token).catch((error) => recover(host, error, token));
        journal.log("INFO", ORIGIN, "Meridian Flip - Exiting meridian flip");
        journal.emit("MOUNT-AFTER-FLIP");
      },
      summary: () => ({ TimeToFlip: state.connected.mount ? hoursToFlip(world) : 0 }),
    };
  },
);
