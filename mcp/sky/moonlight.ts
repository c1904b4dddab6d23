// The brightness of the moonlit sky, after Krisciunas and Schaefer (1991), PASP 103, 1033. The Moon's light over the
// moonless sky's is the product of `moonlight`, `scattering` and `airGlow`.

const EXTINCTION_MAG_PER_AIRMASS = 0.2;
/** At the zenith, in V magnitudes per square arcsecond: a rural sky. */
const MOONLESS_SKY_MAG = 21;
const MOONLESS_NANOLAMBERTS = 34.08 * Math.exp(20.7233 - 0.92104 * MOONLESS_SKY_MAG);
const PHASE_DEG_PER_DAY = 360 / 29.530588;
const RAD_PER_DEG = Math.PI / 180;

const airmass = (altitudeDeg: number): number => (1 - 0.96 * Math.cos(altitudeDeg * RAD_PER_DEG) ** 2) ** -0.5;
const transmission = (airmasses: number): number => 10 ** (-0.4 * EXTINCTION_MAG_PER_AIRMASS * airmasses);

/** The Moon's illuminance after its way through the air, in foot-candles. */
export function moonlight(daysFromFull: number, moonAltitudeDeg: number): number {
  if (moonAltitudeDeg <= 0) return 0;
  const phaseDeg = Math.abs(daysFromFull) * PHASE_DEG_PER_DAY;
  return 10 ** (-0.4 * (3.84 + 0.026 * phaseDeg + 4e-9 * phaseDeg ** 4)) * transmission(airmass(moonAltitudeDeg));
}

/** Rayleigh and Mie scattering, at this distance from the Moon. */
export const scattering = (separationDeg: number): number =>
  10 ** 5.36 * (1.06 + Math.cos(separationDeg * RAD_PER_DEG) ** 2) + 10 ** (6.15 - separationDeg / 40);

/** How much the air along the line of sight scatters, over the moonless sky's brightness at that altitude. */
export function airGlow(altitudeDeg: number): number {
  const airmasses = airmass(altitudeDeg);
  return (1 - transmission(airmasses)) / (MOONLESS_NANOLAMBERTS * airmasses * transmission(airmasses - 1));
}

/** What a moonlit second is worth beside a moonless one: the time to a given depth grows with the background. */
export const moonlitShare = (brightening: number, sensitivity: number): number => 1 / (1 + sensitivity * brightening);
