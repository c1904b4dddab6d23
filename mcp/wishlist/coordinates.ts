import { parseDegrees, parseRaHours } from "../base/angles.ts";
import { quote } from "../base/quote.ts";
import type { Position } from "../model/target.ts";
import { Doubt } from "./tokens.ts";

export function readCoordinates(raText: string, decText: string): Position {
  const raHours = /^\s*-|^\s*\+?(?:2[4-9]|[3-9]\d)\s*[h:]/i.test(raText) ? undefined : parseRaHours(raText);
  const decDeg = parseDegrees(decText);
  if (raHours === undefined || /^\s*24\.\d*[1-9]\d*\s*$/.test(raText)) {
    throw new Doubt(
      "position",
      `RA ${quote(raText)} is not 0 to 24 hours. Write it like 5h35m17s, or as degrees: 83.82°.`,
    );
  }
  if (decDeg === undefined || Math.abs(decDeg) > 90) {
    throw new Doubt("position", `Dec ${quote(decText)} is not -90° to 90°. Write it like -5d23m28s or -5.391.`);
  }
  return { raHours, decDeg };
}
