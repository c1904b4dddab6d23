// Where in the season each need can be served, and how well.
import { itemAt } from "../../base/lists.ts";
import { isWithin } from "../../base/spans.ts";
import { DAY_MS, HOUR_MS } from "../../base/time.ts";
import type { Site } from "../../model/target.ts";
import { targetTrack, type Track } from "../../sky/ephemeris.ts";
import { requiredSeparationDeg } from "../../sky/moon-avoidance.ts";
import { airGlow, moonlitShare, scattering } from "../../sky/moonlight.ts";
import { floorAltitudeDeg } from "../../sky/windows.ts";
import { BIN_MS, BINS, type SeasonNight, type Slot } from "./nights.ts";
import type { Need, Pane, Picture } from "./types.ts";

/** Slots that are alike for every need. Pricing them together is what makes a year quick to plan. */
export interface Cell {
  index: number;
  bin: number;
  isMoonlit: boolean;
  /** When the first of its slots begins. No picture falls due, or ends its season, between its slots. */
  firstMs: number;
  /** The needs that it can serve, and for each sin(altitude), lowered for moonlight. */
  needs: number[];
  qualities: number[];
}

export interface Chance {
  slot: Slot;
  hours: number;
  cell: Cell;
}

export interface Chances {
  pictures: readonly Picture[];
  /** Every pane's needs in one list, in order. */
  needs: (Need & { picture: number; pane: number })[];
  cells: Cell[];
  /** For each picture, the last night before it is out of reach for weeks or the nights end. */
  lastChances: (SeasonNight | undefined)[];
  nights: { night: SeasonNight; chances: Chance[] }[];
}

/** A pane's place at each sidereal time. The sine is 0 where it may not be imaged. */
interface Circuit {
  track: Track;
  sines: number[];
  glows: number[];
}

/** With no chance for this long, a target's season is over. The Moon alone never closes it for so long. */
const OFF_SEASON_MS = 28 * DAY_MS;
const COMET_NIGHTS_PER_POSITION = 3;
/** Slots whose moonlight is within this factor are alike. */
const MOONLIGHT_STEP = 2.5;
const FAINTEST_MOONLIGHT = 1e-4;

function circuitOf(site: Site, pane: Pane, { siderealZeroMs }: SeasonNight): Circuit {
  const track = targetTrack(site, pane.positionAt?.(siderealZeroMs) ?? pane.at, siderealZeroMs);
  const circuit: Circuit = { track, sines: [], glows: [] };
  for (let bin = 0; bin < BINS; bin++) {
    const atMs = siderealZeroMs + (bin + 0.5) * BIN_MS;
    const altitudeDeg = track.altitudeDeg(atMs);
    const isClear = altitudeDeg >= floorAltitudeDeg(pane, track.azimuthDeg(atMs));
    circuit.sines.push(
      isClear && altitudeDeg <= (pane.maxAltitudeDeg ?? 90) ? Math.sin((altitudeDeg * Math.PI) / 180) : 0,
    );
    circuit.glows.push(airGlow(altitudeDeg));
  }
  return circuit;
}

/** The slots that a picture's own limits leave it. Under a nightly cap, those are the highest. */
function openSlots(picture: Picture, night: SeasonNight, { sines }: Circuit): (slot: Slot) => boolean {
  const allowed = picture.allowed?.(night);
  const isAllowed = (slot: Slot): boolean =>
    allowed?.some((span) => isWithin(span, (slot.startMs + slot.endMs) / 2)) ?? true;
  if (picture.mostHoursPerNight === undefined) return isAllowed;
  const highest = night.slots.filter(isAllowed).sort((a, b) => itemAt(sines, b.bin) - itemAt(sines, a.bin));
  const kept = new Set(highest.slice(0, Math.ceil((picture.mostHoursPerNight * HOUR_MS) / BIN_MS)));
  return (slot) => kept.has(slot);
}

