// A target's kept lights, each with the calibration frames that are handed over for it.
import { maxBy, sumBy } from "es-toolkit";
import { groupsInOrder, itemAt } from "../../base/lists.ts";
import { dateOfNight, type Lot, serves } from "../../frames/calibration-library.ts";
import type { Frame } from "../../frames/frame.ts";
import { settingsAgree } from "../../model/camera-settings.ts";
import {
  type CalibrationKind,
  isInReach,
  type LightSet,
  type Need,
  needOf,
  type Terms,
} from "../../planner/calibration-needs.ts";
import { nameGiver } from "./names.ts";

/** Darks and bias that fit every light which is given them. */
export interface Setup {
  /** `300s-gain100` */
  name: string;
  darks: Frame[];
  /** Siril and WBPP take the bias from the flats, so it is at the flats' gain and offset if the library has any. */
  bias: Frame[];
}

/** The same object for all lights that have the same flats. */
export interface FlatSet {
  frames: Frame[];
  /** Of the nearest. Absent if there are none. */
  night?: string;
}

export interface Batch {
  set: LightSet;
  setup: Setup;
  flats: FlatSet;
  /** Of the flats' lengths. */
  darkFlats: Frame[];
}

const framesIn = (lots: Lot[]): Frame[] => lots.flatMap(({ frames }) => frames).sort((a, b) => a.startMs - b.startMs);

/** One master bias can serve flats of only one gain and offset. */
function alikeFlats({ lots, set, wanted }: Need): Lot[] {
  const merit = (alike: Lot[]): number =>
    Math.min(framesIn(alike).length, wanted) + (settingsAgree(itemAt(alike, 0).exposure, set.exposure) ? 0.5 : 0);
  const groups = groupsInOrder(lots, ({ exposure }) => `${exposure.gain} ${exposure.offset}`);
  return maxBy(groups, merit) ?? [];
}

function biasFor(flat: Lot | undefined, own: Need, terms: Terms): Need {
  if (!flat || settingsAgree(flat.exposure, own.set.exposure)) return own;
  const ofFlats = needOf("bias", { ...own.set, exposure: flat.exposure }, terms);
  return ofFlats.have > 0 ? ofFlats : own;
}

/** Whether what was chosen for other lights is as good for these as their own choice. */
const alsoMeets = ({ lots }: Need, need: Need): boolean =>
  lots.every((lot) => serves(lot, need.fit) && isInReach(need, lot.night)) &&
  sumBy(lots, ({ frames }) => frames.length) >= Math.min(need.have, need.wanted);

function setupFinder(): (dark: Need, bias: Need) => Setup {
  const known: { key: string; dark: Need; bias: Need; setup: Setup }[] = [];
  const unique = nameGiver();
  return (dark, bias) => {
    const { seconds, gain, offset, binning = 1 } = dark.set.exposure;
    const key = [seconds, gain, offset, binning].join();
    const same = known.find((one) => one.key === key && alsoMeets(one.dark, dark) && alsoMeets(one.bias, bias));
    if (same) return same.setup;
    const name = `${seconds}s${gain === undefined ? "" : `-gain${gain}`}${binning > 1 ? `-bin${binning}` : ""}`;
    const setup = { name: unique(name), darks: framesIn(dark.lots), bias: framesIn(bias.lots) };
    known.push({ key, dark, bias, setup });
    return setup;
  };
}

/** Oldest first, so that new nights leave the names of earlier ones as they were. */
export function batchesOf(needs: Need[], terms: Terms): Batch[] {
  const setupFor = setupFinder();
  const flatSets = new Map<string, FlatSet>();
  const bySet = new Map<LightSet, Need[]>();
  for (const need of needs) bySet.set(need.set, [...(bySet.get(need.set) ?? []), need]);
  return [...bySet].map(([set, own]) => {
    const ofKind = (kind: CalibrationKind): Need[] => own.filter((need) => need.kind === kind);
    const lots = alikeFlats(itemAt(ofKind("flat"), 0));
    const [nearest] = lots;
    const frames = framesIn(lots);
    const key = frames.map(({ path }) => path).join("\n");
    const flats = flatSets.get(key) ?? { frames, night: nearest && dateOfNight(nearest.night) };
    flatSets.set(key, flats);
    const darkFlats = ofKind("dark flat").filter(({ fit }) => nearest && settingsAgree(fit.exposure, nearest.exposure));
    return {
      set,
      flats,
      setup: setupFor(itemAt(ofKind("dark"), 0), biasFor(nearest, itemAt(ofKind("bias"), 0), terms)),
      darkFlats: framesIn([...new Set(darkFlats.flatMap((need) => need.lots))]),
    };
  });
}
