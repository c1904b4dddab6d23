import { isoUtc, SECOND_MS } from "../base/time.ts";
import type { Rig } from "../model/rig.ts";
import { fail, type Finding, ok, skipped, warn } from "./check.ts";

const SITE_SETTING = 'Options > General > Astrometry > "Site Latitude" and "Site Longitude"';
const CLOCK_TOLERANCE_MS = 60 * SECOND_MS;
// Some mounts keep their site in whole arcminutes.
const SITE_TOLERANCE_DEG = 0.05;
// Western China in its one time zone is 3 hours from solar time.
const ZONE_TOLERANCE_HOURS = 4;

/** The difference between two angles, or two hours of the day, the short way round. */
const apart = (a: number, b: number, circle: number): number => Math.abs(a - b - Math.round((a - b) / circle) * circle);

const place = (latitudeDeg: number, longitudeDeg: number): string =>
  `${Math.abs(latitudeDeg).toFixed(2)} ${latitudeDeg < 0 ? "S" : "N"} ` +
  `${Math.abs(longitudeDeg).toFixed(2)} ${longitudeDeg < 0 ? "W" : "E"}`;

export function checkSite({ profile, nowMs, zone }: Rig): Finding {
  const { latitudeDeg, longitudeDeg } = profile.site;
  if (latitudeDeg === 0 && longitudeDeg === 0) {
    return fail("The site is at 0, 0, so every altitude and twilight would be wrong.", `Set ${SITE_SETTING}.`);
  }
  const hoursOff = apart(zone(nowMs) / 60, longitudeDeg / 15, 24);
  // A machine that is kept on UTC says nothing about where it stands.
  if (zone(nowMs) !== 0 && hoursOff > ZONE_TOLERANCE_HOURS) {
    return warn(
      `The site, ${place(latitudeDeg, longitudeDeg)}, is ${hoursOff.toFixed(0)} hours from N.I.N.A.'s time zone.`,
      `Check ${SITE_SETTING} (west is negative), and the time zone in Windows.`,
    );
  }
  return ok(`${place(latitudeDeg, longitudeDeg)}.`);
}

export function checkHostClock({ nowMs }: Rig, hostMs: number): Finding {
  return Math.abs(nowMs - hostMs) <= CLOCK_TOLERANCE_MS
    ? ok("N.I.N.A.'s clock agrees with this machine's.")
    : warn(
        `N.I.N.A.'s clock reads ${isoUtc(nowMs)} and this machine's ${isoUtc(hostMs)}. Nights follow N.I.N.A.'s.`,
        'Correct the clock that is wrong. In Windows: Settings > Time & language > Date & time > "Sync now".',
      );
}

const NO_MOUNT = skipped("The mount is not connected.", "Connect it under Equipment > Mount and check again.");

/** The mount was read at some moment between `fromMs` and `untilMs` on N.I.N.A.'s clock. */
export function checkMountClock({ equipment: { mount } }: Rig, fromMs: number, untilMs: number): Finding {
  if (!mount.connected) return NO_MOUNT;
  const mountMs = mount.clockMs;
  if (!(mountMs > 0)) return ok("The mount reports no clock of its own.");
  const offMs = Math.max(fromMs - mountMs, mountMs - untilMs);
  return offMs <= CLOCK_TOLERANCE_MS
    ? ok("The mount's clock agrees with N.I.N.A.'s.")
    : warn(
        `The mount's clock is ${Math.round(offMs / SECOND_MS)} s from N.I.N.A.'s, which spoils pointing and the flip.`,
        'Turn on Options > Equipment > "Time sync" and reconnect the mount, or set the time in its driver.',
      );
}

export function checkMountSite({ profile: { site }, equipment: { mount } }: Rig): Finding {
  if (!mount.connected) return NO_MOUNT;
  const { latitudeDeg, longitudeDeg } = mount;
  if (latitudeDeg === null || longitudeDeg === null) return ok("The mount reports no site of its own.");
  const offDeg = Math.max(Math.abs(latitudeDeg - site.latitudeDeg), apart(longitudeDeg, site.longitudeDeg, 360));
  return offDeg <= SITE_TOLERANCE_DEG
    ? ok("The mount's site agrees with the profile's.")
    : fail(
        `The mount stands at ${place(latitudeDeg, longitudeDeg)}, and the profile at ` +
          `${place(site.latitudeDeg, site.longitudeDeg)}.`,
        `Check ${SITE_SETTING}. Then set Options > Equipment > "Location sync" to "Sync to telescope" and reconnect ` +
          "the mount.",
      );
}
