// What an hour of each need is worth tonight, given what the rest of the season may bring.
import { meanBy, sumBy } from "es-toolkit";
import { itemAt } from "../../base/lists.ts";
import { DAY_MS, HOUR_MS } from "../../base/time.ts";
import { type Market, quoteNeeds, UNFINISHED_SHARE } from "../../schedule/market.ts";
import { type Cell, type Chances, deadlinesMs } from "./chances.ts";
import { BIN_MS, BINS } from "./nights.ts";
import type { Climate, Picture } from "./types.ts";

/** Standard deviations from the expected clear hours. Planning for the average puts work off until no margin is left. */
const WEATHERS = [-2.5, -1.2, 0];
/** The hours that are being planned are likelier than others to be clear. */
const CLEAR_SHARE_TONIGHT = 0.7;
/** The share of its plain worth that a frame keeps even when the season has plenty of better hours for it. */
const LEAST_SHARE = 0.01;
/** That share grows by this many times as a picture nears its end, and as its filter needs the dark. */
const FINISHING_HASTE = 2;
const DARKNESS_HASTE = 3;
/** And by a quadratic in the hours kept for each hour left: otherwise the last few frames never pay for their slew. */
const LAST_FRAMES_HASTE = { linear: 1.2, square: 0.06 };
/** A gain up to this share of its weight says only that the hour is a good one, and not that a need is short of time. */
const UNHURRIED_SHARE = 0.1;
/** Each need asks for this much more than it wants, for frames lost at the edges of windows and of cloud. */
const MARGIN_HOURS = 1;
/** Any finished picture adds this many hours at the list's middling priority, or its own length if that is less. */
const FINISHED_BONUS_HOURS = 8;
/** The sine of the altitude at which the lights on disk are taken to have stood. */
const KEPT_QUALITY = 0.85;
/** For a picture with a `by`: what finishing adds per hour, in top weights, and the factor on its least share. */
const DUE_BONUS = 8;
const DUE_HASTE = 8;
const DUE_SOON_MS = 21 * DAY_MS;
/** `finish first` is worth this many times the best of the rest. */
const FIRST_LEAD = 16;
/** With more bids than this, only every few of the later nights are looked at. */
const MOST_BIDS = 40_000;
const NIGHTS_ALL_SEEN = 7;

/** How far along the season and its pictures are. */
export interface Standing {
  nowMs: number;
  /** By need, and by picture. */
  hoursLeft: readonly number[];
  keptHours: readonly number[];
}

/** Of one hour, by its quality. Always above zero, so that no darkness is left idle. */
export type Worth = (quality: number) => number;

/** The dark hours of each cell that are still to come, with tonight's apart. */
function hoursAhead({ cells, nights }: Chances, nowMs: number): { tonight: number[]; later: number[] } {
  const stride = Math.ceil(sumBy(cells, (cell) => cell.needs.length) / MOST_BIDS);
  const [tonight, later] = [cells.map(() => 0), cells.map(() => 0)];
  for (const [index, { night, chances }] of nights.filter(({ night }) => night.dark.endMs > nowMs).entries()) {
    const isSampled = index >= NIGHTS_ALL_SEEN;
    if (isSampled && (index - NIGHTS_ALL_SEEN) % stride !== stride >> 1) continue;
    const sums = night.dark.startMs < nowMs + HOUR_MS ? tonight : later;
    for (const { slot, hours, cell } of chances) {
      if (slot.endMs > nowMs) sums[cell.index] = itemAt(sums, cell.index) + hours * (isSampled ? stride : 1);
    }
  }
  return { tonight, later };
}

const topWeightOf = (pictures: readonly Picture[]): number => Math.max(...pictures.map(({ weight }) => weight));

const isDue = ({ dueMs = -Infinity }: Picture, nowMs: number): boolean => dueMs > nowMs;

/** As its date nears, a picture stops waiting for higher priorities that have time to spare. */
function pressingWeight({ weight, dueMs = -Infinity }: Picture, topWeight: number, nowMs: number): number {
  if (dueMs <= nowMs) return weight;
  return DUE_HASTE * Math.max(weight, topWeight * Math.min(1, DUE_SOON_MS / (dueMs - nowMs)) ** 2);
}