export const allNeeds = (pictures: readonly Picture[]): Chances["needs"] =>
  pictures.flatMap(({ panes }, picture) =>
    panes.flatMap((each, pane) => each.needs.map((need) => ({ ...need, picture, pane }))),
  );

/** When a picture's time is up: at its `by`, or at the end of the season that it is in. Neither counts once it is past. */
export function deadlinesMs({ pictures, lastChances }: Chances, nowMs: number): number[] {
  return pictures.map(({ dueMs = Infinity }, picture) =>
    Math.min(...[dueMs, lastChances[picture]?.dark.endMs ?? Infinity].filter((atMs) => atMs > nowMs)),
  );
}

export function findChances(site: Site, pictures: readonly Picture[], nights: readonly SeasonNight[]): Chances {
  const needs = allNeeds(pictures);
  const panes = pictures.flatMap((picture, owner) => picture.panes.map((pane) => ({ picture, owner, pane })));
  const lastChances = pictures.map((): SeasonNight | undefined => undefined);
  const hasMoonCost = needs.some(({ moon }) => moon.sensitivity > 0);
  const hasComet = panes.some(({ pane }) => pane.positionAt);
  const cells = new Map<string, Cell>();
  let circuits: Circuit[] = [];

  const byNight = nights.map((night, nightIndex) => {
    circuits = panes.map(({ pane }, index) => {
      const hasMoved = pane.positionAt && nightIndex % COMET_NIGHTS_PER_POSITION === 0;
      return (hasMoved ? undefined : circuits[index]) ?? circuitOf(site, pane, night);
    });
    const views = panes.map(({ picture, owner, pane }, index) => {
      const isLaterSeason = night.dark.startMs - (lastChances[owner]?.dark.startMs ?? Infinity) > OFF_SEASON_MS;
      const circuit = itemAt(circuits, index);
      return { owner, isLaterSeason, wanted: pane.needs, ...circuit, isOpen: openSlots(picture, night, circuit) };
    });
    const overdue = pictures.filter(({ dueMs = Infinity }) => dueMs < night.dark.startMs).length;
    const era = `${overdue} ${hasComet ? Math.floor(nightIndex / 30) : 0}`;

    const chances = night.slots.map((slot): Chance => {
      const { bin, moon } = slot;
      const served: number[] = [];
      const qualities: number[] = [];
      let need = 0;
      let hash = 0;
      for (const { owner, isLaterSeason, wanted, track, sines, glows, isOpen } of views) {
        const first = need;
        need += wanted.length;
        const sine = sines[bin] ?? 0;
        if (sine <= 0 || !isOpen(slot)) continue;
        const separationDeg = moon ? moon.track.separationDeg(track) : 180;
        const brightening = moon && hasMoonCost ? moon.light * scattering(separationDeg) * (glows[bin] ?? 0) : 0;
        for (let index = first; index < need; index++) {
          const { limit, sensitivity } = itemAt(needs, index).moon;
          if (moon && limit && separationDeg < requiredSeparationDeg(limit, moon.daysFromFull)) continue;
          served.push(index);
          qualities.push(sine * moonlitShare(brightening, sensitivity));
          hash = (Math.imul(hash, 0x01000193) + 2 * index + (isLaterSeason ? 2 : 1)) | 0;
          if (!isLaterSeason) lastChances[owner] = night;
        }
      }
      const steps = moon && hasMoonCost ? Math.log(moon.light / FAINTEST_MOONLIGHT) / Math.log(MOONLIGHT_STEP) : 0;
      const key = `${era} ${bin} ${hash} ${Math.max(0, Math.ceil(steps))} ${moon !== undefined}`;
      let cell = cells.get(key);
      if (!cell) {
        cell = { index: cells.size, bin, isMoonlit: !!moon, firstMs: slot.startMs, needs: served, qualities };
        cells.set(key, cell);
      }
      return { slot, hours: (slot.endMs - slot.startMs) / HOUR_MS, cell };
    });
    return { night, chances };
  });
  return { pictures, needs, cells: [...cells.values()], lastChances, nights: byNight };
}
