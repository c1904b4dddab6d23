// WBPP compares neither gain, temperature, angle nor night unless a grouping keyword in the path does it. The last
// match in a whole path wins, and a calibration frame with a keyword that a light lacks is not used for it.
import { uniq } from "es-toolkit";
import { dateOfNight } from "../../frames/calibration-library.ts";
import type { Batch, FlatSet } from "./batches.ts";
import { isMosaic, Layout, lightsOf } from "./layout.ts";
import { nameGiver, pathPart } from "./names.ts";

const KEYWORDS = ["SETUP", "NIGHT", "PANE", "FITTED"] as const;
const MASTER = /(m)aster/gi;

const asKeyword = (words: string): RegExp => new RegExp(`(?<![a-z0-9])(${words})[-_ ]+`, "gi");

/** A name in which WBPP finds none of our keywords, and no master. */
export const withoutKeywords = (name: string): string =>
  name.replace(MASTER, "$1str").replace(asKeyword(`(?:${KEYWORDS.join("|")})X*`), "$1.");

/** Darks have no night of their own, and would take one from the folders above the export. */
function keywordBelow(root: string, word: string): string {
  return asKeyword(word).test(root) ? keywordBelow(root, `${word}X`) : word;
}

/** The night's date, with a number added where its lights of one filter need different flats. */
function nightNamer(): (batch: Batch) => string {
  const known = new Map<string, { unique: (name: string) => string; names: Map<FlatSet, string> }>();
  return (batch) => {
    const { set, setup, flats } = batch;
    const key = JSON.stringify([setup.name, set.night, lightsOf(batch)[0]?.exposure.filter]);
    const own = known.get(key) ?? { unique: nameGiver(), names: new Map<FlatSet, string>() };
    const name = own.names.get(flats) ?? own.unique(dateOfNight(set.night));
    known.set(key, own);
    own.names.set(flats, name);
    return name;
  };
}

export function wbppLayout(batches: Batch[], root: string): Layout {
  const [SETUP, NIGHT, PANE, FITTED] = KEYWORDS.map((word) => keywordBelow(root, word));
  const layout = new Layout();
  const nightOf = nightNamer();
  // Without a wheel the headers name no filter.
  const unnamed = batches.filter((batch) => !lightsOf(batch)[0]?.exposure.filter);
  const needsFitted = uniq(unnamed.map(({ set }) => set.exposure.filter)).length > 1;
  for (const batch of batches) {
    const { set, setup, flats, darkFlats } = batch;
    const top = `${SETUP}_${setup.name}`;
    const night = `${top}/${NIGHT}_${nightOf(batch)}`;
    const pane = isMosaic(batch) ? `/${PANE}_${set.pointingIndex}` : "";
    const fitted = needsFitted ? `/${FITTED}_${withoutKeywords(pathPart(set.exposure.filter ?? ""))}` : "";
    layout.add(`${night}${pane}${fitted}/lights`, lightsOf(batch), withoutKeywords);
    layout.add(`${night}/flats`, flats.frames, withoutKeywords);
    // WBPP gives a light the darks of the nearest length, however far off, and those would be the dark flats.
    layout.add(`${top}/darks`, setup.darks.length > 0 ? [...setup.darks, ...darkFlats] : [], withoutKeywords);
    layout.add(`${top}/bias`, setup.bias, withoutKeywords);
  }
  const apart = [batches.some(isMosaic) && PANE, needsFitted && FITTED].filter(Boolean).join(" and ");
  layout.advice.push(
    `In WBPP, add this folder and the grouping keywords ${SETUP} and ${NIGHT} for calibration.` +
      (apart && ` Add ${apart} too, to keep the stacks apart.`),
  );
  if (root.match(MASTER)) {
    layout.advice.push('The path contains "master", so WBPP may take its frames for masters. Export to another.');
  }
  return layout;
}