function marketOf(chances: Chances, cells: Cell[], { nowMs, hoursLeft, keptHours }: Standing): Market {
  const { pictures, needs } = chances;
  // Nobody wants to wait for next year, so a picture counts only on the season that it is in.
  const endsMs = deadlinesMs(chances, nowMs);
  const lastMs = needs.map(({ picture }, need) => (itemAt(hoursLeft, need) > 0 ? itemAt(endsMs, picture) : -Infinity));
  const starts = [0];
  const bidders: number[] = [];
  const qualities: number[] = [];
  for (const cell of cells) {
    cell.needs.forEach((need, at) => {
      if (cell.firstMs > itemAt(lastMs, need)) return;
      bidders.push(need);
      qualities.push(itemAt(cell.qualities, at));
    });
    starts.push(bidders.length);
  }
  const topWeight = topWeightOf(pictures);
  const middlingWeight = Math.exp(meanBy(pictures, ({ weight }) => Math.log(weight)));
  return {
    starts: Int32Array.from(starts),
    bidders: Int32Array.from(bidders),
    qualities: Float64Array.from(qualities),
    needs: hoursLeft.map((hours, need) => ({
      picture: itemAt(needs, need).picture,
      hours: hours && hours + MARGIN_HOURS,
    })),
    pictures: pictures.map((one, picture) => {
      const { weight, finishFirst = false, panes } = one;
      const hours = sumBy(panes, (pane) => sumBy(pane.needs, (need) => need.hours));
      const kept = itemAt(keptHours, picture);
      const forKept = weight * (1 - UNFINISHED_SHARE) * KEPT_QUALITY * kept;
      const forAny = middlingWeight * Math.min(FINISHED_BONUS_HOURS, kept + hours);
      const bonus = forKept + forAny + (isDue(one, nowMs) ? DUE_BONUS * topWeight * hours : 0);
      return { weight, bonus, mustFinish: isDue(one, nowMs) || finishFirst };
    }),
  };
}

/** The season is priced for bad, poor and average weather, and the three worths are averaged. */
export function priceNeeds(chances: Chances, standing: Standing, climate: Climate): Worth[] {
  const { pictures, needs } = chances;
  if (needs.length === 0) return [];
  const { tonight, later } = hoursAhead(chances, standing.nowMs);
  const cells = chances.cells.filter(({ index }) => itemAt(tonight, index) + itemAt(later, index) > 0);
  const market = marketOf(chances, cells, standing);

  // The fewer nights a part of the sky has left, the further its clear hours may stray from the average.
  const kindOf = ({ bin, isMoonlit }: Cell): number => bin + (isMoonlit ? BINS : 0);
  const nightsLeft = Array.from({ length: 2 * BINS }, () => 1);
  for (const cell of cells) {
    const hours = itemAt(later, cell.index);
    nightsLeft[kindOf(cell)] = itemAt(nightsLeft, kindOf(cell)) + (hours * HOUR_MS) / BIN_MS;
  }
  const quotes = WEATHERS.map((level) =>
    quoteNeeds(
      market,
      Float64Array.from(cells, (cell) => {
        const variance = (1 - climate.share) / climate.share;
        const spread = Math.sqrt(variance / itemAt(nightsLeft, kindOf(cell)) + climate.doubt ** 2);
        const share = Math.min(1, climate.share * Math.exp(level * spread));
        return share * itemAt(later, cell.index) + CLEAR_SHARE_TONIGHT * itemAt(tonight, cell.index);
      }),
    ),
  );

  const topWeight = topWeightOf(pictures);
  const left = pictures.map(() => 0);
  needs.forEach(({ picture }, need) => (left[picture] = itemAt(left, picture) + itemAt(standing.hoursLeft, need)));
  const worths = needs.map(({ picture, moon }, need): Worth => {
    const own = quotes.map((quote) => itemAt(quote, need));
    const kept = itemAt(standing.keptHours, picture);
    const darkPremium = 1 + DARKNESS_HASTE * moon.sensitivity;
    const one = itemAt(pictures, picture);
    const { weight, finishFirst, endless } = one;
    // Neither waits for a better night: the one is wanted soonest, and the other's frames never run out.
    if (finishFirst || endless) return (quality) => weight * (finishFirst ? 1 : UNFINISHED_SHARE) * quality;
    const toCome = itemAt(left, picture) || 1;
    const { linear, square } = LAST_FRAMES_HASTE;
    const ratio = kept / toCome;
    const haste = 1 + (FINISHING_HASTE * ratio) / (1 + ratio) + linear * ratio + square * ratio ** 2;
    const least = LEAST_SHARE * pressingWeight(one, topWeight, standing.nowMs) * haste * darkPremium;
    // A filter that minds the Moon little has the bright nights too, so it need not hurry into a good dark hour.
    const patience = 1 - (moon.sensitivity || 1);
    return (quality) => {
      const gain = sumBy(own, ({ slope, price }) => Math.max(0, slope * quality - price)) / own.length;
      return gain - patience * Math.min(gain, UNHURRIED_SHARE * weight) + least * quality;
    };
  });
  const rivals = worths.filter((_, need) => !itemAt(pictures, itemAt(needs, need).picture).finishFirst);
  const toBeat = FIRST_LEAD * Math.max(0, ...rivals.map((worth) => worth(1)));
  const lowestFirst = Math.min(...pictures.filter(({ finishFirst }) => finishFirst).map(({ weight }) => weight));
  const lift = Math.max(1, toBeat / lowestFirst);
  return worths.map((worth, need) =>
    itemAt(pictures, itemAt(needs, need).picture).finishFirst ? (quality) => lift * worth(quality) : worth,
  );
}
