export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

export function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}

export function round(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function pad(value: number, digits = 2): string {
  return String(value).padStart(digits, "0");
}

/** Whole units, minutes and seconds of an angle or a time, without its sign. */
export function sexagesimal(value: number, decimals = 0): [number, number, number] {
  const seconds = round(Math.abs(value) * 3600, decimals);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, round(seconds % 60, decimals)];
}

export function hoursText(hours: number): string {
  return sexagesimal(hours)
    .map((part) => pad(part))
    .join(":");
}

export function degreesText(degrees: number): string {
  const [whole, minutes, seconds] = sexagesimal(degrees);
  return `${degrees < 0 ? "-" : ""}${pad(whole)}° ${pad(minutes)}' ${pad(seconds)}"`;
}

/** A duration as .NET writes it. */
export function durationText(durationMs: number): string {
  const days = Math.floor(durationMs / DAY_MS);
  const time = new Date(durationMs).toISOString().slice(11, 23);
  return (days > 0 ? `${days}.` : "") + (time.endsWith(".000") ? time.slice(0, 8) : `${time}0000`);
}

/** Repeatable numbers in [0, 1), from the Lehmer generator. */
export function seededRandom(seed: number): () => number {
  const modulus = 2_147_483_647;
  let value = modulo(seed * 7919 + 104_729, modulus - 1) + 1;
  return () => {
    value = (value * 48_271) % modulus;
    return (value - 1) / modulus;
  };
}

/** The least-squares line through the points. */
export function fitLine(points: [number, number][]): { slope: number; at(x: number): number } {
  const mean = (pick: (x: number, y: number) => number): number =>
    points.reduce((sum, [x, y]) => sum + pick(x, y), 0) / points.length;
  const meanX = mean((x) => x);
  const meanY = mean((_, y) => y);
  const slope = mean((x, y) => (x - meanX) * (y - meanY)) / mean((x) => (x - meanX) ** 2) || 0;
  return { slope, at: (x) => meanY + slope * (x - meanX) };
}
